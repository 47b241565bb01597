//! Fits a map into Hammer's grid, which is a quarter as wide as a RON map may be.

use crate::collision::{Bounds, Pose, Vec3, rotation_from_angles};
use crate::files::{Error, Result};

/// Source maps end here on every axis.
const WORLD_EDGE: f32 = 16_384.0;
pub const WALL: f32 = 32.0;
/// The room's inside. The compiler wants brushes short of the very edge.
const REACH: f32 = WORLD_EDGE - 2.0 * WALL;
/// Room to fly in around the course, where the grid has it.
const MARGIN: f32 = 1024.0;
/// The least room above the course, where the stop boxes go.
const LEAST_HEADROOM: f32 = 256.0;
/// A map is moved by a multiple of this, so that it stays on a coarse grid.
const SHIFT_STEP: f32 = 64.0;
const TURN_STEP: usize = 5;

pub struct Fit {
    pub pose: Pose,
    pub yaw: f32,
    /// The inside of the sky box, after the move.
    pub room: Bounds,
}

/// `needed` are the points that must fit. The room also takes in as much of `wanted` as it can.
/// The map stays where it is if it can, and is turned only if moving it is not enough.
pub fn fit(needed: &[Vec3], wanted: &[Vec3]) -> Result<Fit> {
    let world = Bounds::between(Vec3::splat(-REACH), Vec3::splat(REACH));
    let turns = (0..=90).step_by(TURN_STEP).flat_map(|yaw| [yaw as f32, -(yaw as f32)]);
    for yaw in turns {
        let rotation = rotation_from_angles(Vec3::Y * yaw);
        let mut course = Bounds::around(needed.iter().map(|&point| rotation * point));
        course.max.z += LEAST_HEADROOM;
        let is_outside = course.min.cmplt(world.min) | course.max.cmpgt(world.max);
        let shift = Vec3::select(is_outside, -(course.centre() / SHIFT_STEP).round() * SHIFT_STEP, Vec3::ZERO) + 0.0;
        let course = Bounds { min: course.min + shift, max: course.max + shift };
        if world.contains(course.min) && world.contains(course.max) {
            let pose = Pose { rotation, shift };
            let all =
                Bounds::around(wanted.iter().map(|&point| pose.apply(point))).union(course.grown(Vec3::splat(MARGIN)));
            let [min, max] =
                [(all.min / WALL).floor(), (all.max / WALL).ceil()].map(|it| (it * WALL).clamp(world.min, world.max));
            return Ok(Fit { pose, yaw, room: Bounds { min, max } });
        }
    }
    let size = Bounds::around(needed.iter().copied()).size().round();
    Err(Error::new(format!(
        "the map is {} by {} by {} units, and fits no way into Hammer's grid of {}",
        size.x,
        size.y,
        size.z,
        2.0 * WORLD_EDGE
    )))
}

/// The six slabs that enclose a box.
pub fn walls_around(inside: Bounds, thickness: f32) -> impl Iterator<Item = Bounds> {
    (0..3).flat_map(move |axis| {
        // Each pair covers the edges of the pairs before it, so that nothing leaks and nothing overlaps.
        let outside =
            inside.grown(Vec3::from_array(std::array::from_fn(|it| if it <= axis { thickness } else { 0.0 })));
        let (mut low, mut high) = (outside, outside);
        (low.max[axis], high.min[axis]) = (inside.min[axis], inside.max[axis]);
        [low, high]
    })
}
