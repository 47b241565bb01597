//! The player's own run: input, ticks, the camera, practice and records.

pub mod camera;
pub mod controls;
mod input;
mod key_names;
pub mod meters;
pub(crate) mod practice;
pub mod records;
mod rules;
pub mod session;
mod sound;
pub(crate) mod tick;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((input::plugin, rules::plugin, tick::plugin, meters::plugin, records::plugin, camera::plugin));
}

pub(super) fn presentation(app: &mut App) {
    app.add_plugins(sound::plugin);
}
