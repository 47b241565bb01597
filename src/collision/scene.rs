//! The world as it stands this tick, with its doors moved and its walls switched, and the questions asked of it.

use super::bodies::Displaced;
use super::solid::{Clip, FastBounds, Solid, Span, Sweep};
use super::{Bodies, Bounds, Contents, Hull, Neighbourhood, Pose, World};
use bevy::math::{Vec3, Vec3A};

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

impl Scene<'_> {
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

    /// Visits the solids that a moving hull passes through, in no fixed order.
    pub fn crossed(&mut self, hull: Hull, start: Vec3, end: Vec3, mask: Contents, mut visit: impl FnMut(u32, Span)) {
        let world = self.world;
        self.visit(&sweep(hull, start, end), mask, |index, solid, sweep, _| {
            if let Some(span) = sweep.span(world.quads(solid)) {
                visit(index, span);
            }
        });
    }

    /// The direction of the shortest way out for a hull that is less than `depth` inside every solid it overlaps.
    pub fn way_out(&mut self, hull: Hull, origin: Vec3, depth: f32) -> Option<Vec3> {
        let world = self.world;
        let mut deepest: Option<(f32, u32, Vec3)> = None;
        self.visit(&sweep(hull, origin, origin), Contents::SOLID, |index, solid, sweep, pose| {
            let (clearance, normal) = sweep.nearest_plane(world.quads(solid));
            if clearance <= 0.0 && deepest.is_none_or(|(known, solid, _)| (clearance, index) < (known, solid)) {
                deepest = Some((clearance, index, pose.map_or(normal, |pose| pose.rotation * normal)));
            }
        });
        deepest.filter(|(clearance, ..)| *clearance > -depth).map(|(.., normal)| normal)
    }

    /// A quick test that errs towards yes: whether any of the contents in `mask` may be within `bounds`.
    pub fn may_hold(&mut self, bounds: Bounds, mask: Contents) -> bool {
        let (hull, mut found) = (Hull { centre: Vec3::ZERO, reach: bounds.size() * 0.5 }, false);
        self.visit(&sweep(hull, bounds.centre(), bounds.centre()), mask, |_, _, _, _| found = true);
        found
    }

    /// Calls `test` on each solid that a sweep may meet, with the sweep as that solid sees it.
    #[inline]
    fn visit(&mut self, sweep: &Sweep, mask: Contents, mut test: impl FnMut(u32, &Solid, &Sweep, Option<&Pose>)) {
        let (world, bodies) = (self.world, self.bodies);
        let region = sweep.bounds();
        let mut consider = |index: u32| {
            let solid = &world.solids[index as usize];
            let is_home = |body: u32| bodies.states[body as usize].present && !bodies.states[body as usize].displaced;
            if solid.contents.has(mask) && solid.bounds.overlaps(&region) && solid.body.is_none_or(is_home) {
                test(index, solid, sweep, None);
            }
        };
        match self.near.covering(world, &region, sweep.end - sweep.start, mask) {
            Some(solids) => {
                for &index in solids {
                    consider(index);
                }
            }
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
    let centre = Vec3A::from(start + hull.centre);
    Sweep { start: centre, end: centre + Vec3A::from(end - start), reach: hull.reach.into() }
}
