//! Counter-Strike: Source surf movement on real maps, without the engine.
//!
//! The items of this page are the library's whole stable interface: load a map, step a [`Simulation`] of it, and keep
//! the run as a [`Replay`]. A clone of a simulation is cheap and goes on exactly as the original would, so a search can
//! branch anywhere: examples/bot.rs does so. Without the default features, `client` and `network`, the crate needs no system
//! packages, and has no HTTP, TLS, async runtime or database.
//!
//! ```
//! use wishdir::{Buttons, Command, Rules, Simulation};
//!
//! let mut rules = Rules::default();
//! rules.set("sv_airaccelerate", "100")?;
//! let mut simulation = Simulation::new(wishdir::load_level("surf_daybreak")?, rules);
//! simulation.step(Command::new(simulation.view(), Buttons::FORWARD));
//! // One tick of running: `sv_accelerate` × the tick × the running speed.
//! assert!((simulation.velocity()[0] - 5.0 * 0.015 * 260.0).abs() < 1e-4);
//! # Ok::<(), wishdir::Error>(())
//! ```

// Some of what the rooms offer is used only by the client. The default build still reports what nothing uses.
#![cfg_attr(not(feature = "client"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "network")]
mod web;

// The rooms are public only so that the binary, tests and benchmarks can reach them. They may change in any release.
#[doc(hidden)]
#[cfg(feature = "network")]
pub mod board;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
#[cfg(feature = "client")]
pub mod client;
#[doc(hidden)]
pub mod collision;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod library;
#[doc(hidden)]
pub mod map;
#[doc(hidden)]
pub mod movement;
#[doc(hidden)]
pub mod runs;
#[doc(hidden)]
pub mod settings;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod workbench;

pub use api::{Clock, LevelOptions, Replay, Trace, load_level};
pub use files::Error;
pub use game::{Event, Level, Simulation, Split};
pub use movement::{Buttons, Command, View};
pub use settings::Rules;
