//! Version 1 of what a player and a server say to each other. docs/board-api.md describes it.

mod boards;
mod room;
mod signature;
mod text;

pub use boards::{
    Accepted, Board, BoardPage, BoardQuery, Entry, MapSummary, PlayerPage, Refused, Standing, edition_of, short_id,
};
pub use room::{Member, POSE_INTERVAL, Pose, ToPlayer, ToServer};
pub use signature::{Claim, Signed};
pub use text::{checked_chat, checked_name, escaped, folded_name, name_skeleton, printable};

/// The start of every path of the JSON interface.
pub const API: &str = "/api/v1";
