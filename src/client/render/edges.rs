//! Finds the edges of faces that are worth a line: not those where a surface goes on smoothly, as on a curved ramp.

use crate::map::Face;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use rayon::prelude::*;
use std::hash::BuildHasher;

/// Faces whose normals agree more than this (25°) are one surface.
const SMOOTH: f32 = 0.906;
/// The distance given to an edge that is not drawn.
const FAR_AWAY: f32 = 1.0e5;
/// How far the normal of a face that can be surfed rises.
const RAMP_RISES: std::ops::Range<f32> = 0.02..0.7;
const EDGES_A_BUCKET: usize = 8;

/// A hash of one of an edge's ends, of whether it leaves that end, and of its direction.
type Key = u64;

#[derive(Default)]
pub struct Seams {
    /// Each edge under both its keys, with its length and the normal of its face. Sorted by key.
    edges: Vec<(Key, f32, Vec3)>,
    /// Where each bucket of keys begins, and the last ends. A search of the whole list would miss the cache at each step.
    buckets: Vec<u32>,
}

impl Seams {
    pub fn of<'a>(faces: impl Iterator<Item = &'a Face>) -> Self {
        let entries =
            |(ends @ [from, to], normal): ([Vec3; 2], _)| keys(ends).map(|key| (key, from.distance(to), normal));
        let mut edges: Vec<_> = faces.flat_map(outline).flat_map(entries).collect();
        edges.par_sort_unstable_by_key(|(key, ..)| *key);
        let mut buckets = vec![0; edges.len() / EDGES_A_BUCKET + 2];
        let count = buckets.len() - 1;
        edges.iter().for_each(|(key, ..)| buckets[bucket(*key, count) + 1] += 1);
        (0..count).for_each(|index| buckets[index + 1] += buckets[index]);
        Self { edges, buckets }
    }

    fn under(&self, key: Key) -> impl Iterator<Item = &(Key, f32, Vec3)> {
        let bounds = self.buckets.len().checked_sub(1).map(|count| &self.buckets[bucket(key, count)..]);
        let edges = bounds.map_or(&[][..], |bounds| &self.edges[bounds[0] as usize..bounds[1] as usize]);
        edges[edges.partition_point(|edge| edge.0 < key)..].iter().take_while(move |edge| edge.0 == key)
    }

    /// For each vertex, its distances to the face's four longest sharp edges.
    pub fn distances(&self, face: &Face) -> impl Iterator<Item = [f32; 4]> {
        let mut edges: Vec<_> = outline(face).filter(|edge| self.marks(face) && self.is_sharp(edge)).collect();
        edges.dedup_by_key(|(ends, _)| direction(*ends));
        edges.sort_by(|([a, b], _), ([c, d], _)| c.distance_squared(*d).total_cmp(&a.distance_squared(*b)));
        let lines: [_; 4] = std::array::from_fn(|index| {
            edges.get(index).and_then(|&([from, to], normal)| Some((from, normal.cross(to - from).try_normalize()?)))
        });
        (face.vertices.iter())
            .map(move |vertex| lines.map(|line| line.map_or(FAR_AWAY, |(on, inward)| inward.dot(vertex.position - on))))
    }

    /// Baked light shows a face's edges by itself, but a ramp's must never be in doubt.
    fn marks(&self, face: &Face) -> bool {
        let is_sloped = face.vertices.first().is_some_and(|vertex| RAMP_RISES.contains(&vertex.normal.z));
        !self.edges.is_empty() && (face.lightmap.is_none() || is_sloped)
    }

    /// Whether no face carries the surface on along half of the edge or more.
    fn is_sharp(&self, &([from, to], normal): &([Vec3; 2], Vec3)) -> bool {
        /// More edges than this in one place are a pile of copies.
        const MOST: usize = 16;
        let mut others = keys([to, from]).into_iter().flat_map(|key| self.under(key).take(MOST));
        others.all(|(_, length, other)| other.dot(normal) < SMOOTH || 2.0 * length < from.distance(to))
    }
}

/// Keys are spread evenly, so equal ranges of them hold about as many edges.
fn bucket(key: Key, buckets: usize) -> usize {
    (((key >> 32) * buckets as u64) >> 32) as usize
}

/// A polygon's edges, each with the polygon's normal. A displacement or a model has none.
fn outline(face: &Face) -> impl Iterator<Item = ([Vec3; 2], Vec3)> {
    let is_fan =
        face.triangles.len() + 2 == face.vertices.len() && face.triangles.iter().all(|[first, ..]| *first == 0);
    let corners = if is_fan { &face.vertices[..] } else { &[] };
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| ([from.position, to.position], from.normal))
}

fn direction([from, to]: [Vec3; 2]) -> IVec3 {
    ((to - from).normalize_or_zero() * 40.0).round().as_ivec3()
}

fn keys(ends @ [from, to]: [Vec3; 2]) -> [Key; 2] {
    // Corners on whole and half units lie far from where the rounding flips.
    let key =
        |end: Vec3, leaves: bool| FixedHasher.hash_one(((end + 0.27).floor().as_ivec3(), leaves, direction(ends)));
    [key(from, true), key(to, false)]
}
