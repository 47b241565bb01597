//! The server: it judges runs, keeps the boards, holds the rooms, and shows it all as JSON and as web pages.

mod api;
mod carry_over;
mod database;
mod host;
mod judge;
mod maps;
mod pages;
mod refusal;
mod rooms;
mod site;
mod throttle;
mod visit;

pub use host::{Removal, ServeOptions, moderate, serve};
