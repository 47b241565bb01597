//! Recorded runs: the ghost that is raced, the bot, the replay viewer, and the review of the last run.

pub mod bot;
pub mod ghost;
pub mod ghost_run;
pub mod live_gap;
pub(crate) mod on_screen;
pub mod playback;
pub mod review;
pub mod school;
pub mod viewer;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((bot::plugin, ghost::plugin, live_gap::plugin, review::plugin, school::plugin, viewer::plugin));
}
