//! Shared boards and rooms: what a player and a server say to each other, the server, and the player's side.

mod client;
pub mod protocol;
mod server;
pub(crate) mod words;

pub use client::{
    Delivery, FoundServer, Identity, Outbox, Player, Remote, RemoteError, RoomEvent, RoomLink, Roster, Sighting,
    look_for_servers,
};
#[cfg(feature = "client")]
pub(crate) use server::Hosted;
pub(crate) use server::{FetchOptions, Moderation, ServeOptions, Webhook, back_up, moderate, serve};
