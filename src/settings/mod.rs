//! The cvar table, and the configs, console language and binds that set it.

mod action;
mod commands;
mod config;
mod console;
mod cvar;
mod key;
mod layers;
mod preferences;
mod rules;
mod script;
mod sources;

pub use action::{Action, Control, Page};
pub use commands::{COMMANDS, completions};
pub use config::{Edit, save_edits};
pub use console::Effects;
pub use cvar::{Cvar, Kind, Value, all_cvars, find_cvar};
pub use key::Key;
pub use layers::{Layer, Settings};
pub use preferences::Preferences;
pub use rules::{RuleChange, Rules};
pub use sources::{PRESETS, user_config_path};
