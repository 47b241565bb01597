//! The community's maps: their lists, finding one, and installing it with its zones and patches.
//!
//! Only `refresh`, `index_for_installing` and `install` touch the network.

mod download;
mod hosts;
mod index;
mod install;
mod listing;
mod lists;
mod network;
mod own_files;
mod refresh;
mod search;
mod trust;
mod unpack;
mod update;

pub use hosts::Hosts;
pub use index::Index;
pub(crate) use install::{install, installation, is_whole, remove, resolve_name};
pub use listing::{Listing, Origin, list_maps};
pub use lists::Knowledge;
pub(crate) use network::web_client;
pub(crate) use refresh::{index_for_installing, refresh};
pub(crate) use search::is_surf_map;
pub use search::{Layout, Marks, Order, Query};
pub(crate) use trust::socket_connector;

/// A size as a player reads it.
pub(crate) fn megabytes(bytes: u64) -> String {
    let megabytes = bytes as f64 / 1e6;
    format!("{megabytes:.0$} MB", usize::from(megabytes < 9.95))
}
