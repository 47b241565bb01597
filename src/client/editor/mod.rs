//! Tools for mappers and tuners: the map editor, the zone editor, the map check, riders' flights and the debug view.

mod debug_player;
mod debug_surroundings;
pub(crate) mod debug_view;
pub(crate) mod findings;
pub mod flights;
pub(crate) mod guessed_zones;
pub mod map_editor;
pub(crate) mod zone_editor;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        findings::plugin,
        flights::plugin,
        guessed_zones::plugin,
        map_editor::plugin,
        zone_editor::plugin,
    ));
}

pub(super) fn presentation(app: &mut App) {
    app.add_plugins((
        findings::drawing,
        flights::drawing,
        map_editor::preview::plugin,
        zone_editor::drawing,
        debug_view::plugin,
        debug_player::plugin,
        debug_surroundings::plugin,
    ));
}
