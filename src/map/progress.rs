//! How far a job on another thread has come.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// A share from 0 to 1 that only rises. Its clones show the same share.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<AtomicU32>);

impl Progress {
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Relaxed))
    }

    pub(crate) fn reach(&self, fraction: f32) {
        // Positive floats are ordered as their bits are.
        self.0.fetch_max(fraction.clamp(0.0, 1.0).to_bits(), Ordering::Relaxed);
    }
}
