//! Follows a line once, and says how good it is.

use super::follower::Follower;
use super::leg::{Guide, Leg, Verdict};
use super::route::Route;
use crate::collision::{Contents, Neighbourhood};
use crate::movement::Command;
use crate::workbench::rider::Line;

/// States are saved this many points apart, so that the trial of a change can begin just before the change.
pub const SAVE_INTERVAL: usize = 5;
/// A line that fails costs this many seconds, and `MISSED_POINT_COST` more for each point that it missed.
const FAILURE_COST: f64 = 1e6;
const MISSED_POINT_COST: f64 = 0.5;
/// A point that is passed this far below its height is wholly missed. One that is passed higher is missed in part.
const FULL_MISS_DEPTH: f32 = 300.0;
/// A teleport is the one that the line takes if it ends this near the line.
const TELEPORT_TOLERANCE: f32 = 256.0;
/// A follower that passes no point for this many seconds is stuck.
const STUCK_SECONDS: f32 = 1.5;
/// For `Objective::Nearest`, the distance to the goal is measured over this many points at the end of the line.
const MEASURED_POINTS: usize = 10;
/// Costs are in seconds, so that distance is turned into a time at this speed.
const DISTANCE_PER_SECOND: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Objective {
    /// To end the last leg as soon as can be.
    Soonest,
    /// To come as near to the goal as can be.
    Nearest,
}

/// What a line is for. It runs through `legs`, from a start within the first.
pub struct Task<'a> {
    pub legs: &'a [Leg<'a>],
    pub start: Follower,
    pub objective: Objective,
}

/// A state on the way along a line, from which a trial can go on.
#[derive(Clone)]
pub struct TrialState {
    pub follower: Follower,
    /// Which of the task's legs it is on, and the point at which that leg began.
    leg: usize,
    leg_start: usize,
    /// How many points it has missed so far, by passing below them or by teleporting past them.
    missed_points: f32,
    /// For `Objective::Nearest`, the least distance to the goal so far.
    least_distance: f32,
}

impl TrialState {
    /// Counts what the follower missed in getting from the point `previous_index` to its present one.
    fn count_missed_points(&mut self, line: &Line, previous_index: usize) {
        let index = self.follower.index();
        let simulation = &self.follower.route.simulation;
        let depth = line.points[index].height - simulation.player().origin.z;
        let skipped = if simulation.teleported() { (index - previous_index - 1) as f32 } else { 0.0 };
        self.missed_points += (depth / FULL_MISS_DEPTH).clamp(0.0, 1.0) + skipped;
    }

    /// The cost of a trial that ends in this state without arriving, having passed the point `last_passed`.
    fn cost_of_falling_short(&self, line: &Line, last_passed: usize) -> f64 {
        if self.least_distance.is_finite() {
            return f64::from(self.least_distance.max(1.0) / DISTANCE_PER_SECOND);
        }
        let points_left = (line.points.len() - last_passed) as f32;
        FAILURE_COST + f64::from(self.missed_points + points_left) * MISSED_POINT_COST
    }
}

/// How it went to follow a line.
#[derive(Clone)]
pub struct Trial {
    /// In seconds. Infinite if the trial was given up as hopeless.
    pub cost: f64,
    /// The states saved on the way, beginning with the first.
    pub states: Vec<TrialState>,
    /// The indices of the points at which the player was on a floor.
    pub floor_points: Vec<usize>,
    /// If it arrived, the point at which it began its last leg.
    pub last_leg_start: usize,
    pub ticks_simulated: u64,
}

impl Trial {
    /// Whether it reached the goal, or for `Objective::Nearest` got far enough to be measured.
    pub fn succeeded(&self) -> bool {
        self.cost < FAILURE_COST
    }
}

impl Task<'_> {
    pub fn first_state(&self) -> TrialState {
        let mut follower = self.start.clone();
        follower.route = self.legs[0].adopt(&follower.route, Guide::Direct);
        TrialState { follower, leg: 0, leg_start: 0, missed_points: 0.0, least_distance: f32::INFINITY }
    }

    /// Follows a line from a state, until it arrives, fails, is stuck or `is_hopeless`. `record` gets each command.
    pub fn follow(
        &self,
        line: &Line,
        state: &mut TrialState,
        is_hopeless: impl Fn(&Follower) -> bool,
        mut record: impl FnMut(Command),
    ) -> Trial {
        let near = &mut Neighbourhood::default();
        let mut trial = Trial {
            cost: f64::INFINITY,
            states: vec![state.clone()],
            floor_points: Vec::new(),
            last_leg_start: state.leg_start,
            ticks_simulated: 0,
        };
        let tick_interval = state.follower.route.tick_interval();
        let mut last_passed = state.follower.index();
        let mut seconds_since_passing = 0.0;
        while seconds_since_passing < STUCK_SECONDS {
            let command = state.follower.step(line);
            record(command);
            trial.ticks_simulated += 1;
            seconds_since_passing += tick_interval;

            let index = state.follower.index();
            match self.legs[state.leg].judge(&mut state.follower.route, Guide::Direct, near) {
                Verdict::Arrives if state.leg + 1 < self.legs.len() => {
                    self.begin_next_leg(state);
                    trial.last_leg_start = index;
                }
                Verdict::Arrives => {
                    trial.cost = self.cost_of_arrival(&state.follower.route, near);
                    return trial;
                }
                Verdict::Fails => break,
                Verdict::GoesOn if took_a_wrong_teleport(&state.follower, line, last_passed) => break,
                Verdict::GoesOn => self.measure_nearness(state, line, near),
            }
            if state.follower.route.simulation.player().on_ground() && trial.floor_points.last() != Some(&index) {
                trial.floor_points.push(index);
            }
            if index == last_passed {
                continue;
            }

            state.count_missed_points(line, last_passed);
            let is_save_due = index / SAVE_INTERVAL != last_passed / SAVE_INTERVAL;
            if is_save_due {
                if is_hopeless(&state.follower) {
                    return trial;
                }
                trial.states.push(state.clone());
            }
            last_passed = index;
            seconds_since_passing = 0.0;
        }
        trial.cost = state.cost_of_falling_short(line, last_passed);
        trial
    }

    fn begin_next_leg(&self, state: &mut TrialState) {
        state.leg += 1;
        state.leg_start = state.follower.index();
        state.follower.route = self.legs[state.leg].adopt(&state.follower.route, Guide::Direct);
    }

    /// Updates the state's least distance to the goal, if that is the objective and the line is nearly at its end.
    fn measure_nearness(&self, state: &mut TrialState, line: &Line, near: &mut Neighbourhood) {
        if self.objective == Objective::Nearest
            && state.follower.index() + MEASURED_POINTS >= line.points.len()
            && let Some(distance) = self.legs[state.leg].distance_at_rest(&state.follower.route, near)
        {
            state.least_distance = state.least_distance.min(distance);
        }
    }

    fn cost_of_arrival(&self, route: &Route, near: &mut Neighbourhood) -> f64 {
        match self.objective {
            Objective::Soonest => time_of_arrival(route, near),
            Objective::Nearest => 0.0,
        }
    }
}

/// Whether the last tick teleported the follower to somewhere that the line does not go.
fn took_a_wrong_teleport(follower: &Follower, line: &Line, last_passed: usize) -> bool {
    let simulation = &follower.route.simulation;
    if !simulation.teleported() {
        return false;
    }
    let place = simulation.player().origin.truncate();
    follower.index() == last_passed || line.points[follower.index()].place.distance(place) > TELEPORT_TOLERANCE
}

/// The run's time, counting only the part of the last tick that it needed. So a saving of less than a tick still shows.
fn time_of_arrival(route: &Route, near: &mut Neighbourhood) -> f64 {
    let simulation = &route.simulation;
    let tick_interval = route.tick_interval();
    let mut share_of_tick = 1.0_f32;
    if simulation.timer().is_running() {
        let report = simulation.report();
        let end = report.start_origin + report.start_velocity * tick_interval;
        let hull = simulation.player().hull();
        let mask = Contents::TRIGGER.union(Contents::ZONE);
        simulation.scene(near).crossed(hull, report.start_origin, end, mask, |_, span| {
            if span.enter > 0.0 {
                share_of_tick = share_of_tick.min(span.enter);
            }
        });
    }
    simulation.run_seconds() - f64::from((1.0 - share_of_tick) * tick_interval)
}
