//! Finds the edges of faces that are worth a line: not those where a surface goes on smoothly, as on a curved ramp.

use super::face_search::FaceSearch;
use crate::map::Face;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use rayon::prelude::*;
use std::hash::BuildHasher;

/// Faces whose normals agree more than this (25°) are one surface.
const SMOOTH: f32 = 0.906;
/// The distance given to an edge that is not drawn.
const FAR_AWAY: f32 = 1.0e5;
/// The Z of the normal of a face that can be surfed.
const RAMP_NORMAL_Z: std::ops::Range<f32> = 0.02..0.7;
const EDGES_PER_BUCKET: usize = 8;
/// More edges than this under one key are a pile of copies, and are not all looked at.
const MAX_NEIGHBOURS: usize = 16;
/// Directions are rounded to so many steps a unit, so that nearly parallel edges count as parallel.
const DIRECTION_STEPS: f32 = 40.0;
/// Added to a corner before it is rounded down. Corners on whole and half units then lie far from where rounding flips.
const ROUNDING_OFFSET: f32 = 0.27;

/// A hash of one of an edge's ends, of whether the edge starts there, and of its direction.
type Key = u64;

/// One side of a polygon.
#[derive(Clone, Copy)]
struct Edge {
    from: Vec3,
    to: Vec3,
    /// The polygon's.
    normal: Vec3,
}

impl Edge {
    fn length(self) -> f32 {
        self.from.distance(self.to)
    }

    fn length_squared(self) -> f32 {
        self.from.distance_squared(self.to)
    }

    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    fn rounded_direction(self) -> IVec3 {
        ((self.to - self.from).normalize_or_zero() * DIRECTION_STEPS).round().as_ivec3()
    }

    /// The keys of its start and of its end.
    fn keys(self) -> [Key; 2] {
        let key = |corner: Vec3, is_start: bool| {
            let rounded_corner = (corner + ROUNDING_OFFSET).floor().as_ivec3();
            FixedHasher.hash_one((rounded_corner, is_start, self.rounded_direction()))
        };
        [key(self.from, true), key(self.to, false)]
    }

    /// The direction from the edge into its polygon. Nothing for an edge without length.
    fn inward(self) -> Option<Vec3> {
        self.normal.cross(self.to - self.from).try_normalize()
    }
}

/// What the table keeps of an edge.
#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    length: f32,
    normal: Vec3,
}

/// A table of the edges of many faces, to find where faces meet. With an empty one, no edge gets a line.
#[derive(Default)]
pub struct Seams<'a> {
    /// Each edge under both its keys, sorted by key.
    entries: Vec<Entry>,
    /// Where each bucket of keys begins, and where the last ends. A search of the whole list would miss the cache at
    /// each step.
    bucket_starts: Vec<u32>,
    /// The map's steep faces. The pieces of a curved ramp often overlap, and then share no corner.
    slopes: Option<FaceSearch<'a>>,
}

impl<'a> Seams<'a> {
    pub fn of<'b>(faces: impl Iterator<Item = &'b Face>) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        for edge in faces.flat_map(outline) {
            entries.extend(edge.keys().map(|key| Entry { key, length: edge.length(), normal: edge.normal }));
        }
        entries.par_sort_unstable_by_key(|entry| entry.key);

        // Count the entries of each bucket, and then add the counts up.
        let bucket_count = entries.len() / EDGES_PER_BUCKET + 1;
        let mut bucket_starts = vec![0; bucket_count + 1];
        for entry in &entries {
            bucket_starts[bucket_of(entry.key, bucket_count) + 1] += 1;
        }
        for bucket in 0..bucket_count {
            bucket_starts[bucket + 1] += bucket_starts[bucket];
        }
        Self { entries, bucket_starts, slopes: None }
    }

    /// Also finds where one of these faces' ramps runs into another.
    pub fn with_overlaps_among(self, faces: &'a [Face]) -> Self {
        Self { slopes: Some(FaceSearch::among(faces, is_steep)), ..self }
    }

    /// For each vertex, its distances to the face's four longest sharp edges.
    pub fn distances(&self, face: &Face) -> impl Iterator<Item = [f32; 4]> {
        let edges = self.edges_to_draw(face);
        let lines: [Option<(Vec3, Vec3)>; 4] = std::array::from_fn(|index| {
            let edge = edges.get(index)?;
            Some((edge.from, edge.inward()?))
        });
        face.vertices.iter().map(move |vertex| {
            lines.map(|line| match line {
                Some((point, inward)) => inward.dot(vertex.position - point),
                None => FAR_AWAY,
            })
        })
    }

    /// The face's sharp edges, longest first.
    fn edges_to_draw(&self, face: &Face) -> Vec<Edge> {
        if self.entries.is_empty() || !needs_lines(face) {
            return Vec::new();
        }
        let mut edges: Vec<Edge> = outline(face).filter(|edge| self.is_sharp(*edge)).collect();
        if is_steep(face) {
            edges.retain(|edge| !self.runs_into_a_ramp(*edge));
        }
        edges.dedup_by_key(|edge| edge.rounded_direction());
        edges.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        edges
    }

    /// Whether no face carries the surface on along half of the edge or more.
    fn is_sharp(&self, edge: Edge) -> bool {
        // A neighbouring face runs along the same edge the other way.
        let keys = edge.reversed().keys();
        let mut neighbours = keys.into_iter().flat_map(|key| self.entries_under(key).take(MAX_NEIGHBOURS));
        neighbours.all(|other| other.normal.dot(edge.normal) < SMOOTH || 2.0 * other.length < edge.length())
    }

    /// Whether a face that leans much the same lies just past the middle of an edge.
    fn runs_into_a_ramp(&self, edge: Edge) -> bool {
        const PAST: f32 = 3.0;
        /// How far above or below the edge's own face the other may lie.
        const STEP: f32 = 6.0;
        let (Some(slopes), Some(inward)) = (&self.slopes, edge.inward()) else { return false };
        let above = edge.from.midpoint(edge.to) - inward * PAST + edge.normal * STEP;
        let leans_alike = |face: &Face| face.vertices[0].normal.dot(edge.normal) >= SMOOTH;
        slopes.first_hit(above, -edge.normal, 2.0 * STEP, leans_alike).is_some()
    }

    /// The table must not be empty.
    fn entries_under(&self, key: Key) -> impl Iterator<Item = &Entry> {
        let bucket = bucket_of(key, self.bucket_starts.len() - 1);
        let entries = &self.entries[self.bucket_starts[bucket] as usize..self.bucket_starts[bucket + 1] as usize];
        let first = entries.partition_point(|entry| entry.key < key);
        entries[first..].iter().take_while(move |entry| entry.key == key)
    }
}

/// Baked light shows a face's edges by itself, but a ramp's must never be in doubt.
fn needs_lines(face: &Face) -> bool {
    face.lightmap.is_none() || is_steep(face)
}

fn is_steep(face: &Face) -> bool {
    face.vertices.first().is_some_and(|vertex| RAMP_NORMAL_Z.contains(&vertex.normal.z))
}

/// Keys are spread evenly, so equal ranges of them hold about as many edges.
fn bucket_of(key: Key, bucket_count: usize) -> usize {
    (((key >> 32) * bucket_count as u64) >> 32) as usize
}

/// A polygon's edges. A displacement or a model is not one fan of triangles, and has none.
fn outline(face: &Face) -> impl Iterator<Item = Edge> {
    let is_fan =
        face.triangles.len() + 2 == face.vertices.len() && face.triangles.iter().all(|[first, ..]| *first == 0);
    let corners = if is_fan { &face.vertices[..] } else { &[] };
    let next_corners = corners.iter().cycle().skip(1);
    corners.iter().zip(next_corners).map(|(from, to)| Edge {
        from: from.position,
        to: to.position,
        normal: from.normal,
    })
}
