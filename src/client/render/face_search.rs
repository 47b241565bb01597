//! Finds a map's faces by a ray or a box, to light its props and to stick its decals on.

use crate::collision::Bounds;
use crate::map::Face;
use bevy::math::Vec3;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::{Ray, RayCast};
use bevy_rapier3d::parry::shape::Triangle;
use std::sync::OnceLock;

pub struct FaceSearch<'a> {
    faces: &'a [Face],
    is_wanted: fn(&Face) -> bool,
    /// Built on first use, since many maps never need it.
    tree: OnceLock<Tree>,
}

struct Tree {
    bvh: Bvh,
    /// The index of each leaf's face.
    faces: Vec<usize>,
}

impl<'a> FaceSearch<'a> {
    pub fn new(faces: &'a [Face]) -> Self {
        Self::among(faces, |_| true)
    }

    /// A search of only some faces, which is quicker to set up.
    pub fn among(faces: &'a [Face], is_wanted: fn(&Face) -> bool) -> Self {
        Self { faces, is_wanted, tree: OnceLock::new() }
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let faces: Vec<usize> = (0..self.faces.len()).filter(|&face| (self.is_wanted)(&self.faces[face])).collect();
            let leaves = faces.iter().map(|&face| aabb(self.faces[face].bounds().grown(Vec3::ONE))).enumerate();
            Tree { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, leaves), faces }
        })
    }

    /// The indices of the faces whose bounds touch a box.
    pub fn near(&self, bounds: Bounds) -> Vec<usize> {
        let Tree { bvh, faces } = self.tree();
        bvh.intersect_aabb(&aabb(bounds)).map(|leaf| faces[leaf as usize]).collect()
    }

    /// The first face that a ray meets from the front, and its distance. Only faces that `stops` accepts count.
    pub fn first_hit(
        &self,
        from: Vec3,
        direction: Vec3,
        reach: f32,
        stops: impl Fn(&Face) -> bool,
    ) -> Option<(&Face, f32)> {
        let ray = Ray::new(from, direction);
        let Tree { bvh, faces } = self.tree();
        let face_of = |leaf: u32| &self.faces[faces[leaf as usize]];
        let hit = bvh.cast_ray(&ray, reach, |leaf, nearest| {
            let face = face_of(leaf);
            if stops(face) { distance_to_front(face, &ray, nearest) } else { None }
        });
        hit.map(|(leaf, distance)| (face_of(leaf), distance))
    }
}

/// How far along the ray it meets the front of the face, if that is within `reach`.
fn distance_to_front(face: &Face, ray: &Ray, reach: f32) -> Option<f32> {
    let facing_the_ray = triangle_corners(face).filter(|[a, b, c]| (b - a).cross(c - a).dot(ray.dir) < 0.0);
    let distances = facing_the_ray.filter_map(|[a, b, c]| Triangle::new(a, b, c).cast_local_ray(ray, reach, false));
    distances.reduce(f32::min)
}

/// The positions of the corners of each of a face's triangles.
pub fn triangle_corners(face: &Face) -> impl Iterator<Item = [Vec3; 3]> {
    face.triangles.iter().map(move |corners| corners.map(|corner| face.vertices[corner as usize].position))
}

fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min, bounds.max)
}
