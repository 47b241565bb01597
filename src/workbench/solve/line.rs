//! A run as a line seen from above.
//!
//! A surfer's height follows from where they go, so the line is nearly all there is to choose.

use super::route::Route;
use crate::game::Simulation;
use crate::movement::Buttons;
use bevy::math::Vec2;

/// The least time, and the least distance, between two points.
const POINT_SECONDS: f32 = 0.06;
const MIN_SPACING: f32 = 8.0;

/// What to do on a floor.
#[derive(Clone, Copy, PartialEq)]
pub enum Footwork {
    Run,
    Jump,
    /// Jump a tick after landing, which works even in a zone that forbids bunny hops.
    JumpLate,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub place: Vec2,
    /// The height that the traced run had here.
    pub height: f32,
    pub follows_a_teleport: bool,
    /// The hardest that a follower may strafe here.
    pub max_lean: f32,
    pub footwork: Footwork,
    pub ducks: bool,
}

impl Point {
    fn at_the_player(simulation: &Simulation) -> Self {
        let player = simulation.player();
        Self {
            place: player.origin.truncate(),
            height: player.origin.z,
            follows_a_teleport: simulation.teleported(),
            max_lean: f32::MAX,
            footwork: if player.on_ground() { Footwork::Run } else { Footwork::JumpLate },
            ducks: player.ducked,
        }
    }
}

#[derive(Clone, Default)]
pub struct Line {
    pub points: Vec<Point>,
}

impl Line {
    /// The line that `run` takes from `start`, an earlier state of it.
    /// `None` if it has no ticks after that, or if it presses a button, which a line cannot express.
    pub fn traced(start: &Route, run: &Route) -> Option<Self> {
        let commands = run.commands().split_off(start.simulation.tick() as usize);
        if commands.is_empty() || commands.iter().any(|command| command.buttons.has(Buttons::USE)) {
            return None;
        }
        let ticks_between_points = (POINT_SECONDS / start.tick_interval()).round() as u32;
        let mut simulation = start.simulation.clone();
        let mut line = Self::default();
        let mut ticks_since_point = 0;
        let mut ticks_on_a_floor = 0;
        for command in commands {
            let point = Point::at_the_player(&simulation);
            let is_due = line.points.last().is_none_or(|last| {
                ticks_since_point >= ticks_between_points && last.place.distance(point.place) >= MIN_SPACING
            });
            if is_due || point.follows_a_teleport {
                line.points.push(point);
                ticks_since_point = 0;
            }
            ticks_since_point += 1;
            ticks_on_a_floor = if simulation.player().on_ground() { ticks_on_a_floor + 1 } else { 0 };
            simulation.step(command);
            if ticks_on_a_floor > 0 {
                line.note_footwork(simulation.report().jumped, ticks_on_a_floor);
            }
        }
        Some(line)
    }

    /// Writes what the run did in a tick on a floor into the last few points, since a follower may land a little early.
    fn note_footwork(&mut self, jumped: bool, ticks_on_a_floor: u32) {
        let (footwork, point_count) = match (jumped, ticks_on_a_floor) {
            (true, 1) => (Footwork::Jump, 3),
            (true, _) => (Footwork::JumpLate, 1),
            (false, _) => (Footwork::Run, 2),
        };
        for point in self.points.iter_mut().rev().take(point_count) {
            point.footwork = footwork;
        }
    }

    /// The part of this line from a point on.
    pub fn tail(&self, first: usize) -> Self {
        Self { points: self.points[first..].to_vec() }
    }

    pub fn followed_by(&self, other: &Self) -> Self {
        Self { points: [self.points.as_slice(), other.points.as_slice()].concat() }
    }

    /// The place of the point after this one, unless a teleport or the end comes first.
    pub fn next_place(&self, index: usize) -> Option<Vec2> {
        let next = self.points.get(index + 1)?;
        if next.follows_a_teleport { None } else { Some(next.place) }
    }

    /// The index of the first point after this one that follows a teleport.
    pub fn next_teleport_destination(&self, index: usize) -> Option<usize> {
        (index + 1..self.points.len()).find(|&later| self.points[later].follows_a_teleport)
    }

    /// The direction of the line at a point. It is zero for a point that is alone between two teleports.
    pub fn direction(&self, index: usize) -> Vec2 {
        let point = self.points[index];
        let before = if index == 0 || point.follows_a_teleport { point.place } else { self.points[index - 1].place };
        let after = self.next_place(index).unwrap_or(point.place);
        (after - before).normalize_or_zero()
    }
}
