//! What can be asked of a simulation between its steps.

use crate::collision::Neighbourhood;
use crate::game::{Phase, Simulation};

/// The state of the run's clock. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Clock {
    /// The player is in no run, and in no zone that starts one.
    Stopped,
    /// The clock starts when the player leaves the zone that they are in.
    Waiting,
    Running(f64),
    Finished(f64),
}

/// How far the player's hull gets along a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The share of the way that is free, from 0 to 1.
    pub fraction: f32,
    pub end: [f32; 3],
    /// That of the surface that stopped the hull. One whose Z is under 0.7 is surfed, and not stood on.
    pub normal: Option<[f32; 3]>,
    pub starts_in_solid: bool,
}

impl Simulation {
    pub fn is_on_ground(&self) -> bool {
        self.player().on_ground()
    }

    pub fn is_ducked(&self) -> bool {
        self.player().ducked
    }

    pub fn clock(&self) -> Clock {
        match self.timer().phase {
            Phase::Idle => Clock::Stopped,
            Phase::Waiting => Clock::Waiting,
            Phase::Running { .. } => Clock::Running(self.run_seconds()),
            Phase::Finished { .. } => Clock::Finished(self.run_seconds()),
        }
    }

    /// The stage that the player is on, from 1.
    pub fn stage(&self) -> u32 {
        self.timer().stage
    }

    /// Sweeps the player's hull, as it is now, between two origins. It moves nothing and touches no trigger.
    pub fn trace(&self, from: [f32; 3], to: [f32; 3]) -> Trace {
        let trace = self.scene(&mut Neighbourhood::default()).trace(self.player().hull(), from.into(), to.into());
        Trace {
            fraction: trace.fraction,
            end: trace.end.into(),
            normal: trace.hit.map(|hit| hit.normal.into()),
            starts_in_solid: trace.start_solid,
        }
    }
}
