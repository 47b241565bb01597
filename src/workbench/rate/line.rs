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

#[derive(Clone, Copy)]
pub struct Point {
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Level, and of length 1.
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
    pub landing: usize,
}

pub struct Line {
    pub points: Vec<Point>,
    pub sections: Vec<Mark>,
    pub flights: Vec<Flight>,
    pub tick_interval: f32,
    /// The stage whose end is the finish, if only that one is run.
    pub only_stage: Option<u32>,
}

impl Line {
    /// Follows a run from the moment that its clock starts. The run's own rules may differ from the riders' `rules`.
    pub fn new(mut simulation: Simulation, commands: &[Command], own_rules: &Rules, rules: &Rules) -> Self {
        let tick_interval = simulation.rules().movement.tick_interval;
        let mut line =
            Self { points: Vec::new(), sections: Vec::new(), flights: Vec::new(), tick_interval, only_stage: None };
        let mut foothold: Option<Mark> = None;
        for &command in commands {
            simulation.step(command);
            if !simulation.timer().is_running() && line.points.is_empty() {
                continue;
            }
            let (index, point) = (line.points.len(), Point::of(&simulation));
            let mark = || {
                let mut simulation = simulation.clone();
                simulation.change_rules(own_rules, rules);
                Mark { index, simulation }
            };
            if index % line.ticks(SECTION_SECONDS) == 0 {
                line.sections.push(mark());
            }
            if point.teleported {
                foothold = None;
            } else if point.surface.is_some() || index + 1 + line.lead_in(&simulation) == commands.len() {
                let is_gap = |before: &Mark| {
                    let surfaces = [line.points[before.index].surface, point.surface];
                    index - before.index > line.ticks(SHORTEST_GAP_SECONDS) && surfaces.contains(&Some(Surface::Ramp))
                };
                let take_off = foothold.replace(mark()).filter(is_gap);
                line.flights.extend(take_off.map(|take_off| Flight { take_off, landing: index }));
            }
            line.points.push(point);
        }
        line.smooth();
        line
    }

    /// The ticks that were run before the clock started.
    fn lead_in(&self, simulation: &Simulation) -> usize {
        simulation.tick() as usize - self.points.len() - 1
    }

    fn smooth(&mut self) {
        let reach = self.ticks(SMOOTHING_SECONDS);
        for piece in self.points.chunk_by_mut(|_, next| !next.teleported) {
            for index in 0..piece.len() {
                let around = &piece[index.saturating_sub(reach)..(index + reach + 1).min(piece.len())];
                let travel: Vec2 = around.iter().map(|point| point.velocity.truncate()).sum();
                piece[index].direction = travel.normalize_or(Vec2::X);
            }
        }
    }

    pub fn ticks(&self, seconds: f32) -> usize {
        ((seconds / self.tick_interval).round() as usize).max(1)
    }

    /// The points from one on, for at most `ticks` and as far as the next teleport.
    pub fn ahead(&self, index: usize, ticks: usize) -> &[Point] {
        let rest = &self.points[index..(index + ticks + 1).min(self.points.len())];
        &rest[..rest[1..].iter().position(|point| point.teleported).map_or(rest.len(), |before| before + 1)]
    }
}

impl Point {
    fn of(simulation: &Simulation) -> Self {
        let player = simulation.player();
        let on_ramp = simulation.report().touched(Surface::Ramp).then_some(Surface::Ramp);
        Self {
            origin: player.origin,
            velocity: player.velocity,
            direction: Vec2::X,
            surface: player.on_ground().then_some(Surface::Floor).or(on_ramp),
            teleported: simulation.teleported(),
            stage: simulation.timer().stage,
        }
    }
}
