//! What a run left out: the shortcuts that a map's author wants to hear of.

use crate::collision::{Neighbourhood, Part, SolidId, Vec3};
use crate::game::Level;
use crate::map::ZoneKind;
use crate::movement::Parameters;
use crate::runs::Outcome;
use crate::workbench::faces::{Face, ramps};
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
}

/// What a finished run skipped. `touched_solids` holds the solids that it met.
pub fn find(
    level: &Level,
    parameters: &Parameters,
    stages: &[Stage],
    outcome: &Outcome,
    touched_solids: &BTreeSet<SolidId>,
) -> Skipped {
    Skipped {
        checkpoints: skipped_checkpoints(level, outcome),
        ramps: skipped_ramps(level, parameters, stages, touched_solids),
    }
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

fn skipped_ramps(
    level: &Level,
    parameters: &Parameters,
    stages: &[Stage],
    touched_solids: &BTreeSet<SolidId>,
) -> Vec<SkippedRamp> {
    let near = &mut Neighbourhood::default();
    // A face knows its part but not its solid, so parts are compared, by their address.
    let touched_parts: BTreeSet<*const Part> =
        touched_solids.iter().map(|&solid| std::ptr::from_ref(level.world().part_of(solid))).collect();
    let mut skipped = Vec::new();
    for faces in ramps(level, parameters) {
        let is_touched = faces.iter().any(|face| touched_parts.contains(&std::ptr::from_ref(face.part)));
        if !is_touched && let Some(ramp) = describe_ramp(&faces, stages, near) {
            skipped.push(ramp);
        }
    }
    skipped.sort_by_key(|ramp| (ramp.stage, ramp.brush));
    skipped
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
    if area >= MIN_RAMP_AREA {
        Some(SkippedRamp { stage, brush: largest.part.id, position: largest.centre() })
    } else {
        None
    }
}

/// The number of the first stage whose route passes the middle of a face.
fn stage_passing(face: &Face, stages: &[Stage], near: &mut Neighbourhood) -> Option<u32> {
    let hull = stages.first()?.map.grid.links.hull;
    let place = face.origin_at(face.centre()) + hull.centre;
    let stage = stages.iter().find(|stage| stage.relevance(near, place, None) == Relevance::OnTheRoute)?;
    Some(stage.number)
}
