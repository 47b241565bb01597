//! The faces of a map's solids, and the lanes along them that riders take.

use crate::collision::{Bounds, Contents, Part, Plane, Shape, Vec3, sin_cos_degrees};
use crate::game::Level;
use crate::movement::{Parameters, STANDING_HULL, Surface};
use std::borrow::Cow;

/// A rider is put down this far off a face, clear of rounding.
const START_GAP: f32 = 1.0 / 16.0;

pub struct Face<'a> {
    pub part: &'a Part,
    pub plane: Plane,
    pub corners: Cow<'a, [Vec3]>,
}

/// A straight line across a face.
#[derive(Clone, Copy)]
pub struct Lane {
    pub start: Vec3,
    pub direction: Vec3,
    pub length: f32,
}

pub fn faces_of(part: &Part) -> Vec<Face<'_>> {
    match &part.shape {
        Shape::Convex(convex) => (convex.faces.iter().zip(&convex.polygons))
            .filter(|(_, corners)| !corners.is_empty())
            .map(|(&plane, corners)| Face { part, plane, corners: corners.into() })
            .collect(),
        Shape::Mesh(mesh) => (mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)))
            .filter_map(|[a, b, c]| {
                Some(Face {
                    part,
                    plane: Plane::through([c, b, a].map(|corner| corner.as_dvec3()))?,
                    corners: vec![a, b, c].into(),
                })
            })
            .collect(),
    }
}

pub fn solid_faces(level: &Level) -> impl Iterator<Item = Face<'_>> {
    level.world().parts().iter().filter(|part| part.contents.has(Contents::SOLID)).flat_map(faces_of)
}

pub fn ramps_in<'a>(level: &'a Level, parameters: &Parameters, region: Bounds) -> Vec<Face<'a>> {
    /// A seam on the region's edge is met from just outside it.
    const APPROACH: Vec3 = Vec3::splat(64.0);
    let is_wanted = |face: &Face| Bounds::around(face.corners.iter().copied()).overlaps(&region.grown(APPROACH));
    solid_faces(level)
        .filter(|face| parameters.surface(face.plane.normal) == Surface::Ramp && is_wanted(face))
        .collect()
}

/// From a standing player's origin to the corner of their hull that touches a plane.
pub fn touching_corner(normal: Vec3) -> Vec3 {
    STANDING_HULL.centre - STANDING_HULL.reach * normal.map(|axis| if axis.abs() < 1e-4 { 0.0 } else { axis.signum() })
}

impl Face<'_> {
    fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    pub fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    pub fn area(&self) -> f32 {
        self.edges().map(|(a, b)| (a - self.corners[0]).cross(b - self.corners[0]).length()).sum::<f32>() / 2.0
    }

    /// The origin of a player whose hull just clears the face at `point`.
    pub fn origin_at(&self, point: Vec3) -> Vec3 {
        point + self.plane.normal * START_GAP - touching_corner(self.plane.normal)
    }

    /// The point nearest to `point` on the edges over which a rider with `velocity` would come onto the face.
    pub fn nearest_entry(&self, point: Vec3, velocity: Vec3) -> Option<Vec3> {
        /// An edge met at less than about 15° is the ramp's side, not a seam across it.
        const GLANCING: f32 = 0.25;
        let inward = |(a, b): &(Vec3, Vec3)| self.plane.normal.cross(*b - *a).normalize_or_zero();
        let entries = self.edges().filter(|edge| inward(edge).dot(velocity) > GLANCING * velocity.length());
        let nearest = entries.map(|(a, b)| a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)));
        nearest.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Parallel lanes, both ways, `tilt` degrees from level within the face and about `spacing` apart.
    pub fn lanes(&self, tilt: f32, spacing: f32, most: usize) -> impl Iterator<Item = Lane> + '_ {
        let level = Vec3::Z.cross(self.plane.normal).normalize_or(Vec3::X);
        let (sin, cos) = sin_cos_degrees(tilt);
        let direction = level * cos + self.plane.normal.cross(level) * sin;
        let across = self.plane.normal.cross(direction);
        let offsets = || self.corners.iter().map(move |corner| corner.dot(across));
        let (low, high) = (offsets().fold(f32::MAX, f32::min), offsets().fold(f32::MIN, f32::max));
        let count = (((high - low) / spacing) as usize).clamp(1, most);
        let ends_of = move |lane: usize| {
            let offset = low + (high - low) * (lane as f32 + 0.5) / count as f32;
            let mut crossings = self.edges().filter_map(|(a, b)| {
                let (from, to) = (a.dot(across) - offset, b.dot(across) - offset);
                ((from < 0.0) != (to < 0.0)).then(|| a.lerp(b, from / (from - to)))
            });
            crossings.next().zip(crossings.next())
        };
        let lane = |start: Vec3, end: Vec3| {
            Some(Lane { start, direction: (end - start).try_normalize()?, length: start.distance(end) })
        };
        (0..count).filter_map(ends_of).flat_map(move |(a, b)| [lane(a, b), lane(b, a)]).flatten()
    }
}
