//! Shared boards and rooms: what a player and a server say to each other, the server, and the player's side.

mod client;
pub mod protocol;
mod server;

pub use client::{Delivery, Identity, Outbox, Player, Remote, RemoteError, RoomEvent, RoomLink, Roster, Sighting};
pub(crate) use server::{Moderation, ServeOptions, back_up, moderate, serve};
