//! A convex shape: its faces, their polygons, and the bevel planes that make a hull trace exact at edges.

use super::{Bounds, Plane, Pose};
use crate::files::limits;
use bevy::math::{DVec3, Vec3};

/// Points this close to a plane are on it. Planes are `f32`, so far from the origin they are no finer.
const ON_PLANE: f64 = 0.002;
/// A bevel may cut this far into its solid, which allows for rounding in the corners.
const BEVEL_SLACK: f64 = 0.01;
/// Shorter edges are rounding, and their direction is noise.
const SHORTEST_EDGE: f64 = 0.05;
/// Unit normals that differ by less than this on every axis face the same way.
const SAME_NORMAL: f32 = 1e-5;
/// Faces with the same normal whose distances differ by less than this are one face, listed twice.
const SAME_DISTANCE: f32 = 0.001;
const MOST_POINTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("it has more than the limit of {} faces", limits::FACES_PER_BRUSH)]
    TooManyFaces,
    #[error("it has more than the limit of {MOST_POINTS} points")]
    TooManyPoints,
    #[error("one of its planes or points is not a finite number")]
    NotFinite,
    #[error("its faces enclose no volume")]
    NoVolume,
    #[error("its faces leave it open, or it reaches past the limit of {} units", limits::COORDINATE)]
    Unbounded,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Convex {
    pub faces: Vec<Plane>,
    /// Each face's corners, counter-clockwise as seen from outside. Empty for a face that the others cut away.
    pub polygons: Vec<Vec<Vec3>>,
    pub bevels: Vec<Plane>,
    pub bounds: Bounds,
}

impl Convex {
    /// The space behind all of `faces`, with bevels worked out.
    pub fn new(faces: Vec<Plane>) -> Result<Self, ShapeError> {
        let polygons = cut_polygons(&faces)?;
        let bevels = bevels(&faces, &polygons);
        Ok(Self::assemble(faces, &polygons, bevels))
    }

    /// A compiled brush, which carries its own bevels.
    pub fn with_bevels(faces: Vec<Plane>, bevels: Vec<Plane>) -> Result<Self, ShapeError> {
        let polygons = cut_polygons(&faces)?;
        Ok(Self::assemble(faces, &polygons, bevels))
    }

    pub fn from_bounds(bounds: Bounds) -> Result<Self, ShapeError> {
        Self::new(bounds.planes().to_vec())
    }

    /// The convex hull of a few points. The work grows with the fourth power of their number.
    pub fn from_points(points: &[Vec3]) -> Result<Self, ShapeError> {
        if points.len() > MOST_POINTS {
            return Err(ShapeError::TooManyPoints);
        }
        if !points.iter().all(|point| point.is_finite()) {
            return Err(ShapeError::NotFinite);
        }
        let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
        let mut faces = Vec::new();
        for (i, &a) in points.iter().enumerate() {
            for (j, &b) in points.iter().enumerate().skip(i + 1) {
                for &c in &points[j + 1..] {
                    let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
                    for normal in [normal, -normal] {
                        if points.iter().all(|&point| normal.dot(point - a) <= ON_PLANE) {
                            add_if_new(&mut faces, &[], Plane::facing(normal, a));
                        }
                    }
                }
            }
        }
        Self::new(faces)
    }

    /// The same shape somewhere else. Bevels follow the world's axes, so a turn needs new ones.
    pub fn posed(&self, pose: &Pose) -> Result<Self, ShapeError> {
        let moved = |planes: &[Plane]| planes.iter().map(|&plane| pose.apply_to_plane(plane)).collect();
        if pose.rotation == Pose::HOME.rotation {
            Self::with_bevels(moved(&self.faces), moved(&self.bevels))
        } else {
            Self::new(moved(&self.faces))
        }
    }

    /// A model's piece as a prop has it: scaled about the model's origin, and then posed.
    pub fn placed(&self, pose: &Pose, scale: f32) -> Result<Self, ShapeError> {
        Self::new(self.placed_faces(pose, scale).collect())
    }

    pub fn placed_faces<'a>(&'a self, pose: &'a Pose, scale: f32) -> impl Iterator<Item = Plane> + 'a {
        self.faces.iter().map(move |face| pose.apply_to_plane(Plane { dist: face.dist * scale, ..*face }))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.faces.iter().all(|face| face.normal.dot(point) <= face.dist)
    }

    /// Every corner, once for each face that it is on.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.polygons.iter().flatten().copied()
    }

    fn assemble(faces: Vec<Plane>, polygons: &[Vec<DVec3>], bevels: Vec<Plane>) -> Self {
        let polygons: Vec<Vec<Vec3>> =
            polygons.iter().map(|polygon| polygon.iter().map(|corner| corner.as_vec3()).collect()).collect();
        let bounds = Bounds::around(polygons.iter().flatten().copied());
        Self { faces, polygons, bevels, bounds }
    }
}

/// A triangle as a solid with no thickness: its front and back, then its bevels.
pub(super) fn triangle_planes(corners: [Vec3; 3]) -> Option<Vec<Plane>> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let normal = (b - a).cross(c - a).try_normalize()?;
    let mut planes = vec![Plane::facing(normal, a), Plane::facing(-normal, a)];
    planes.extend(bevels(&planes, &[[a, b, c]]));
    Some(planes)
}

fn cut_polygons(faces: &[Plane]) -> Result<Vec<Vec<DVec3>>, ShapeError> {
    if faces.len() > limits::FACES_PER_BRUSH {
        return Err(ShapeError::TooManyFaces);
    }
    if !faces.iter().all(|face| face.normal.is_normalized() && face.dist.is_finite()) {
        return Err(ShapeError::NotFinite);
    }
    let polygons: Vec<_> = (0..faces.len()).map(|index| cut_polygon(faces, index)).collect();
    if polygons.iter().flatten().any(|corner| corner.abs().max_element() > f64::from(limits::COORDINATE)) {
        return Err(ShapeError::Unbounded);
    }
    if polygons.iter().filter(|polygon| !polygon.is_empty()).count() < 4 {
        return Err(ShapeError::NoVolume);
    }
    Ok(polygons)
}

/// Starts from a square larger than any map and cuts it down by every other face.
fn cut_polygon(faces: &[Plane], index: usize) -> Vec<DVec3> {
    let face = faces[index];
    let is_same_face = |other: &Plane| same_normal(other, &face) && (other.dist - face.dist).abs() < SAME_DISTANCE;
    if faces[..index].iter().any(is_same_face) {
        return Vec::new();
    }
    let normal = face.normal.as_dvec3();
    let centre = normal * (f64::from(face.dist) / normal.length_squared());
    let across = normal.cross(if normal.z.abs() < 0.9 { DVec3::Z } else { DVec3::X }).normalize();
    let half_side = f64::from(4.0 * limits::COORDINATE);
    let u = across * half_side;
    let v = normal.cross(across) * half_side;
    let mut polygon = vec![centre - u - v, centre + u - v, centre + u + v, centre - u + v];
    let mut kept = Vec::with_capacity(8);
    for cutter in faces[..index].iter().chain(&faces[index + 1..]) {
        let height = |point: DVec3| cutter.normal.as_dvec3().dot(point) - f64::from(cutter.dist);
        kept.clear();
        for (from, to) in edges(&polygon) {
            let from_height = height(from);
            let to_height = height(to);
            if from_height <= ON_PLANE {
                kept.push(from);
            }
            let goes_in = from_height > ON_PLANE && to_height < -ON_PLANE;
            let goes_out = from_height < -ON_PLANE && to_height > ON_PLANE;
            if goes_in || goes_out {
                kept.push(from + (to - from) * (from_height / (from_height - to_height)));
            }
        }
        std::mem::swap(&mut polygon, &mut kept);
        if polygon.len() < 3 {
            return Vec::new();
        }
    }
    polygon
}

fn edges(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The planes of the bounds, then each plane through an edge and along an axis that has the whole shape behind it.
fn bevels(faces: &[Plane], polygons: &[impl AsRef<[DVec3]>]) -> Vec<Plane> {
    let corners = || polygons.iter().flat_map(|polygon| polygon.as_ref());
    let mut bevels = Vec::new();
    for plane in Bounds::around(corners().map(|corner| corner.as_vec3())).planes() {
        add_if_new(&mut bevels, faces, plane);
    }
    for (from, to) in polygons.iter().flat_map(|polygon| edges(polygon.as_ref())) {
        if from.distance_squared(to) < SHORTEST_EDGE * SHORTEST_EDGE {
            continue;
        }
        let direction = (to - from).normalize();
        for across in DVec3::AXES.map(|axis| direction.cross(axis)) {
            if across.length_squared() < 1e-8 {
                continue;
            }
            let normal = across.normalize();
            for normal in [normal, -normal] {
                if corners().all(|&corner| normal.dot(corner - from) <= BEVEL_SLACK) {
                    add_if_new(&mut bevels, faces, Plane::facing(normal, from));
                }
            }
        }
    }
    bevels
}

fn add_if_new(planes: &mut Vec<Plane>, others: &[Plane], plane: Plane) {
    if !others.iter().chain(planes.iter()).any(|known| same_normal(known, &plane)) {
        planes.push(plane);
    }
}

fn same_normal(a: &Plane, b: &Plane) -> bool {
    a.normal.abs_diff_eq(b.normal, SAME_NORMAL)
}
