//! The JSON of the ranking over all maps, and of who is online.

use super::Visitor;
use serde::{Deserialize, Serialize};

/// What any time on a board is worth, for each of its map's tiers.
const POINTS_FOR_A_FINISH: u32 = 10;
/// What the first places add to that.
pub const POINTS_FOR_PLACES: [u32; 10] = [50, 40, 32, 26, 21, 17, 13, 10, 7, 5];

/// `place` is counted from 1.
pub fn points_for(tier: u32, place: usize) -> u32 {
    let for_the_place = POINTS_FOR_PLACES.get(place - 1).copied().unwrap_or(0);
    tier * (POINTS_FOR_A_FINISH + for_the_place)
}

/// Players with equal points share a rank.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    pub rank: u64,
    pub player: String,
    pub player_id: String,
    pub points: u64,
}

/// Which part of the ranking is wanted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RankingQuery {
    /// How many players to leave out at the top.
    pub skip: Option<u32>,
    pub limit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OnlinePlayer {
    #[serde(flatten)]
    pub visitor: Visitor,
    /// Their time on their map's main track, under the default rules.
    pub best: Option<f64>,
    /// Nothing without points.
    pub rank: Option<u64>,
    pub points: u64,
}
