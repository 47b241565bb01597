//! Work that must not hold up a frame. Its result goes to a system on the main thread, and its error to the player.

use crate::client::shell::notices::Notices;
use crate::files::{Error, Job, Result};
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, TaskPool, TaskPoolBuilder};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// Tasks wait for disks, servers and dialogs, and the bot's searches for minutes. Bevy would give the pool one thread on
/// a small machine, and then any of those would hold up the next map.
const THREADS: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, deliver_results.in_set(TaskResults));
}

/// In `PreUpdate`: hands each finished task's result to its system.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TaskResults;

type Delivery = Box<dyn FnOnce(&mut World) + Send>;

/// Starts tasks. Its clones deliver to the same app.
#[derive(Resource, Clone)]
pub struct Tasks {
    finished: Arc<Mutex<Vec<Delivery>>>,
}

impl Default for Tasks {
    fn default() -> Self {
        // Bevy's own plugin leaves the pool as it is if it is there already.
        pool();
        Self { finished: Arc::default() }
    }
}

/// Work under way. Dropping it cancels the work, and nothing is delivered.
#[derive(Default)]
#[must_use = "dropping a task cancels it"]
pub struct Task {
    job: Job,
    has_started: bool,
    is_running: Arc<AtomicBool>,
}

impl Tasks {
    /// Runs `work` on another thread, and then `on_success` with its result. An error is shown to the player. A caller
    /// that has more to do about one makes it part of the result.
    pub fn start<T: Send + 'static, Marker>(
        &self,
        work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
        on_success: impl IntoSystem<In<T>, (), Marker> + Send + 'static,
    ) -> Task {
        let task = Task { job: Job::default(), has_started: true, is_running: Arc::new(AtomicBool::new(true)) };
        let job = task.job.clone();
        // The weak reference also tells whether the task has been dropped.
        let is_running = Arc::downgrade(&task.is_running);
        let tasks = self.clone();
        let run = async move {
            let result = catch_unwind(AssertUnwindSafe(|| work(&job)));
            let result = result.unwrap_or_else(|_| Err(Error::new("a task in the background crashed")));
            // The result of a dropped task may be a whole map, which is better freed here than on the main thread.
            if is_running.strong_count() == 0 {
                return;
            }
            tasks.on_main_thread(move |world| {
                let Some(is_running) = is_running.upgrade() else { return };
                is_running.store(false, Relaxed);
                deliver(world, result, on_success);
            });
        };
        pool().spawn(run).detach();
        task
    }

    pub(super) fn on_main_thread(&self, delivery: impl FnOnce(&mut World) + Send + 'static) {
        self.finished.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(delivery));
    }

    fn take_deliveries(&self) -> Vec<Delivery> {
        let mut finished = self.finished.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *finished)
    }
}

impl Task {
    /// True until its result has been delivered.
    pub fn is_running(&self) -> bool {
        self.is_running.load(Relaxed)
    }

    /// False only for the default, which stands for no task.
    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// While it is running, how far it has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.is_running().then(|| self.job.share_done())
    }

    /// Asks the work to end early, and still delivers what comes of it.
    pub fn stop(&self) {
        self.job.stop();
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.job.stop();
    }
}

pub(super) fn pool() -> &'static TaskPool {
    IoTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(THREADS).thread_name("task".to_owned()).build())
}

/// Runs a search on half of the cores. The others are left to the game, so that it costs no frames.
pub(crate) fn on_spare_cores<T: Send>(search: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads((cores / 2).max(1)).build();
    pool.map_err(|cause| Error::new(format!("the search cannot start: {cause}")))?.install(search)
}

/// Frees something large without a hitch.
pub(crate) fn discard(value: impl Send + 'static) {
    pool().spawn(async move { drop(value) }).detach();
}

pub(super) fn deliver<T: 'static, Marker>(
    world: &mut World,
    result: Result<T>,
    on_success: impl IntoSystem<In<T>, (), Marker> + 'static,
) {
    match result {
        Ok(value) => {
            world
                .run_system_cached_with(on_success, value)
                .expect("the plugins add every resource that a handler needs");
        }
        Err(error) => world.resource_mut::<Notices>().error(&error),
    }
}

fn deliver_results(world: &mut World) {
    let deliveries = world.resource::<Tasks>().take_deliveries();
    for delivery in deliveries {
        delivery(world);
    }
}
