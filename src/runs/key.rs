//! Which times compete with each other.

use crate::files::Result;
use crate::game::{Level, Simulation};
use crate::settings::{RuleChange, Rules};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Goes up with any change to the game that can move a player, or time them otherwise.
pub const PHYSICS_REVISION: u32 = 3;

/// Follows the value of a cvar that the player has pinned where the map's logic would change it.
const PINNED: &str = " pinned";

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
        let mut cvars = BTreeMap::new();
        for (cvar, value, is_pinned) in started.rules().values() {
            let is_changed_by_the_map =
                || level.scripted_changes().any(|change| change.name() == cvar.name && change.value() != value);
            let holds_off_the_map = is_pinned && is_changed_by_the_map();
            // The mark tells this player from one who starts with the same value, but lets the map change it later.
            let text = match (value != cvar.default_value(), holds_off_the_map) {
                (false, false) => continue,
                (true, true) => format!("{value}{PINNED}"),
                _ => value.to_string(),
            };
            cvars.insert(cvar.name.to_owned(), text);
        }
        Self { course_id: level.course_id().to_owned(), cvars, physics: PHYSICS_REVISION }
    }

    /// The key of the runs that have these cvars, given as a key lists them. Each is pinned only if it has to be.
    pub(crate) fn with_cvars(level: &Arc<Level>, cvars: &[(&str, &str)]) -> Result<Self> {
        let mut rules = Rules::default();
        for (name, value) in cvars {
            rules.suggest(RuleChange::parse(name, value.trim_end_matches(PINNED))?);
        }
        let unpinned = Self::new(level, rules);
        for (name, value) in cvars {
            if unpinned.cvars.get(*name).map(String::as_str) != Some(*value) {
                rules.set(name, value.trim_end_matches(PINNED))?;
            }
        }
        Ok(Self::new(level, rules))
    }
}
