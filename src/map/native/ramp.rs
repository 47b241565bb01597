//! A ramp's cross-sections, from its size, angle and curve, and from the ramp that it carries on.

use super::axes::Axes;
use super::flight::{Launch, RIDE_DEPTH};
use super::schema::{Number, Ramp, Sides};
use crate::collision::{Vec3, rotation_from_angles, sin_cos_degrees};
use crate::files::{Error, Result};

/// Well past 45.57°, where a slope stops being walkable.
const DEFAULT_ANGLE: f32 = 55.0;
/// A curve is cut into pieces that each turn by at most this.
const DEGREES_A_PIECE: f32 = 3.0;
const MOST_PIECES: u32 = 1024;

/// Looking along a ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

impl Sides {
    pub fn mirrored(self) -> Self {
        match self {
            Self::Both => Self::Both,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// One end of a ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RampEnd {
    pub ridge: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub height: f32,
    pub angle: f32,
    pub sides: Sides,
    /// The one that riders are taken to be on.
    pub face: Side,
}

impl RampEnd {
    pub fn width(&self) -> f32 {
        let (sin, cos) = sin_cos_degrees(self.angle);
        self.height * cos / sin
    }

    /// Along the ridge.
    pub fn direction(&self) -> Vec3 {
        rotation_from_angles(Vec3::new(self.pitch, self.yaw, 0.0)).x_axis
    }

    /// Where riders are, on their face.
    pub fn ride_point(&self) -> Vec3 {
        let [ridge, left_foot, right_foot] = self.section();
        ridge.lerp(if self.face == Side::Left { left_foot } else { right_foot }, RIDE_DEPTH)
    }

    /// From the map's axes into an item's.
    pub fn within(self, axes: Axes) -> Self {
        Self { ridge: axes.pose.undo(self.ridge), yaw: axes.own_yaw(self.yaw), ..self.mirrored_if(axes.is_mirrored) }
    }

    pub(super) fn in_map(self, axes: Axes) -> Self {
        let yaw = axes.yaw_in_map(self.yaw);
        Self { ridge: axes.pose.apply(self.ridge), yaw, ..self.mirrored_if(axes.is_mirrored) }
    }

    fn mirrored_if(self, is_mirrored: bool) -> Self {
        if is_mirrored { Self { sides: self.sides.mirrored(), face: self.face.other(), ..self } } else { self }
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

/// A ramp's shape, in the axes of its item.
pub(super) struct Sweep {
    /// A piece lies between each two.
    pub sections: Vec<[Vec3; 3]>,
    pub start: RampEnd,
    pub end: RampEnd,
}

impl Ramp {
    /// Whether it carries another on without a gap.
    pub(super) fn is_joined(&self) -> bool {
        self.at.is_none() && self.offset.is_none() && self.flight.is_none()
    }
}

/// A ramp with no `at` carries on from `before`. `rider` is where riders come to it from.
pub(super) fn sweep(ramp: &Ramp, before: Option<Launch>, rider: Option<Vec3>) -> Result<Sweep> {
    let mut own = start_of(ramp, before.map(|launch| launch.end))?;
    own.face = ridden_face(ramp, &own, rider);
    let length = ramp.length.0;
    let turn = ramp.turn.0;
    let mut bend = ramp.bend.unwrap_or_default().0;
    if let (Some(Number(seconds)), Some(launch)) = (ramp.flight, before) {
        own = launch.place(own, seconds, ramp.pitch.map(|Number(pitch)| pitch), length)?;
        if ramp.bend.is_none() {
            // Otherwise each ramp of a row would be steeper than the last.
            bend = own.pitch - launch.end.pitch;
        }
    }
    // Where two ramps touch, this one starts in the other's shape and eases into its own, so that there is no lip.
    let joint = match before {
        Some(before) if ramp.is_joined() => RampEnd { sides: own.sides, face: own.face, ..before.end },
        _ => own,
    };
    let sharpest = turn.abs().max(bend.abs()).max((own.angle - joint.angle).abs() * DEGREES_A_PIECE);
    let count = ramp.pieces.unwrap_or(((sharpest / DEGREES_A_PIECE).ceil() as u32).max(1));
    check(ramp, &own, bend, count)?;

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
            ..own
        };
        sections.push(end.section());
    }
    Ok(Sweep { sections, start: own, end })
}

/// `start` has the face of the ramp before.
fn ridden_face(ramp: &Ramp, start: &RampEnd, rider: Option<Vec3>) -> Side {
    let side_if = |is_left: bool| if is_left { Side::Left } else { Side::Right };
    match start.sides {
        Sides::Left => Side::Left,
        Sides::Right => Side::Right,
        Sides::Both if ramp.is_joined() => start.face,
        // The inside of a curve is banked the right way.
        Sides::Both if ramp.turn.0 != 0.0 => side_if(ramp.turn.0 > 0.0),
        Sides::Both if ramp.flight.is_some() => start.face.other(),
        Sides::Both => side_if(rider.is_none_or(|rider| start.direction().cross(rider - start.ridge).z >= 0.0)),
    }
}

/// What the ramp leaves out comes from the one that it carries on, or else from the defaults.
fn start_of(ramp: &Ramp, before: Option<RampEnd>) -> Result<RampEnd> {
    if ramp.flight.is_some() && (ramp.at.is_some() || ramp.offset.is_some()) {
        return Err(Error::new("the ramp has `flight`, so it takes no `at` or `offset`: the flight gives its place"));
    }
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
        face: before.map_or(Side::Left, |end| end.face),
    })
}

fn check(ramp: &Ramp, start: &RampEnd, bend: f32, count: u32) -> Result<()> {
    let length = ramp.length.0;
    let turn = ramp.turn.0;
    let inner_side = if turn > 0.0 { Sides::Right } else { Sides::Left };
    let checks = [
        (length > 0.0, "`length` must be above 0"),
        (start.height > 0.0, "`height` must be above 0"),
        (ramp.speed.is_none_or(|Number(speed)| speed > 0.0), "`speed` must be above 0"),
        ((1.0..=89.0).contains(&start.angle), "`angle` must be from 1 to 89 degrees"),
        (
            start.pitch.abs().max((start.pitch - bend).abs()) <= 85.0,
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
