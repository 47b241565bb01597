//! A route that the perfect rider takes along a line.

use super::route::Route;
use crate::movement::Command;
use crate::workbench::rider::{Line, Rider};

#[derive(Clone)]
pub struct Follower {
    pub route: Route,
    pub rider: Rider,
}

impl Follower {
    pub fn new(route: Route, turn_rate: f32) -> Self {
        Self { route, rider: Rider::perfect(turn_rate) }
    }

    /// The index of the last point of the line that it passed.
    pub fn index(&self) -> usize {
        self.rider.bearings.index
    }

    /// Runs a tick, and returns its command.
    pub fn step(&mut self, line: &Line) -> Command {
        let command = self.rider.command(&self.route.simulation, line);
        self.route.step(command);
        self.rider.observe(&self.route.simulation, line);
        command
    }
}

/// The line that `run` takes from `start`, an earlier state of it. `None` if it presses a button, since polishing could
/// move the line out of that button's reach.
pub fn line_between(start: &Route, run: &Route) -> Option<Line> {
    let line = Line::traced(&start.simulation, &run.commands()[start.simulation.tick() as usize..])?;
    if line.points.iter().any(|point| point.button.is_some()) { None } else { Some(line) }
}
