//! What the player keeps between launches. Only this room knows how the data folder is laid out.

mod folder;
mod old_records;
mod records;

pub use folder::DataFolder;
pub use records::{Record, RecordStore};
