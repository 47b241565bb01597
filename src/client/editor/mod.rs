//! Tools for mappers and tuners: the zone editor, the map check and the debug view.

mod debug_player;
mod debug_surroundings;
pub(crate) mod debug_view;
pub(crate) mod findings;
pub(crate) mod guessed_zones;
pub(crate) mod zone_editor;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((findings::plugin, guessed_zones::plugin, zone_editor::plugin));
}

pub(super) fn presentation(app: &mut App) {
    app.add_plugins((
        findings::drawing,
        zone_editor::drawing,
        debug_view::plugin,
        debug_player::plugin,
        debug_surroundings::plugin,
    ));
}
