//! The replays of the last few runs on each map, finished or not.

use super::DataFolder;
use super::folder::remove_abandoned_saves;
use crate::files::{Error, Result};
use crate::runs::{Course, Replay};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

const KEPT_A_MAP: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct RecentRun {
    pub replay: PathBuf,
    pub course: Course,
    /// Its time, or how long it lasted if it did not finish.
    pub seconds: f64,
    pub is_finished: bool,
    /// Seconds since 1970.
    pub ended_at: u64,
}

impl RecentRun {
    /// Keeps a replay, and deletes the oldest of its map's if there are now too many.
    pub fn keep(data: &DataFolder, replay: &Replay) -> Result<()> {
        let folder = data.recent_runs(&replay.header.map);
        remove_abandoned_saves(&folder);
        let earlier = newest_first(&folder);
        // Later than every other even if the system's clock was put back, so that it is never the one to go.
        let after_the_last = earlier.first().map_or(0, |(micros, _)| micros.saturating_add(1));
        let micros = (UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64).max(after_the_last);
        replay.save(&folder.join(format!("{micros}.replay")))?;
        for (_, old) in earlier.iter().skip(KEPT_A_MAP - 1) {
            // Another copy of the game may have deleted it first.
            _ = std::fs::remove_file(old);
        }
        Ok(())
    }

    /// A map's runs, the newest first, and the faults of those that cannot be read.
    pub fn list(data: &DataFolder, map: &str) -> (Vec<Self>, Vec<Error>) {
        let mut runs = Vec::new();
        let mut faults = Vec::new();
        for (micros, path) in newest_first(&data.recent_runs(map)).into_iter().take(KEPT_A_MAP) {
            match Replay::load(&path).map(|replay| replay.ghost()) {
                Ok(ghost) => runs.push(Self {
                    replay: path,
                    course: ghost.course,
                    seconds: ghost.seconds.unwrap_or(ghost.span().1),
                    is_finished: ghost.seconds.is_some(),
                    ended_at: Duration::from_micros(micros).as_secs(),
                }),
                Err(fault) => faults.push(fault),
            }
        }
        (runs, faults)
    }
}

/// The replays whose names are a time in microseconds since 1970, each with that time. Any other file in the folder is
/// the player's own, and is left alone.
fn newest_first(folder: &Path) -> Vec<(u64, PathBuf)> {
    let moment = |path: &Path| path.file_name()?.to_str()?.strip_suffix(".replay")?.parse().ok();
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut replays: Vec<_> = paths.filter_map(|path| Some((moment(&path)?, path))).collect();
    replays.sort_by(|a, b| b.cmp(a));
    replays
}
