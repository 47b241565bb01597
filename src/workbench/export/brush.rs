//! Brushes with every corner on Hammer's unit grid.
//!
//! A VMF stores planes as three rounded points, so a corner off the grid moves each time that the map is saved, and two
//! pieces that shared it drift apart. Whole numbers survive any number of saves.

use crate::collision::{Bounds, Vec3};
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

/// The top edge of a piece of a ramp.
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

/// One of the two directions of a side's texture.
pub struct TextureAxis {
    pub direction: DVec3,
    /// In texels.
    pub shift: f64,
}

/// Three corners of a hull, which may give one of its sides.
struct Triangle {
    points: [I64Vec3; 3],
    /// Its length is twice the triangle's area.
    normal: I64Vec3,
}

impl Triangle {
    fn new(points: [I64Vec3; 3]) -> Self {
        let [a, b, c] = points;
        Self { points, normal: (a - b).cross(c - b) }
    }

    /// Above 0 for a point in front of the triangle's plane, and 0 for one in it.
    fn side_of(&self, point: I64Vec3) -> i64 {
        self.normal.dot(point - self.points[1])
    }

    /// Whether it has an area, and no corner in front of it.
    fn is_on_hull_of(&self, corners: &[I64Vec3]) -> bool {
        self.normal != I64Vec3::ZERO && corners.iter().all(|&corner| self.side_of(corner) <= 0)
    }

    fn has_same_plane_as(&self, other: &Self) -> bool {
        // Only the signs of one normal are used, because the product of two could overflow.
        other.points.iter().all(|&point| self.side_of(point) == 0) && other.normal.dot(self.normal.signum()) > 0
    }

    /// In proportion to the area, among triangles of one plane.
    fn size(&self) -> i64 {
        self.normal.abs().element_sum()
    }
}

/// Keeps one triangle for each plane: the largest, which fixes the plane best once the compiler rounds it to `f32`.
fn keep_largest_of_plane(kept: &mut Vec<Triangle>, triangle: Triangle) {
    let Some(known) = kept.iter_mut().find(|known| triangle.has_same_plane_as(known)) else {
        kept.push(triangle);
        return;
    };
    if triangle.size() > known.size() {
        *known = triangle;
    }
}

impl Brush {
    /// The convex hull of a few points, worked out exactly by trying every three of them. `None` if it has no volume.
    pub fn around(mut corners: Vec<I64Vec3>) -> Option<Self> {
        /// A tetrahedron's.
        const FEWEST_SIDES: usize = 4;
        corners.sort_unstable_by_key(|corner| corner.to_array());
        corners.dedup();
        let mut triangles = Vec::new();
        for (a_index, &a) in corners.iter().enumerate() {
            for (b_index, &b) in corners.iter().enumerate().skip(a_index + 1) {
                for &c in &corners[b_index + 1..] {
                    for triangle in [Triangle::new([a, b, c]), Triangle::new([c, b, a])] {
                        if triangle.is_on_hull_of(&corners) {
                            keep_largest_of_plane(&mut triangles, triangle);
                        }
                    }
                }
            }
        }
        if triangles.len() < FEWEST_SIDES {
            return None;
        }
        let side_from =
            |triangle: Triangle| Side { points: triangle.points, normal: triangle.normal.as_dvec3().normalize() };
        let sides = triangles.into_iter().map(side_from).collect();
        Some(Self { sides, corners, ridge: None })
    }

    /// The middle of its bounds.
    pub fn centre(&self) -> Vec3 {
        Bounds::around(self.corners.iter().map(|corner| corner.as_vec3())).centre()
    }

    /// Its slanted sides, and the six planes of its bounds, which the compiler adds wherever a brush lacks them.
    pub fn compiled_side_count(&self) -> usize {
        let slanted_sides = self.sides.iter().filter(|side| side.normal.abs().max_element() < 1.0);
        6 + slanted_sides.count()
    }

    /// A side's U and V axes. They lie in the face, so that no texture is stretched.
    pub fn texture_axes(&self, side: &Side) -> [TextureAxis; 2] {
        /// A side whose normal is nearer than this cosine to the ridge's direction is an end of the piece.
        const END_CAP: f64 = 0.5;
        if let Some(ridge) = self.ridge
            && ridge.direction.dot(side.normal).abs() < END_CAP
        {
            return ridge.texture_axes(side.normal);
        }
        let u = DVec3::Z.cross(side.normal).try_normalize().unwrap_or(DVec3::X);
        let v = u.cross(side.normal);
        [TextureAxis { direction: u, shift: 0.0 }, TextureAxis { direction: v, shift: 0.0 }]
    }
}

impl Ridge {
    /// U runs along the ridge, counted from the start of the whole ramp. V runs down from the ridge.
    fn texture_axes(self, normal: DVec3) -> [TextureAxis; 2] {
        let along = self.direction.reject_from(normal).normalize();
        let across = along.cross(normal);
        let downhill = across * -across.z.signum();
        [self.texture_axis(along, self.distance), self.texture_axis(downhill, 0.0)]
    }

    /// An axis shifted so that the ridge's start lies `distance_at_start` units into the texture.
    fn texture_axis(self, direction: DVec3, distance_at_start: f64) -> TextureAxis {
        let texels = (distance_at_start - direction.dot(self.start)) / TEXTURE_SCALE;
        TextureAxis { direction, shift: texels.rem_euclid(TEXTURE_PERIOD) }
    }
}
