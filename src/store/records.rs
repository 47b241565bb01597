//! The player's records. Each finish is a small file of its own that is never rewritten, so neither a kill
//! nor a second copy of the game can lose one.

use super::DataFolder;
use super::carried::Carried;
use super::folder::{file_name_for, remove_abandoned_saves};
use crate::files::{Error, Result, read_text, set_aside, write_atomic};
use crate::runs::{Course, FinishedRun, Outcome, RecordKey};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

/// Version 1 has the same fields, but no physics revision in its key.
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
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

/// The records under a data folder. Opening and adding touch the disk, so the game does both off its main thread.
#[derive(Clone, Debug, Default)]
pub struct RecordStore {
    folder: PathBuf,
    pub(super) records: Vec<Record>,
}

impl RecordStore {
    /// Reads every record. What cannot be read is reported, and what is damaged is also set aside.
    pub fn open(data: &DataFolder) -> (Self, Vec<Error>) {
        let mut store = Self { folder: data.records(), records: Vec::new() };
        let mut faults = Vec::new();
        let mut maps = list(&store.folder, &mut faults);
        maps.retain(|path| path.is_dir());
        maps.iter().for_each(|folder| store.read_folder(folder, &HashSet::new(), &mut faults));
        (store, faults)
    }

    /// Reads the records of a map that another copy of the game has added.
    pub fn refresh(&mut self, map: &str) -> Vec<Error> {
        let (known, mut faults) = (self.records.iter().map(|record| record.path.clone()).collect(), Vec::new());
        self.read_folder(&self.folder_of(map), &known, &mut faults);
        faults
    }

    fn read_folder(&mut self, folder: &Path, known: &HashSet<PathBuf>, faults: &mut Vec<Error>) {
        remove_abandoned_saves(folder);
        for path in list(folder, faults) {
            if path.extension().is_some_and(|extension| extension == "json") && !known.contains(&path) {
                match read_record(&path) {
                    Ok(record) => self.records.push(record),
                    Err(fault) => faults.push(fault),
                }
            }
        }
    }

    fn folder_of(&self, map: &str) -> PathBuf {
        self.folder.join(file_name_for(map))
    }

    pub fn all(&self) -> &[Record] {
        &self.records
    }

    pub fn best(&self, key: &RecordKey, course: Course) -> Option<&Record> {
        let rivals = self.records.iter().filter(|record| record.key() == key && record.outcome().course == course);
        rivals.min_by(|a, b| a.outcome().seconds.total_cmp(&b.outcome().seconds))
    }

    /// Keeps a finish, and its replay if it is a best. If the disk refuses, it still counts until the game closes.
    pub fn add(&mut self, run: &FinishedRun) -> Result<()> {
        static SAVED: AtomicU32 = AtomicU32::new(0);
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let map = run.replay.header.map.clone();
        let file_name =
            format!("{}-{}-{}.json", now.as_micros(), std::process::id(), SAVED.fetch_add(1, Ordering::Relaxed));
        let path = self.folder_of(&map).join(file_name);

        let is_best =
            self.best(&run.key, run.outcome.course).is_none_or(|best| run.outcome.seconds < best.outcome().seconds);
        let record = self.records.push_mut(Record {
            version: VERSION,
            map,
            key_as_set: run.key.clone(),
            outcome_as_set: run.outcome.clone(),
            finished_at: now.as_secs(),
            replay: None,
            carried: None,
            path: path.clone(),
        });
        // The replay goes first, so that a kill leaves no best without its ghost. If it cannot be saved, the time still is.
        let replay = path.with_extension("replay");
        let replay_saved =
            if is_best { run.replay.save(&replay).map(|()| record.replay = Some(replay)) } else { Ok(()) };
        write_atomic(&path, &serde_json::to_vec_pretty(record).expect("a record is plain data")).and(replay_saved)
    }
}

fn list(folder: &Path, faults: &mut Vec<Error>) -> Vec<PathBuf> {
    match folder.read_dir() {
        Ok(entries) => {
            let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
            paths.sort();
            paths
        }
        Err(cause) => {
            faults.extend((cause.kind() != std::io::ErrorKind::NotFound).then(|| Error::io("list", folder, &cause)));
            Vec::new()
        }
    }
}

fn read_record(path: &Path) -> Result<Record> {
    #[derive(Deserialize)]
    struct VersionOnly {
        version: u32,
    }
    let text = read_text(path)?;
    if let Ok(VersionOnly { version }) = serde_json::from_str(&text)
        && version > VERSION
    {
        return Err(Error::new(format!(
            "a record has format version {version}, and this release reads up to version {VERSION}"
        ))
        .in_file(path));
    }
    match serde_json::from_str::<Record>(&text) {
        Ok(record) => {
            let replay = Some(path.with_extension("replay")).filter(|replay| replay.is_file());
            let carried = if replay.is_some() { Carried::beside(path) } else { None };
            Ok(Record { replay, carried, path: path.to_owned(), ..record })
        }
        Err(cause) => {
            Err(Error::new(format!("a record is damaged ({cause}), and was set aside")).in_file(set_aside(path)?))
        }
    }
}
