//! How a body is hung in the world, and the pose that its own motion gives it.

use super::{ActorId, Pose, rotation_from_angles};
use bevy::math::{Mat3, Vec3};

/// Where the map put a body, and what it is fixed to.
#[derive(Clone, Debug)]
pub struct Mount {
    /// The point that it turns about.
    pub origin: Vec3,
    pub angles: Vec3,
    /// The rotation of `angles`.
    pub rotation: Mat3,
    pub parent: Option<ActorId>,
    pub children: Vec<ActorId>,
}

/// How far a body has gone from its mount, apart from what its parent does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// Added to the mount's angles.
    pub turn: Option<Vec3>,
    pub shift: Vec3,
}

impl Mount {
    pub(super) fn pose(&self, Motion { turn, shift }: Motion) -> Pose {
        let Some(turn) = turn else { return Pose { shift, ..Pose::HOME } };
        let rotation = rotation_from_angles(self.angles + turn) * self.rotation.transpose();
        Pose { rotation, shift: self.origin - rotation * self.origin + shift }
    }
}
