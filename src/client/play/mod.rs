//! The player's own run: input, ticks, the camera, practice and records.

pub mod camera;
pub mod controls;
pub(crate) mod fair_play;
pub(crate) mod guard;
mod input;
mod jail;
mod key_names;
pub mod meters;
pub(crate) mod positions;
pub(crate) mod practice;
pub(crate) mod recent;
pub mod records;
pub(crate) mod rules;
pub mod session;
pub(crate) mod splits;
pub mod targets;
pub(crate) mod tick;
mod viewer_keys;
mod waits;

use crate::client::schedule::InAMap;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(Update, InAMap.run_if(resource_exists::<session::Session>));
    app.add_plugins((input::plugin, rules::plugin, tick::plugin, meters::plugin, records::plugin, camera::plugin))
        .add_plugins((guard::plugin, practice::plugin, recent::plugin, splits::plugin, waits::plugin))
        .add_plugins((fair_play::plugin, jail::plugin))
        .init_resource::<targets::Targets>();
}
