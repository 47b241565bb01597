//! Which times compete with each other.

use crate::game::{Level, Simulation};
use crate::settings::{Rules, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Times compete only if they have the same key and course.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordKey {
    pub map_digest: String,
    /// The cvars that differ from their defaults once the map has started, or that override the map's logic.
    pub cvars: BTreeMap<String, String>,
}

impl RecordKey {
    pub fn new(level: &Arc<Level>, rules: Rules) -> Self {
        let started = Simulation::new(level.clone(), rules);
        let overrides_the_map = |name: &str, value: &_| {
            level.scripted_changes().any(|change| change.name() == name && Value::Number(change.number()) != *value)
        };
        let cvars = (started.rules().values())
            .filter(|(cvar, value, pinned)| {
                *value != cvar.default_value() || (*pinned && overrides_the_map(cvar.name, value))
            })
            .map(|(cvar, value, _)| (cvar.name.to_owned(), value.to_string()));
        Self { map_digest: hex::encode(level.digest()), cvars: cvars.collect() }
    }
}
