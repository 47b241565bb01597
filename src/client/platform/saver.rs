//! Writes the player's files, one after another and off the main thread. Unlike a task, a save is never cancelled.

use super::tasks::{Tasks, deliver};
use crate::client::shell::notices::Notices;
use crate::files::{Error, Result};
use bevy::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{SendError, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

type Save = Box<dyn FnOnce() + Send>;

/// Dropping it, as quitting does, waits for the saves that are left.
#[derive(Resource)]
pub(crate) struct Saver {
    worker: Option<(Sender<Save>, JoinHandle<()>)>,
    tasks: Tasks,
    /// The errors that the player has not been shown yet.
    failures: Arc<Mutex<Vec<Error>>>,
}

impl Saver {
    pub fn new(tasks: Tasks) -> Self {
        let (queue, saves) = channel::<Save>();
        let worker = thread::spawn(move || {
            for save in saves {
                // A save that crashes must not lose those behind it, nor leave a task waiting for them.
                _ = catch_unwind(AssertUnwindSafe(save));
            }
        });
        Self { worker: Some((queue, worker)), tasks, failures: Arc::default() }
    }

    /// If the save fails, the player is shown `if_failed` and the cause.
    pub fn save(&self, if_failed: &'static str, save: impl FnOnce() -> Result<()> + Send + 'static) {
        self.save_then(if_failed, save, |_: In<()>| {});
    }

    /// As [`save`](Self::save), and then runs `on_success` with the result on the main thread.
    pub fn save_then<T: Send + 'static, Marker>(
        &self,
        if_failed: &'static str,
        save: impl FnOnce() -> Result<T> + Send + 'static,
        on_success: impl IntoSystem<In<T>, (), Marker> + Send + 'static,
    ) {
        let tasks = self.tasks.clone();
        let failures = self.failures.clone();
        self.enqueue(move || match save() {
            Ok(value) => tasks.on_main_thread(move |world| deliver(world, Ok(value), on_success)),
            Err(error) => {
                let failure = Error::new(format!("{if_failed}: {error}"));
                failures.lock().unwrap_or_else(PoisonError::into_inner).push(failure);
                tasks.on_main_thread(move |world| show_failures(&failures, &mut world.resource_mut::<Notices>()));
            }
        });
    }

    /// Is set once every save that has been asked for until now is done. A task that reads their files waits on it.
    pub fn saves_so_far(&self) -> Arc<OnceLock<()>> {
        let done = Arc::new(OnceLock::new());
        let signal = done.clone();
        self.enqueue(move || _ = signal.set(()));
        done
    }

    fn enqueue(&self, save: impl FnOnce() + Send + 'static) {
        let Some((queue, _)) = &self.worker else { return };
        // If the worker is gone, the save is made here.
        if let Err(SendError(save)) = queue.send(Box::new(save)) {
            save();
        }
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        if let Some((queue, worker)) = self.worker.take() {
            drop(queue);
            _ = worker.join();
        }
        // No frame is left to show these, so they go to the terminal.
        show_failures(&self.failures, &mut Notices::default());
    }
}

fn show_failures(failures: &Mutex<Vec<Error>>, notices: &mut Notices) {
    for failure in failures.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        notices.error(&failure);
    }
}
