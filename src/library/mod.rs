//! The community's maps: their lists, finding one, and installing it with its zones and patches.
//!
//! Only `refresh`, `index_for_installing` and `install` touch the network.

mod index;
mod installed;
mod listing;
mod lists;
mod publishers;
mod search;

pub use index::Index;
pub(crate) use installed::{installation, remove};
pub use listing::{Listing, Origin, list_maps};
pub use lists::MergedLists;
pub(crate) use search::is_surf_map;
pub use search::{Layout, Marks, Order, Query};

#[cfg(feature = "network")]
mod download;
#[cfg(feature = "network")]
mod hosts;
#[cfg(feature = "network")]
mod install;
#[cfg(feature = "network")]
mod network;
#[cfg(feature = "network")]
mod own_files;
#[cfg(feature = "network")]
mod refresh;
#[cfg(feature = "network")]
mod unpack;
#[cfg(feature = "network")]
mod update;

#[cfg(feature = "network")]
pub use hosts::Hosts;
#[cfg(feature = "network")]
pub(crate) use install::{install, is_whole, resolve_name};
#[cfg(feature = "network")]
pub(crate) use network::Network;
#[cfg(feature = "network")]
pub(crate) use refresh::{index_for_installing, refresh};

/// A size as a player reads it.
pub(crate) fn megabytes(bytes: u64) -> String {
    let megabytes = bytes as f64 / 1e6;
    // One decimal, unless that would round up to 10.0.
    if megabytes < 9.95 { format!("{megabytes:.1} MB") } else { format!("{megabytes:.0} MB") }
}
