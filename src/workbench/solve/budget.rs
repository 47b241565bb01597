//! The limits of a search: in time, in simulated ticks, and by Ctrl-C.

use crate::workbench::Job;
use std::time::{Duration, Instant};

/// What is left to spend on a search.
pub struct Budget<'a> {
    pub job: &'a Job,
    pub deadline: Option<Instant>,
    pub tick_limit: u64,
    pub ticks: u64,
    /// The leg being searched, and how many there are.
    pub leg: (usize, usize),
}

impl Budget<'_> {
    pub fn is_spent(&self) -> bool {
        self.job.is_stopped()
            || self.ticks >= self.tick_limit
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The first leg, out of the start zone, takes no time worth showing.
    pub fn report(&self, share_of_leg: f32) {
        if let (leg @ 1.., legs) = self.leg {
            self.job.report(((leg - 1) as f32 + share_of_leg) / (legs - 1) as f32);
        }
    }

    /// A share of what is left, and at most `most_ticks`.
    pub fn portion(&self, share: f32, most_ticks: u64) -> Portion {
        let (began, ticks_left) = (Instant::now(), self.tick_limit.saturating_sub(self.ticks));
        Portion {
            began,
            time: self.deadline.map(|deadline| deadline.saturating_duration_since(began).mul_f32(share)),
            first_tick: self.ticks,
            ticks: ((ticks_left as f64 * f64::from(share)) as u64).min(most_ticks),
        }
    }
}

/// A part of a budget, for work that must know how far through it is.
pub struct Portion {
    began: Instant,
    time: Option<Duration>,
    first_tick: u64,
    ticks: u64,
}

impl Portion {
    /// What is left of it, as a portion of its own.
    pub fn rest(&self, budget: &Budget) -> Self {
        let time = self.time.map(|time| time.saturating_sub(self.began.elapsed()));
        let ticks = self.ticks.saturating_sub(budget.ticks - self.first_tick);
        Self { began: Instant::now(), time, first_tick: budget.ticks, ticks }
    }

    /// The share that is spent, or `None` once all is.
    pub fn spent(&self, budget: &Budget) -> Option<f32> {
        let of_time = self.time.map_or(0.0, |time| self.began.elapsed().div_duration_f32(time));
        let of_ticks = (budget.ticks - self.first_tick) as f32 / self.ticks as f32;
        (of_time < 1.0 && of_ticks < 1.0 && !budget.is_spent()).then_some(of_time.max(of_ticks))
    }
}
