//! The community's maps: their lists, finding one, and installing it with its zones and patches.
//!
//! Only `update` and `install` touch the network.

mod download;
mod hosts;
mod index;
mod install;
mod listing;
mod lists;
mod network;
mod search;
mod update;

pub use hosts::Hosts;
pub use index::Index;
pub(crate) use install::{install, installation, remove, resolve_name};
pub use listing::{Listing, Origin, list_maps};
pub use lists::Knowledge;
pub(crate) use network::web_client;
pub use search::{Layout, Marks, Order, Query};
pub(crate) use update::update;

/// A size as a player reads it.
pub(crate) fn megabytes(bytes: u64) -> String {
    let megabytes = bytes as f64 / 1e6;
    format!("{megabytes:.0$} MB", usize::from(megabytes < 9.95))
}
