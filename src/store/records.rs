//! The player's records. Each finish is a small file of its own that is never rewritten, so neither a kill
//! nor a second copy of the game can lose one.

use super::DataFolder;
use crate::files::{Error, Result, read_text, set_aside, write_atomic};
use crate::runs::{Course, FinishedRun, Outcome, RecordKey};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub map: String,
    pub key: RecordKey,
    pub outcome: Outcome,
    /// Seconds since 1970.
    pub finished_at: u64,
    /// Its replay, which only a run that was a best has.
    #[serde(skip)]
    pub replay: Option<PathBuf>,
}

/// The records under a data folder. Opening and adding touch the disk, so the game does both off its main thread.
#[derive(Clone, Debug, Default)]
pub struct RecordStore {
    folder: PathBuf,
    records: Vec<Record>,
}

impl RecordStore {
    /// Reads every record. What cannot be read is reported, and what is damaged is also set aside.
    pub fn open(data: &DataFolder) -> (Self, Vec<Error>) {
        let mut store = Self { folder: data.records(), records: Vec::new() };
        let mut faults = Vec::new();
        let mut files: Vec<PathBuf> = list(&store.folder, &mut faults)
            .iter()
            .filter(|path| path.is_dir())
            .flat_map(|map| list(map, &mut faults))
            .collect();
        files.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        files.sort();
        for path in files {
            match read_record(&path) {
                Ok(record) => store.records.push(record),
                Err(fault) => faults.push(fault),
            }
        }
        (store, faults)
    }

    pub fn all(&self) -> &[Record] {
        &self.records
    }

    pub fn best(&self, key: &RecordKey, course: Course) -> Option<&Record> {
        let rivals = self.records.iter().filter(|record| record.key == *key && record.outcome.course == course);
        rivals.min_by(|a, b| a.outcome.seconds.total_cmp(&b.outcome.seconds))
    }

    /// Keeps a finish, and its replay if it is a best. If the disk refuses, it still counts until the game closes.
    pub fn add(&mut self, run: &FinishedRun) -> Result<()> {
        static SAVED: AtomicU32 = AtomicU32::new(0);
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let map = run.replay.header.map.clone();
        let folder_name: String =
            map.chars().map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' }).collect();
        let file_name =
            format!("{}-{}-{}.json", now.as_micros(), std::process::id(), SAVED.fetch_add(1, Ordering::Relaxed));
        let path = self.folder.join(if folder_name.is_empty() { "_" } else { &folder_name }).join(file_name);

        let is_best =
            self.best(&run.key, run.outcome.course).is_none_or(|best| run.outcome.seconds < best.outcome.seconds);
        let (key, outcome) = (run.key.clone(), run.outcome.clone());
        let record = self.records.push_mut(Record {
            version: VERSION,
            map,
            key,
            outcome,
            finished_at: now.as_secs(),
            replay: None,
        });
        // The time goes first: it is quick to write, and worth more than the replay.
        write_atomic(&path, &serde_json::to_vec_pretty(record).expect("a record is plain data"))?;
        if is_best {
            run.replay.save(&path.with_extension("replay"))?;
            record.replay = Some(path.with_extension("replay"));
        }
        Ok(())
    }
}

fn list(folder: &Path, faults: &mut Vec<Error>) -> Vec<PathBuf> {
    match folder.read_dir() {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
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
    if let Ok(VersionOnly { version: version @ 2.. }) = serde_json::from_str(&text) {
        return Err(Error::new(format!(
            "a record has format version {version}, and this release reads version {VERSION}"
        ))
        .in_file(path));
    }
    match serde_json::from_str::<Record>(&text) {
        Ok(record) => {
            Ok(Record { replay: Some(path.with_extension("replay")).filter(|replay| replay.is_file()), ..record })
        }
        Err(cause) => {
            Err(Error::new(format!("a record is damaged ({cause}), and was set aside")).in_file(set_aside(path)?))
        }
    }
}
