//! The world as it stands this tick, with its doors moved and its walls switched, and the questions asked of it.

use super::solid::{Clip, FastBounds, Solid, Sweep};
use super::{Bounds, Contents, Hull, Neighbourhood, Plane, Pose, World};
use bevy::math::{Vec3, Vec3A};
use std::sync::Arc;

/// The state of a group of solids that can move or be switched off.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Body {
    present: bool,
    displaced: bool,
}

/// A body away from where the map put it, and so not where the tree has it.
#[derive(Clone, Copy, Debug)]
struct Displaced {
    body: u32,
    pose: Pose,
    bounds: FastBounds,
}

#[derive(Clone, Debug, Default)]
pub struct Bodies {
    states: Vec<Body>,
    displaced: Vec<Displaced>,
    /// Each body's bounds at home, and its solids.
    members: Arc<[(Bounds, Vec<u32>)]>,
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
        let states = vec![Body { present: true, displaced: false }; count];
        Self { states, displaced: Vec::new(), members: members.into() }
    }

    /// Makes room for `count` bodies to move without allocating.
    pub fn reserve(&mut self, count: usize) {
        self.displaced.reserve(count);
    }

    pub fn set_present(&mut self, body: u32, present: bool) {
        self.states[body as usize].present = present;
    }

    pub fn pose(&self, body: u32) -> Pose {
        let found = || self.displaced.iter().find(|displaced| displaced.body == body);
        self.states[body as usize].displaced.then(found).flatten().map_or(Pose::HOME, |displaced| displaced.pose)
    }

    pub fn set_pose(&mut self, body: u32, pose: Pose) {
        let slot = self.displaced.binary_search_by_key(&body, |displaced| displaced.body);
        self.states[body as usize].displaced = pose != Pose::HOME;
        let home = self.members[body as usize].0;
        let bounds = if home.is_empty() { home } else { pose.apply_to_bounds(home) }.into();
        match (slot, pose == Pose::HOME) {
            (Ok(slot), true) => drop(self.displaced.remove(slot)),
            (Ok(slot), false) => self.displaced[slot] = Displaced { body, pose, bounds },
            (Err(slot), false) => self.displaced.insert(slot, Displaced { body, pose, bounds }),
            (Err(_), true) => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub normal: Vec3,
    pub solid: u32,
    /// Whether the plane is one of the solid's bevels, rather than a face.
    pub bevel: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    /// The share of the way travelled.
    pub fraction: f32,
    pub end: Vec3,
    pub hit: Option<Hit>,
    pub start_solid: bool,
    /// The hull never left the solid that it started in.
    pub all_solid: bool,
}

pub struct Scene<'a> {
    pub world: &'a World,
    pub bodies: &'a Bodies,
    pub near: &'a mut Neighbourhood,
}

impl<'a> Scene<'a> {
    /// Sweeps `hull` from `start` to `end` against what stops a player.
    pub fn trace(&mut self, hull: Hull, start: Vec3, end: Vec3) -> Trace {
        self.trace_contents(hull, start, end, Contents::SOLID)
    }

    pub fn trace_contents(&mut self, hull: Hull, start: Vec3, end: Vec3, mask: Contents) -> Trace {
        let world = self.world;
        let mut trace = Trace { fraction: 1.0, end, hit: None, start_solid: false, all_solid: false };
        self.visit(&sweep(hull, start, end), mask, |index, solid, sweep, pose| match sweep.clip(world.quads(solid)) {
            Clip::Miss => {}
            Clip::Leaves => trace.start_solid = true,
            Clip::StaysInside => (trace.start_solid, trace.all_solid) = (true, true),
            Clip::Enters { fraction, plane } => {
                let wins_tie = fraction == trace.fraction && trace.hit.is_some_and(|hit| index < hit.solid);
                if fraction < trace.fraction || wins_tie {
                    let normal = world.plane(solid, plane).normal;
                    let normal = pose.map_or(normal, |pose| pose.rotation * normal);
                    trace.fraction = fraction;
                    trace.hit = Some(Hit { normal, solid: index, bevel: plane >= solid.face_count as usize });
                }
            }
        });
        if trace.all_solid {
            (trace.fraction, trace.hit) = (0.0, None);
        }
        if trace.fraction < 1.0 {
            trace.end = start + (end - start) * trace.fraction;
        }
        trace
    }

    /// Whether a hull at `origin` is in solid. Touching counts.
    pub fn is_blocked(&mut self, hull: Hull, origin: Vec3) -> bool {
        let mut blocked = false;
        self.overlapping(hull, origin, Contents::SOLID, |_| blocked = true);
        blocked
    }

    /// Which of the contents in `mask` are at a point.
    pub fn contents_at(&mut self, point: Vec3, mask: Contents) -> Contents {
        let (world, mut found) = (self.world, Contents::NONE);
        self.overlapping(Hull::POINT, point, mask, |solid| found = found.with(world.solids[solid as usize].contents));
        found
    }

    /// Visits the solids that a hull at `origin` overlaps, in no fixed order.
    pub fn overlapping(&mut self, hull: Hull, origin: Vec3, mask: Contents, mut visit: impl FnMut(u32)) {
        let world = self.world;
        self.visit(&sweep(hull, origin, origin), mask, |index, solid, sweep, _| {
            if sweep.starts_inside(world.quads(solid)) {
                visit(index);
            }
        });
    }

    /// Visits the solids that a moving hull meets, each with the fraction at which it does, in no fixed order.
    pub fn crossed(&mut self, hull: Hull, start: Vec3, end: Vec3, mask: Contents, mut visit: impl FnMut(u32, f32)) {
        let world = self.world;
        self.visit(&sweep(hull, start, end), mask, |index, solid, sweep, _| match sweep.clip(world.quads(solid)) {
            Clip::Miss => {}
            Clip::Enters { fraction, .. } => visit(index, fraction),
            Clip::Leaves | Clip::StaysInside => visit(index, 0.0),
        });
    }

    pub fn contents_of(&self, solid: u32) -> Contents {
        self.world.solids[solid as usize].contents
    }

    pub fn body_of(&self, solid: u32) -> Option<u32> {
        self.world.solids[solid as usize].body
    }

    /// A solid's faces where they are now, without its bevels.
    pub fn faces_of(&self, solid: u32) -> impl Iterator<Item = Plane> + use<'a> {
        let (world, solid) = (self.world, &self.world.solids[solid as usize]);
        let pose = solid.body.map(|body| self.bodies.pose(body)).filter(|pose| *pose != Pose::HOME);
        (0..solid.face_count as usize).map(move |index| {
            let plane = world.plane(solid, index);
            pose.map_or(plane, |pose| pose.apply_to_plane(plane))
        })
    }

    /// Calls `test` on each solid that a sweep may meet, with the sweep as that solid sees it.
    #[inline]
    fn visit(&mut self, sweep: &Sweep, mask: Contents, mut test: impl FnMut(u32, &Solid, &Sweep, Option<&Pose>)) {
        let (world, bodies) = (self.world, self.bodies);
        let region = sweep.bounds();
        let mut consider = |index: u32| {
            let solid = &world.solids[index as usize];
            let is_home = |body: u32| bodies.states[body as usize] == Body { present: true, displaced: false };
            if solid.contents.has(mask) && solid.bounds.overlaps(&region) && solid.body.is_none_or(is_home) {
                test(index, solid, sweep, None);
            }
        };
        match self.near.covering(world, &region, sweep.end - sweep.start) {
            Some(solids) => solids.iter().for_each(|&index| consider(index)),
            None => world.search_along(sweep, consider),
        }
        // As in the engine, the hull is carried into a turned body's frame and keeps its size there.
        let any_turn = Vec3A::splat(sweep.reach.element_sum());
        for Displaced { body, pose, bounds } in &bodies.displaced {
            let near = FastBounds { min: bounds.min - any_turn, max: bounds.max + any_turn };
            if bodies.states[*body as usize].present && near.overlaps(&region) {
                let undo = |point: Vec3A| pose.undo(point.into()).into();
                let local = Sweep { start: undo(sweep.start), end: undo(sweep.end), reach: sweep.reach };
                for &index in &bodies.members[*body as usize].1 {
                    let solid = &world.solids[index as usize];
                    if solid.contents.has(mask) && solid.bounds.overlaps(&local.bounds()) {
                        test(index, solid, &local, Some(pose));
                    }
                }
            }
        }
    }
}

fn sweep(hull: Hull, start: Vec3, end: Vec3) -> Sweep {
    let centre = Vec3A::from(hull.centre);
    Sweep { start: Vec3A::from(start) + centre, end: Vec3A::from(end) + centre, reach: hull.reach.into() }
}
