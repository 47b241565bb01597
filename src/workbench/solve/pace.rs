//! A leg's best run so far, as a guide: a state is as far from the goal as that run was when it passed the same place.
//!
//! A grid knows only distances. A run knows the time that each stretch takes, and what spare energy is worth there.

use super::route::Route;
use crate::collision::Vec3;
use crate::workbench::navigation::Reading;

/// Seconds are weighed against distances at this speed.
const SPEED: f32 = 1000.0;
/// Slower points count as this fast, so that a standstill does not make every step priceless.
const SLOWEST: f32 = 250.0;
/// How far a state may be from the run for nothing, and what each further unit costs.
const FREE_SIDESTEP: f32 = 128.0;
const SIDESTEP_COST: f32 = 0.4;
/// The ticks behind and ahead of a state's last place on the run in which its next is sought.
const BEHIND: usize = 4;
const AHEAD: usize = 28;
/// A run that dawdles below this speed comes back to its own line, and a state there may skip the loop.
const DAWDLING: f32 = 700.0;
const LONGEST_LOOP: usize = 600;
const ON_THE_LINE: f32 = 64.0;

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
    /// The part of `best`, which began as `first`, that lies in a stage. `None` if it spent no tick there.
    pub fn new(first: &Route, best: &Route, stage: u32) -> Option<Self> {
        let mut simulation = first.simulation.clone();
        let parameters = simulation.rules().movement;
        let mut points = Vec::new();
        for command in best.commands() {
            simulation.step(command);
            let player = simulation.player();
            if simulation.timer().is_running() && simulation.timer().stage == stage {
                points.push(Point { origin: player.origin, velocity: player.velocity, energy_worth: 0.0 });
            }
        }
        // At speed v, a unit of height saves g / v² of each second.
        let mut worth = 0.0;
        for point in points.iter_mut().rev() {
            let speed = point.velocity.length().max(SLOWEST);
            worth += SPEED * parameters.tick_interval * parameters.gravity.abs() / (speed * speed);
            point.energy_worth = worth;
        }
        (!points.is_empty()).then_some(Self { points, tick_interval: parameters.tick_interval })
    }

    fn nearest(&self, origin: Vec3, ticks: std::ops::Range<usize>) -> usize {
        let distance = |tick: usize| self.points[tick].origin.distance_squared(origin);
        let within = ticks.start..ticks.end.min(self.points.len());
        within.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(ticks.start)
    }

    /// Finds the place on the run of a route that has just begun.
    pub fn place(&self, route: &mut Route) {
        route.progress.pace_tick = self.nearest(route.simulation.player().origin, 0..self.points.len());
    }

    pub fn energy_worth(&self, route: &Route) -> f32 {
        self.points[route.progress.pace_tick].energy_worth
    }

    /// Moves a route's place on the run on, and measures it.
    pub fn measure(&self, route: &mut Route) -> Reading {
        let (player, last) = (route.simulation.player(), route.progress.pace_tick);
        let mut tick = self.nearest(player.origin, last.saturating_sub(BEHIND)..last + AHEAD);
        if self.points[tick].velocity.length() < DAWDLING {
            let rejoins = |later: &usize| {
                let Point { origin, velocity, .. } = self.points[*later];
                origin.distance(player.origin) < ON_THE_LINE && velocity.distance(player.velocity) < DAWDLING / 2.0
            };
            let later = (tick + 2 * AHEAD..(tick + LONGEST_LOOP).min(self.points.len())).step_by(BEHIND);
            tick = later.rev().find(rejoins).unwrap_or(tick);
        }
        let Point { origin, velocity, .. } = self.points[tick];
        let (offset, slope) = (player.origin - origin, velocity * SPEED / velocity.length().max(SLOWEST).powi(2));
        let left = (self.points.len() - tick) as f32 * self.tick_interval * SPEED - slope.dot(offset);
        route.progress.pace_tick = tick;
        let sidestep = (offset.length() - FREE_SIDESTEP).max(0.0) * SIDESTEP_COST;
        Reading { distance: left.max(0.0) + sidestep, slope: slope.truncate(), height: origin.z }
    }
}
