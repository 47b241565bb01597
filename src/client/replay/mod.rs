//! Recorded runs: the ghost that is raced, and the replay viewer.

pub mod ghost;
pub mod ghost_run;
pub mod viewer;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((ghost::plugin, viewer::plugin));
}
