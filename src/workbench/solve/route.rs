//! A run in the making: a simulation, and the inputs that led to it.

use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::{Command, Surface};
use std::sync::Arc;

/// The inputs of one manoeuvre, linked to those before. Routes share their beginnings.
struct Inputs {
    commands: Vec<Command>,
    earlier: Option<Arc<Inputs>>,
}

impl Drop for Inputs {
    /// Unlinks in a loop, where the default would recurse once for each manoeuvre.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

/// How a route has fared on the present leg.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// To the goal: now, at the least so far, and at the last milestone.
    pub distance: f32,
    pub least_distance: f32,
    pub milestone_distance: f32,
    /// Teleports that led on, and buttons pressed. A route with more is ahead, whatever speed they cost it.
    pub milestones: u8,
    /// A bit for each button pressed, and the tick of the last press.
    pub pressed: u64,
    pub last_press: u64,
    /// For how many manoeuvres it has been where the grid knows no way on.
    pub lost_for: u8,
    /// The nearest tick of the run that sets the pace, if one does.
    pub pace_tick: usize,
}

#[derive(Clone)]
pub struct Route {
    pub simulation: Simulation,
    pub progress: Progress,
    /// The last place where it was on a floor or a ramp.
    pub last_foothold: Vec3,
    inputs: Option<Arc<Inputs>>,
}

impl Route {
    pub fn new(simulation: Simulation) -> Self {
        let last_foothold = simulation.player().origin;
        Self { simulation, progress: Progress::default(), last_foothold, inputs: None }
    }

    /// A copy for a trial whose inputs will not be kept.
    pub fn without_inputs(&self) -> Self {
        Self { simulation: self.simulation.clone(), inputs: None, ..*self }
    }

    pub fn step(&mut self, command: Command) {
        self.simulation.step(command);
        let player = self.simulation.player();
        if player.on_ground() || self.simulation.report().touched(Surface::Ramp) {
            self.last_foothold = player.origin;
        }
    }

    /// Notes the commands of the steps since the last call.
    pub fn keep(&mut self, commands: Vec<Command>) {
        self.inputs = Some(Arc::new(Inputs { commands, earlier: self.inputs.take() }));
    }

    pub fn commands(&self) -> Vec<Command> {
        let newest_first: Vec<&Inputs> =
            std::iter::successors(self.inputs.as_deref(), |inputs| inputs.earlier.as_deref()).collect();
        newest_first.iter().rev().flat_map(|inputs| &inputs.commands).copied().collect()
    }

    /// This route at an earlier tick. It began as `first`.
    pub fn as_it_was(&self, first: &Self, tick: u64) -> Self {
        let (mut route, mut commands) = (first.clone(), self.commands());
        commands.truncate(tick as usize);
        commands.iter().for_each(|&command| route.step(command));
        route.keep(commands);
        route
    }

    /// The ticks on the run's clock.
    pub fn age(&self) -> u32 {
        (self.simulation.run_seconds() / f64::from(self.simulation.rules().movement.tick_interval)).round() as u32
    }

    /// The middle of the player's hull.
    pub fn place(&self) -> Vec3 {
        let player = self.simulation.player();
        player.origin + player.hull().centre
    }

    /// The height that the player could reach, if a ramp wins back `fall_worth` of a fall's energy.
    pub fn energy(&self, fall_worth: f32) -> f32 {
        /// Keeps the figure finite on a map with no gravity.
        const LEAST_GRAVITY: f32 = 100.0;
        let velocity = self.simulation.player().velocity;
        let vertical = velocity.z * velocity.z * if velocity.z < 0.0 { fall_worth } else { 1.0 };
        let gravity = self.simulation.rules().movement.gravity.max(LEAST_GRAVITY);
        self.place().z + (velocity.truncate().length_squared() + vertical) / (2.0 * gravity)
    }
}
