//! The line that riders have in mind: a run of the bot's, tick by tick.

use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::{Command, Surface};
use crate::settings::Rules;
use bevy::math::Vec2;

/// Riders are counted, and those who fell are replaced, at the end of each section of this length.
const SECTION_SECONDS: f32 = 1.5;
/// The bot weaves about its course, so its direction is taken over this long either way.
const SMOOTHING_SECONDS: f32 = 0.12;
/// A shorter flight is a hop.
const SHORTEST_GAP_SECONDS: f32 = 0.3;
/// A rider took the line's teleport if they arrive this near to where the line does.
const SAME_DESTINATION: f32 = 512.0;

/// The bot at the end of one tick.
#[derive(Clone, Copy)]
pub struct Point {
    pub origin: Vec3,
    pub velocity: Vec3,
    /// The smoothed direction of travel: horizontal, and of length 1.
    pub direction: Vec2,
    pub surface: Option<Surface>,
    /// Whether a teleport put it here.
    pub teleported: bool,
    pub stage: u32,
}

/// The bot's own state at a point of the line, under the riders' rules.
pub struct Mark {
    pub index: usize,
    pub simulation: Simulation,
}

/// A flight from or to a ramp.
pub struct Flight {
    pub take_off: Mark,
    /// The index of the point at which it ends.
    pub landing: usize,
}

pub struct Line {
    pub points: Vec<Point>,
    /// The start of each section.
    pub sections: Vec<Mark>,
    pub flights: Vec<Flight>,
    pub tick_interval: f32,
    /// The stage whose end is the finish, if only that one is run.
    pub only_stage: Option<u32>,
}

impl Line {
    /// Follows a run from the moment that its clock starts. It was made under `bot_rules`.
    pub fn new(mut simulation: Simulation, commands: &[Command], bot_rules: &Rules, rider_rules: &Rules) -> Self {
        let tick_interval = simulation.rules().movement.tick_interval;
        let mut line =
            Self { points: Vec::new(), sections: Vec::new(), flights: Vec::new(), tick_interval, only_stage: None };
        let mut last_foothold: Option<Mark> = None;
        for &command in commands {
            simulation.step(command);
            if !simulation.timer().is_running() && line.points.is_empty() {
                continue;
            }
            let index = line.points.len();
            let point = Point::of(&simulation);
            line.points.push(point);
            let mark_here = || {
                let mut simulation = simulation.clone();
                simulation.change_rules(bot_rules, rider_rules);
                Mark { index, simulation }
            };
            if index.is_multiple_of(line.ticks(SECTION_SECONDS)) {
                line.sections.push(mark_here());
            }

            // A run may finish in the air, and then its last tick ends the flight.
            let is_last_tick = simulation.tick() as usize == commands.len();
            if point.teleported {
                last_foothold = None;
            } else if point.surface.is_some() || is_last_tick {
                if let Some(take_off) = last_foothold
                    && line.is_gap(take_off.index, index)
                {
                    line.flights.push(Flight { take_off, landing: index });
                }
                last_foothold = Some(mark_here());
            }
        }
        line.smooth_directions();
        line
    }

    /// Whether the flight between two points is longer than a hop, and from or to a ramp.
    fn is_gap(&self, take_off: usize, landing: usize) -> bool {
        let is_on_a_ramp = |index: usize| self.points[index].surface == Some(Surface::Ramp);
        landing - take_off > self.ticks(SHORTEST_GAP_SECONDS) && (is_on_a_ramp(take_off) || is_on_a_ramp(landing))
    }

    /// Gives each point the mean direction of those around it, but not of any beyond a teleport.
    fn smooth_directions(&mut self) {
        let reach = self.ticks(SMOOTHING_SECONDS);
        for piece in self.points.chunk_by_mut(|_, next| !next.teleported) {
            for index in 0..piece.len() {
                let around = &piece[index.saturating_sub(reach)..(index + reach + 1).min(piece.len())];
                let travel: Vec2 = around.iter().map(|point| point.velocity.truncate()).sum();
                piece[index].direction = travel.normalize_or(Vec2::X);
            }
        }
    }

    /// A time as a number of ticks, at least 1.
    pub fn ticks(&self, seconds: f32) -> usize {
        ((seconds / self.tick_interval).round() as usize).max(1)
    }

    /// The points from one on, for at most `ticks` and as far as the next teleport.
    pub fn ahead(&self, index: usize, ticks: usize) -> &[Point] {
        let end = (index + ticks + 1).min(self.points.len());
        let points = &self.points[index..end];
        match points[1..].iter().position(|point| point.teleported) {
            Some(last_before_teleport) => &points[..=last_before_teleport],
            None => points,
        }
    }

    /// The point at which the first teleport after `index` arrives, if that is near `destination`.
    pub fn next_teleport_to(&self, index: usize, destination: Vec3) -> Option<usize> {
        let arrival = (index + 1..self.points.len()).find(|&later| self.points[later].teleported)?;
        if self.points[arrival].origin.distance(destination) < SAME_DESTINATION { Some(arrival) } else { None }
    }

    /// Of the next few points from `index` on, the nearest to `origin` as seen from above. The later wins a tie.
    pub fn nearest_ahead(&self, index: usize, origin: Vec3) -> usize {
        /// A rider is never this many times as fast as the line.
        const SEARCHED_TICKS: usize = 12;
        let points = self.ahead(index, SEARCHED_TICKS);
        let distances = points.iter().map(|point| (point.origin - origin).truncate().length_squared());
        let nearest = distances.enumerate().rev().min_by(|(_, a), (_, b)| a.total_cmp(b));
        index + nearest.map_or(0, |(ticks_ahead, _)| ticks_ahead)
    }
}

impl Point {
    fn of(simulation: &Simulation) -> Self {
        let player = simulation.player();
        let surface = if player.on_ground() {
            Some(Surface::Floor)
        } else if simulation.report().touched(Surface::Ramp) {
            Some(Surface::Ramp)
        } else {
            None
        };
        Self {
            origin: player.origin,
            velocity: player.velocity,
            direction: Vec2::X,
            surface,
            teleported: simulation.teleported(),
            stage: simulation.timer().stage,
        }
    }
}
