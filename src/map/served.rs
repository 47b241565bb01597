//! A server's course: all that it lays over a map's file. A player who has joined plays it, whatever they have installed.

use super::draft::Draft;
use super::prop_collision::Collisions;
use super::{Entity, Format, Map, StartIdentity, Zone, ZoneOrigin};
use crate::files::{Error, Result, check_count, limits, read_bytes, write_atomic};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServedCourse {
    version: u32,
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

impl ServedCourse {
    pub fn new(map: &Map, course_id: &str) -> Self {
        Self {
            version: VERSION,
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

    /// Refuses what no map could hold, since anyone can run a server.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct VersionOnly {
            version: u32,
        }
        let damaged = |cause: serde_json::Error| Error::new(format!("the server's course cannot be read: {cause}"));
        let VersionOnly { version } = serde_json::from_slice(json).map_err(damaged)?;
        if version > VERSION {
            return Err(Error::new(format!(
                "the server's course has version {version}, and this release reads {VERSION}"
            )));
        }
        let course: Self = serde_json::from_slice(json).map_err(damaged)?;
        check_count(course.zones.len(), limits::ZONES, "zones")?;
        for entity in &course.entities {
            check_count(entity.keys.len(), limits::KEYS_PER_ENTITY, "keys in one entity")?;
        }
        if !course.zones.iter().all(Zone::is_in_range) {
            return Err(Error::new("one of the server's zones is out of range"));
        }
        Ok(course)
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a course is plain data")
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
        write_atomic(&file_in(folder, map), &self.to_json())
    }

    /// For a map that the server no longer has.
    pub fn forget(folder: &Path, map: &str) {
        _ = std::fs::remove_file(file_in(folder, map));
    }

    /// The one that is kept for this very file. One that cannot be read counts as none, since it is fetched again.
    pub(super) fn kept_for(map: &Map, folder: &Path) -> Option<Self> {
        let json = read_bytes(&file_in(folder, &map.name), limits::SERVER_ANSWER_BYTES).ok()?;
        Self::from_json(&json).ok().filter(|course| course.is_for(map))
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
