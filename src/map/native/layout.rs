//! Where a RON map's items have come to lie. It takes far less work than their solids, so an editor can follow a drag.

use super::axes::Axes;
use super::flight::{Energy, RIDE_DEPTH};
use super::ramp::{RampEnd, Side};
use crate::collision::{Bounds, Vec3};
use crate::map::{Track, ZoneKind};
use bevy::math::Dir3;
use bevy::math::bounding::{Aabb3d, RayCast3d};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// For each item of the text, the axes of its numbers. Of an item with copies, the first counts.
    pub item_axes: Vec<Axes>,
    /// Both have each copy, in the order of the text.
    pub ramps: Vec<LaidRamp>,
    pub volumes: Vec<Volume>,
}

/// A stage of a track. A track's start is its stage 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StageId {
    pub track: Track,
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LaidRamp {
    pub item: usize,
    /// Upright triangles: the ridge, the left foot and the right foot.
    pub sections: Vec<[Vec3; 3]>,
    pub start: RampEnd,
    pub end: RampEnd,
    /// The index of the ramp from which riders come to it.
    pub follows: Option<usize>,
    /// Whether it carries that one on without a gap.
    pub is_joined: bool,
    pub stage: StageId,
    /// What the flight rule takes its riders to have.
    pub energy: Energy,
    /// Whether its author has named their speed.
    pub has_own_speed: bool,
    /// The sum of the boosters that follow it.
    pub boost: Vec3,
}

impl LaidRamp {
    /// A place on the ridden face. `depth` is 0 at the ridge and 1 at the foot.
    pub fn on_face(&self, section: usize, depth: f32) -> Vec3 {
        let [ridge, left_foot, right_foot] = self.sections[section];
        ridge.lerp(if self.end.face == Side::Left { left_foot } else { right_foot }, depth)
    }

    /// Of the ridden face, in the piece that begins at a section.
    pub fn normal(&self, piece: usize) -> Vec3 {
        let along = self.on_face(piece + 1, RIDE_DEPTH) - self.on_face(piece, RIDE_DEPTH);
        let down = self.on_face(piece, 1.0) - self.on_face(piece, 0.0);
        let normal = along.cross(down).normalize_or(Vec3::Z);
        normal * normal.z.signum()
    }

    pub fn speed_at_end(&self) -> f32 {
        self.energy.speed_at(self.end.ride_point().z)
    }
}

/// The box of an item that is no ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    pub item: usize,
    pub axes: Axes,
    /// In those axes.
    pub bounds: Bounds,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Solid,
    /// A shape that riders pass through, or the box around a `Brush`.
    Shape,
    Zone(ZoneKind),
    Teleport,
    /// With what it adds to a velocity.
    Booster(Vec3),
    /// A hint, or the place of a spawn or an entity.
    Marker,
}

impl Volume {
    /// How far along a straight way it is entered, from 0 to 1. A way that begins inside gives 0.
    pub fn share_to(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let [from, to] = [from, to].map(|point| self.axes.pose.undo(point));
        let (direction, length) = Dir3::new_and_length(to - from).ok()?;
        let bounds = Aabb3d { min: self.bounds.min.into(), max: self.bounds.max.into() };
        Some(RayCast3d::new(from, direction, length).aabb_intersection_at(&bounds)? / length)
    }

    /// In the order of [`Bounds::corners`].
    pub fn corners(&self) -> [Vec3; 8] {
        self.bounds.corners().map(|corner| self.axes.pose.apply(corner))
    }
}
