//! What is played of a map, once loaded.

use super::catalogue::name_of;
use super::prop_collision::Collisions;
use super::{Entity, Zone, ZoneSet};
use crate::collision::{Part, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Ron,
    Vmf,
    Bsp,
    /// TrenchBroom's and J.A.C.K.'s.
    Map,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ron => "ron",
            Self::Vmf => "vmf",
            Self::Bsp => "bsp",
            Self::Map => "map",
        }
    }
}

/// The name and class that a server gives the player at the start of a track, for the map's filters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StartIdentity {
    pub name: String,
    pub class: Option<String>,
}

/// Where a map's zones came from, which decides what becomes of them if they do not fit it. Only the game knows what is
/// solid, so it judges that as it makes the level.
#[derive(Clone, Debug, Default)]
pub enum ZoneOrigin {
    /// They are the map's own, or a replay's, and are not judged.
    #[default]
    Settled,
    /// A JSON list, which is made for one map.
    ZoneList(PathBuf),
    /// A timer's table, or an Influx file.
    TimerFile(PathBuf),
    /// Each publisher's, the best first. Until one is chosen, the map has the first.
    Library(Vec<ZoneSet>),
}

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The file's name without its extensions.
    pub name: String,
    pub description: String,
    pub format: Format,
    /// SHA-256 of the map's file, by which an installed one is known.
    pub digest: [u8; 32],
    /// The files that it was read from, the map's own first.
    pub sources: Vec<PathBuf>,
    /// Whether it has no file of its own.
    pub is_built_in: bool,
    /// Every brush, displacement and solid prop piece in file order, with the contents that the file gives it.
    /// The game overrides the contents by class: a trigger's brushes are triggers whatever their material.
    pub parts: Vec<Part>,
    /// Every entity, `worldspawn` included.
    pub entities: Vec<Entity>,
    /// Zones from a zone file or the RON map. With none, the game looks for zone entities.
    pub zones: Vec<Zone>,
    pub zone_origin: ZoneOrigin,
    /// Whether its zones were set after it was loaded.
    pub has_replaced_zones: bool,
    /// Cvars that the map or its patches set.
    pub cvars: Vec<(String, String)>,
    pub tier: Option<u8>,
    pub author: Option<String>,
    /// Who published its zones, if they came from the library.
    pub zones_from: Option<String>,
    pub main_start: StartIdentity,
    pub bonus_start: StartIdentity,
    /// The `Ramp` items of a RON map.
    pub ramps: Vec<RampShape>,
    /// Brushes as the file counts them, entities' included.
    pub brush_count: usize,
    pub displacement_count: usize,
    /// Brushes that could not be built. Each also has a warning.
    pub broken_brushes: Vec<BrokenBrush>,
    /// Models that solid props need and that were not found, with the number of props. They share a warning.
    /// The player passes through such a prop, so it may affect a run.
    pub missing_solid_props: BTreeMap<String, usize>,
    /// The collision of the solid props that are not packed in the map, which a server hands to its players.
    pub unpacked_collisions: Collisions,
    /// If it has a server's zones, patches and solids in place of the player's, the id that the server gave its course.
    pub served_course: Option<String>,
    /// Materials and models that were not found. The grid stands in for a material, and a model is not drawn.
    /// Empty unless the map was loaded with its scenery.
    pub missing_files: Vec<String>,
    /// Whatever was skipped or is missing, worded for the user.
    pub warnings: Vec<String>,
    /// Those of the warnings that are about the player's own files or the zones, and that they can act on.
    pub for_the_player: Vec<String>,
}

impl Map {
    /// Its name, and that of its file, which differs if the library knows the file by a listed name.
    pub fn names(&self) -> Vec<String> {
        let mut names = vec![self.name.clone()];
        names.extend(self.sources.first().map(|file| name_of(file)));
        names
    }

    /// Gives it zones that are played exactly as they are.
    pub fn set_zones(&mut self, zones: Vec<Zone>) {
        self.zones = zones;
        self.zone_origin = ZoneOrigin::Settled;
        self.has_replaced_zones = true;
    }

    pub(crate) fn tell_the_player(&mut self, warning: String) {
        self.for_the_player.push(warning.clone());
        self.warnings.push(warning);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BrokenBrush {
    pub id: u32,
    /// Roughly where it is.
    pub position: Vec3,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RampShape {
    pub line: u32,
    pub name: Option<String>,
    /// Upright triangles, the ridge's corner first. A piece lies between each two.
    pub sections: Vec<[Vec3; 3]>,
    /// Each piece that could be built, with its index among the map's parts.
    pub parts: Vec<(usize, usize)>,
    /// Where its ridge ends, and how it heads there.
    pub end: Vec3,
    pub end_yaw: f32,
    pub end_pitch: f32,
}
