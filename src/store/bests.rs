//! The player's best on each map's main track. The records are thousands of files, so what they say is kept in one.

use super::records::read_record;
use super::{DataFolder, Record};
use crate::files::{Error, IfDamaged, Versioned};
use crate::map::Track;
use crate::runs::{Course, Medal, MedalTimes, RecordKey, Replay, shipped_times};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Default, Serialize, Deserialize)]
pub struct Bests {
    /// By the name of the map's folder of records.
    pub maps: BTreeMap<String, MapBests>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MapBests {
    /// When the folder had last changed as it was read, how many files it had, and the last of their names.
    changed: Option<SystemTime>,
    files: usize,
    last_file: String,
    /// One for each course and set of rules.
    pub bests: Vec<Best>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Best {
    pub map: String,
    key: RecordKey,
    pub seconds: f64,
    /// Seconds since 1970.
    pub finished_at: u64,
    /// Those of the medals' riders, once any is known.
    riders_times: [Option<f64>; 3],
}

impl Versioned for Bests {
    const VERSION: u32 = 1;
    const WHAT: &str = "the summary of your records";
    const IF_DAMAGED: IfDamaged = IfDamaged::SetAside;
}

impl Best {
    pub fn medal(&self) -> Option<Medal> {
        MedalTimes::of_riders(self.riders_times)?.won_by(self.seconds)
    }

    fn look_for_medals(&mut self, data: &DataFolder) {
        if self.riders_times.iter().any(Option::is_some) {
            return;
        }
        let shipped = shipped_times(&self.map, &self.key);
        let kept = |medal: Medal| {
            let file = data.bot_run(&self.map, &self.key, Track::MAIN, medal.skill());
            Some(Replay::load(&file).ok()?.header.outcome?.seconds)
        };
        self.riders_times = Medal::ALL.map(|medal| kept(medal).or(shipped[medal as usize]));
    }
}

impl Bests {
    /// Reads only the records that are new since the last time. What cannot be read is reported.
    pub fn open(data: &DataFolder) -> (Self, Vec<Error>) {
        let stored = Self::read(&data.bests());
        // A later release's file is left alone. A damaged one has been set aside, and is made again the next time.
        let may_save = stored.is_ok();
        let known = stored.ok().flatten().unwrap_or_default();
        let folders: Vec<PathBuf> = entries_of(&data.records());
        let refresh = |folder: &PathBuf| {
            let name = name_of(folder);
            let mut map = known.maps.get(&name).cloned().unwrap_or_default();
            let faults = map.refresh(folder);
            map.bests.iter_mut().for_each(|best| best.look_for_medals(data));
            ((name, map), faults)
        };
        let (maps, faults): (BTreeMap<String, MapBests>, Vec<Vec<Error>>) = folders.par_iter().map(refresh).unzip();
        let mut faults = faults.concat();
        let bests = Self { maps };
        if may_save && bests.maps != known.maps {
            faults.extend(bests.save(&data.bests()).err());
        }
        (bests, faults)
    }
}

impl MapBests {
    fn refresh(&mut self, folder: &Path) -> Vec<Error> {
        let changed = folder.metadata().and_then(|folder| folder.modified()).ok();
        if changed.is_some() && changed == self.changed {
            return Vec::new();
        }
        let mut names: Vec<String> = entries_of(folder).iter().map(|path| name_of(path)).collect();
        let files = names.len();
        let last_file = names.iter().max().cloned().unwrap_or_default();
        // A finish adds files with later names. Any other change may have touched an old record.
        let older = names.iter().filter(|name| **name <= self.last_file).count();
        if older == self.files && files > older {
            names.retain(|name| *name > self.last_file);
        } else {
            self.bests.clear();
        }
        names.retain(|name| name.ends_with(".json"));
        let records: Vec<_> = names.par_iter().map(|name| read_record(&folder.join(name))).collect();
        let mut faults = Vec::new();
        for record in records {
            match record {
                Ok(record) => record.iter().for_each(|record| self.add(record)),
                Err(fault) => faults.push(fault),
            }
        }
        // A record that could not be read this time is tried again the next.
        if faults.is_empty() {
            self.changed = changed;
            self.files = files;
            self.last_file = last_file;
        } else {
            *self = Self { bests: std::mem::take(&mut self.bests), ..Self::default() };
        }
        faults
    }

    fn add(&mut self, record: &Record) {
        if record.outcome().course != Course::default() {
            return;
        }
        let Record { map, finished_at, .. } = record.clone();
        let seconds = record.outcome().seconds;
        match self.bests.iter_mut().find(|best| best.key == *record.key()) {
            Some(best) if best.seconds <= seconds => {}
            Some(best) => *best = Best { seconds, finished_at, ..best.clone() },
            None => {
                self.bests.push(Best { map, key: record.key().clone(), seconds, finished_at, riders_times: [None; 3] })
            }
        }
    }
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
