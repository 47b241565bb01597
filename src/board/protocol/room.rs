//! The messages of the lobby and its rooms, each one JSON text on a WebSocket.

use super::{Entry, Signed, Standing};
use crate::collision::Vec3;
use crate::files::limits;
use crate::game::SavedState;
use crate::movement::{Buttons, View, wrapped};
use crate::runs::Frame;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How often a player sends a pose, and a server passes the room's poses on.
pub const POSE_INTERVAL: Duration = Duration::from_millis(50);
/// From a race's announcement to its start.
pub const COUNTDOWN: Duration = Duration::from_secs(10);
/// Far outside any map, yet small enough that arithmetic on a pose stays finite.
const MAX_POSE_NUMBER: f32 = 100.0 * limits::COORDINATE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToServer {
    Join(Signed),
    Pose(Pose),
    Chat(String),
    /// Changes to the room of this map.
    Play(String),
    /// The member whom the player spectates from now on.
    Watch(Option<u32>),
    /// For spectators, so it is sent only while there are any.
    Readout(Readout),
    /// Offers a saved position to the room.
    Share(Box<SavedState>),
    StartRace,
    FinishRace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToPlayer {
    /// The first message. The player answers with a join that signs it.
    Challenge(String),
    /// The player is in the lobby, with these others.
    Admitted(Vec<Visitor>),
    /// Someone has come, or has changed maps.
    Moved(Visitor),
    Departed(Visitor),
    NewBest(Box<NewBest>),
    /// The player is in the room of their map.
    Welcome {
        #[serde(default)]
        map: String,
        you: u32,
        others: Vec<Member>,
    },
    Joined(Member),
    Left(u32),
    Poses(Vec<(u32, Pose)>),
    Chat {
        name: String,
        text: String,
    },
    Watching {
        watcher: u32,
        watched: Option<u32>,
    },
    Readout(u32, Readout),
    Shared(Member, Box<SavedState>),
    /// This member has begun the countdown.
    Race(Member),
    RaceFinish {
        name: String,
        place: u32,
        /// Since the race's start.
        seconds: f64,
    },
    /// The last message was not passed on.
    Notice(String),
    /// The server is about to close the connection, and would refuse another try too.
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: u32,
    pub name: String,
    /// The member whom they spectate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watching: Option<u32>,
}

/// Someone who is connected to a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visitor {
    pub player: String,
    pub player_id: String,
    /// Nothing while they play one that the server lacks.
    pub map: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewBest {
    #[serde(flatten)]
    pub standing: Standing,
    /// The record of another player's that it has beaten.
    pub beaten: Option<Entry>,
}

/// What a player's own HUD says. Like a pose, it is only ever shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readout {
    pub milliseconds: u32,
    pub is_running: bool,
    pub is_practice: bool,
    pub stage: u32,
    /// In percent.
    pub sync: Option<u8>,
}

/// Where a player is at one moment. It is only ever drawn, so nothing checks that it is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "PoseList", into = "PoseList")]
pub struct Pose {
    /// Since any moment that the sender likes.
    pub milliseconds: u64,
    pub frame: Frame,
}

/// A pose is most of a room's traffic, so it is sent as a bare list: milliseconds, x, y, z, pitch, yaw, eye
/// height and buttons.
type PoseList = (u64, f32, f32, f32, f32, f32, f32, u16);

impl From<Pose> for PoseList {
    fn from(Pose { milliseconds, frame }: Pose) -> Self {
        let [x, y, z] = frame.origin.to_array().map(round_to_tenth);
        let pitch = round_to_tenth(frame.view.pitch);
        let yaw = round_to_tenth(wrapped(frame.view.yaw));
        let eye_height = round_to_tenth(frame.eye_height);
        (milliseconds, x, y, z, pitch, yaw, eye_height, frame.buttons.bits())
    }
}

/// A tenth is fine enough to draw, and keeps the JSON short.
fn round_to_tenth(number: f32) -> f32 {
    (number * 10.0).round() / 10.0
}

impl TryFrom<PoseList> for Pose {
    type Error = &'static str;

    fn try_from((milliseconds, x, y, z, pitch, yaw, eye_height, buttons): PoseList) -> Result<Self, Self::Error> {
        let numbers = [x, y, z, pitch, yaw, eye_height];
        let are_in_range = numbers.iter().all(|number| number.abs() <= MAX_POSE_NUMBER);
        if !are_in_range {
            return Err("a number of the pose is out of range");
        }
        let origin = Vec3::new(x, y, z);
        let view = View { pitch: pitch.clamp(-View::MAX_PITCH, View::MAX_PITCH), yaw };
        Ok(Self {
            milliseconds,
            frame: Frame { origin, eye_height, view, buttons: Buttons::from_bits_retain(buttons) },
        })
    }
}
