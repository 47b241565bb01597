//! Groups of solids that move or are switched off as a map runs.

use super::solid::FastBounds;
use super::{Bounds, Hull, Plane, Pose, World};
use bevy::math::Vec3;
use std::sync::Arc;

/// The state of a group of solids that can move or be switched off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Body {
    pub present: bool,
    /// Its place among the moved bodies, if it is one.
    pub slot: Option<u32>,
    velocity: Vec3,
    /// The velocity of its surface, if it is a conveyor.
    conveyor_velocity: Vec3,
}

/// A body that has left the place where the map put it. The search tree has only that place, so traces test it apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct MovedBody {
    pub body: u32,
    pub pose: Pose,
    pub bounds: FastBounds,
}

#[derive(Clone, Debug, Default)]
pub struct Bodies {
    pub(super) states: Vec<Body>,
    pub(super) moved: Vec<MovedBody>,
    /// Each body's bounds before it has moved, and its solids.
    pub(super) members: Arc<[(Bounds, Vec<u32>)]>,
}

impl Bodies {
    pub fn new(world: &World, count: usize) -> Self {
        let mut members = vec![(Bounds::EMPTY, Vec::new()); count];
        for (index, solid) in world.solids.iter().enumerate() {
            if let Some((bounds, solids)) = solid.body.map(|body| &mut members[body as usize]) {
                *bounds = bounds.union(Bounds { min: solid.bounds.min.into(), max: solid.bounds.max.into() });
                solids.push(index as u32);
            }
        }
        let states =
            vec![Body { present: true, slot: None, velocity: Vec3::ZERO, conveyor_velocity: Vec3::ZERO }; count];
        Self { states, moved: Vec::new(), members: members.into() }
    }

    /// Makes room for `count` bodies to move without allocating.
    pub fn reserve(&mut self, count: usize) {
        self.moved.reserve(count);
    }

    pub fn set_present(&mut self, body: u32, present: bool) {
        self.states[body as usize].present = present;
    }

    pub fn velocity(&self, body: u32) -> Vec3 {
        self.states[body as usize].velocity
    }

    pub fn set_velocity(&mut self, body: u32, velocity: Vec3) {
        self.states[body as usize].velocity = velocity;
    }

    pub fn conveyor_velocity(&self, body: u32) -> Vec3 {
        self.states[body as usize].conveyor_velocity
    }

    pub fn set_conveyor_velocity(&mut self, body: u32, velocity: Vec3) {
        self.states[body as usize].conveyor_velocity = velocity;
    }

    pub fn pose(&self, body: u32) -> Pose {
        self.moved_body(body).map_or(Pose::HOME, |moved| moved.pose)
    }

    #[inline]
    pub(super) fn moved_body(&self, body: u32) -> Option<&MovedBody> {
        self.states[body as usize].slot.map(|slot| &self.moved[slot as usize])
    }

    /// A quick test that errs towards yes: whether a hull at `origin` overlaps any of a body's solids.
    pub fn may_touch(&self, body: u32, hull: Hull, origin: Vec3) -> bool {
        let bounds = self.moved_body(body).map_or(self.members[body as usize].0.into(), |moved| moved.bounds);
        // A turned body sees the hull turned with it, which then reaches farther.
        bounds.overlaps(&hull.at(origin).grown(Vec3::splat(hull.reach.element_sum() + 1.0)).into())
    }

    /// A solid's faces where they are now, without its bevels.
    pub fn faces_of<'a>(&self, world: &'a World, solid: u32) -> impl Iterator<Item = Plane> + use<'a> {
        let solid = &world.solids[solid as usize];
        let pose = solid.body.and_then(|body| self.moved_body(body)).map(|moved| moved.pose);
        (0..solid.face_count as usize).map(move |index| {
            let plane = world.plane(solid, index);
            pose.map_or(plane, |pose| pose.apply_to_plane(plane))
        })
    }

    pub fn set_pose(&mut self, body: u32, pose: Pose) {
        let unmoved = self.members[body as usize].0;
        let bounds = if unmoved.is_empty() { unmoved } else { pose.apply_to_bounds(unmoved) }.into();
        match (self.states[body as usize].slot, pose == Pose::HOME) {
            (Some(slot), true) => {
                self.moved.swap_remove(slot as usize);
                self.states[body as usize].slot = None;
                if let Some(swapped) = self.moved.get(slot as usize) {
                    self.states[swapped.body as usize].slot = Some(slot);
                }
            }
            (Some(slot), false) => self.moved[slot as usize] = MovedBody { body, pose, bounds },
            (None, false) => {
                self.states[body as usize].slot = Some(self.moved.len() as u32);
                self.moved.push(MovedBody { body, pose, bounds });
            }
            (None, true) => {}
        }
    }
}
