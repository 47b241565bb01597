//! Brushes with every corner on Hammer's unit grid.
//!
//! A VMF stores planes as three rounded points, so a corner off the grid moves each time that the map is saved, and two
//! pieces that shared it drift apart. Whole numbers survive any number of saves.

use crate::collision::Vec3;
use bevy::math::{DVec3, I64Vec3};

/// Hammer's own default, in units a texel.
pub const TEXTURE_SCALE: f64 = 0.25;
/// A shift repeats within this many texels in any texture that Source's tools make.
const TEXTURE_PERIOD: f64 = 1024.0;

pub struct Side {
    /// Clockwise as seen from outside.
    pub points: [I64Vec3; 3],
    pub normal: DVec3,
}

pub struct Brush {
    pub sides: Vec<Side>,
    pub corners: Vec<I64Vec3>,
    /// For a piece of a ramp, so that its texture runs on from the piece before.
    pub ridge: Option<Ridge>,
}

#[derive(Clone, Copy)]
pub struct Ridge {
    pub start: DVec3,
    pub direction: DVec3,
    /// How far along the whole ramp it starts.
    pub distance: f64,
}

pub fn on_grid(point: Vec3) -> I64Vec3 {
    point.round().as_i64vec3()
}

impl Brush {
    /// The convex hull of a few points, worked out exactly. `None` if it has no volume.
    pub fn around(mut corners: Vec<I64Vec3>) -> Option<Self> {
        corners.sort_unstable_by_key(|corner| corner.to_array());
        corners.dedup();
        // Each plane with the points that give it, and their normal, whose length is twice their triangle's area.
        let mut planes: Vec<([I64Vec3; 3], I64Vec3)> = Vec::new();
        for (i, &a) in corners.iter().enumerate() {
            for (j, &b) in corners.iter().enumerate().skip(i + 1) {
                for points in corners[j + 1..].iter().flat_map(|&c| [[a, b, c], [c, b, a]]) {
                    let normal = (points[0] - b).cross(points[2] - b);
                    if normal == I64Vec3::ZERO || corners.iter().any(|&corner| normal.dot(corner - b) > 0) {
                        continue;
                    }
                    let is_same = |(known, facing): &&mut ([I64Vec3; 3], I64Vec3)| {
                        known.iter().all(|&point| normal.dot(point - b) == 0) && facing.dot(normal.signum()) > 0
                    };
                    match planes.iter_mut().find(is_same) {
                        // The largest triangle fixes a plane best once the compiler rounds it to `f32`.
                        Some(known) if normal.abs().element_sum() > known.1.abs().element_sum() => {
                            *known = (points, normal)
                        }
                        Some(_) => {}
                        None => planes.push((points, normal)),
                    }
                }
            }
        }
        let sides: Vec<Side> =
            planes.into_iter().map(|(points, normal)| Side { points, normal: normal.as_dvec3().normalize() }).collect();
        (sides.len() >= 4).then_some(Self { sides, corners, ridge: None })
    }

    /// A side's two texture axes, each with its shift. They lie in the face, so that no texture is stretched.
    pub fn texture_axes(&self, side: &Side) -> [(DVec3, f64); 2] {
        let level = DVec3::Z.cross(side.normal).try_normalize();
        let along_the_ridge = self.ridge.filter(|ridge| ridge.direction.dot(side.normal).abs() < 0.5);
        let Some(ridge) = along_the_ridge else {
            let u = level.unwrap_or(DVec3::X);
            return [(u, 0.0), (u.cross(side.normal), 0.0)];
        };
        let u = ridge.direction.reject_from(side.normal).normalize();
        let v = u.cross(side.normal) * -u.cross(side.normal).z.signum();
        let shift =
            |axis: DVec3, wanted: f64| ((wanted - axis.dot(ridge.start)) / TEXTURE_SCALE).rem_euclid(TEXTURE_PERIOD);
        [(u, shift(u, ridge.distance)), (v, shift(v, 0.0))]
    }
}
