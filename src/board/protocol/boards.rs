//! The JSON of boards, runs and players. Times are seconds, and dates are seconds since 1970.

use crate::map::Track;
use crate::runs::{Course, RecordKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

/// The times that compete with each other: one course of one edition of a map, under one set of rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub id: String,
    pub map: String,
    #[serde(flatten)]
    pub course: Course,
    /// The cvars that differ from the defaults, the map's own included.
    pub cvars: BTreeMap<String, String>,
    /// A hash of the map's course and the physics revision. It changes when either does.
    pub edition: String,
    pub players: u64,
}

impl Board {
    /// The board for these runs, before anyone is on it.
    pub fn empty(map: &str, key: &RecordKey, course: Course) -> Self {
        let id = board_id(map, key, course);
        let edition = edition_of(key);
        Self { id, map: map.to_owned(), course, cvars: key.cvars.clone(), edition, players: 0 }
    }
}

fn board_id(map: &str, key: &RecordKey, course: Course) -> String {
    short_id(&(map.to_lowercase(), edition_of(key), &key.cvars, course.track, course.stage))
}

pub fn edition_of(key: &RecordKey) -> String {
    short_id(&(&key.course_id, key.physics))
}

/// 96 bits of the SHA-256 of something's JSON, in hex.
pub fn short_id(value: &impl Serialize) -> String {
    const BYTES: usize = 12;
    let json = serde_json::to_vec(value).expect("an id is made of plain data");
    let digest = Sha256::digest(json);
    hex::encode(&digest[..BYTES])
}

/// A player's best on a board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub rank: u64,
    pub player: String,
    pub player_id: String,
    pub time: f64,
    pub run: String,
    pub date: u64,
    /// On a board of an older edition: why the run does not count on today's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept_apart_because: Option<String>,
}

/// Which board of a map is wanted, and which part of it. Left empty, the top of the main track under the defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BoardQuery {
    pub track: Option<Track>,
    pub stage: Option<u32>,
    /// `NAME=VALUE` pairs split by commas, over the default rules.
    pub rules: Option<String>,
    /// A board's id, in place of the three above.
    pub board: Option<String>,
    /// A player's id. The list begins just below their place.
    pub after: Option<String>,
    pub limit: Option<u32>,
    /// A player's id. The page also gives their place and its neighbours.
    pub around: Option<String>,
}

impl BoardQuery {
    pub fn new(course: Course, cvars: &BTreeMap<String, String>) -> Self {
        let rules: Vec<String> = cvars.iter().map(|(name, value)| format!("{name}={value}")).collect();
        Self { track: Some(course.track), stage: course.stage, rules: Some(rules.join(",")), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardPage {
    pub board: Board,
    /// The edition of the map that the server has now. Only its boards take runs.
    pub edition: String,
    /// Best first.
    pub runs: Vec<Entry>,
    /// The player who was asked about, between their neighbours.
    pub around: Vec<Entry>,
}

/// The answer to a run that is now on the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accepted {
    pub run: String,
    /// As the server measured it.
    pub time: f64,
    pub board: Board,
    /// The player's best on that board, which is this run unless they have a faster one.
    pub best: Entry,
}

/// A player's best, with the board that it is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub board: Board,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerPage {
    pub player: String,
    pub player_id: String,
    /// In the ranking over all maps. Nothing without points.
    #[serde(default)]
    pub rank: Option<u64>,
    #[serde(default)]
    pub points: u64,
    /// Newest first.
    pub bests: Vec<Standing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapSummary {
    pub name: String,
    /// Bests on all of its boards.
    pub times: u64,
    /// Players in its room now.
    pub online: usize,
}

/// The body of every answer that is not a success.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refused {
    /// A word for programs.
    pub refused: String,
    /// A sentence for people.
    pub reason: String,
}
