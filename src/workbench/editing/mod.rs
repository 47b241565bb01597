//! What the game's map editor does, with no window: edits of a RON map's text, their history, and saving.
//!
//! The text is the only model. An edit changes as few of its letters as it can, and the map is laid out from it again.

mod adding;
mod dials;
mod document;
mod edit;
mod file;
pub mod parts;
mod splice;
pub mod themes;
mod version;

pub use adding::NewPart;
pub use dials::{Dial, Handle, Property, Unit};
pub use document::{Document, Standing};
pub use edit::{Edit, Placing};
pub use file::{MapFile, Saved};
pub use splice::{number_text, quoted, triple_text};
pub use version::{DropIn, Version};
