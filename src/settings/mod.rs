//! The cvar table, and the configs, console language and binds that set it.

mod action;
mod changes;
mod commands;
mod config;
mod console;
mod cvar;
mod effects;
mod key;
mod layers;
mod meaning;
mod preferences;
mod rules;
mod script;
mod sources;
mod wait;

pub use action::{Action, Control, Reach, ViewerAction};
pub use commands::{COMMANDS, completions};
pub use config::{Edit, save_edits};
pub use cvar::{Cvar, Value};
pub(crate) use cvar::{Kind, all_cvars, find_cvar};
pub(crate) use effects::Effects;
pub use key::Key;
pub use layers::{Layer, Settings};
pub use preferences::Preferences;
pub(crate) use rules::RuleChange;
pub use rules::Rules;
pub use script::in_one_line;
pub use sources::PRESETS;
pub(crate) use sources::user_config_path;
pub use wait::Waiting;
