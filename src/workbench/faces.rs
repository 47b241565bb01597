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
        Shape::Instance(instance) => (instance.pieces().flat_map(|piece| piece.faces.into_iter().zip(piece.polygons)))
            .filter(|(_, corners)| !corners.is_empty())
            .map(|(plane, corners)| Face { part, plane, corners: corners.into() })
            .collect(),
    }
}

pub fn solid_faces(level: &Level) -> impl Iterator<Item = Face<'_>> {
    level.world().parts().iter().filter(|part| part.contents.has(Contents::SOLID)).flat_map(faces_of)
}

/// The surfable faces, a list for each ramp: faces that touch, and those that touch them in turn.
pub fn ramps<'a>(level: &'a Level, parameters: &Parameters) -> Vec<Vec<Face<'a>>> {
    const TOUCHING: Vec3 = Vec3::splat(2.0);
    let is_ramp = |face: &Face| parameters.surface(face.plane.normal) == Surface::Ramp;
    let mut faces: Vec<Face> = solid_faces(level).filter(is_ramp).collect();
    let bounds_of = |face: &Face| face.bounds().grown(TOUCHING);
    faces.sort_by(|a, b| bounds_of(a).min.x.total_cmp(&bounds_of(b).min.x));
    let bounds: Vec<Bounds> = faces.iter().map(bounds_of).collect();
    let mut leaders: Vec<usize> = (0..faces.len()).collect();
    let leader_of = |leaders: &mut [usize], mut face: usize| {
        while leaders[face] != face {
            (leaders[face], face) = (leaders[leaders[face]], leaders[face]);
        }
        face
    };
    for (face, own) in bounds.iter().enumerate() {
        let later = bounds.iter().enumerate().skip(face + 1).take_while(|(_, other)| other.min.x <= own.max.x);
        for (other, _) in later.filter(|(_, other)| other.overlaps(own)) {
            let (kept, joined) = (leader_of(&mut leaders, face), leader_of(&mut leaders, other));
            leaders[joined] = kept;
        }
    }
    let mut groups: Vec<Vec<Face>> = faces.iter().map(|_| Vec::new()).collect();
    faces.into_iter().enumerate().for_each(|(index, face)| groups[leader_of(&mut leaders, index)].push(face));
    groups.retain(|group| !group.is_empty());
    groups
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

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners.iter().copied())
    }

    /// How far outside the face's edges a point is, within its plane. Negative inside.
    pub fn distance_outside(&self, point: Vec3) -> f32 {
        let beyond = |(a, b): (Vec3, Vec3)| (b - a).cross(self.plane.normal).normalize_or_zero().dot(point - a);
        self.edges().map(beyond).fold(f32::MIN, f32::max)
    }

    pub fn area(&self) -> f32 {
        self.edges().map(|(a, b)| (a - self.corners[0]).cross(b - self.corners[0]).length()).sum::<f32>() / 2.0
    }

    /// The origin of a player whose hull just clears the face at `point`.
    pub fn origin_at(&self, point: Vec3) -> Vec3 {
        point + self.plane.normal * START_GAP - touching_corner(self.plane.normal)
    }

    /// The point nearest to `point` on the edges over which a rider with `velocity` would come onto the face,
    /// and the direction in which that edge faces.
    pub fn nearest_entry(&self, point: Vec3, velocity: Vec3) -> Option<(Vec3, Vec3)> {
        /// An edge met at less than about 15° is the ramp's side, not a seam across it.
        const GLANCING: f32 = 0.25;
        let inward = |(a, b): &(Vec3, Vec3)| self.plane.normal.cross(*b - *a).normalize_or_zero();
        let entries = self.edges().filter(|edge| inward(edge).dot(velocity) > GLANCING * velocity.length());
        let nearest = entries.map(|(a, b)| {
            (a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)), -inward(&(a, b)))
        });
        nearest.min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)))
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
