//! What the player's run is measured against. The ghost and the bot fill it in, and splits and the HUD read it.

use crate::runs::{Course, MedalTimes, Splits};
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Targets {
    pub raced: Option<RacedTimes>,
    /// Those of the track under the rules in force, once they are known.
    pub medals: Option<MedalTimes>,
}

/// The times of the run that is raced.
#[derive(Clone)]
pub struct RacedTimes {
    pub title: String,
    pub course: Course,
    pub splits: Splits,
    /// `None` if it did not get there.
    pub finish: Option<Finish>,
    pub start_speed: f32,
}

/// A run's time and speed as it finished.
#[derive(Clone, Copy)]
pub struct Finish {
    pub seconds: f64,
    pub speed: f32,
}
