//! The server: it judges runs, keeps the boards, holds the rooms, and shows it all as JSON and as web pages.

mod api;
mod beacon;
mod callers;
mod carry_over;
mod connections;
mod database;
mod fetcher;
mod guest;
mod host;
#[cfg(feature = "client")]
mod hosted;
mod judge;
mod lobby;
mod map_file;
mod maps;
mod moderate;
mod pages;
mod peers;
mod refusal;
mod rooms;
mod served_map;
mod shutdown;
mod site;
mod transfers;
mod visit;
mod webhook;

pub use fetcher::FetchOptions;
pub use host::{ServeOptions, serve};
#[cfg(feature = "client")]
pub use hosted::Hosted;
pub use moderate::{Moderation, back_up, moderate};
pub use webhook::Webhook;
