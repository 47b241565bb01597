//! Counter-Strike: Source surf movement on real maps, without the engine.

// The rooms are public only so that the binary, tests and benchmarks can reach them. They may change in any release.
#[doc(hidden)]
pub mod collision;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod map;
#[doc(hidden)]
pub mod movement;
#[doc(hidden)]
pub mod settings;
