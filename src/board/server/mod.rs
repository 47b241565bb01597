//! The server: it judges runs, keeps the boards, holds the rooms, and shows it all as JSON and as web pages.

mod api;
mod callers;
mod carry_over;
mod connections;
mod database;
mod host;
mod judge;
mod maps;
mod moderate;
mod pages;
mod refusal;
mod rooms;
mod shutdown;
mod site;
mod transfers;
mod visit;

pub use host::{ServeOptions, serve};
pub use moderate::{Moderation, back_up, moderate};
