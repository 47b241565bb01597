//! A run in the making: a simulation, and the inputs that led to it.

use super::risk::is_slam;
use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::Command;
use crate::workbench::inputs::Inputs;

/// How a route has fared on the present leg.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// The distance to the goal when it was last measured.
    pub distance: f32,
    /// The least that `distance` has been.
    pub least_distance: f32,
    /// The distance to the goal after the last teleport that was a milestone.
    pub milestone_distance: f32,
    /// Counts teleports that led on, and buttons pressed. A route with more is ahead, whatever speed they cost it.
    pub milestones: u8,
    /// A bit for each button pressed.
    pub pressed_buttons: u64,
    pub last_press_tick: u64,
    /// For how many manoeuvres in a row it has been where the grid knows no way on.
    pub manoeuvres_lost: u8,
    /// In a paced search, the index of the point of the `Pace` that it is nearest to.
    pub pace_index: usize,
    /// That with which its last manoeuvre ended.
    pub last_lean: f32,
    /// In a cautious search, the distance that its risks count as.
    pub risk_cost: f32,
}

#[derive(Clone)]
pub struct Route {
    pub simulation: Simulation,
    pub progress: Progress,
    /// The last place where the player was on a floor or a ramp.
    pub last_foothold: Vec3,
    pub last_foothold_normal: Vec3,
    pub last_foothold_tick: u64,
    pub last_teleport_tick: Option<u64>,
    inputs: Inputs,
}

impl Route {
    pub fn new(simulation: Simulation) -> Self {
        let last_foothold = simulation.player().origin;
        Self {
            simulation,
            progress: Progress::default(),
            last_foothold,
            last_foothold_normal: Vec3::Z,
            last_foothold_tick: 0,
            last_teleport_tick: None,
            inputs: Inputs::default(),
        }
    }

    /// A copy to try a move on, when the move's inputs will not be kept.
    pub fn without_inputs(&self) -> Self {
        Self { simulation: self.simulation.clone(), inputs: Inputs::default(), ..*self }
    }

    /// Runs a tick. The command is not stored, since most routes are thrown away: see `append_inputs`.
    pub fn step(&mut self, command: Command) {
        self.simulation.step(command);
        let player = self.simulation.player();
        let ramp = self.simulation.report().ramp_normal();
        if let Some(normal) = if player.on_ground() { Some(Vec3::Z) } else { ramp } {
            self.last_foothold = player.origin;
            self.last_foothold_normal = normal;
            self.last_foothold_tick = self.simulation.tick();
        }
        if self.simulation.teleported() {
            self.last_teleport_tick = Some(self.simulation.tick());
        }
    }

    /// Whether the last tick lost much of the speed to something in the way.
    pub fn has_slammed(&self) -> bool {
        /// Many teleports end in a cage that is meant to stop the player.
        const CAGE_TICKS: u64 = 30;
        let is_caged = self.last_teleport_tick.is_some_and(|tick| self.simulation.tick() < tick + CAGE_TICKS);
        is_slam(self.simulation.report().start_velocity, self.simulation.player().velocity) && !is_caged
    }

    /// Stores the commands of the steps since the last call.
    pub fn append_inputs(&mut self, commands: Vec<Command>) {
        self.inputs.append(commands);
    }

    /// Every stored command, the first tick's first.
    pub fn commands(&self) -> Vec<Command> {
        self.inputs.commands()
    }

    /// This route as it was at an earlier tick, found by playing it again from its `initial` state.
    pub fn rewound(&self, initial: &Self, tick: u64) -> Self {
        let mut commands = self.commands();
        commands.truncate(tick as usize);
        let mut route = initial.clone();
        for &command in &commands {
            route.step(command);
        }
        route.append_inputs(commands);
        route
    }

    pub fn tick_interval(&self) -> f32 {
        self.simulation.rules().movement.tick_interval
    }

    /// The ticks on the run's clock, which starts when the player leaves the start zone.
    pub fn clock_ticks(&self) -> u32 {
        (self.simulation.run_seconds() / f64::from(self.tick_interval())).round() as u32
    }

    /// The middle of the player's hull.
    pub fn hull_centre(&self) -> Vec3 {
        let player = self.simulation.player();
        player.origin + player.hull().centre
    }

    /// The height that the player could reach by turning all of their speed into height.
    pub fn total_energy(&self) -> f32 {
        self.energy(1.0)
    }

    /// The height that the player could reach, if a ramp wins back the share `fall_worth` of a fall's energy.
    pub fn energy(&self, fall_worth: f32) -> f32 {
        /// Keeps the figure finite on a map with no gravity.
        const MIN_GRAVITY: f32 = 100.0;
        let velocity = self.simulation.player().velocity;
        let vertical_share = if velocity.z < 0.0 { fall_worth } else { 1.0 };
        let speed_squared = velocity.truncate().length_squared() + velocity.z * velocity.z * vertical_share;
        let gravity = self.simulation.rules().movement.gravity.max(MIN_GRAVITY);
        self.hull_centre().z + speed_squared / (2.0 * gravity)
    }
}
