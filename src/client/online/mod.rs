//! The game on a server: hosting one, sending bests, its boards, and the other players. No frame ever waits for it.

pub mod chat;
pub mod club;
pub mod connection;
mod course;
pub mod hosting;
pub mod race;
pub mod room;
pub(crate) mod sending;
pub(crate) mod sharing;
pub mod spectate;
pub mod standings;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        connection::plugin,
        hosting::plugin,
        course::plugin,
        standings::plugin,
        sending::plugin,
        room::plugin,
        chat::plugin,
        club::plugin,
        race::plugin,
        sharing::plugin,
        spectate::plugin,
    ));
}
