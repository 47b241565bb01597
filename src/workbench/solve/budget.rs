//! The limits of a search: in time, in simulated ticks, and by Ctrl-C.

use crate::workbench::Job;
use std::time::{Duration, Instant};

/// What a search may spend, and what it has spent.
pub struct Budget<'a> {
    pub job: &'a Job,
    pub deadline: Option<Instant>,
    pub tick_limit: u64,
    pub ticks_spent: u64,
    /// The leg being searched, and how many legs there are. They serve only to report progress.
    pub current_leg: usize,
    pub leg_count: usize,
}

impl Budget<'_> {
    pub fn is_spent(&self) -> bool {
        self.job.is_stopped()
            || self.ticks_spent >= self.tick_limit
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Tells the job how much of the course is done. The first leg only leaves the start zone, and is not counted.
    pub fn report_progress(&self, share_of_leg: f32) {
        if self.current_leg > 0 {
            let legs_done = (self.current_leg - 1) as f32 + share_of_leg;
            self.job.report(legs_done / (self.leg_count - 1) as f32);
        }
    }

    /// A share of what is left, of at most `max_ticks`.
    pub fn portion(&self, share: f32, max_ticks: u64) -> Portion {
        let now = Instant::now();
        let time_left = self.deadline.map(|deadline| deadline.saturating_duration_since(now));
        let ticks_left = self.tick_limit.saturating_sub(self.ticks_spent);
        let share_of_ticks = (ticks_left as f64 * f64::from(share)) as u64;
        Portion {
            began: now,
            time_limit: time_left.map(|time| time.mul_f32(share)),
            ticks_spent_before: self.ticks_spent,
            tick_limit: share_of_ticks.min(max_ticks),
        }
    }
}

/// A part of a budget, for work that must know how far through it is.
pub struct Portion {
    began: Instant,
    time_limit: Option<Duration>,
    /// What the budget had spent when this portion began.
    ticks_spent_before: u64,
    tick_limit: u64,
}

impl Portion {
    /// What is left of this portion, as a portion of its own.
    pub fn remainder(&self, budget: &Budget) -> Self {
        let time_limit = self.time_limit.map(|limit| limit.saturating_sub(self.began.elapsed()));
        let tick_limit = self.tick_limit.saturating_sub(self.ticks_spent(budget));
        Self { began: Instant::now(), time_limit, ticks_spent_before: budget.ticks_spent, tick_limit }
    }

    /// The share of this portion that is spent, or `None` once all of it is.
    pub fn share_spent(&self, budget: &Budget) -> Option<f32> {
        let share_of_time = self.time_limit.map_or(0.0, |limit| self.began.elapsed().div_duration_f32(limit));
        let share_of_ticks = self.ticks_spent(budget) as f32 / self.tick_limit as f32;
        let has_some_left = share_of_time < 1.0 && share_of_ticks < 1.0 && !budget.is_spent();
        if has_some_left { Some(share_of_time.max(share_of_ticks)) } else { None }
    }

    fn ticks_spent(&self, budget: &Budget) -> u64 {
        budget.ticks_spent - self.ticks_spent_before
    }
}
