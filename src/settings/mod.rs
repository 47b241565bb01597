//! The cvar table, and the configs, console language and binds that set it.

mod cvar;
mod layers;
mod preferences;
mod rules;

pub use cvar::{Cvar, Kind, Value, all_cvars, find_cvar};
pub use layers::{Layer, Settings};
pub use preferences::Preferences;
pub use rules::{RuleChange, Rules};
