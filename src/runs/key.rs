//! Which times compete with each other.

use crate::game::{Level, Simulation};
use crate::settings::{Rules, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Goes up with any change to the game that can move a player, or time them otherwise.
pub const PHYSICS_REVISION: u32 = 3;

/// Records of revision 1 do not state it.
fn first_revision() -> u32 {
    1
}

/// Times compete only if they have the same key and course.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordKey {
    /// See [`Level::course_id`].
    #[serde(rename = "map_digest")]
    pub course_id: String,
    /// The cvars that differ from their defaults once the map has started, or that override the map's logic.
    pub cvars: BTreeMap<String, String>,
    #[serde(default = "first_revision")]
    pub physics: u32,
}

impl RecordKey {
    pub fn cvars_in_words(&self) -> String {
        let cvars: Vec<String> = self.cvars.iter().map(|(name, value)| format!("{name} {value}")).collect();
        if cvars.is_empty() { "the defaults".into() } else { cvars.join(", ") }
    }

    /// Whether it is for this course under today's physics, whatever its cvars.
    pub fn is_for(&self, level: &Level) -> bool {
        self.physics == PHYSICS_REVISION && self.course_id == level.course_id()
    }

    pub fn new(level: &Arc<Level>, rules: Rules) -> Self {
        let started = Simulation::new(level.clone(), rules);
        let overrides_the_map = |name: &str, value: &Value| {
            level.scripted_changes().any(|change| change.name() == name && change.value() != *value)
        };
        let cvars = (started.rules().values())
            .filter(|(cvar, value, pinned)| {
                *value != cvar.default_value() || (*pinned && overrides_the_map(cvar.name, value))
            })
            .map(|(cvar, value, _)| (cvar.name.to_owned(), value.to_string()));
        Self { course_id: level.course_id().to_owned(), cvars: cvars.collect(), physics: PHYSICS_REVISION }
    }
}
