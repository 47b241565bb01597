//! Version 1 of what a player and a server say to each other. docs/board-api.md describes it.

mod boards;
mod discovery;
mod ranking;
mod room;
mod signature;
mod text;

pub use boards::{
    Accepted, Board, BoardPage, BoardQuery, Entry, MapSummary, PlayerPage, Refused, Standing, edition_of, short_id,
};
pub use discovery::{Beacon, PROBE_BYTES, probe};
pub use ranking::{OnlinePlayer, POINTS_FOR_PLACES, Ranked, RankingQuery, points_for};
pub use room::{COUNTDOWN, Member, NewBest, POSE_INTERVAL, Pose, Readout, ToPlayer, ToServer, Visitor};
pub use signature::{Claim, Signed};
pub use text::{checked_chat, checked_name, escaped, folded_name, name_skeleton, printable};

/// The start of every path of the JSON interface.
pub const API: &str = "/api/v1";

/// The headers that come with a map's file: how its name ends, and its SHA-256 in hex.
pub const MAP_FILE_HEADERS: [&str; 2] = ["wishdir-ending", "wishdir-sha256"];
