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
    /// Many maps never need it.
    tree: OnceLock<Bvh>,
}

impl<'a> FaceSearch<'a> {
    pub fn new(faces: &'a [Face]) -> Self {
        Self { faces, tree: OnceLock::new() }
    }

    fn tree(&self) -> &Bvh {
        let bounds = || self.faces.iter().map(|face| aabb(face.bounds().grown(Vec3::ONE))).enumerate();
        self.tree.get_or_init(|| Bvh::from_iter(BvhBuildStrategy::Binned, bounds()))
    }

    /// The indices of the faces whose bounds touch a box.
    pub fn near(&self, bounds: Bounds) -> Vec<usize> {
        self.tree().intersect_aabb(&aabb(bounds)).map(|index| index as usize).collect()
    }

    /// The first face that `stops` a ray and faces it, and how far off that is.
    pub fn first_hit(
        &self,
        from: Vec3,
        direction: Vec3,
        reach: f32,
        stops: impl Fn(&Face) -> bool,
    ) -> Option<(&Face, f32)> {
        let ray = Ray::new(from, direction);
        let hit = self.tree().cast_ray(&ray, reach, |index, nearest| {
            let face = Some(&self.faces[index as usize]).filter(|face| stops(face))?;
            let triangles = face.triangles.iter().map(|corners| corners.map(|at| face.vertices[at as usize].position));
            let facing = triangles.filter(|[a, b, c]| (b - a).cross(c - a).dot(direction) < 0.0);
            facing.filter_map(|[a, b, c]| Triangle::new(a, b, c).cast_local_ray(&ray, nearest, false)).reduce(f32::min)
        });
        hit.map(|(index, distance)| (&self.faces[index as usize], distance))
    }
}

fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min, bounds.max)
}
