//! Work that must not hold up a frame: jobs, saves, and watching files, each on a thread of its own.

use crate::client::shell::notices::Notices;
use crate::files::{Error, Result};
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

/// How often watched files are checked. A change counts once two checks agree, so a save is seen within twice this.
const POLL: Duration = Duration::from_millis(75);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Saver>().add_systems(PreUpdate, report_failed_saves);
}

/// A result that is being worked out. Dropping the job abandons it.
pub(crate) struct Job<T>(Option<JoinHandle<Result<T>>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(Some(thread::spawn(work)))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once, when it is ready.
    pub fn take(&mut self) -> Option<Result<T>> {
        let done = self.0.take_if(|thread| thread.is_finished())?;
        Some(done.join().unwrap_or_else(|_| Err(Error::new("a job in the background crashed"))))
    }
}

/// Frees something large without a hitch.
pub(crate) fn discard(value: impl Send + 'static) {
    thread::spawn(move || drop(value));
}

type Save = Box<dyn FnOnce() + Send>;

/// Runs saves in order. Dropping it, as quitting does, waits for those that are left.
#[derive(Resource)]
pub(crate) struct Saver {
    worker: Option<(Sender<Save>, JoinHandle<()>)>,
    failures: Arc<Mutex<Vec<Error>>>,
}

impl Default for Saver {
    fn default() -> Self {
        let (queue, saves) = channel::<Save>();
        let worker = thread::spawn(move || saves.into_iter().for_each(|save| save()));
        Self { worker: Some((queue, worker)), failures: Arc::default() }
    }
}

impl Saver {
    /// `what` completes the sentence "… not saved".
    pub fn save(&self, what: &'static str, save: impl FnOnce() -> Result<()> + Send + 'static) {
        let failures = self.failures.clone();
        let save = move || {
            let failure = save().err().map(|error| Error::new(format!("{what} not saved: {error}")));
            failures.lock().unwrap_or_else(PoisonError::into_inner).extend(failure);
        };
        if let Some(Err(refused)) = self.worker.as_ref().map(|(queue, _)| queue.send(Box::new(save))) {
            refused.0();
        }
    }

    /// Is set once every save that has been asked for until now is done. A job that reads their files waits on it.
    pub fn saves_so_far(&self) -> Arc<OnceLock<()>> {
        let done = Arc::new(OnceLock::new());
        let signal = done.clone();
        self.save("nothing was", move || {
            signal.get_or_init(|| ());
            Ok(())
        });
        done
    }

    fn failures(&self) -> Vec<Error> {
        std::mem::take(&mut self.failures.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        if let Some((queue, worker)) = self.worker.take() {
            drop(queue);
            worker.join().ok();
        }
        self.failures().iter().for_each(|error| Notices::default().error(error));
    }
}

fn report_failed_saves(saver: Res<Saver>, mut notices: ResMut<Notices>) {
    saver.failures().iter().for_each(|error| notices.error(error));
}

/// What shows that a file has changed. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;

/// Files as they were at one moment. Paths are polled, so an editor that saves by renaming is seen like any other.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct FileStamps(Vec<(PathBuf, Stamp)>);

impl FileStamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamp = |path: &PathBuf| path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        Self(paths.into_iter().map(|path| (stamp(&path), path)).map(|(stamp, path)| (path, stamp)).collect())
    }

    /// Keeps the stamps taken before the files were read, so that a save made during the reading is not missed.
    pub fn since(mut self, before: &Self) -> Self {
        for file in &mut self.0 {
            if let Some(earlier) = before.0.iter().find(|(path, _)| *path == file.0) {
                file.1 = earlier.1;
            }
        }
        self
    }

    /// The name of the file that was saved last.
    pub fn newest(&self) -> String {
        let path = self.0.iter().max_by_key(|(_, stamp)| *stamp).map(|(path, _)| path);
        path.and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn again(&self) -> Self {
        Self::of(self.0.iter().map(|(path, _)| path.clone()))
    }
}

/// Waits for any of some files to change and come to rest. Dropping it ends the wait.
#[derive(Default)]
pub(crate) struct FileWatch {
    job: Job<FileStamps>,
    _wanted: Arc<()>,
}

impl FileWatch {
    pub fn start(known: FileStamps) -> Self {
        let wanted = Arc::new(());
        let still_wanted = Arc::downgrade(&wanted);
        let job = Job::start(move || {
            let mut last = known.clone();
            loop {
                thread::sleep(POLL);
                let now = known.again();
                if (now != known && now == last) || still_wanted.strong_count() == 0 {
                    return Ok(now);
                }
                last = now;
            }
        });
        Self { job, _wanted: wanted }
    }

    /// The files as they now are, once, after a change.
    pub fn changed(&mut self) -> Option<FileStamps> {
        self.job.take()?.ok()
    }
}
