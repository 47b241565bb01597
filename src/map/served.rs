//! A server's course: all that it lays over a map's file. A player who has joined plays it, whatever they have installed.

use super::draft::Draft;
use super::prop_collision::Collisions;
use super::{Entity, Format, Map, StartIdentity, Zone, ZoneOrigin};
use crate::files::{IfDamaged, Result, Versioned, limits};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServedCourse {
    /// What the course's id is on the server.
    pub course_id: String,
    /// Of the map's file. The course is for no other.
    sha256: String,
    /// With the server's patches applied.
    entities: Vec<Entity>,
    zones: Vec<Zone>,
    cvars: Vec<(String, String)>,
    main_start: StartIdentity,
    bonus_start: StartIdentity,
    collisions: Collisions,
}

impl Versioned for ServedCourse {
    const VERSION: u32 = 1;
    const WHAT: &str = "the server's course";
    const IF_DAMAGED: IfDamaged = IfDamaged::Leave;
    const LARGEST_FILE: u64 = limits::SERVER_ANSWER_BYTES;

    /// Anyone can run a server, so a course has the same limits as a map's own files.
    fn flaw(&self) -> Option<String> {
        if self.zones.len() > limits::ZONES {
            Some(format!("it has more than the limit of {} zones", limits::ZONES))
        } else if !self.zones.iter().all(Zone::is_in_range) {
            Some("one of its zones is out of range".to_owned())
        } else if self.entities.iter().any(|entity| entity.keys.len() > limits::KEYS_PER_ENTITY) {
            Some(format!("an entity has more than the limit of {} keys", limits::KEYS_PER_ENTITY))
        } else {
            None
        }
    }
}

impl ServedCourse {
    pub fn new(map: &Map, course_id: &str) -> Self {
        Self {
            course_id: course_id.to_owned(),
            sha256: hex::encode(map.digest),
            entities: map.entities.clone(),
            zones: map.zones.clone(),
            cvars: map.cvars.clone(),
            main_start: map.main_start.clone(),
            bonus_start: map.bonus_start.clone(),
            collisions: map.unpacked_collisions.clone(),
        }
    }

    /// Whether the player has the same file of the map as the server.
    pub fn is_for(&self, map: &Map) -> bool {
        self.sha256 == hex::encode(map.digest)
    }

    /// Checkpoints are no part of a course's id, so they are compared here.
    pub fn has_the_zones_of(&self, map: &Map) -> bool {
        self.zones == map.zones
    }

    /// Keeps it in one server's folder, so that the player has it while that server is away.
    pub fn keep(&self, folder: &Path, map: &str) -> Result<()> {
        self.save(&file_in(folder, map))
    }

    /// For a map that the server no longer has.
    pub fn forget(folder: &Path, map: &str) {
        _ = std::fs::remove_file(file_in(folder, map));
    }

    /// The one that is kept for this very file. One that cannot be read counts as none, since it is fetched again.
    pub(super) fn kept_for(map: &Map, folder: &Path) -> Option<Self> {
        let course = Self::read(&file_in(folder, &map.name)).ok()??;
        if course.is_for(map) { Some(course) } else { None }
    }

    pub(super) fn lay_over(self, draft: &mut Draft) {
        let map = &mut draft.map;
        if matches!(map.zone_origin, ZoneOrigin::ZoneList(_) | ZoneOrigin::TimerFile(_)) && map.zones != self.zones {
            map.tell_the_player("your zones for this map are not used while you are on a server".to_owned());
        }
        map.served_course = Some(self.course_id);
        // A RON map takes no patches, and its solids already name their entities by number.
        if map.format != Format::Ron {
            map.entities = self.entities;
        }
        map.set_zones(self.zones);
        map.cvars = self.cvars;
        map.main_start = self.main_start;
        map.bonus_start = self.bonus_start;
        draft.served_collisions = Some(self.collisions);
    }
}

/// Named by a hash, so that no map's name becomes a path.
fn file_in(folder: &Path, map: &str) -> PathBuf {
    folder.join(hex::encode(&Sha256::digest(map.to_lowercase())[..12])).with_extension("json")
}
