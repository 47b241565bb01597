//! The one conversion from Source's axes (Z up) to Bevy's (Y up), for drawing only. The units stay the same.

use crate::collision::{Pose, rotation_from_angles};
use bevy::prelude::*;

/// A point or direction in Bevy's axes.
pub fn to_bevy(source: Vec3) -> Vec3 {
    Vec3::new(source.x, source.z, -source.y)
}

/// The inverse of `to_bevy`.
pub fn from_bevy(bevy: Vec3) -> Vec3 {
    Vec3::new(bevy.x, -bevy.z, bevy.y)
}

/// The transform that moves a drawn thing as `pose` moves its solids. It does nothing for `Pose::HOME`.
pub fn pose_transform(pose: &Pose) -> Transform {
    let [x, y, z] = Vec3::AXES.map(|axis| to_bevy(pose.rotation * from_bevy(axis)));
    Transform::from_translation(to_bevy(pose.shift)).with_rotation(Quat::from_mat3(&Mat3::from_cols(x, y, z)))
}

/// The transform of a camera at `eye` that looks along a pitch and yaw in degrees.
pub fn view_transform(eye: Vec3, pitch: f32, yaw: f32) -> Transform {
    let view = rotation_from_angles(Vec3::new(pitch, yaw, 0.0));
    Transform::from_translation(to_bevy(eye)).looking_to(to_bevy(view.x_axis), to_bevy(view.z_axis))
}
