//! Finding, opening and reloading maps.

pub(crate) mod catalogue;
pub(crate) mod loading;
pub(crate) mod open;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((catalogue::plugin, loading::plugin, open::plugin));
}
