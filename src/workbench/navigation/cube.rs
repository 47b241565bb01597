//! How space is divided into cubes: ordinary ones, some of which are split into small ones.
//!
//! Coordinates count small cubes.

use crate::collision::{Bounds, Vec3};
use bevy::math::IVec3;
use bevy::platform::collections::HashSet;

/// The side of the small cubes, roughly. It is small enough to find a way through a door frame.
const SMALL_SIDE: f32 = 48.0;
/// All cubes are shifted by this much. Mappers build on powers of two, and centres are best kept off their planes.
const OFFSET: f32 = 0.37;

/// The space that a cell takes.
#[derive(Clone, Copy)]
pub struct Cube {
    /// Its lowest corner.
    pub corner: IVec3,
    /// Its side, in small cubes.
    pub span: i32,
}

pub struct Lattice {
    pub bounds: Bounds,
    /// The side of a small cube, in units.
    pub small_side: f32,
    /// How many small cubes span an ordinary one.
    pub ordinary_span: i32,
    /// The corners of the ordinary cubes that are split into small ones.
    pub split_corners: HashSet<IVec3>,
}

impl Lattice {
    /// A lattice of ordinary cubes with this side, none of them split yet.
    pub fn new(bounds: Bounds, side: f32) -> Self {
        let ordinary_span = (side / SMALL_SIDE).round().max(1.0) as i32;
        Self { bounds, small_side: side / ordinary_span as f32, ordinary_span, split_corners: HashSet::new() }
    }

    /// The corner of the ordinary cube that holds a small one.
    fn ordinary_corner(&self, small_corner: IVec3) -> IVec3 {
        small_corner.div_euclid(IVec3::splat(self.ordinary_span)) * self.ordinary_span
    }

    /// The corner of the small cube that holds a point.
    fn small_corner(&self, point: Vec3) -> IVec3 {
        let inside = point.clamp(self.bounds.min, self.bounds.max);
        ((inside - OFFSET) / self.small_side).floor().as_ivec3()
    }

    /// The small cube at a corner if the ordinary one there is split, and otherwise that ordinary one.
    fn cube_of(&self, small_corner: IVec3) -> Cube {
        let corner = self.ordinary_corner(small_corner);
        if self.split_corners.contains(&corner) {
            Cube { corner: small_corner, span: 1 }
        } else {
            Cube { corner, span: self.ordinary_span }
        }
    }

    pub fn cube_at(&self, point: Vec3) -> Cube {
        self.cube_of(self.small_corner(point))
    }

    pub fn side_of(&self, cube: Cube) -> f32 {
        cube.span as f32 * self.small_side
    }

    pub fn centre(&self, cube: Cube) -> Vec3 {
        cube.corner.as_vec3() * self.small_side + OFFSET + self.side_of(cube) / 2.0
    }

    /// The corners of the ordinary cubes that `bounds` overlaps.
    pub fn ordinary_corners_in(&self, bounds: Bounds) -> impl Iterator<Item = IVec3> + use<> {
        let low = self.ordinary_corner(self.small_corner(bounds.min));
        let high = self.ordinary_corner(self.small_corner(bounds.max));
        corners_between(low, high, self.ordinary_span)
    }

    /// The corners of the cubes that make up an ordinary one: only its own, unless it is split.
    pub fn corners_within(&self, ordinary_corner: IVec3) -> impl Iterator<Item = IVec3> + use<> {
        let last = ordinary_corner + self.ordinary_span - self.cube_of(ordinary_corner).span;
        corners_between(ordinary_corner, last, 1)
    }

    /// Visits the cubes that share a face with `cube`.
    pub fn visit_neighbours(&self, cube: Cube, mut visit: impl FnMut(Cube)) {
        for axis in IVec3::AXES {
            for step in [-1, cube.span] {
                let first = self.cube_of(cube.corner + axis * step);
                if first.span < cube.span {
                    // The neighbour is split, so a square of small cubes lies against this face.
                    let last_corner = first.corner + (IVec3::ONE - axis) * (cube.span - 1);
                    for corner in corners_between(first.corner, last_corner, 1) {
                        visit(Cube { corner, ..first });
                    }
                } else {
                    visit(first);
                }
            }
        }
    }

    /// The cube that holds a place, and then the other seven that meet at its corner nearest to the place.
    pub fn cubes_around(&self, place: Vec3) -> [Cube; 8] {
        let own = self.cube_at(place);
        let outward = (place - self.centre(own)).signum() * self.side_of(own) / 2.0;
        std::array::from_fn(|index| {
            // The three bits of the index say along which axes to go outward.
            let bits = index as i32;
            let axes = IVec3::new(bits & 1, (bits >> 1) & 1, bits >> 2);
            self.cube_at(place + outward * axes.as_vec3())
        })
    }
}

/// Every corner from `low` to `high`, both included, with x changing fastest.
fn corners_between(low: IVec3, high: IVec3, step: i32) -> impl Iterator<Item = IVec3> {
    let along = move |axis: usize| (low[axis]..=high[axis]).step_by(step as usize);
    along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| IVec3::new(x, y, z))))
}
