//! What a plot needs to know of each tick of a run.

use super::charts::range_of;
use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::Step;
use std::ops::Range;

/// A player who gains more speed than this after their move has been launched by the map.
const LEAST_LAUNCH: f32 = 50.0;

/// One tick of a run.
#[derive(Clone, Copy)]
pub struct Sample {
    pub(super) seconds: f32,
    pub(super) origin: Vec3,
    pub(super) speed: f32,
    pub(super) teleported: bool,
    /// Whether the map pushed or launched the player.
    pub(super) boosted: bool,
}

impl Sample {
    /// The tick that the simulation has just run.
    pub fn of(simulation: &Simulation) -> Self {
        let player = simulation.player();
        let steps = &simulation.report().steps;
        let teleported = simulation.teleported();
        let gained_speed =
            steps.last().is_some_and(|(_, after_move)| player.velocity.length() > after_move.length() + LEAST_LAUNCH);
        let is_launched = gained_speed && !teleported;
        let is_pushed = player.base_velocity != Vec3::ZERO || steps.iter().any(|(step, _)| *step == Step::BaseVelocity);
        Self {
            seconds: simulation.tick() as f32 * simulation.rules().movement.tick_interval,
            origin: player.origin,
            speed: player.speed(),
            teleported,
            boosted: is_pushed || is_launched,
        }
    }
}

/// The range of an axis that shows the whole run's time.
pub fn time_range(samples: &[Sample]) -> Range<f32> {
    range_of(samples.iter().map(|sample| sample.seconds))
}
