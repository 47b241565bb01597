//! A ramp's cross-sections, from its size, angle and curve, and from the ramp that it carries on.

use super::schema::{Number, Ramp, Sides};
use crate::collision::{Vec3, rotation_from_angles, sin_cos_degrees};
use crate::files::{Error, Result};

/// Well past 45.57°, where a slope stops being walkable.
const DEFAULT_ANGLE: f32 = 55.0;
/// A curve is cut into pieces that each turn by at most this.
const DEGREES_A_PIECE: f32 = 3.0;
const MOST_PIECES: u32 = 1024;

/// One end of a ramp.
#[derive(Clone, Copy)]
pub struct RampEnd {
    pub ridge: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    height: f32,
    angle: f32,
    sides: Sides,
}

impl RampEnd {
    fn width(&self) -> f32 {
        let (sin, cos) = sin_cos_degrees(self.angle);
        self.height * cos / sin
    }

    /// An upright triangle: the ridge, the left foot and the right foot.
    fn section(&self) -> [Vec3; 3] {
        let (sin_yaw, cos_yaw) = sin_cos_degrees(self.yaw);
        let foot = self.ridge - Vec3::Z * self.height;
        let left = Vec3::new(-sin_yaw, cos_yaw, 0.0) * self.width();
        [
            self.ridge,
            if self.sides == Sides::Right { foot } else { foot + left },
            if self.sides == Sides::Left { foot } else { foot - left },
        ]
    }
}

/// The cross-sections between which the ramp's pieces lie, and its far end. A ramp with no `at` carries on from `before`.
pub fn sections(ramp: &Ramp, before: Option<RampEnd>) -> Result<(Vec<[Vec3; 3]>, RampEnd)> {
    let own = start_of(ramp, before)?;
    // Where two ramps touch, this one starts in the other's shape and eases into its own, so that there is no lip.
    let joint = match before {
        Some(before) if ramp.offset.is_none() => RampEnd { sides: own.sides, ..before },
        _ => own,
    };
    let length = ramp.length.0;
    let turn = ramp.turn.0;
    let bend = ramp.bend.0;
    let sharpest = turn.abs().max(bend.abs()).max((own.angle - joint.angle).abs() * DEGREES_A_PIECE);
    let count = ramp.pieces.unwrap_or(((sharpest / DEGREES_A_PIECE).ceil() as u32).max(1));
    check(ramp, &own, count)?;

    let mut end = joint;
    let mut sections = vec![joint.section()];
    for piece in 0..count {
        let [middle, share] = [0.5, 1.0].map(|offset| (piece as f32 + offset) / count as f32);
        let (sin_yaw, cos_yaw) = sin_cos_degrees(own.yaw + turn * middle);
        let (sin_pitch, cos_pitch) = sin_cos_degrees(own.pitch - bend * middle);
        end = RampEnd {
            ridge: end.ridge
                + Vec3::new(cos_yaw * cos_pitch, sin_yaw * cos_pitch, -sin_pitch) * (length / count as f32),
            yaw: own.yaw + turn * share,
            pitch: own.pitch - bend * share,
            height: joint.height + (own.height - joint.height) * share,
            angle: joint.angle + (own.angle - joint.angle) * share,
            sides: own.sides,
        };
        sections.push(end.section());
    }
    Ok((sections, end))
}

/// What the ramp leaves out comes from the one that it carries on, or else from the defaults.
fn start_of(ramp: &Ramp, before: Option<RampEnd>) -> Result<RampEnd> {
    let ridge = match (ramp.at, before) {
        (Some(_), _) if ramp.offset.is_some() => {
            return Err(Error::new("the ramp has `at`, so it takes no `offset`: that is from the end of another ramp"));
        }
        (Some(at), _) => at.0,
        (None, Some(before)) => {
            before.ridge + rotation_from_angles(Vec3::Y * before.yaw) * ramp.offset.unwrap_or_default().0
        }
        (None, None) => return Err(Error::new("the first ramp needs `at`, since there is none before it to carry on")),
    };
    let Some(height) = ramp.height.map(|Number(height)| height).or(before.map(|end| end.height)) else {
        return Err(Error::new("the ramp needs a `height`"));
    };
    Ok(RampEnd {
        ridge,
        yaw: ramp.yaw.map(|Number(yaw)| yaw).or(before.map(|end| end.yaw)).unwrap_or_default(),
        pitch: ramp.pitch.map(|Number(pitch)| pitch).or(before.map(|end| end.pitch)).unwrap_or_default(),
        height,
        angle: ramp.angle.map(|Number(angle)| angle).or(before.map(|end| end.angle)).unwrap_or(DEFAULT_ANGLE),
        sides: ramp.sides.or(before.map(|end| end.sides)).unwrap_or_default(),
    })
}

fn check(ramp: &Ramp, start: &RampEnd, count: u32) -> Result<()> {
    let length = ramp.length.0;
    let turn = ramp.turn.0;
    let inner_side = if turn > 0.0 { Sides::Right } else { Sides::Left };
    let checks = [
        (length > 0.0, "`length` must be above 0"),
        (start.height > 0.0, "`height` must be above 0"),
        ((1.0..=89.0).contains(&start.angle), "`angle` must be from 1 to 89 degrees"),
        (
            start.pitch.abs().max((start.pitch - ramp.bend.0).abs()) <= 85.0,
            "`pitch` and `bend` must keep the ridge within 85 degrees of level",
        ),
        ((1..=MOST_PIECES).contains(&count), "`pieces` must be from 1 to 1024"),
        (
            start.sides == inner_side || start.width() * turn.abs().to_radians() < length,
            "`turn` is too tight for its width: make it longer or lower",
        ),
    ];
    match checks.iter().find(|(holds, _)| !holds) {
        Some((_, fault)) => Err(Error::new(format!("the ramp's {fault}"))),
        None => Ok(()),
    }
}
