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

pub use action::{Action, Control};
pub use commands::{COMMANDS, completions};
pub use config::{Edit, save_edits};
pub(crate) use console::Effects;
pub use cvar::{Cvar, Value};
pub(crate) use cvar::{Kind, all_cvars, find_cvar};
pub use key::Key;
pub use layers::{Layer, Settings};
pub(crate) use preferences::Preferences;
pub(crate) use rules::RuleChange;
pub use rules::Rules;
pub use sources::PRESETS;
pub(crate) use sources::user_config_path;
