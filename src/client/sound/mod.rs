//! What is heard of the game: the player's movement, and the map's own sounds.

pub mod map_sounds;
mod movement;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((movement::plugin, map_sounds::plugin));
}
