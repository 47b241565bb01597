//! The world as it stands this tick, with its doors moved and its walls switched, and the questions asked of it.
//!
//! The queries' wrappers are always inlined: passing their vectors through memory makes a tick a fifth slower.

use super::clusters::{ClusterId, Probe};
use super::solid::{Clip, FastBounds, Solid, Span, Sweep};
use super::world::Found;
use super::{Bodies, Bounds, Contents, Hull, Neighbourhood, Pose, SolidId, World};
use bevy::math::{Vec3, Vec3A};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub normal: Vec3,
    pub solid: SolidId,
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

/// What a hull that is in solid is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstruction {
    /// A brush or a prop: anything with an inside.
    Brush,
    /// Nothing but triangles of displacements. `front` is the normal of the first in the map.
    Displacement { front: Vec3 },
}

/// What a trace has met so far.
struct Nearest {
    fraction: f32,
    solid: SolidId,
    plane: usize,
    start_solid: bool,
    all_solid: bool,
}

impl Nearest {
    const NOTHING: Self =
        Self { fraction: 1.0, solid: SolidId::new(0), plane: 0, start_solid: false, all_solid: false };
}

/// The solid that a hull is deepest in, and the normal of the plane by which it is soonest out of it.
#[derive(Clone, Copy)]
struct Overlap {
    clearance: f32,
    solid: SolidId,
    normal: Vec3,
}

/// The hit that a solid must beat to matter to a query. Of two hits at once, that on the first solid in the map counts.
#[derive(Clone, Copy)]
struct Cutoff {
    fraction: f32,
    solid: SolidId,
}

impl Cutoff {
    /// For a query to which the whole sweep matters.
    const NONE: Self = Self { fraction: 1.0, solid: SolidId::new(0) };
}

/// The sides from which a sweep can meet a displacement.
#[derive(Clone, Copy, PartialEq)]
enum Sides {
    Front,
    Both,
}

pub struct Scene<'a> {
    pub world: &'a World,
    pub bodies: &'a Bodies,
    pub near: &'a mut Neighbourhood,
}

impl Scene<'_> {
    /// Sweeps `hull` from `start` to `end` against what stops a player.
    #[inline(always)]
    pub fn trace(&mut self, hull: Hull, start: Vec3, end: Vec3) -> Trace {
        self.trace_contents(hull, start, end, Contents::SOLID)
    }

    #[inline(always)]
    pub fn trace_contents(&mut self, hull: Hull, start: Vec3, end: Vec3, mask: Contents) -> Trace {
        let mut nearest = Nearest::NOTHING;
        self.find_nearest(&sweep(hull, start, end), mask, &mut nearest);
        let Nearest { start_solid, all_solid, .. } = nearest;
        let fraction = if all_solid { 0.0 } else { nearest.fraction };
        let hit = if !all_solid && fraction < 1.0 {
            let solid = &self.world.solids[nearest.solid.index()];
            let normal = self.world.plane(solid, nearest.plane).normal;
            let pose = solid.body.and_then(|body| self.bodies.pose_if_moved(body));
            let normal = pose.map_or(normal, |pose| pose.rotation * normal);
            Some(Hit { normal, solid: nearest.solid, bevel: nearest.plane >= solid.face_count as usize })
        } else {
            None
        };
        let end = if fraction < 1.0 { start + (end - start) * fraction } else { end };
        Trace { fraction, end, hit, start_solid, all_solid }
    }

    fn find_nearest(&mut self, sweep: &Sweep, mask: Contents, nearest: &mut Nearest) {
        let world = self.world;
        self.search(
            sweep,
            mask,
            Sides::Front,
            #[inline(always)]
            |index, solid, sweep, _| {
                match sweep.clip(world.quads(solid), solid.is_physics_hull) {
                    Clip::Miss => {}
                    _ if solid.lets_through(world.quads(solid), sweep.end - sweep.start) => {}
                    Clip::Leaves => nearest.start_solid = true,
                    Clip::StaysInside => {
                        nearest.start_solid = true;
                        nearest.all_solid = true;
                    }
                    Clip::Enters { fraction, plane } => {
                        if fraction < nearest.fraction || (fraction == nearest.fraction && index < nearest.solid) {
                            nearest.fraction = fraction;
                            nearest.solid = index;
                            nearest.plane = plane;
                        }
                    }
                }
                Cutoff { fraction: nearest.fraction, solid: nearest.solid }
            },
        );
    }

    /// Whether a hull at `origin` is in solid. Touching counts.
    #[inline(always)]
    pub fn is_blocked(&mut self, hull: Hull, origin: Vec3) -> bool {
        self.starts_in_solid(&sweep(hull, origin, origin), Vec3A::ZERO)
    }

    /// The same for a hull in the middle of `movement`, which a displacement that it passes from behind does not block.
    #[inline(always)]
    pub fn is_blocked_in_passing(&mut self, hull: Hull, origin: Vec3, movement: Vec3) -> bool {
        self.starts_in_solid(&sweep(hull, origin, origin), movement.into())
    }

    fn starts_in_solid(&mut self, sweep: &Sweep, movement: Vec3A) -> bool {
        let world = self.world;
        let mut blocked = false;
        self.visit(
            sweep,
            Contents::SOLID,
            #[inline(always)]
            |_, solid, sweep, _| {
                let quads = world.quads(solid);
                blocked |= sweep.starts_inside(quads) && !solid.lets_through(quads, movement);
            },
        );
        blocked
    }

    /// Nothing if a hull at `origin` is free.
    pub fn obstruction(&mut self, hull: Hull, origin: Vec3) -> Option<Obstruction> {
        let world = self.world;
        let mut first = usize::MAX;
        let mut is_in_brush = false;
        self.overlapping(hull, origin, Contents::SOLID, |solid| {
            first = first.min(solid.index());
            is_in_brush |= !world.solids[solid.index()].is_one_sided;
        });
        if is_in_brush {
            return Some(Obstruction::Brush);
        }
        let triangle = world.solids.get(first)?;
        Some(Obstruction::Displacement { front: world.plane(triangle, 0).normal })
    }

    /// A quick test that errs towards yes: whether any upright slice of the hull, swept by itself, may hit a plane
    /// whose normal's Z is at least `level`.
    #[inline(always)]
    pub fn may_meet_level_plane(&mut self, hull: Hull, start: Vec3, end: Vec3, level: f32) -> bool {
        let world = self.world;
        let mut found = false;
        self.visit(&sweep(hull, start, end), Contents::SOLID, |_, solid, sweep, pose| {
            found |= pose.is_some() || sweep.may_meet_level_plane(world.quads(solid), level);
        });
        found
    }

    /// Which of the contents in `mask` are at a point.
    pub fn contents_at(&mut self, point: Vec3, mask: Contents) -> Contents {
        let world = self.world;
        let mut found = Contents::empty();
        self.overlapping(Hull::POINT, point, mask, |solid| found = found.union(world.solids[solid.index()].contents));
        found
    }

    /// Visits the solids that a hull at `origin` overlaps, in no fixed order.
    pub fn overlapping(&mut self, hull: Hull, origin: Vec3, mask: Contents, mut visit: impl FnMut(SolidId)) {
        let world = self.world;
        self.visit(&sweep(hull, origin, origin), mask, |index, solid, sweep, _| {
            if sweep.starts_inside(world.quads(solid)) {
                visit(index);
            }
        });
    }

    /// Visits the solids that a moving hull passes through, in no fixed order.
    pub fn crossed(
        &mut self,
        hull: Hull,
        start: Vec3,
        end: Vec3,
        mask: Contents,
        mut visit: impl FnMut(SolidId, Span),
    ) {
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
        let mut deepest: Option<Overlap> = None;
        self.visit(&sweep(hull, origin, origin), Contents::SOLID, |index, solid, sweep, pose| {
            let (clearance, normal) = sweep.nearest_plane(world.quads(solid));
            if clearance <= 0.0 && deepest.is_none_or(|known| (clearance, index) < (known.clearance, known.solid)) {
                let normal = pose.map_or(normal, |pose| pose.rotation * normal);
                deepest = Some(Overlap { clearance, solid: index, normal });
            }
        });
        let deepest = deepest?;
        if deepest.clearance > -depth { Some(deepest.normal) } else { None }
    }

    /// A quick test that errs towards yes: whether any of the contents in `mask` may be within `bounds`.
    #[inline(always)]
    pub fn may_contain(&mut self, bounds: Bounds, mask: Contents) -> bool {
        let hull = Hull { centre: Vec3::ZERO, reach: bounds.size() * 0.5 };
        let mut found = false;
        self.visit(&sweep(hull, bounds.centre(), bounds.centre()), mask, |_, _, _, _| found = true);
        found
    }

    /// Calls `test` on each solid that a sweep may meet, with the sweep in that solid's own frame.
    #[inline(always)]
    fn visit(&mut self, sweep: &Sweep, mask: Contents, mut test: impl FnMut(SolidId, &Solid, &Sweep, Option<&Pose>)) {
        self.search(
            sweep,
            mask,
            Sides::Both,
            #[inline(always)]
            move |index, solid, sweep, pose| {
                test(index, solid, sweep, pose);
                Cutoff::NONE
            },
        );
    }

    /// The same, where `test` returns the hit to beat. Solids that cannot beat it may be left out.
    #[inline(always)]
    fn search(
        &mut self,
        sweep: &Sweep,
        mask: Contents,
        sides: Sides,
        mut test: impl FnMut(SolidId, &Solid, &Sweep, Option<&Pose>) -> Cutoff,
    ) {
        let world = self.world;
        let bodies = self.bodies;
        let region = sweep.bounds();
        match self.near.covering(world, &region, sweep.end - sweep.start, mask) {
            Some((solids, clusters)) => {
                for &index in solids {
                    let solid = &world.solids[index.index()];
                    if solid.bounds.overlaps(&region) && is_present_and_unmoved(solid, bodies, mask) {
                        test(index, solid, sweep, None);
                    }
                }
                if !clusters.is_empty() {
                    visit_clusters(world, bodies, clusters, sweep, mask, sides, &mut test);
                }
            }
            None => self.visit_along(sweep, mask, sides, &mut test),
        }
        if bodies.any_moved() && bodies.may_have_moved_into(&with_any_turn(sweep)) {
            self.visit_moved(sweep, mask, &mut test);
        }
    }

    #[inline(never)]
    fn visit_along(&self, sweep: &Sweep, mask: Contents, sides: Sides, test: &mut Test<'_>) {
        let region = sweep.bounds();
        self.world.search_along(sweep, |found| match found {
            Found::Solid(index) => {
                let solid = &self.world.solids[index.index()];
                if solid.bounds.overlaps(&region) && is_present_and_unmoved(solid, self.bodies, mask) {
                    test(index, solid, sweep, None);
                }
            }
            Found::Cluster(cluster) => visit_clusters(self.world, self.bodies, &[cluster], sweep, mask, sides, test),
        });
    }

    #[inline(never)]
    fn visit_moved(&self, sweep: &Sweep, mask: Contents, test: &mut Test<'_>) {
        self.bodies.visit_moved(&with_any_turn(sweep), |pose, solids| {
            let undo = |point: Vec3A| pose.undo(point.into()).into();
            let local = Sweep { start: undo(sweep.start), end: undo(sweep.end), reach: sweep.reach };
            for &index in solids {
                let solid = &self.world.solids[index.index()];
                if solid.contents.intersects(mask) && solid.bounds.overlaps(&local.bounds()) {
                    test(index, solid, &local, Some(pose));
                }
            }
        });
    }
}

/// `clusters` are in order of their tops, highest first. It is out of line so that a trace among brushes stays small.
#[inline(never)]
fn visit_clusters(
    world: &World,
    bodies: &Bodies,
    clusters: &[ClusterId],
    sweep: &Sweep,
    mask: Contents,
    sides: Sides,
    test: &mut Test<'_>,
) {
    let passage = if sides == Sides::Front { sweep.end - sweep.start } else { Vec3A::ZERO };
    let mut probe = Probe::whole(sweep);
    let mut cutoff = Cutoff::NONE;
    for &id in clusters {
        let bounds = world.clusters.bounds(id);
        if bounds.max.z < probe.region.min.z {
            break;
        }
        if !bounds.overlaps(&probe.region) {
            continue;
        }
        let cluster = world.clusters.get(id);
        for place in cluster.candidates(&probe.region, passage) {
            let lid = &cluster.lids[place];
            if probe.is_clear_of(lid) {
                continue;
            }
            let index = cluster.solids[place];
            // On level ground, every triangle under the hull is hit at once.
            let loses_a_tie = cutoff.fraction < 1.0 && index > cutoff.solid;
            if loses_a_tie && sweep.enters_no_sooner(lid, cutoff.fraction) {
                continue;
            }
            let solid = &world.solids[index.index()];
            if !is_present_and_unmoved(solid, bodies, mask) {
                continue;
            }
            let to_beat = test(index, solid, sweep, None);
            if to_beat.fraction < cutoff.fraction {
                probe = Probe::until(sweep, to_beat.fraction);
            }
            cutoff = to_beat;
        }
    }
}

/// As in the engine, the hull is carried into a turned body's frame and keeps its size there, so it reaches farther.
#[inline(always)]
fn with_any_turn(sweep: &Sweep) -> FastBounds {
    sweep.bounds().grown(sweep.reach.element_sum())
}

type Test<'a> = dyn FnMut(SolidId, &Solid, &Sweep, Option<&Pose>) -> Cutoff + 'a;

/// Whether a solid has one of the contents in `mask`, is switched on, and is still where the search tree has it.
#[inline]
fn is_present_and_unmoved(solid: &Solid, bodies: &Bodies, mask: Contents) -> bool {
    let state = solid.body.map(|body| &bodies.states[body.index()]);
    solid.contents.intersects(mask) && state.is_none_or(|state| state.present && state.slot.is_none())
}

#[inline(always)]
fn sweep(hull: Hull, start: Vec3, end: Vec3) -> Sweep {
    let centre = Vec3A::from(start + hull.centre);
    Sweep { start: centre, end: centre + Vec3A::from(end - start), reach: hull.reach.into() }
}
