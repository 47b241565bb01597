//! Carries the player's times over when a course or the physics change. One whose replay still holds stays a best.
//!
//! No record or replay is rewritten. A note beside the record says how it fared on the course that it was last tried
//! on, so a kill at any moment loses nothing, and a lost note is worked out again.

use super::{Record, RecordStore};
use crate::files::{Error, IfDamaged, Result, Versioned};
use crate::game::Level;
use crate::runs::{self, Outcome, RecordKey, Replay, Unranked};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

const EXTENSION: &str = "carried";

/// How a record fared on another course than the one that it was set on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Carried {
    /// The key that its rules give on that course.
    pub key: RecordKey,
    /// Its splits there.
    pub outcome: Option<Outcome>,
    /// Why it does not count there.
    pub fault: Option<String>,
}

impl Versioned for Carried {
    /// Version 1 has only the key, of a time that held.
    const VERSION: u32 = 2;
    const WHAT: &str = "the note on a record";
    const IF_DAMAGED: IfDamaged = IfDamaged::Leave;
}

impl Carried {
    /// A note that cannot be read counts as none.
    pub fn beside(record: &Path) -> Option<Self> {
        Self::read(&record.with_extension(EXTENSION)).ok().flatten()
    }

    fn simulate(record: &Record, replay: &Replay, level: &Arc<Level>) -> Result<Self> {
        let verdict = runs::carry_over(replay, level)?;
        let has_its_time = verdict.outcome.as_ref().is_some_and(|outcome| {
            outcome.course == record.outcome().course && outcome.seconds == record.outcome().seconds
        });
        let fault = match verdict.unranked {
            Some(Unranked::DoesNotHold(fault)) => Some(fault.to_string()),
            Some(Unranked::ForeignStart) => Some(Unranked::ForeignStart.to_string()),
            _ if !has_its_time => Some("its replay is of another run".to_owned()),
            // The player's own cvars keep a run off a server's board, but it has its own records here.
            _ => None,
        };
        let outcome = if fault.is_none() { verdict.outcome } else { None };
        Ok(Self { key: verdict.key, outcome, fault })
    }
}

impl RecordStore {
    /// Simulates on `level` each best that was set on another course, and has not been tried on this one.
    /// It reads replays, so the game calls it off its main thread.
    pub fn carry_over(&mut self, level: &Arc<Level>) -> Vec<Error> {
        let mut errors = Vec::new();
        for record in &mut self.records {
            if let Err(error) = record.carry_over(level) {
                errors.push(error);
            }
        }
        self.find_bests();
        errors
    }
}

impl Record {
    /// Why it competes with no run on `level`, if it is from another course.
    pub fn kept_apart_because(&self, level: &Level) -> Option<&str> {
        if self.key().is_for(level) {
            return None;
        }
        Some(match &self.carried {
            Some(Carried { key, fault: Some(fault), .. }) if key.is_for(level) => fault,
            _ if self.replay.is_none() => {
                "it was set before the map, its zones or the physics changed, and has no replay"
            }
            _ => "its replay has not been checked on this version of the map",
        })
    }

    /// Whether it was set under earlier physics, and could be carried over but has not been tried under today's.
    pub(crate) fn awaits_todays_physics(&self) -> bool {
        let last_tried = self.carried.as_ref().map_or(self.key(), |carried| &carried.key);
        self.replay.is_some() && last_tried.physics != runs::PHYSICS_REVISION
    }

    fn carry_over(&mut self, level: &Arc<Level>) -> Result<()> {
        let Some(replay) = &self.replay else { return Ok(()) };
        let note = replay.with_extension(EXTENSION);
        if self.key_as_set.is_for(level) {
            // It is back on its own course. A note that cannot be deleted is dropped again the next time.
            if self.carried.take().is_some() {
                _ = std::fs::remove_file(note);
            }
            return Ok(());
        }
        if self.carried.as_ref().is_some_and(|carried| carried.key.is_for(level)) {
            return Ok(());
        }
        let carried = Carried::simulate(self, &Replay::load(replay)?, level)?;
        self.carried.insert(carried).save(&note)
    }
}
