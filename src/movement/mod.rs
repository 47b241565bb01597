//! The port of CS:S's player movement (CGameMovement): one tick, as a function of a player, a command and a scene.

mod command;
mod parameters;

pub use command::{Buttons, Command, View};
pub use parameters::Parameters;
