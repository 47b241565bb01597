//! The camera that the world is made to be seen through.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;

/// Nearer than the hull's side at any usual field of view, so that walls are not cut open.
const NEAR: f32 = 3.0;
/// Past the far corner of an enlarged 3D sky.
const FAR: f32 = 2.0e6;

pub fn camera(fov: f32) -> impl Bundle {
    (Camera3d::default(), projection(fov), Tonemapping::None, DebandDither::Disabled, ClusterConfig::None)
}

/// `fov` is in degrees as CS:S measures it: horizontal on a 4:3 screen. A wider screen shows more at the sides.
pub fn projection(fov: f32) -> Projection {
    Projection::Perspective(PerspectiveProjection {
        fov: 2.0 * ((fov.to_radians() / 2.0).tan() * 3.0 / 4.0).atan(),
        near: NEAR,
        far: FAR,
        near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -NEAR),
        ..default()
    })
}
