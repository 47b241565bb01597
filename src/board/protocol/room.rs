//! The messages of a room, each one JSON text on a WebSocket.

use super::Signed;
use crate::collision::Vec3;
use crate::files::limits;
use crate::movement::{Buttons, View, wrapped};
use crate::runs::Frame;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How often a player sends a pose, and a server passes the room's poses on.
pub const POSE_INTERVAL: Duration = Duration::from_millis(50);
/// Far outside any map, yet small enough that arithmetic on a pose stays finite.
const MAX_POSE_NUMBER: f32 = 100.0 * limits::COORDINATE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToServer {
    Join(Signed),
    Pose(Pose),
    Chat(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToPlayer {
    /// The first message. The player answers with a join that signs it.
    Challenge(String),
    Welcome {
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
    /// The last message was not passed on.
    Notice(String),
    /// The server is about to close the connection, and would refuse another try too.
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: u32,
    pub name: String,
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
