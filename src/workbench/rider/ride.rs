//! One try of a rider along a line, and what becomes of it.

use super::Rider;
use super::line::Line;
use crate::collision::Vec3;
use crate::game::{Event, Simulation};
use crate::movement::{Command, Surface};

/// A rider this far below or beside the line has fallen.
const FARTHEST_ASTRAY: f32 = 1500.0;
/// One who takes this much longer than the line to get to its next point is stuck.
const STUCK_SECONDS: f32 = 2.5;
/// A rider took the line's teleport if they arrive this near to where the line does.
const SAME_DESTINATION: f32 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Riding,
    Fallen,
    Finished,
}

/// Where a rider touched a ramp or a floor.
#[derive(Clone, Copy)]
pub struct Foothold {
    pub origin: Vec3,
    /// The last point of the line that they had passed.
    pub index: usize,
}

#[derive(Clone)]
pub struct Ride {
    pub simulation: Simulation,
    pub rider: Rider,
    pub fate: Fate,
    pub last_foothold: Foothold,
    seconds_at_this_point: f32,
}

impl Ride {
    /// The player must be at the line's point of this index.
    pub fn new(simulation: Simulation, mut rider: Rider, index: usize) -> Self {
        rider.bearings.index = index;
        let last_foothold = Foothold { origin: simulation.player().origin, index };
        Self { simulation, rider, fate: Fate::Riding, last_foothold, seconds_at_this_point: 0.0 }
    }

    /// The last point of the line that it passed.
    pub fn index(&self) -> usize {
        self.rider.bearings.index
    }

    /// Rides until it has passed a point, or has finished or fallen. `after_tick` is given each command.
    pub fn ride_to(&mut self, line: &Line, index: usize, mut after_tick: impl FnMut(&Self, Command)) {
        while self.fate == Fate::Riding && self.index() < index {
            let command = self.rider.command(&self.simulation, line);
            self.simulation.step(command);
            let index_before = self.index();
            self.rider.observe(&self.simulation, line);
            self.fate = self.judge(line, index_before);
            if self.fate == Fate::Fallen {
                self.rider.bearings.index = index_before;
            }
            after_tick(self, command);
        }
    }

    fn judge(&mut self, line: &Line, index_before: usize) -> Fate {
        for event in self.simulation.events() {
            match event {
                Event::Finish { complete: true, .. } => return Fate::Finished,
                Event::StageFinished(split) if Some(split.number) == line.only_stage => return Fate::Finished,
                Event::Death | Event::Finish { .. } => return Fate::Fallen,
                _ => {}
            }
        }
        let index = self.index();
        let point = &line.points[index];
        let player = self.simulation.player();
        let astray = player.origin - point.origin();
        if self.simulation.teleported() && (index == index_before || astray.length() > SAME_DESTINATION) {
            return Fate::Fallen;
        }
        if player.on_ground() || self.simulation.report().touched(Surface::Ramp) {
            self.last_foothold = Foothold { origin: player.origin, index };
        }

        let tick_interval = self.simulation.rules().movement.tick_interval;
        self.seconds_at_this_point =
            if index == index_before { self.seconds_at_this_point + tick_interval } else { 0.0 };
        let next = line.points.get(index + 1).unwrap_or(point);
        let is_stuck = self.seconds_at_this_point > STUCK_SECONDS + next.seconds - point.seconds;
        // A long drop lands far below the point that a slow rider has come to.
        let lowest = line.points[point.landing].height.min(point.height).min(next.height);
        let is_lost = astray.truncate().length().max(lowest - player.origin.z) > FARTHEST_ASTRAY;
        if is_stuck || is_lost { Fate::Fallen } else { Fate::Riding }
    }
}
