//! What the player's run is measured against. The ghost and the bot fill it in, and splits and the HUD read it.

use crate::runs::{Course, Splits};
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Targets {
    pub raced: Option<RacedTimes>,
    /// The bot's time that the medals follow from, on a shipped track under the default rules.
    pub medal_basis: Option<f64>,
}

/// The times of the run that is raced.
#[derive(Clone)]
pub struct RacedTimes {
    pub title: String,
    pub course: Course,
    pub splits: Splits,
    /// Its time and its speed at the finish, if it got there.
    pub finish: Option<(f64, f32)>,
    pub start_speed: f32,
}
