//! The player's records. Each finish is a small file of its own that is never rewritten, so neither a kill
//! nor a second copy of the game can lose one.

use super::carried::Carried;
use super::folder::{file_name_for, remove_abandoned_saves};
use super::{DataFolder, PlayedMaps};
use crate::files::{Error, IfDamaged, Result, Versioned};
use crate::game::Level;
use crate::runs::{Course, FinishedRun, Outcome, RecordKey};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub map: String,
    #[serde(rename = "key")]
    pub(super) key_as_set: RecordKey,
    #[serde(rename = "outcome")]
    outcome_as_set: Outcome,
    /// Seconds since 1970.
    pub finished_at: u64,
    /// Its replay, which only a run that was a best has.
    #[serde(skip)]
    pub replay: Option<PathBuf>,
    #[serde(skip)]
    pub(super) carried: Option<Carried>,
    #[serde(skip)]
    path: PathBuf,
}

impl Versioned for Record {
    /// Version 1 has the same fields, but no physics revision in its key.
    const VERSION: u32 = 2;
    const WHAT: &str = "a record";
    const IF_DAMAGED: IfDamaged = IfDamaged::SetAside;
}

impl Record {
    /// The times that it competes with: those of the course that it was carried over to, or else of its own.
    pub fn key(&self) -> &RecordKey {
        match &self.carried {
            Some(Carried { key, fault: None, .. }) => key,
            _ => &self.key_as_set,
        }
    }

    /// Its time, and its splits on the course that it competes on.
    pub fn outcome(&self) -> &Outcome {
        match &self.carried {
            Some(Carried { outcome: Some(outcome), .. }) => outcome,
            _ => &self.outcome_as_set,
        }
    }
}

/// The records of one map. Opening and adding touch the disk, so the game does both off its main thread.
#[derive(Clone, Debug)]
pub struct RecordStore {
    /// The folders that they are read from: one for each name that the map has had.
    folders: Vec<PathBuf>,
    pub(super) records: Vec<Record>,
    /// The place in `records` of each best.
    bests: HashMap<RecordKey, BTreeMap<Course, usize>>,
}

impl RecordStore {
    /// Reads the records that were set under a map's name. What cannot be read is reported, and what is damaged is also
    /// set aside.
    pub fn open(data: &DataFolder, map: &str) -> (Self, Vec<Error>) {
        Self::of_folders(vec![data.records().join(file_name_for(map))])
    }

    /// As [`open`](Self::open), with the records of any copy of the level that was played under another name.
    pub fn open_for(data: &DataFolder, level: &Level) -> (Self, Vec<Error>) {
        let mut names = level.map().names();
        for played in PlayedMaps::open(data).maps.into_values() {
            if played.summary.is_some_and(|summary| summary.key.is_for(level)) {
                names.push(played.name);
            }
        }
        let mut folders = Vec::new();
        for folder in names.iter().map(|name| data.records().join(file_name_for(name))) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        Self::of_folders(folders)
    }

    /// Whether the player has ever finished anything.
    pub fn has_any(data: &DataFolder) -> bool {
        data.records().read_dir().is_ok_and(|mut maps| maps.next().is_some())
    }

    pub fn has_any_of(data: &DataFolder, map: &str) -> bool {
        data.records().join(file_name_for(map)).is_dir()
    }

    fn of_folders(folders: Vec<PathBuf>) -> (Self, Vec<Error>) {
        let mut store = Self { folders, records: Vec::new(), bests: HashMap::new() };
        let faults = store.refresh();
        (store, faults)
    }

    /// Reads the records that are new on the disk, such as those of another copy of the game.
    pub fn refresh(&mut self) -> Vec<Error> {
        let known: HashSet<PathBuf> = self.records.iter().map(|record| record.path.clone()).collect();
        let mut faults = Vec::new();
        for folder in &self.folders {
            remove_abandoned_saves(folder);
            for path in list(folder, &mut faults) {
                if path.extension().is_some_and(|extension| extension == "json") && !known.contains(&path) {
                    match read_record(&path) {
                        Ok(record) => self.records.extend(record),
                        Err(fault) => faults.push(fault),
                    }
                }
            }
        }
        self.find_bests();
        faults
    }

    pub(super) fn find_bests(&mut self) {
        self.bests.clear();
        for (place, record) in self.records.iter().enumerate() {
            let of_its_key = self.bests.entry(record.key().clone()).or_default();
            let best = of_its_key.entry(record.outcome().course).or_insert(place);
            if record.outcome().seconds < self.records[*best].outcome().seconds {
                *best = place;
            }
        }
    }

    pub fn all(&self) -> &[Record] {
        &self.records
    }

    pub fn best(&self, key: &RecordKey, course: Course) -> Option<&Record> {
        let place = self.bests.get(key)?.get(&course)?;
        Some(&self.records[*place])
    }

    /// Whether a time beats every record that it competes with.
    pub fn is_new_best(&self, key: &RecordKey, course: Course, seconds: f64) -> bool {
        self.best(key, course).is_none_or(|best| seconds < best.outcome().seconds)
    }

    /// Keeps a finish, and its replay if it is a best. If the disk refuses, it still counts in this store.
    pub fn add(&mut self, run: &FinishedRun) -> Result<()> {
        static SAVED: AtomicU32 = AtomicU32::new(0);
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let file_name =
            format!("{}-{}-{}.json", now.as_micros(), std::process::id(), SAVED.fetch_add(1, Ordering::Relaxed));
        let mut record = Record {
            map: run.replay.header.map.clone(),
            key_as_set: run.key.clone(),
            outcome_as_set: run.outcome.clone(),
            finished_at: now.as_secs(),
            replay: None,
            carried: None,
            path: self.folders[0].join(file_name),
        };
        // The replay goes first, so that a kill leaves no best without its ghost. If it cannot be saved, the time still is.
        let mut replay_saved = Ok(());
        if self.is_new_best(&run.key, run.outcome.course, run.outcome.seconds) {
            let replay = record.path.with_extension("replay");
            replay_saved = run.replay.save(&replay);
            if replay_saved.is_ok() {
                record.replay = Some(replay);
            }
        }
        let record_saved = record.save(&record.path);
        self.records.push(record);
        self.find_bests();
        record_saved.and(replay_saved)
    }
}

fn list(folder: &Path, faults: &mut Vec<Error>) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    match folder.read_dir() {
        Ok(entries) => paths.extend(entries.flatten().map(|entry| entry.path())),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
        Err(cause) => faults.push(Error::io("list", folder, &cause)),
    }
    paths.sort();
    paths
}

/// Nothing if the file has gone since the folder was listed.
pub(super) fn read_record(path: &Path) -> Result<Option<Record>> {
    let Some(mut record) = Record::read(path)? else { return Ok(None) };
    record.path = path.to_owned();
    let replay = path.with_extension("replay");
    if replay.is_file() {
        record.replay = Some(replay);
        record.carried = Carried::beside(path);
    }
    Ok(Some(record))
}
