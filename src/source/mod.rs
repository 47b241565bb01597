//! Valve's containers and file formats, with no knowledge of the game.

mod bytes;
pub(crate) mod keyvalues;
pub(crate) mod phy;
mod search;
pub(crate) mod vmt;

pub(crate) use bytes::Bytes;
pub use search::SearchPath;
pub(crate) use search::{GameFolders, Pack, folder};
