//! Valve's containers and file formats, with no knowledge of the game.

mod bytes;
pub(crate) mod keyvalues;
pub mod mdl;
mod mdl_layout;
mod mdl_pose;
pub(crate) mod phy;
mod pixels;
mod search;
pub mod vhv;
pub mod vmt;
pub mod vtf;

pub(crate) use bytes::Bytes;
pub(crate) use search::{GameFolders, Pack, folder};
pub use search::{SearchPath, installed_config};
