//! What a run left out: the shortcuts that a map's author wants to hear of.

use crate::collision::{Bounds, Neighbourhood, Part, Shape, SolidId, Vec3};
use crate::game::{Level, Simulation};
use crate::map::ZoneKind;
use crate::movement::Parameters;
use crate::runs::Outcome;
use crate::workbench::faces::{Face, group_by_touch, ramps};
use crate::workbench::navigation::{Relevance, Stage};
use std::collections::BTreeSet;

/// Sloped faces with less area than this in all are decoration, and not a ramp.
const MIN_RAMP_AREA: f32 = 256.0 * 256.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skipped {
    pub checkpoints: Vec<u32>,
    pub ramps: Vec<SkippedRamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SkippedRamp {
    pub stage: u32,
    /// The brush of its largest face, and that face's middle.
    pub brush: u32,
    pub position: Vec3,
    /// The run rode this ramp, but cut across the part of it that lies here.
    pub is_a_part: bool,
}

/// Where a run went, and what it touched.
#[derive(Default)]
pub struct Trail {
    pub origins: Vec<Vec3>,
    solids: BTreeSet<SolidId>,
}

impl Trail {
    pub fn note(&mut self, simulation: &Simulation) {
        self.origins.push(simulation.player().origin);
        self.solids.extend(simulation.report().contacts.iter().map(|contact| contact.solid));
    }

    fn distance_to(&self, place: Vec3) -> f32 {
        self.origins.iter().map(|origin| origin.distance(place)).fold(f32::MAX, f32::min)
    }

    fn passes_near(&self, face: &Face) -> bool {
        /// A rider who flies over a face within this distance of it has gone the way that it leads.
        const NEAR: Vec3 = Vec3::new(384.0, 384.0, 640.0);
        let bounds = face.bounds().grown(NEAR);
        self.origins.iter().any(|&origin| bounds.contains(origin))
    }
}

/// What a finished run skipped.
pub fn find(level: &Level, parameters: &Parameters, stages: &[Stage], outcome: &Outcome, trail: &Trail) -> Skipped {
    Skipped { checkpoints: skipped_checkpoints(level, outcome), ramps: skipped_ramps(level, parameters, stages, trail) }
}

/// In order. Checkpoints belong to a whole track, so the run of a single stage skips none.
fn skipped_checkpoints(level: &Level, outcome: &Outcome) -> Vec<u32> {
    if outcome.course.stage.is_some() {
        return Vec::new();
    }
    let mut skipped = BTreeSet::new();
    for zone in level.zones() {
        let is_checkpoint = zone.kind == ZoneKind::Checkpoint && zone.track == outcome.course.track;
        if is_checkpoint && !outcome.checkpoints.iter().any(|split| split.number == zone.number) {
            skipped.insert(zone.number);
        }
    }
    skipped.into_iter().collect()
}

fn skipped_ramps(level: &Level, parameters: &Parameters, stages: &[Stage], trail: &Trail) -> Vec<SkippedRamp> {
    let near = &mut Neighbourhood::default();
    // A face knows its part but not its solid, so parts are compared, by their address.
    let touched_parts: BTreeSet<*const Part> =
        trail.solids.iter().map(|&solid| std::ptr::from_ref(level.world().part_of(solid))).collect();
    let is_touched = |face: &Face| touched_parts.contains(&std::ptr::from_ref(face.part));
    let (ridden, unridden): (Vec<_>, Vec<_>) =
        ramps(level, parameters).into_iter().partition(|faces| faces.iter().any(is_touched));

    let mut lanes: Vec<Lane> = ridden.iter().map(|faces| Lane::of(faces, stages, near)).collect();
    let mut candidates: Vec<(SkippedRamp, Lane)> = Vec::new();
    for faces in &unridden {
        if let Some(ramp) = describe_ramp(faces, stages, near) {
            candidates.push((ramp, Lane::of(faces, stages, near)));
        }
    }
    // Of two lanes that were both skipped, the nearer is the one to name.
    candidates.sort_by_cached_key(|(ramp, _)| trail.distance_to(ramp.position) as u32);
    let mut skipped = Vec::new();
    for (ramp, lane) in candidates {
        if !lanes.iter().any(|other| other.runs_beside(&lane)) {
            skipped.push(ramp);
            lanes.push(lane);
        }
    }
    for faces in ridden {
        skipped.extend(cut_parts(faces, trail, stages, near));
    }
    skipped.sort_by_key(|ramp| (ramp.stage, ramp.brush));
    skipped
}

/// A ramp as one of several that a rider may choose from.
struct Lane {
    bounds: Bounds,
    area: f32,
    /// The first stage whose route passes it, and how far its nearest face is from that stage's end.
    way_on: Option<(u32, f32)>,
}

impl Lane {
    fn of(faces: &[Face], stages: &[Stage], near: &mut Neighbourhood) -> Self {
        let way_on_in = |stage: &Stage| {
            let hull = stage.map.grid.links.hull;
            let mut distance_of = |face: &Face| {
                let cell = stage.map.grid.locate(near, face.origin_at(hull, face.centre()) + hull.centre)?;
                Some(stage.by_ramps.of_cell(cell)?.distance)
            };
            Some((stage.number, faces.iter().filter_map(&mut distance_of).reduce(f32::min)?))
        };
        let way_on = stages.iter().find_map(way_on_in);
        Self { bounds: bounds_of(faces), area: faces.iter().map(Face::area).sum(), way_on }
    }

    /// Whether the two are alike, as high as each other, and at the same part of the course.
    fn runs_beside(&self, other: &Self) -> bool {
        const SAME_HEIGHT: f32 = 16.0;
        const SAME_AREA_SHARE: f32 = 0.1;
        const SAME_PLACE_SHARE: f32 = 0.75;
        let height_gap =
            (self.bounds.min.z - other.bounds.min.z).abs().max((self.bounds.max.z - other.bounds.max.z).abs());
        let (Some((stage, distance)), Some((other_stage, other_distance))) = (self.way_on, other.way_on) else {
            return false;
        };
        let length = self.bounds.size().truncate().length();
        height_gap < SAME_HEIGHT
            && (self.area - other.area).abs() < self.area * SAME_AREA_SHARE
            && stage == other_stage
            && (distance - other_distance).abs() < length * SAME_PLACE_SHARE
    }
}

fn bounds_of(faces: &[Face]) -> Bounds {
    Bounds::around(faces.iter().map(Face::bounds).flat_map(|bounds| [bounds.min, bounds.max]))
}

/// The parts of a ridden ramp that curve away from the run and downhill, as the turns of a spiral that it dropped off.
fn cut_parts(faces: Vec<Face>, trail: &Trail, stages: &[Stage], near: &mut Neighbourhood) -> Vec<SkippedRamp> {
    /// The middles of a part's faces differ in height by at least this.
    const LEAST_DESCENT: f32 = 256.0;
    let (passed, mut far): (Vec<Face>, Vec<Face>) = faces.into_iter().partition(|face| trail.passes_near(face));
    let Some(stage) = passed.iter().find_map(|face| stage_passing(face, stages, near)) else { return Vec::new() };
    // Cliffs are no ramps, and the other arm of a forked ramp is only another lane.
    far.retain(|face| {
        matches!(face.part.shape, Shape::Convex(_)) && !passed.iter().any(|other| are_twins(face, other))
    });
    let top_of_the_run = bounds_of(&passed).max.z;
    let mut parts = Vec::new();
    for part in group_by_touch(far) {
        let middles = Bounds::around(part.iter().map(Face::centre));
        let area: f32 = part.iter().map(Face::area).sum();
        let leads_down = middles.size().z >= LEAST_DESCENT && middles.max.z < top_of_the_run;
        if area >= MIN_RAMP_AREA && leads_down && curves(&part) {
            let middle = &part[part.len() / 2];
            parts.push(SkippedRamp { stage, brush: middle.part.id, position: middle.centre(), is_a_part: true });
        }
    }
    parts
}

/// Whether two faces could be mirror images.
fn are_twins(a: &Face, b: &Face) -> bool {
    (a.centre().z - b.centre().z).abs() < 2.0 && (a.area() - b.area()).abs() < a.area() * 0.02
}

/// Whether some of these faces turn by over 45° from the first. The two sides of a straight ramp do not.
fn curves(faces: &[Face]) -> bool {
    let facing = |face: &Face| face.plane.normal.truncate().normalize_or_zero();
    faces.iter().any(|face| facing(face).dot(facing(&faces[0])).abs() < std::f32::consts::FRAC_1_SQRT_2)
}

/// `None` if too little of the ramp lies on the route for it to be worth reporting.
fn describe_ramp(faces: &[Face], stages: &[Stage], near: &mut Neighbourhood) -> Option<SkippedRamp> {
    let mut on_the_route: Vec<(&Face, u32)> = Vec::new();
    for face in faces {
        if let Some(stage) = stage_passing(face, stages, near) {
            on_the_route.push((face, stage));
        }
    }
    let &(largest, stage) = on_the_route.iter().max_by(|(a, _), (b, _)| a.area().total_cmp(&b.area()))?;
    let area: f32 = on_the_route.iter().map(|(face, _)| face.area()).sum();
    let ramp = SkippedRamp { stage, brush: largest.part.id, position: largest.centre(), is_a_part: false };
    (area >= MIN_RAMP_AREA).then_some(ramp)
}

/// The number of the first stage whose route passes the middle of a face.
fn stage_passing(face: &Face, stages: &[Stage], near: &mut Neighbourhood) -> Option<u32> {
    let hull = stages.first()?.map.grid.links.hull;
    let place = face.origin_at(hull, face.centre()) + hull.centre;
    let stage = stages.iter().find(|stage| stage.relevance(near, place, None) == Relevance::OnTheRoute)?;
    Some(stage.number)
}
