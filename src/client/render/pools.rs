//! The levels of a map's water. What is see-through and lies beyond one is drawn before the water, which then fogs it.

use super::axes::to_bevy;
use super::material::Family;
use super::surfaces::Surfaces;
use crate::collision::Bounds;
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use std::collections::BTreeMap;

/// Only the largest count, so that a frame's work stays small.
const MOST_LEVELS: usize = 32;
/// A face whose normal rises this much is the top of its water.
const LEVEL: f32 = 0.99;

/// For each height that has water, the flat box round all of it. The lowest comes first.
pub struct Pools(Vec<Bounds>);

impl Pools {
    pub fn of(surfaces: &Surfaces) -> Self {
        let mut by_height: BTreeMap<i32, Bounds> = BTreeMap::new();
        for face in &surfaces.scenery.faces {
            let is_water = surfaces.surface(face.material).file.family == Family::Water;
            if is_water && !face.in_sky_3d && face.vertices.iter().all(|vertex| vertex.normal.z > LEVEL) {
                let bounds = Bounds::around(face.vertices.iter().map(|vertex| to_bevy(vertex.position)));
                let pool = by_height.entry(bounds.max.y.round() as i32).or_insert(Bounds::EMPTY);
                *pool = pool.union(bounds);
            }
        }
        let area = |pool: &Bounds| pool.size().x * pool.size().z;
        let mut pools: Vec<Bounds> = by_height.into_values().collect();
        pools.sort_by(|a, b| area(b).total_cmp(&area(a)));
        pools.truncate(MOST_LEVELS);
        pools.sort_by(|a, b| a.max.y.total_cmp(&b.max.y));
        Self(pools)
    }

    /// The height of water that lies between an eye and some of a box, over or under the box.
    pub fn level_before(&self, bounds: &Aabb, eye_height: f32) -> Option<f32> {
        let low = Vec3::from(bounds.min());
        let high = Vec3::from(bounds.max());
        let is_between = |pool: &&Bounds| {
            let level = pool.max.y;
            let shares_ground = pool.min.xz().cmple(high.xz()).all() && low.xz().cmple(pool.max.xz()).all();
            shares_ground && if eye_height > level { low.y < level } else { high.y > level }
        };
        self.0.iter().find(is_between).map(|pool| pool.max.y)
    }
}
