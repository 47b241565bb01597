//! What every module needs from files: errors that name a place, text decoding, limits and safe saves.

mod error;
mod job;
pub mod limits;
mod pairs;
mod ron_slips;
mod storage;
mod text;
mod versioned;

pub use error::{Error, Result};
pub(crate) use error::{check_count, suggestion};
pub use job::Job;
pub(crate) use pairs::Pairs;
pub(crate) use storage::{first_free_path, read_bytes, set_aside, write_atomic};
pub use text::decode_text;
pub(crate) use text::{line_and_column, parse_ron, read_text};
pub(crate) use versioned::check_version;
pub use versioned::{IfDamaged, Versioned};
