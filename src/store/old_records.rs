//! Records that were set under an earlier physics revision. One whose replay still holds competes with new runs.
//!
//! Nothing old is rewritten. A small file beside the record gives it its new key, so a kill at any moment loses nothing.

use super::{Record, RecordStore};
use crate::files::{Error, Result, read_text, write_atomic};
use crate::game::Level;
use crate::runs::{PHYSICS_REVISION, RecordKey, Replay, verify_on_any_version};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

const VERSION: u32 = 1;
const EXTENSION: &str = "carried";

#[derive(Serialize, Deserialize)]
struct CarriedOver {
    version: u32,
    key: RecordKey,
}

impl RecordStore {
    /// Simulates the old bests of a map again on `level`, and gives today's key to those that still hold.
    /// It reads replays, so the game calls it off its main thread.
    pub fn carry_over(&mut self, level: &Arc<Level>) -> Vec<Error> {
        let (file_digest, played_digest) = (hex::encode(level.digest()), hex::encode(level.digest_as_played()));
        let is_waiting = |record: &&mut Record| {
            let is_this_map = record.map == level.map().name || record.key.map_digest == file_digest;
            let is_carried = !record.is_under_older_rules() && record.key.map_digest == played_digest;
            is_this_map && record.set_under < PHYSICS_REVISION && !is_carried
        };
        self.records.iter_mut().filter(is_waiting).filter_map(|record| carry_over(record, level).err()).collect()
    }
}

fn carry_over(record: &mut Record, level: &Arc<Level>) -> Result<()> {
    let Some(path) = &record.replay else { return Ok(()) };
    let verdict = verify_on_any_version(&Replay::load(path)?, level)?;
    let (course, seconds) = (record.outcome.course, record.outcome.seconds);
    let has_its_time = verdict.outcome.is_some_and(|outcome| (outcome.course, outcome.seconds) == (course, seconds));
    if verdict.fault.is_some() || !has_its_time {
        return Ok(());
    }
    record.key = verdict.key.clone();
    let note = CarriedOver { version: VERSION, key: verdict.key };
    write_atomic(&path.with_extension(EXTENSION), &serde_json::to_vec_pretty(&note).expect("a key is plain data"))
}

/// The key that an old record was given. A file that cannot be read counts as none, since it can be worked out again.
pub(super) fn carried_key(record_path: &Path) -> Option<RecordKey> {
    let note: CarriedOver = serde_json::from_str(&read_text(&record_path.with_extension(EXTENSION)).ok()?).ok()?;
    (note.version == VERSION).then_some(note.key)
}
