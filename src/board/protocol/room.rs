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
    /// The server is about to close the connection, and will do so again.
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

/// A pose is most of a room's traffic, so it is sent as a bare list.
type PoseList = (u64, f32, f32, f32, f32, f32, f32, u16);

impl From<Pose> for PoseList {
    fn from(Pose { milliseconds, frame }: Pose) -> Self {
        let short = |number: f32| (number * 10.0).round() / 10.0;
        let [x, y, z] = frame.origin.to_array().map(short);
        let [pitch, yaw, eyes] = [frame.view.pitch, wrapped(frame.view.yaw), frame.eye_height].map(short);
        (milliseconds, x, y, z, pitch, yaw, eyes, frame.buttons.bits())
    }
}

impl TryFrom<PoseList> for Pose {
    type Error = &'static str;

    fn try_from((milliseconds, x, y, z, pitch, yaw, eye_height, buttons): PoseList) -> Result<Self, Self::Error> {
        if ![x, y, z, pitch, yaw, eye_height].iter().all(|number| number.abs() <= 100.0 * limits::COORDINATE) {
            return Err("a number of the pose is out of range");
        }
        let (origin, view) = (Vec3::new(x, y, z), View { pitch: pitch.clamp(-View::MAX_PITCH, View::MAX_PITCH), yaw });
        Ok(Self {
            milliseconds,
            frame: Frame { origin, eye_height, view, buttons: Buttons::from_bits_retain(buttons) },
        })
    }
}
