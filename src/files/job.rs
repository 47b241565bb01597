//! What a long job shares with its caller: its progress, and a request to stop.

use super::{Error, Result};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// Clones share one state.
#[derive(Clone, Debug)]
pub struct Job {
    stopped: Arc<AtomicBool>,
    share_done: Arc<AtomicU32>,
    /// The part of the whole job that this one's reports stand for.
    span: Range<f32>,
}

impl Default for Job {
    fn default() -> Self {
        Self { stopped: Arc::default(), share_done: Arc::default(), span: 0.0..1.0 }
    }
}

impl Job {
    /// Asks the job to return soon with the best that it has.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// From 0 to 1. It only rises.
    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.share_done.load(Relaxed))
    }

    pub(crate) fn report(&self, share_done: f32) {
        let of_the_whole = self.span.start + share_done.clamp(0.0, 1.0) * (self.span.end - self.span.start);
        // The bits of numbers from 0 up sort as the numbers do.
        self.share_done.fetch_max(of_the_whole.abs().to_bits(), Relaxed);
    }

    /// Reports progress, and fails if the job has been stopped. It is for work that is of no use unless it is whole.
    pub(crate) fn reach(&self, share_done: f32) -> Result<()> {
        self.report(share_done);
        if self.is_stopped() { Err(Error::new("it was cancelled")) } else { Ok(()) }
    }

    /// A job that stops with this one, and whose progress is its own.
    pub(crate) fn part(&self) -> Self {
        Self { stopped: self.stopped.clone(), ..Self::default() }
    }

    /// A step of this job, whose reports from 0 to 1 move the whole through `span`.
    pub(crate) fn step(&self, span: Range<f32>) -> Self {
        Self { span, ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::Job;

    #[test]
    fn a_steps_progress_is_a_share_of_the_whole_and_never_falls() {
        let job = Job::default();
        job.step(0.5..1.0).report(0.5);
        job.step(0.0..0.5).report(1.0);
        assert_eq!(job.share_done(), 0.75);
    }

    #[test]
    fn a_step_fails_at_its_next_report_once_the_job_is_stopped() {
        let job = Job::default();
        let step = job.step(0.0..0.5);
        assert!(step.reach(0.1).is_ok());
        job.stop();
        assert!(step.reach(0.2).is_err());
    }
}
