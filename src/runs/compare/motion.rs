//! A run as the samples between the start of its clock and its end, with their running totals.

use super::samples::{Footing, STANDING_SPEED, Sample, samples_of};
use crate::collision::Vec3;
use crate::files::{Error, Result, limits};
use crate::runs::Ghost;

/// A stage begun again.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    /// When the player was sent back.
    pub seconds: f64,
    /// The last ramp or floor touched before it.
    pub place: Vec3,
}

/// A run from the start of its clock to its finish, or to its last position. It has at least two samples.
pub struct Motion {
    pub samples: Vec<Sample>,
    pub failures: Vec<Failure>,
}

impl Motion {
    pub fn of(ghost: &Ghost) -> Result<Self> {
        let (first, last) = ghost.span();
        let end = ghost.seconds.unwrap_or(last).min(last);
        if ghost.frames.len() < 2 || end <= 0.0 || first > 0.0 {
            return Err(Error::new("a run has no positions after its clock starts"));
        }
        if end / ghost.tick_interval > limits::COMPARED_TICKS as f64 {
            let limit = limits::COMPARED_TICKS;
            return Err(Error::new(format!("a run is longer than the limit of {limit} ticks for a comparison")));
        }
        let all = samples_of(ghost);
        let mut samples = vec![sample_at(&all, 0.0, ghost.tick_interval)];
        samples.extend(all.iter().filter(|sample| sample.seconds > 0.0 && sample.seconds < end));
        samples.push(sample_at(&all, end, ghost.tick_interval));
        let mut motion = Self { samples, failures: Vec::new() };
        motion.fill_in_totals();
        Ok(motion)
    }

    /// Drops the samples after a moment, but keeps at least two.
    pub fn stop_at(&mut self, seconds: f64) {
        self.samples.truncate(self.count_until(seconds).max(2));
    }

    /// How many samples are at or before a moment.
    fn count_until(&self, seconds: f64) -> usize {
        self.samples.partition_point(|sample| sample.seconds <= seconds)
    }

    /// Works out each sample's `distance`, `paused` and `retried`.
    pub fn fill_in_totals(&mut self) {
        for index in 1..self.samples.len() {
            let before = self.samples[index - 1];
            let sample = &mut self.samples[index];
            sample.distance = before.distance;
            sample.paused = before.paused;
            sample.retried = before.retried;
            let seconds = sample.seconds - before.seconds;
            match sample.footing {
                Footing::Retry => sample.retried += seconds,
                Footing::Teleport => {}
                _ if sample.velocity.length() < STANDING_SPEED => sample.paused += seconds,
                _ => sample.distance += (sample.origin - before.origin).truncate().length(),
            }
        }
    }

    /// The speed that ticks of one kind added between two moments, leaving out what height gave or took.
    pub fn speed_gained(&self, from: f64, to: f64, footing: Footing) -> f32 {
        let samples = &self.samples[self.count_until(from).saturating_sub(1)..self.count_until(to)];
        let ticks = samples.array_windows::<2>().filter(|[_, after]| after.footing == footing);
        ticks.map(|[before, after]| speed_gained_in_tick(before, after)).sum()
    }

    /// The failures after one moment, up to and including another.
    pub fn failures_between(&self, from: f64, to: f64) -> impl Iterator<Item = &Failure> {
        let first = self.failures.partition_point(|failure| failure.seconds <= from);
        self.failures[first..].iter().take_while(move |failure| failure.seconds <= to)
    }
}

/// The player at any moment, between two samples. A teleport is not interpolated.
fn sample_at(samples: &[Sample], seconds: f64, tick_interval: f64) -> Sample {
    let next = samples.partition_point(|sample| sample.seconds < seconds).clamp(1, samples.len() - 1);
    let from = &samples[next - 1];
    let to = &samples[next];
    let share = if to.footing.is_a_jump_cut() { 0.0 } else { (seconds - from.seconds) / tick_interval };
    Sample { seconds, ..from.towards(to, share as f32) }
}

fn speed_gained_in_tick(before: &Sample, after: &Sample) -> f32 {
    if after.footing == Footing::Air {
        return after.speed() - before.speed();
    }
    // A surface trades height for speed, so the gain is read from the energy.
    let mean_speed = f32::midpoint(before.velocity.length(), after.velocity.length());
    (after.energy - before.energy) / mean_speed.max(1.0)
}
