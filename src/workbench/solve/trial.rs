//! Following a line from a start to an aim, and what that costs.

use super::follower::Follower;
use super::leg::{Ending, Leg};
use super::line::Line;
use super::route::Route;
use crate::collision::{Contents, Neighbourhood};
use crate::movement::Command;

/// A trial begins at the last saved state before its change. States are saved this many points apart.
pub const SAVE_EVERY: usize = 5;
/// A line that does not arrive costs this many seconds, and more for each point that it misses by up to `FARTHEST_MISS`.
const FAILURE: f64 = 1e6;
const MISS_COST: f64 = 0.5;
const FARTHEST_MISS: f32 = 300.0;
/// A teleport is the line's own if it ends this near the line.
const SAME_DESTINATION: f32 = 256.0;
/// A follower that passes no point for this many seconds is stuck.
const STUCK_SECONDS: f32 = 1.5;
/// Nearness to the goal counts from this many points before the end of the line, with this distance as a second.
const LAST_POINTS: usize = 10;
const DISTANCE_OF_A_SECOND: f32 = 1000.0;

#[derive(Clone, Copy)]
pub enum Aim {
    /// To end the last leg soon.
    Soonest,
    /// To come as near to the goal as can be.
    Nearest,
}

/// What a line is for. It runs through `legs`, from a start within the first.
pub struct Task<'a> {
    pub legs: &'a [Leg<'a>],
    pub start: Follower,
    pub aim: Aim,
    pub turn_rate: f32,
}

/// A state on the way along a line.
#[derive(Clone)]
pub struct Saved {
    pub follower: Follower,
    leg: usize,
    /// The point at which that leg began.
    leg_begins: usize,
    /// How far it has been below the line so far, in points wholly missed.
    missed: f32,
    /// The least distance to the goal so far, if that is the aim.
    nearest: f32,
}

/// How it went to follow a line.
#[derive(Clone)]
pub struct Trial {
    /// In seconds. Infinite if it was given up.
    pub cost: f64,
    pub states: Vec<Saved>,
    /// The points at which it was on a floor.
    pub floors: Vec<usize>,
    /// If it arrives, the point at which it began its last leg.
    pub last_leg_begins: usize,
    pub ticks: u64,
}

impl Trial {
    /// Whether it got to the end of the line, or at least near enough to be measured.
    pub fn arrives(&self) -> bool {
        self.cost < FAILURE
    }
}

impl Task<'_> {
    pub fn first_state(&self) -> Saved {
        let mut follower = self.start.clone();
        follower.route = self.legs[0].adopt(&follower.route, 0);
        Saved { follower, leg: 0, leg_begins: 0, missed: 0.0, nearest: f32::INFINITY }
    }

    /// Follows a line from a state, until it arrives, fails or `is_hopeless`.
    pub fn follow(
        &self,
        line: &Line,
        state: &mut Saved,
        is_hopeless: impl Fn(&Follower) -> bool,
        mut record: impl FnMut(Command),
    ) -> Trial {
        let near = &mut Neighbourhood::default();
        let states = vec![state.clone()];
        let mut trial =
            Trial { cost: f64::INFINITY, states, floors: Vec::new(), last_leg_begins: state.leg_begins, ticks: 0 };
        let tick_interval = state.follower.route.simulation.rules().movement.tick_interval;
        let (mut passed, mut seconds_since) = (state.follower.index, 0.0);
        while seconds_since < STUCK_SECONDS {
            record(state.follower.step(line, self.turn_rate));
            (trial.ticks, seconds_since) = (trial.ticks + 1, seconds_since + tick_interval);
            let (index, route) = (state.follower.index, &mut state.follower.route);
            let (origin, teleported) = (route.simulation.player().origin, route.simulation.teleported());
            let is_astray = || index == passed || line.0[index].place.distance(origin.truncate()) > SAME_DESTINATION;
            match (self.legs[state.leg].judge(route, 0, near), self.aim) {
                (Ending::Arrives, _) if state.leg + 1 < self.legs.len() => {
                    (state.leg, state.leg_begins, trial.last_leg_begins) = (state.leg + 1, index, index);
                    *route = self.legs[state.leg].adopt(route, 0);
                }
                (Ending::Arrives, Aim::Soonest) => return Trial { cost: time_of_arrival(route, near), ..trial },
                (Ending::Arrives, Aim::Nearest) => return Trial { cost: 0.0, ..trial },
                (Ending::Fails, _) => break,
                (Ending::GoesOn, _) if teleported && is_astray() => break,
                (Ending::GoesOn, Aim::Nearest) if index + LAST_POINTS >= line.0.len() => {
                    let distance = self.legs[state.leg].distance_at_rest(route, near);
                    state.nearest = state.nearest.min(distance.unwrap_or(f32::INFINITY));
                }
                (Ending::GoesOn, _) => {}
            }
            if route.simulation.player().on_ground() && trial.floors.last() != Some(&index) {
                trial.floors.push(index);
            }
            if index == passed {
                continue;
            }
            let skipped = if teleported { (index - passed - 1) as f32 } else { 0.0 };
            state.missed += ((line.0[index].height - origin.z) / FARTHEST_MISS).clamp(0.0, 1.0) + skipped;
            if index / SAVE_EVERY != passed / SAVE_EVERY {
                if is_hopeless(&state.follower) {
                    return trial;
                }
                trial.states.push(state.clone());
            }
            (passed, seconds_since) = (index, 0.0);
        }
        if state.nearest.is_finite() {
            return Trial { cost: f64::from(state.nearest.max(1.0) / DISTANCE_OF_A_SECOND), ..trial };
        }
        let missed = state.missed + (line.0.len() - passed) as f32;
        Trial { cost: FAILURE + f64::from(missed) * MISS_COST, ..trial }
    }
}

/// With the part of the last tick that it took, so that a change which saves less than a tick still counts.
fn time_of_arrival(route: &Route, near: &mut Neighbourhood) -> f64 {
    let (simulation, report) = (&route.simulation, route.simulation.report());
    let tick_interval = simulation.rules().movement.tick_interval;
    let (end, mut share) = (report.start_origin + report.start_velocity * tick_interval, 1.0_f32);
    if simulation.timer().is_running() {
        let (hull, mask) = (simulation.player().hull(), Contents::TRIGGER.with(Contents::ZONE));
        simulation.scene(near).crossed(hull, report.start_origin, end, mask, |_, span| {
            share = if span.enter > 0.0 { share.min(span.enter) } else { share };
        });
    }
    simulation.run_seconds() - f64::from((1.0 - share) * tick_interval)
}
