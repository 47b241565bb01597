//! What a run left out: the shortcuts that a map's author wants to hear of.

use crate::collision::{Neighbourhood, Part, Vec3};
use crate::game::Level;
use crate::map::ZoneKind;
use crate::movement::Parameters;
use crate::runs::Outcome;
use crate::workbench::faces::{Face, ramps};
use crate::workbench::navigation::{Relevance, Stage};
use std::collections::BTreeSet;

/// Sloped faces of less area in all are trim.
const SMALLEST_RAMP_AREA: f32 = 256.0 * 256.0;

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

/// `touched` holds the solids that the run met.
pub fn find(
    level: &Level,
    parameters: &Parameters,
    stages: &[Stage],
    outcome: &Outcome,
    touched: &BTreeSet<u32>,
) -> Skipped {
    let is_missed = |number: &u32| outcome.checkpoints.iter().all(|split| split.number != *number);
    let zones = level.zones().iter().filter(|zone| zone.kind == ZoneKind::Checkpoint);
    let zones = zones.filter(|zone| zone.track == outcome.course.track && outcome.course.stage.is_none());
    let checkpoints: BTreeSet<u32> = zones.map(|zone| zone.number).filter(is_missed).collect();

    let near = &mut Neighbourhood::default();
    let touched: BTreeSet<*const Part> = touched.iter().map(|&solid| level.world().part_of(solid) as _).collect();
    let mut skipped = Vec::new();
    for faces in ramps(level, parameters) {
        if faces.iter().any(|face| touched.contains(&std::ptr::from_ref(face.part))) {
            continue;
        }
        let mut stage_of = |face: &Face| {
            let hull = stages.first()?.map.grid.links.hull;
            let place = face.origin_at(face.centre()) + hull.centre;
            let passing = stages.iter().filter(|it| it.relevance(near, place, None) == Relevance::OnTheRoute);
            passing.map(|stage| stage.number).next()
        };
        let ridable: Vec<(&Face, u32)> = faces.iter().filter_map(|face| Some((face, stage_of(face)?))).collect();
        let largest = ridable.iter().max_by(|a, b| a.0.area().total_cmp(&b.0.area()));
        if let Some(&(face, stage)) = largest
            && ridable.iter().map(|(face, _)| face.area()).sum::<f32>() >= SMALLEST_RAMP_AREA
        {
            skipped.push(SkippedRamp { stage, brush: face.part.id, position: face.centre() });
        }
    }
    skipped.sort_by_key(|ramp| (ramp.stage, ramp.brush));
    Skipped { checkpoints: checkpoints.into_iter().collect(), ramps: skipped }
}
