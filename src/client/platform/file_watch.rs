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
    last_check: Option<Instant>,
    /// A disk can be slow to answer, so even this is asked on another thread.
    checking: Option<bevy::tasks::Task<Option<FileStamps>>>,
}

impl FileWatch {
    pub fn new(known: FileStamps) -> Self {
        Self { known, last_check: None, checking: None }
    }

    /// To be called each frame. After a change it gives the files as they now are, once.
    pub fn changed(&mut self) -> Option<FileStamps> {
        let mut changed = None;
        if let Some(checking) = &mut self.checking {
            changed = check_ready(checking)?;
            self.checking = None;
        }
        if let Some(now) = &changed {
            self.known = now.clone();
        }
        self.check_if_due();
        changed
    }

    fn check_if_due(&mut self) {
        if self.known.0.is_empty() || self.last_check.is_some_and(|last| last.elapsed() < POLL_INTERVAL) {
            return;
        }
        let known = self.known.clone();
        self.last_check = Some(Instant::now());
        self.checking = Some(pool().spawn(async move { changed_and_at_rest(&known) }));
    }
}

/// Looks twice by itself, so that slow frames do not add to the wait.
fn changed_and_at_rest(known: &FileStamps) -> Option<FileStamps> {
    let first_look = FileStamps::of(known.paths());
    if first_look == *known {
        return None;
    }
    std::thread::sleep(POLL_INTERVAL);
    (FileStamps::of(known.paths()) == first_look).then_some(first_look)
}
