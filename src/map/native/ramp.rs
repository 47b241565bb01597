//! A ramp's pieces, from its size, angle and curve.

use super::schema::{Ramp, Sides};
use crate::collision::{Vec3, sin_cos_degrees};
use crate::files::{Error, Result};

/// Well past 45.57°, where a slope stops being walkable.
const DEFAULT_ANGLE: f32 = 55.0;
/// A curve is cut into pieces that each turn by at most this.
const DEGREES_A_PIECE: f32 = 3.0;
const MOST_PIECES: u32 = 1024;

/// The corners of each piece: two upright triangles, shared with the pieces before and after.
pub fn pieces(ramp: &Ramp) -> Result<Vec<Vec<Vec3>>> {
    let (length, height, turn, bend) = (ramp.length.0, ramp.height.0, ramp.turn.0, ramp.bend.0);
    let angle = ramp.angle.map_or(DEFAULT_ANGLE, |angle| angle.0);
    let count = ramp.pieces.unwrap_or(((turn.abs().max(bend.abs()) / DEGREES_A_PIECE).ceil() as u32).max(1));
    let (sin, cos) = sin_cos_degrees(angle);
    let width = height * cos / sin;
    let inner_side = if turn > 0.0 { Sides::Right } else { Sides::Left };
    let checks = [
        (length > 0.0, "`length` must be above 0"),
        (height > 0.0, "`height` must be above 0"),
        ((1.0..=89.0).contains(&angle), "`angle` must be from 1 to 89 degrees"),
        (
            ramp.pitch.0.abs().max((ramp.pitch.0 - bend).abs()) <= 85.0,
            "`pitch` and `bend` must keep the ridge within 85 degrees of level",
        ),
        ((1..=MOST_PIECES).contains(&count), "`pieces` must be from 1 to 1024"),
        (
            ramp.sides == inner_side || width * turn.abs().to_radians() < length,
            "`turn` is too tight for its width: make it longer or lower",
        ),
    ];
    if let Some((_, fault)) = checks.iter().find(|(holds, _)| !holds) {
        return Err(Error::new(format!("the ramp's {fault}")));
    }

    let heading =
        |share: f32| (sin_cos_degrees(ramp.yaw.0 + turn * share), sin_cos_degrees(ramp.pitch.0 - bend * share));
    let section = |ridge: Vec3, share: f32| {
        let ((sin_yaw, cos_yaw), _) = heading(share);
        let (foot, left) = (ridge - Vec3::Z * height, Vec3::new(-sin_yaw, cos_yaw, 0.0) * width);
        [
            ridge,
            if ramp.sides == Sides::Right { foot } else { foot + left },
            if ramp.sides == Sides::Left { foot } else { foot - left },
        ]
    };
    let mut ridge = ramp.at.0;
    let pieces = (0..count).map(|piece| {
        let share = |offset: f32| (piece as f32 + offset) / count as f32;
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = heading(share(0.5));
        let start = section(ridge, share(0.0));
        ridge += Vec3::new(cos_yaw * cos_pitch, sin_yaw * cos_pitch, -sin_pitch) * (length / count as f32);
        [start, section(ridge, share(1.0))].concat()
    });
    Ok(pieces.collect())
}
