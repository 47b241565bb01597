//! What a long job shares with its caller: its progress, and a request to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Job {
    stopped: Arc<AtomicBool>,
    share_done: Arc<AtomicU32>,
}

impl Job {
    /// Asks the job to return soon with the best that it has.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.share_done.load(Relaxed))
    }

    pub(crate) fn report(&self, share_done: f32) {
        // The bits of numbers from 0 up sort as the numbers do.
        self.share_done.fetch_max(share_done.clamp(0.0, 1.0).abs().to_bits(), Relaxed);
    }

    /// A job that stops with this one, and whose progress is its own.
    pub(crate) fn part(&self) -> Self {
        Self { stopped: self.stopped.clone(), share_done: Arc::default() }
    }
}
