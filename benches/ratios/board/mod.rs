//! A board's server on loopback: taking in runs, showing a long board, and a full room.

mod pages;
mod ranking;
mod room;
mod server;
mod submissions;

use std::path::Path;

pub fn measure(folder: &Path) {
    submissions::measure(&folder.join("submissions"));
    pages::measure(&folder.join("pages"));
    ranking::measure(&folder.join("ranking"));
    room::measure(&folder.join("room"));
}
