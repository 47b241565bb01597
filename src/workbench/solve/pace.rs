//! A leg's best run so far, as a guide: a state is as far from the goal as that run was when it passed the same place.
//!
//! A grid knows only distances. A run knows the time that each stretch takes, and what spare energy is worth there.

use super::route::Route;
use crate::collision::Vec3;
use crate::movement::Player;
use crate::workbench::navigation::Reading;
use std::ops::Range;

/// The beam ranks by distance, so the run's time is turned into a distance at this speed.
const DISTANCE_PER_SECOND: f32 = 1000.0;
/// Slower points count as this fast, so that the time that a unit of distance takes stays finite.
const MIN_SPEED: f32 = 250.0;
/// How far a state may be from the run at no cost, and what each further unit costs.
const FREE_SIDESTEP: f32 = 128.0;
const SIDESTEP_COST: f32 = 0.4;
/// A state's place on the run is looked for within this many ticks behind and ahead of its last place.
const TICKS_BEHIND: usize = 4;
const TICKS_AHEAD: usize = 28;
/// Below this speed the run may be making a loop, which a state may skip.
const MAX_LOOP_SPEED: f32 = 700.0;
/// The lengths of loop that are looked for, in ticks, and the step between them.
const MIN_LOOP_TICKS: usize = 2 * TICKS_AHEAD;
const MAX_LOOP_TICKS: usize = 600;
const LOOP_STEP_TICKS: usize = 4;
/// A state is at the end of a loop if its position and its velocity are this near to the run's there.
const LOOP_END_DISTANCE: f32 = 64.0;
const LOOP_END_VELOCITY: f32 = MAX_LOOP_SPEED / 2.0;

/// The run at one tick.
struct Point {
    origin: Vec3,
    velocity: Vec3,
    /// The distance that a unit of height saves from here on.
    energy_worth: f32,
}

pub struct Pace {
    points: Vec<Point>,
    tick_interval: f32,
}

impl Pace {
    /// The part of `run`, which began as `initial`, that lies in a stage. `None` if it spent no tick there.
    pub fn new(initial: &Route, run: &Route, stage: u32) -> Option<Self> {
        let mut simulation = initial.simulation.clone();
        let parameters = simulation.rules().movement;
        let mut points = Vec::new();
        for command in run.commands() {
            simulation.step(command);
            let player = simulation.player();
            if simulation.timer().is_running() && simulation.timer().stage == stage {
                points.push(Point { origin: player.origin, velocity: player.velocity, energy_worth: 0.0 });
            }
        }
        if points.is_empty() {
            return None;
        }
        // At speed v, a unit of height saves g / v² of each second that is still to come.
        let mut energy_worth = 0.0;
        for point in points.iter_mut().rev() {
            let speed = point.velocity.length().max(MIN_SPEED);
            energy_worth += DISTANCE_PER_SECOND * parameters.tick_interval * parameters.gravity.abs() / (speed * speed);
            point.energy_worth = energy_worth;
        }
        Some(Self { points, tick_interval: parameters.tick_interval })
    }

    /// Finds where on the run a route is that has just joined the search.
    pub fn locate(&self, route: &mut Route) {
        route.progress.pace_index = self.nearest_point(route.simulation.player().origin, 0..self.points.len());
    }

    /// The distance that a unit of energy saves from the route's place on.
    pub fn energy_worth(&self, route: &Route) -> f32 {
        self.points[route.progress.pace_index].energy_worth
    }

    /// Moves a route's place on the run on, and says how far that is from the goal.
    pub fn measure(&self, route: &mut Route) -> Reading {
        let player = route.simulation.player();
        let last_index = route.progress.pace_index;
        let window = last_index.saturating_sub(TICKS_BEHIND)..last_index + TICKS_AHEAD;
        let mut index = self.nearest_point(player.origin, window);
        if self.points[index].velocity.length() < MAX_LOOP_SPEED
            && let Some(loop_end) = self.end_of_loop(index, player)
        {
            index = loop_end;
        }
        route.progress.pace_index = index;

        let point = &self.points[index];
        let offset = player.origin - point.origin;
        // How fast the distance falls in each direction. A step forward gains more where the run was slow.
        let slope = point.velocity * DISTANCE_PER_SECOND / point.velocity.length().max(MIN_SPEED).powi(2);
        let seconds_left = (self.points.len() - index) as f32 * self.tick_interval;
        let distance_left = seconds_left * DISTANCE_PER_SECOND - slope.dot(offset);
        let sidestep_cost = (offset.length() - FREE_SIDESTEP).max(0.0) * SIDESTEP_COST;
        Reading { distance: distance_left.max(0.0) + sidestep_cost, slope: slope.truncate(), height: point.origin.z }
    }

    fn nearest_point(&self, origin: Vec3, window: Range<usize>) -> usize {
        let distance = |index: usize| self.points[index].origin.distance_squared(origin);
        let indices = window.start..window.end.min(self.points.len());
        indices.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(window.start)
    }

    /// The latest point after `index` at which the run comes back to about the player's position and velocity.
    fn end_of_loop(&self, index: usize, player: &Player) -> Option<usize> {
        let window = index + MIN_LOOP_TICKS..(index + MAX_LOOP_TICKS).min(self.points.len());
        window.step_by(LOOP_STEP_TICKS).rev().find(|&later| {
            let point = &self.points[later];
            point.origin.distance(player.origin) < LOOP_END_DISTANCE
                && point.velocity.distance(player.velocity) < LOOP_END_VELOCITY
        })
    }
}
