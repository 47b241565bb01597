//! The Bevy app: a plugin a file.

pub mod axes;
mod gpu;
pub mod screenshot;
pub mod world;
