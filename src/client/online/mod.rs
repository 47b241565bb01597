//! The game on a server: sending bests, its boards, and the room of the open map. No frame ever waits for it.

pub mod connection;
mod course;
pub mod room;
pub(crate) mod sending;
pub mod spectate;
pub mod standings;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        connection::plugin,
        course::plugin,
        standings::plugin,
        sending::plugin,
        room::plugin,
        spectate::plugin,
    ));
}
