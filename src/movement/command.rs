//! What a player, a replay or the bot asks of one tick.

use crate::collision::{Vec3, sin_cos_degrees};

/// What a held movement key gives `forward_move` or `side_move`.
const KEY_MOVE: f32 = 400.0;

bitflags::bitflags! {
    /// The keys held during a tick. Combine them with `|`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Buttons: u16 {
        const FORWARD = 1;
        const BACK = 1 << 1;
        /// Strafe left.
        const LEFT = 1 << 2;
        /// Strafe right.
        const RIGHT = 1 << 3;
        const JUMP = 1 << 4;
        const DUCK = 1 << 5;
        const WALK = 1 << 6;
        const USE = 1 << 7;
        /// Go back to the stage's start with the clock running. It is part of the command so that replays hold it.
        const STAGE_BACK = 1 << 8;
    }
}

impl Buttons {
    pub const NONE: Self = Self::empty();

    /// Whether any of `other` is held.
    pub const fn has(self, other: Self) -> bool {
        self.intersects(other)
    }

    pub const fn without(self, other: Self) -> Self {
        self.difference(other)
    }
}

/// A direction of view in degrees. Yaw 0 faces +X and grows to the left; positive pitch looks down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub pitch: f32,
    pub yaw: f32,
}

impl View {
    pub const MAX_PITCH: f32 = 89.0;

    /// The view of an entity's pitch, yaw and roll.
    pub(crate) fn from_angles(angles: Vec3) -> Self {
        Self { pitch: wrapped(angles.x).clamp(-Self::MAX_PITCH, Self::MAX_PITCH), yaw: angles.y }
    }

    /// The view along a unit vector.
    pub(crate) fn along(direction: Vec3) -> Self {
        let pitch = libm::atan2f(-direction.z, direction.truncate().length());
        let yaw = libm::atan2f(direction.y, direction.x);
        Self::from_angles(Vec3::new(pitch.to_degrees(), yaw.to_degrees(), 0.0))
    }

    /// The unit vector along the view.
    #[doc(hidden)]
    pub fn forward(self) -> Vec3 {
        let (sin_pitch, cos_pitch) = sin_cos_degrees(self.pitch);
        let (sin_yaw, cos_yaw) = sin_cos_degrees(self.yaw);
        Vec3::new(cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch)
    }

    /// Level forward and level right.
    #[doc(hidden)]
    pub fn flat_axes(self) -> (Vec3, Vec3) {
        let (sin, cos) = sin_cos_degrees(self.yaw);
        (Vec3::new(cos, sin, 0.0), Vec3::new(sin, -cos, 0.0))
    }
}

/// The same angle between -180 and 180, where an `f32` is finest. One already there is unchanged, bit for bit.
pub fn wrapped(degrees: f32) -> f32 {
    degrees - 360.0 * (degrees / 360.0).round()
}

/// The shortest turn from one yaw to another.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// One tick's input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Command {
    pub view: View,
    pub forward_move: f32,
    /// Positive is to the right.
    pub side_move: f32,
    pub buttons: Buttons,
}

impl Command {
    /// The command that holding `buttons` gives. Opposite keys cancel.
    pub fn new(view: View, buttons: Buttons) -> Self {
        let axis = |plus, minus| (f32::from(buttons.has(plus)) - f32::from(buttons.has(minus))) * KEY_MOVE;
        Self {
            view,
            forward_move: axis(Buttons::FORWARD, Buttons::BACK),
            side_move: axis(Buttons::RIGHT, Buttons::LEFT),
            buttons,
        }
    }

    /// The same command with more move, as the mouse gives under `+strafe`. It never asks for more than a key does.
    #[doc(hidden)]
    pub fn moved_by(self, forward: f32, side: f32) -> Self {
        let add = |to: f32, more: f32| (to + more).clamp(-KEY_MOVE, KEY_MOVE);
        Self { forward_move: add(self.forward_move, forward), side_move: add(self.side_move, side), ..self }
    }

    /// The same command with its pitch in range, and 0 for whatever is not a number.
    pub(crate) fn sanitised(self) -> Self {
        const LARGEST: f32 = 1e9;
        let finite = |value: f32| if value.abs() <= LARGEST { value } else { 0.0 };
        let pitch = finite(self.view.pitch).clamp(-View::MAX_PITCH, View::MAX_PITCH);
        Self {
            view: View { pitch, yaw: finite(self.view.yaw) },
            forward_move: finite(self.forward_move),
            side_move: finite(self.side_move),
            buttons: self.buttons,
        }
    }
}
