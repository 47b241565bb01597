//! The port of CS:S's player movement (CGameMovement): one tick, as a function of a player, a command and a scene.
//!
//! All state is `f32`, and the order of operations is part of the behaviour: replays depend on every bit.

mod air;
mod command;
mod duck;
mod gravity;
mod ground;
mod jump;
mod ladder;
mod noclip;
mod parameters;
mod player;
mod ramp_fix;
mod report;
mod rng_fix;
mod slide;
mod stamina;
mod stuck;
mod style;
mod tick;
mod walk;
mod water;

pub use command::{Buttons, Command, View};
pub(crate) use command::{turn_between, wrapped};
pub(crate) use ground::GROUND_PROBE;
pub use parameters::{Parameters, Surface};
pub(crate) use player::{DUCKED_EYES, Ground, STANDING_EYES};
pub use player::{Mode, Player, STANDING_HULL, Size, WaterLevel};
pub(crate) use ramp_fix::SAME_RAMP;
pub use report::Step;
pub(crate) use report::{Contact, Report};
pub use slide::clip_velocity;
pub(crate) use style::KeyChoice;
pub use style::Style;
pub(crate) use tick::{Conditions, process_movement};
