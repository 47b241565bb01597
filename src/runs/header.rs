//! What a replay says about itself: all that is needed, beside the map and the inputs, to run it again.

use super::PHYSICS_REVISION;
use super::map_path::MapPath;
use super::rest::Rest;
use crate::files::{Error, Result, limits};
use crate::game::{Level, Placement, Split, Start};
use crate::map::{self, Format, LoadOptions, Map, StartIdentity, Track, Zone};
use crate::movement::View;
use crate::settings::{RuleChange, Rules};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a time is for: a whole track, or one of its stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Course {
    pub track: Track,
    pub stage: Option<u32>,
}

/// How a finished run went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub course: Course,
    pub seconds: f64,
    /// The speed at the finish.
    pub speed: f32,
    pub stages: Vec<Split>,
    pub checkpoints: Vec<Split>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub map: String,
    /// Where the map was, if it is not a shipped one.
    pub map_path: Option<MapPath>,
    /// See [`Level::course_id`].
    #[serde(rename = "map_digest")]
    pub course_id: String,
    /// The physics revision that it was recorded under.
    pub physics: u32,
    /// Whether `solve` made it.
    pub by_bot: bool,
    /// The player's cvars that differ from their defaults, or that the map was not allowed to change.
    pub cvars: BTreeMap<String, String>,
    pub pinned: Vec<String>,
    /// The cvars that the map or its patches laid over the player's.
    pub(super) map_cvars: Vec<(String, String)>,
    /// How many solid props stopped nobody, because their models were not found.
    pub(super) missing_props: usize,
    pub start: StoredStart,
    pub(super) zones: Vec<Zone>,
    /// Whether the zones are not in the map's own file, so that the replay has to bring them.
    pub(super) brings_zones: bool,
    /// `None` if the inputs stop short of a finish.
    pub outcome: Option<Outcome>,
    pub ticks: usize,
    /// Positions are kept for the last ticks only: the run, and not what led up to it.
    pub frames: usize,
    /// The tick, with its fraction, at which the run's clock started.
    pub clock_start: f64,
    /// The last time before the run that the player stood still in a start or stage zone.
    pub(super) last_rest: Option<Rest>,
    pub(super) inputs_digest: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredStart {
    pub track: Track,
    pub stage: u32,
    origin: [f32; 3],
    pitch: f32,
    yaw: f32,
    velocity: [f32; 3],
    seed: u64,
    player_name: String,
    player_class: Option<String>,
}

impl StoredStart {
    /// `start` has its placement. The starting name stays as it is.
    pub(super) fn replace(&mut self, start: Start) {
        let Placement { origin, view } = start.placement.unwrap_or_default();
        self.track = start.track;
        self.stage = start.stage;
        self.origin = origin.into();
        self.pitch = view.pitch;
        self.yaw = view.yaw;
        self.velocity = start.velocity.into();
        self.seed = start.seed;
    }

    fn is_in_range(&self) -> bool {
        let mut numbers = self.origin.iter().chain(&self.velocity);
        numbers.all(|number| number.abs() <= 100.0 * limits::COORDINATE) && (self.yaw + self.pitch).is_finite()
    }
}

impl Header {
    /// The header of a recording that has no ticks yet.
    pub(super) fn new(level: &Level, rules: Rules, start: Start) -> Self {
        let map = level.map();
        let pinned = rules.values().filter(|(_, _, is_pinned)| *is_pinned);
        let StartIdentity { name, class } = start_identity(map, start.track).clone();
        let mut stored_start = StoredStart { player_name: name, player_class: class, ..StoredStart::default() };
        stored_start.replace(Start { placement: Some(level.placement(&start)), ..start });
        Self {
            map: map.name.clone(),
            map_path: file_of(map).and_then(MapPath::new),
            course_id: level.course_id().to_owned(),
            physics: PHYSICS_REVISION,
            by_bot: false,
            cvars: rules.chosen_values(),
            pinned: pinned.map(|(cvar, _, _)| cvar.name.to_owned()).collect(),
            map_cvars: map.cvars.clone(),
            missing_props: map.missing_solid_props.values().sum(),
            start: stored_start,
            zones: map.zones.clone(),
            brings_zones: map.format != Format::Ron || has_zone_file(map) || map.has_replaced_zones,
            outcome: None,
            ticks: 0,
            frames: 0,
            clock_start: 0.0,
            last_rest: None,
            inputs_digest: String::new(),
        }
    }

    /// Refuses what no recording could hold, so that nothing later has to.
    pub(super) fn check(&self) -> Result<()> {
        let fault = if self.ticks > limits::REPLAY_TICKS {
            format!("it is longer than the limit of {} ticks", limits::REPLAY_TICKS)
        } else if self.frames > self.ticks {
            "it has more positions than inputs".to_owned()
        } else if !self.start.is_in_range() {
            "its start is out of range".to_owned()
        } else if !self.zones.iter().all(Zone::is_in_range) {
            "one of its zones is out of range".to_owned()
        } else if self.zones.len() > limits::ZONES {
            format!("it has more than the limit of {} zones", limits::ZONES)
        } else {
            return self.rules().map(drop);
        };
        Err(Error::new(format!("the replay is damaged: {fault}")))
    }

    /// As it was before it was first saved.
    pub(crate) fn without_inputs_digest(self) -> Self {
        Self { inputs_digest: String::new(), ..self }
    }

    /// Whether it was recorded on this course, under today's physics.
    pub fn is_for(&self, level: &Level) -> bool {
        self.physics == PHYSICS_REVISION && self.course_id == level.course_id()
    }

    /// Whether its course's id can be set against a level's. The id of an earlier revision cannot, and neither can
    /// that of a player who had other stock props: there only the simulation can tell.
    pub(crate) fn can_be_compared_with(&self, level: &Level) -> bool {
        self.physics == PHYSICS_REVISION && self.has_the_props_of(level.map())
    }

    pub(super) fn has_the_props_of(&self, map: &Map) -> bool {
        self.missing_props == map.missing_solid_props.values().sum::<usize>()
    }

    /// Whether it was run on a map of this name with a zone file that differs in more than checkpoints.
    pub(super) fn brings_other_zones_to(&self, map: &Map) -> bool {
        let deciding = |zone: &&Zone| zone.decides_a_run();
        self.brings_zones
            && self.map.eq_ignore_ascii_case(&map.name)
            && self.zones.iter().filter(deciding).ne(map.zones.iter().filter(deciding))
    }

    /// The course that it claims, or for one with no finish, the whole of the track that it starts on.
    pub fn course(&self) -> Course {
        self.outcome.as_ref().map_or(Course { track: self.start.track, stage: None }, |outcome| outcome.course)
    }

    pub(super) fn has_the_starting_name_of(&self, map: &Map) -> bool {
        self.starting_name() == *start_identity(map, self.start.track)
    }

    fn starting_name(&self) -> StartIdentity {
        StartIdentity { name: self.start.player_name.clone(), class: self.start.player_class.clone() }
    }

    /// The player's rules, before the map lays its own over them.
    pub fn rules(&self) -> Result<Rules> {
        let mut rules = Rules::default();
        for (name, value) in &self.cvars {
            if self.pinned.contains(name) {
                rules.set(name, value)?
            } else {
                rules.suggest(RuleChange::parse(name, value)?)
            }
        }
        Ok(rules)
    }

    /// Seconds a tick, which the map may have set.
    pub(super) fn tick_interval(&self) -> f64 {
        let mut rules = self.rules().unwrap_or_default();
        for change in self.map_cvars.iter().flat_map(|(name, value)| RuleChange::parse(name, value)) {
            rules.suggest(change);
        }
        f64::from(rules.movement.tick_interval)
    }

    pub fn start(&self) -> Start {
        let StoredStart { track, stage, origin, pitch, yaw, velocity, seed, .. } = self.start;
        let placement = Placement { origin: origin.into(), view: View { pitch, yaw } };
        Start { track, stage, placement: Some(placement), velocity: velocity.into(), seed }
    }

    /// What to hand to [`map::load`]: the path where the map was if it is still there, or else its name.
    pub fn map_to_load(&self) -> PathBuf {
        match self.map_path.as_ref().map(MapPath::on_this_machine) {
            Some(path) if path.is_file() => path,
            _ => PathBuf::from(&self.map),
        }
    }

    /// The level as it was recorded on: `map`, or else the replay's own, with the replay's zones, cvars and starting name.
    pub fn load_level(&self, map: Option<&Path>, options: &LoadOptions) -> Result<Arc<Level>> {
        Ok(self.level_from(map::load(map.unwrap_or(&self.map_to_load()), options)?))
    }

    pub fn level_from(&self, mut map: Map) -> Arc<Level> {
        if self.start.track.is_main() {
            map.main_start = self.starting_name();
        } else {
            map.bonus_start = self.starting_name();
        }
        if self.brings_zones {
            map.set_zones(self.zones.clone());
        }
        // Any other map gets its cvars from patches.
        if map.format != Format::Ron {
            map.cvars = self.map_cvars.clone();
        }
        Level::new(map)
    }
}

fn start_identity(map: &Map, track: Track) -> &StartIdentity {
    if track.is_main() { &map.main_start } else { &map.bonus_start }
}

/// A RON map takes no patches, so a zone file is the only other that it can have been read from.
fn has_zone_file(map: &Map) -> bool {
    map.sources.iter().any(|file| !file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron")))
}

/// The map's file, unless everyone finds the map by its name because it is a shipped one.
fn file_of(map: &Map) -> Option<&Path> {
    let is_shipped = map::SHIPPED_MAPS
        .iter()
        .any(|(name, text)| *name == map.name && map.digest == <[u8; 32]>::from(Sha256::digest(text)));
    if is_shipped { None } else { map.sources.first().map(PathBuf::as_path) }
}
