//! Tells a map's ramps from the other slopes in it, such as roofs, bevels and rubble, which must not draw the eye.

use crate::collision::Bounds;
use crate::map::scenery::{Face, Scenery};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::ops::Range;

/// The Z of the normal of a face that is built to be surfed. A steeper one is a leaning wall.
const RAMP_NORMAL_Z: Range<f32> = 0.1..0.7;
/// Faces that meet and whose normals agree more than this (25°) are one slope.
const SMOOTH: f32 = 0.906;
/// A slope is a ramp only if it is at least this long, and this high.
const SHORTEST_RAMP: f32 = 240.0;
const LOWEST_RAMP: f32 = 72.0;
/// More faces than this at one corner are a pile of copies, and are not all joined.
const MOST_AT_A_CORNER: usize = 8;
/// A slope that turns a right-angled corner is a hipped roof, unless it is longer or higher than this.
const LONGEST_ROOF: f32 = 1280.0;
const HIGHEST_ROOF: f32 = 256.0;
const ROOF_WORDS: [&str; 3] = ["roof", "shingle", "thatch"];

/// For each of the scenery's faces, whether it is drawn as a ramp where it is steep enough.
pub fn find(scenery: &Scenery) -> Vec<bool> {
    let slopes = Slopes::of(&scenery.faces);
    let is_ramp = |(index, face): (usize, &Face)| {
        let name = &scenery.materials[face.material as usize].name;
        // A map with plain colours has only the slopes that its author meant.
        if name.is_empty() {
            return true;
        }
        let Slope { bounds, turns_a_corner } = slopes.slope_with(index);
        let size = bounds.size().max(Vec3::ZERO);
        let length = size.truncate().length();
        let is_large = length >= SHORTEST_RAMP && size.z >= LOWEST_RAMP;
        let is_hipped_roof = turns_a_corner && length <= LONGEST_ROOF && size.z <= HIGHEST_ROOF;
        let is_roof = is_hipped_roof || ROOF_WORDS.iter().any(|word| name.contains(word));
        is_large && !is_roof && !face.in_sky_3d
    };
    scenery.faces.iter().enumerate().map(is_ramp).collect()
}

/// A model has no faces to judge, so its path has to say what it is.
pub fn is_ramp_model(path: &str) -> bool {
    ["ramp", "surf"].iter().any(|word| path.contains(word))
}

/// Groups of steep faces that carry each other on.
struct Slopes {
    /// For each face, another of its slope. Following these ends at the one that stands for the slope.
    links: Vec<usize>,
    /// Each is at the face that stands for it.
    slopes: Vec<Slope>,
}

#[derive(Clone, Copy)]
struct Slope {
    bounds: Bounds,
    turns_a_corner: bool,
}

/// Whether two normals are about as steep, and at right angles when seen from above.
fn make_a_corner(a: Vec3, b: Vec3) -> bool {
    const TOLERANCE: f32 = 0.1;
    (a.z - b.z).abs() < TOLERANCE && a.truncate().dot(b.truncate()).abs() < TOLERANCE
}

impl Slopes {
    fn of(faces: &[Face]) -> Self {
        let none = Slope { bounds: Bounds::EMPTY, turns_a_corner: false };
        let mut all = Self { links: (0..faces.len()).collect(), slopes: vec![none; faces.len()] };
        let mut faces_at: HashMap<IVec3, Vec<(usize, Vec3)>> = HashMap::new();
        for (index, face) in faces.iter().enumerate() {
            let steep = || face.vertices.iter().filter(|vertex| RAMP_NORMAL_Z.contains(&vertex.normal.z));
            all.slopes[index].bounds = Bounds::around(steep().map(|vertex| vertex.position));
            // A displacement is large enough to be judged by itself.
            if face.triangles.len() >= face.vertices.len() {
                continue;
            }
            for vertex in steep() {
                let neighbours = faces_at.entry(vertex.position.round().as_ivec3()).or_default();
                for &(neighbour, normal) in neighbours.iter() {
                    if normal.dot(vertex.normal) > SMOOTH {
                        all.join(index, neighbour);
                    } else if make_a_corner(normal, vertex.normal) {
                        for face in [index, neighbour] {
                            let first = all.first_of(face);
                            all.slopes[first].turns_a_corner = true;
                        }
                    }
                }
                if neighbours.len() < MOST_AT_A_CORNER {
                    neighbours.push((index, vertex.normal));
                }
            }
        }
        for index in 0..faces.len() {
            all.links[index] = all.first_of(index);
        }
        all
    }

    /// The face that stands for a face's slope. It shortens the links on its way.
    fn first_of(&mut self, mut face: usize) -> usize {
        while self.links[face] != face {
            self.links[face] = self.links[self.links[face]];
            face = self.links[face];
        }
        face
    }

    fn join(&mut self, face: usize, other: usize) {
        let joining = self.first_of(face);
        let first = self.first_of(other);
        self.links[joining] = first;
        let Slope { bounds, turns_a_corner } = self.slopes[joining];
        let joined = &mut self.slopes[first];
        joined.bounds = joined.bounds.union(bounds);
        joined.turns_a_corner |= turns_a_corner;
    }

    fn slope_with(&self, face: usize) -> Slope {
        self.slopes[self.links[face]]
    }
}
