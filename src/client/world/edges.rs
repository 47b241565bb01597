//! Finds the edges of faces that are worth a line: not those where a surface goes on smoothly, as on a curved ramp.

use crate::map::Face;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Faces whose normals agree more than this (25°) are one surface.
const SMOOTH: f32 = 0.906;
/// The distance given to an edge that is not drawn.
const FAR_AWAY: f32 = 1.0e5;

/// The normals of the faces on each edge, by its ends in the order in which the face runs.
#[derive(Default)]
pub struct Seams(HashMap<[IVec3; 2], [Vec3; 2]>);

impl Seams {
    pub fn of<'a>(faces: impl Iterator<Item = &'a Face>) -> Self {
        let mut seams = Self::default();
        for face in faces {
            for (ends, normal) in outline(face) {
                // Two brushes that meet have two faces each on the edge, of which two run this way.
                seams.0.entry(key(ends)).and_modify(|normals| normals[1] = normal).or_insert([normal; 2]);
            }
        }
        seams
    }

    /// For each vertex, its distances to the face's four longest sharp edges.
    pub fn distances(&self, face: &Face) -> impl Iterator<Item = [f32; 4]> {
        let is_sharp = |&([from, to], normal): &([Vec3; 2], Vec3)| {
            self.0.get(&key([to, from])).is_none_or(|others| others.iter().all(|other| other.dot(normal) < SMOOTH))
        };
        let mut edges: Vec<_> = outline(face).filter(is_sharp).filter(|_| face.lightmap.is_none()).collect();
        edges.sort_by(|([a, b], _), ([c, d], _)| c.distance_squared(*d).total_cmp(&a.distance_squared(*b)));
        let lines: [_; 4] = std::array::from_fn(|index| {
            edges.get(index).and_then(|&([from, to], normal)| Some((from, normal.cross(to - from).try_normalize()?)))
        });
        (face.vertices.iter())
            .map(move |vertex| lines.map(|line| line.map_or(FAR_AWAY, |(on, inward)| inward.dot(vertex.position - on))))
    }
}

/// A polygon's edges, each with the polygon's normal. A displacement or a model has none.
fn outline(face: &Face) -> impl Iterator<Item = ([Vec3; 2], Vec3)> {
    let is_fan =
        face.triangles.len() + 2 == face.vertices.len() && face.triangles.iter().all(|[first, ..]| *first == 0);
    let corners = if is_fan { &face.vertices[..] } else { &[] };
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| ([from.position, to.position], from.normal))
}

fn key(ends: [Vec3; 2]) -> [IVec3; 2] {
    // Corners on whole and half units lie far from where the rounding flips.
    ends.map(|end| (end + 0.27).floor().as_ivec3())
}
