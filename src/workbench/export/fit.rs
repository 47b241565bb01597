//! Fits a map into Hammer's grid, which is a quarter as wide as a RON map may be.

use crate::collision::{Bounds, Pose, Vec3, rotation_from_angles};
use crate::files::{Error, Result};

/// Source maps end here on every axis.
const WORLD_EDGE: f32 = 16_384.0;
pub const SKY_WALL_THICKNESS: f32 = 32.0;
/// The inside of the sky box ends here at the farthest. The compiler wants its walls short of the very edge.
const USABLE_EDGE: f32 = WORLD_EDGE - 2.0 * SKY_WALL_THICKNESS;
const USABLE_SPACE: Bounds = Bounds { min: Vec3::splat(-USABLE_EDGE), max: Vec3::splat(USABLE_EDGE) };
/// Space to fly in around the course, where the grid has it.
const MARGIN: f32 = 1024.0;
/// The least space above the course, where the stop boxes go.
const LEAST_HEADROOM: f32 = 256.0;
/// A map is moved by a multiple of this, so that it stays on a coarse grid.
const SHIFT_STEP: f32 = 64.0;
/// The turns tried are this many degrees apart.
const TURN_STEP: usize = 5;

/// How the map is turned and moved to fit.
pub struct Fit {
    pub pose: Pose,
    /// The pose's turn, in degrees.
    pub yaw: f32,
    /// The inside of the sky box, after the move.
    pub sky_box: Bounds,
}

/// The `required` points must fit. The sky box also takes in as many of the `optional` ones as it can.
/// The map stays where it is if it can, and is turned only if moving it is not enough.
pub fn fit_into_grid(required: &[Vec3], optional: &[Vec3]) -> Result<Fit> {
    for degrees in (0..=90_u8).step_by(TURN_STEP) {
        let turn = f32::from(degrees);
        for yaw in [turn, -turn] {
            if let Some(fit) = fit_with_yaw(required, optional, yaw) {
                return Ok(fit);
            }
        }
    }
    let size = Bounds::around(required.iter().copied()).size().round();
    Err(Error::new(format!(
        "the map is {} by {} by {} units, and fits no way into Hammer's grid of {}",
        size.x,
        size.y,
        size.z,
        2.0 * WORLD_EDGE
    )))
}

fn fit_with_yaw(required: &[Vec3], optional: &[Vec3], yaw: f32) -> Option<Fit> {
    let rotation = rotation_from_angles(Vec3::Y * yaw);
    let mut turned = Bounds::around(required.iter().map(|&point| rotation * point));
    turned.max.z += LEAST_HEADROOM;

    // The course is centred only on the axes on which it sticks out. Adding zero turns -0 into 0.
    let sticks_out = turned.min.cmplt(USABLE_SPACE.min) | turned.max.cmpgt(USABLE_SPACE.max);
    let to_centre = -(turned.centre() / SHIFT_STEP).round() * SHIFT_STEP;
    let shift = Vec3::select(sticks_out, to_centre, Vec3::ZERO) + 0.0;
    let course = Bounds { min: turned.min + shift, max: turned.max + shift };
    if !USABLE_SPACE.contains(course.min) || !USABLE_SPACE.contains(course.max) {
        return None;
    }

    let pose = Pose { rotation, shift };
    let around_optional = Bounds::around(optional.iter().map(|&point| pose.apply(point)));
    let wanted = around_optional.union(course.grown(Vec3::splat(MARGIN)));
    let min = (wanted.min / SKY_WALL_THICKNESS).floor() * SKY_WALL_THICKNESS;
    let max = (wanted.max / SKY_WALL_THICKNESS).ceil() * SKY_WALL_THICKNESS;
    let sky_box = Bounds {
        min: min.clamp(USABLE_SPACE.min, USABLE_SPACE.max),
        max: max.clamp(USABLE_SPACE.min, USABLE_SPACE.max),
    };
    Some(Fit { pose, yaw, sky_box })
}
