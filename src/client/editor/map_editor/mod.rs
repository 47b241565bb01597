//! The editor for RON maps. Each finished edit is saved at once, and the map is then loaded again as after any save.
//! Until it is, and all through a drag, what has moved is sketched over the old picture.

mod flying;
pub(crate) mod opening;
pub mod preview;
pub(crate) mod saving;
pub mod state;
pub(crate) mod tools;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((flying::plugin, opening::plugin, saving::plugin));
}
