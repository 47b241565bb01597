//! Noticing that a file has been saved. Paths are polled, so an editor that saves by renaming is seen like any other.

use super::tasks::pool;
use bevy::tasks::futures::check_ready;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

/// How often watched files are checked. A change counts once two checks agree, so a save is seen within twice this.
const POLL_INTERVAL: Duration = Duration::from_millis(75);

#[derive(Clone, PartialEq)]
struct FileStamp {
    path: PathBuf,
    /// When it was last changed, and its length. A missing file has neither.
    version: Option<(SystemTime, u64)>,
}

impl FileStamp {
    fn of(path: PathBuf) -> Self {
        let version = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        Self { path, version }
    }
}

/// Files as they were at one moment.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct FileStamps(Vec<FileStamp>);

impl FileStamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(FileStamp::of).collect())
    }

    /// Keeps the stamps taken before the files were read, so that a save made during the reading is not missed.
    pub fn since(mut self, before: &Self) -> Self {
        for file in &mut self.0 {
            if let Some(earlier) = before.0.iter().find(|earlier| earlier.path == file.path) {
                file.version = earlier.version;
            }
        }
        self
    }

    /// The name of the file that was saved last.
    pub fn newest(&self) -> String {
        let newest = self.0.iter().max_by_key(|file| file.version);
        newest.and_then(|file| file.path.file_name()).unwrap_or_default().to_string_lossy().into_owned()
    }

    fn paths(&self) -> Vec<PathBuf> {
        self.0.iter().map(|file| file.path.clone()).collect()
    }
}

/// Waits for any of some files to change and come to rest.
#[derive(Default)]
pub(crate) struct FileWatch {
    known: FileStamps,
    last_seen: FileStamps,
    last_check: Option<Instant>,
    /// A disk can be slow to answer, so even this is asked on another thread.
    checking: Option<bevy::tasks::Task<FileStamps>>,
}

impl FileWatch {
    pub fn new(known: FileStamps) -> Self {
        Self { last_seen: known.clone(), known, last_check: None, checking: None }
    }

    /// To be called each frame. After a change it gives the files as they now are, once.
    pub fn changed(&mut self) -> Option<FileStamps> {
        let Some(checking) = &mut self.checking else {
            self.check_if_due();
            return None;
        };
        let now = check_ready(checking)?;
        self.checking = None;
        let has_come_to_rest = now == self.last_seen;
        self.last_seen = now.clone();
        if now == self.known || !has_come_to_rest {
            return None;
        }
        self.known = now.clone();
        Some(now)
    }

    fn check_if_due(&mut self) {
        if self.known.0.is_empty() || self.last_check.is_some_and(|last| last.elapsed() < POLL_INTERVAL) {
            return;
        }
        let paths = self.known.paths();
        self.last_check = Some(Instant::now());
        self.checking = Some(pool().spawn(async move { FileStamps::of(paths) }));
    }
}
