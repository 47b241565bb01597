//! The axes in which an item's numbers are given: the map's own, as moved by its groups and by the ramp that it follows.

use crate::collision::{Pose, Vec3, rotation_from_angles};
use bevy::math::Mat3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    pub pose: Pose,
    /// Where X points in the map.
    yaw: f32,
    /// Whether left and right have changed places.
    pub is_mirrored: bool,
}

impl Axes {
    pub const MAP: Self = Self { pose: Pose::HOME, yaw: 0.0, is_mirrored: false };

    /// Axes within these, moved and then turned.
    pub fn moved(self, shift: Vec3, yaw: f32) -> Self {
        let inner = Pose { rotation: rotation_from_angles(Vec3::Y * yaw), shift };
        Self { pose: self.pose.after(&inner), yaw: self.yaw_in_map(yaw), ..self }
    }

    pub fn mirrored_if(self, is_wanted: bool) -> Self {
        if !is_wanted {
            return self;
        }
        let flip = Pose { rotation: Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)), shift: Vec3::ZERO };
        Self { pose: self.pose.after(&flip), is_mirrored: !self.is_mirrored, ..self }
    }

    /// Turned to the nearest of the map's own axes.
    pub fn squared_if(self, is_wanted: bool) -> Self {
        if !is_wanted {
            return self;
        }
        Self::MAP.moved(self.pose.shift, (self.yaw / 90.0).round() * 90.0).mirrored_if(self.is_mirrored)
    }

    pub fn yaw_in_map(self, own: f32) -> f32 {
        self.yaw + own * self.handedness()
    }

    pub fn own_yaw(self, in_map: f32) -> f32 {
        (in_map - self.yaw) * self.handedness()
    }

    /// For pitch, yaw and roll.
    pub fn angles_in_map(self, own: Vec3) -> Vec3 {
        own * Vec3::new(1.0, self.handedness(), self.handedness()) + Vec3::Y * self.yaw
    }

    fn handedness(self) -> f32 {
        if self.is_mirrored { -1.0 } else { 1.0 }
    }
}
