//! The faces of a map's solids, and the lanes along them that riders take.

use crate::collision::{Bounds, Contents, Hull, Part, Plane, Shape, Vec3, sin_cos_degrees};
use crate::game::Level;
use crate::movement::{Parameters, Surface};
use std::borrow::Cow;

/// A rider is put down this far off a face, clear of rounding.
const START_GAP: f32 = 1.0 / 16.0;
/// Faces belong to one ramp if their bounds overlap once each has grown by this much.
const TOUCH_MARGIN: Vec3 = Vec3::splat(2.0);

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

impl Lane {
    /// `None` if the two points are the same.
    fn between(start: Vec3, end: Vec3) -> Option<Self> {
        let direction = (end - start).try_normalize()?;
        Some(Self { start, direction, length: start.distance(end) })
    }
}

/// A point on an edge of a face.
#[derive(Clone, Copy)]
pub struct EdgePoint {
    pub position: Vec3,
    /// Away from the face, at right angles to the edge and within the face's plane.
    pub outward: Vec3,
}

pub fn faces_of(part: &Part) -> Vec<Face<'_>> {
    let mut faces = Vec::new();
    match &part.shape {
        Shape::Convex(convex) => {
            for (&plane, corners) in convex.faces.iter().zip(&convex.polygons) {
                if !corners.is_empty() {
                    faces.push(Face { part, plane, corners: corners.into() });
                }
            }
        }
        Shape::Mesh(mesh) => {
            for &triangle in &mesh.triangles {
                let [a, b, c] = mesh.corners(triangle);
                let clockwise = [c, b, a].map(|corner| corner.as_dvec3());
                if let Some(plane) = Plane::through(clockwise) {
                    faces.push(Face { part, plane, corners: vec![a, b, c].into() });
                }
            }
        }
        Shape::Instance(instance) => {
            for piece in instance.pieces() {
                for (plane, corners) in piece.faces.into_iter().zip(piece.polygons) {
                    if !corners.is_empty() {
                        faces.push(Face { part, plane, corners: corners.into() });
                    }
                }
            }
        }
    }
    faces
}

pub fn solid_faces(level: &Level) -> impl Iterator<Item = Face<'_>> {
    let solid_parts = level.world().parts().iter().filter(|part| part.contents.intersects(Contents::SOLID));
    solid_parts.flat_map(faces_of)
}

/// The surfable faces, a list for each ramp.
pub fn ramps<'a>(level: &'a Level, parameters: &Parameters) -> Vec<Vec<Face<'a>>> {
    let is_surfable = |face: &Face| parameters.surface(face.plane.normal) == Surface::Ramp;
    group_by_touch(solid_faces(level).filter(is_surfable).collect())
}

/// Lists of faces that touch, and those that touch them in turn.
pub fn group_by_touch(mut faces: Vec<Face>) -> Vec<Vec<Face>> {
    // Sorted along X, a face need only be compared with the next ones, up to the first that begins past its end.
    let grown_bounds = |face: &Face| face.bounds().grown(TOUCH_MARGIN);
    faces.sort_by(|a, b| grown_bounds(a).min.x.total_cmp(&grown_bounds(b).min.x));
    let all_bounds: Vec<Bounds> = faces.iter().map(grown_bounds).collect();
    let mut sets = DisjointSets::new(faces.len());
    for (index, bounds) in all_bounds.iter().enumerate() {
        let later = all_bounds.iter().enumerate().skip(index + 1);
        for (other_index, other) in later.take_while(|(_, other)| other.min.x <= bounds.max.x) {
            if other.overlaps(bounds) {
                sets.join(index, other_index);
            }
        }
    }

    let mut groups: Vec<Vec<Face>> = faces.iter().map(|_| Vec::new()).collect();
    for (index, face) in faces.into_iter().enumerate() {
        groups[sets.root_of(index)].push(face);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Union-find over indices. Each set is a tree, and is known by its root.
struct DisjointSets {
    /// A root is its own parent.
    parents: Vec<usize>,
}

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    fn root_of(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            let parent = self.parents[index];
            // Skipping a generation shortens the next search.
            self.parents[index] = self.parents[parent];
            index = parent;
        }
        index
    }

    /// The joined set keeps the root of `first`.
    fn join(&mut self, first: usize, second: usize) {
        let first_root = self.root_of(first);
        let second_root = self.root_of(second);
        self.parents[second_root] = first_root;
    }
}

/// The offset from a player's origin to the corner of their hull that touches a plane.
/// Where a whole edge or side of the hull touches, it is to the middle of that.
pub fn touching_corner(hull: Hull, normal: Vec3) -> Vec3 {
    /// A smaller component of a normal is rounding error.
    const NEGLIGIBLE: f32 = 1e-4;
    let signs = normal.map(|component| if component.abs() < NEGLIGIBLE { 0.0 } else { component.signum() });
    hull.centre - hull.reach * signs
}

impl Face<'_> {
    /// The start and the end of each edge.
    fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
        let starts = self.corners.iter().copied();
        let ends = self.corners.iter().copied().cycle().skip(1);
        starts.zip(ends)
    }

    pub fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners.iter().copied())
    }

    /// How far outside the face's edges a point is, within its plane. Negative inside.
    pub fn distance_outside(&self, point: Vec3) -> f32 {
        let mut farthest = f32::MIN;
        for (start, end) in self.edges() {
            let outward = (end - start).cross(self.plane.normal).normalize_or_zero();
            farthest = farthest.max(outward.dot(point - start));
        }
        farthest
    }

    pub fn area(&self) -> f32 {
        // Each edge makes a triangle with the first corner, and a cross product's length is twice that triangle's area.
        let doubled_areas = self.edges().map(|(start, end)| {
            let first = self.corners[0];
            (start - first).cross(end - first).length()
        });
        doubled_areas.sum::<f32>() / 2.0
    }

    /// The origin of a player whose hull just clears the face at `point`.
    pub fn origin_at(&self, hull: Hull, point: Vec3) -> Vec3 {
        point + self.plane.normal * START_GAP - touching_corner(hull, self.plane.normal)
    }

    /// The point nearest to `point` on the edges over which a rider with `velocity` would come onto the face.
    pub fn nearest_entry(&self, point: Vec3, velocity: Vec3) -> Option<EdgePoint> {
        /// The sine of about 15°. An edge met at a smaller angle is the ramp's side, not a seam across it.
        const GLANCING: f32 = 0.25;
        let entries = self.edges().filter_map(|(start, end)| {
            let inward = self.plane.normal.cross(end - start).normalize_or_zero();
            let is_entry = inward.dot(velocity) > GLANCING * velocity.length();
            if !is_entry {
                return None;
            }
            let share = (point - start).dot(end - start) / start.distance_squared(end);
            Some(EdgePoint { position: start.lerp(end, share.clamp(0.0, 1.0)), outward: -inward })
        });
        entries.min_by(|a, b| a.position.distance(point).total_cmp(&b.position.distance(point)))
    }

    /// Parallel lanes, `tilt` degrees from level within the face and about `spacing` apart.
    /// There are at most `most_each_way`, and as many again that go the other way.
    pub fn lanes(&self, tilt: f32, spacing: f32, most_each_way: usize) -> Vec<Lane> {
        let normal = self.plane.normal;
        let horizontal = Vec3::Z.cross(normal).normalize_or(Vec3::X);
        let (sin, cos) = sin_cos_degrees(tilt);
        let along = horizontal * cos + normal.cross(horizontal) * sin;
        let across = normal.cross(along);

        let mut lowest = f32::MAX;
        let mut highest = f32::MIN;
        for corner in self.corners.iter() {
            let offset = corner.dot(across);
            lowest = lowest.min(offset);
            highest = highest.max(offset);
        }
        let width = highest - lowest;
        let count = ((width / spacing) as usize).clamp(1, most_each_way);

        let mut lanes = Vec::new();
        for index in 0..count {
            // The face is cut into strips, and a lane runs down the middle of each.
            let offset = lowest + width * (index as f32 + 0.5) / count as f32;
            if let Some((one_end, other_end)) = self.ends_of_cut(across, offset) {
                lanes.extend(Lane::between(one_end, other_end));
                lanes.extend(Lane::between(other_end, one_end));
            }
        }
        lanes
    }

    /// The two points at which the face's edges cross the plane that lies `offset` along the direction `across`.
    fn ends_of_cut(&self, across: Vec3, offset: f32) -> Option<(Vec3, Vec3)> {
        let mut crossings = self.edges().filter_map(|(start, end)| {
            let start_distance = start.dot(across) - offset;
            let end_distance = end.dot(across) - offset;
            if (start_distance < 0.0) == (end_distance < 0.0) {
                return None;
            }
            Some(start.lerp(end, start_distance / (start_distance - end_distance)))
        });
        let first = crossings.next()?;
        let second = crossings.next()?;
        Some((first, second))
    }
}
