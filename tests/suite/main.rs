//! Every test, in one binary, a module a topic.

mod api;
mod board;
#[cfg(feature = "client")]
mod client;
mod command_line;
mod configs;
mod console;
mod docs;
mod entities;
mod fixtures;
mod formats;
mod fuzz;
mod imports;
mod library;
mod movement;
mod ron_following;
mod ron_maps;
mod runs;
#[cfg(feature = "client")]
mod scenery;
mod sim_for_bots;
mod support;
mod tls;
mod workbench;
