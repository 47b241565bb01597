//! The faults of a map's zones: those that are missing, and those that no player can touch.

use super::finding::{Finding, FindingKind};
use super::inspect::brushes_trapping_player;
use crate::collision::{Bounds, Contents, Hull, Neighbourhood, SURFACE_GAP, SolidId, Vec3};
use crate::game::Level;
use crate::map::{Track, Zone, ZoneKind};
use crate::movement::Size;
use std::collections::{BTreeSet, VecDeque};

/// The search for a free place does not divide a box that is thinner than this.
const THINNEST_BOX: f32 = 0.25;
/// A zone with no free place in this many boxes is taken to have none.
const MOST_BOXES: usize = 20_000;

/// Tracks that lack a start or an end, or skip a stage's number.
pub fn missing_zones(level: &Level) -> Vec<Finding> {
    // The main track is checked even on a map with no zones.
    let mut tracks = BTreeSet::from([Track::MAIN]);
    for zone in level.zones() {
        if matches!(zone.kind, ZoneKind::Start | ZoneKind::End | ZoneKind::Stage) {
            tracks.insert(zone.track);
        }
    }

    let mut findings = Vec::new();
    for track in tracks {
        let name = if track.is_main() { "the main track".to_owned() } else { format!("bonus {track}") };
        let position = level.start_of(track, 1).unwrap_or(level.spawn()).origin;
        let mut missing_kinds = Vec::new();
        for kind in [ZoneKind::Start, ZoneKind::End] {
            if !level.has_zone(kind, track) {
                missing_kinds.push(kind.name());
            }
        }
        if !missing_kinds.is_empty() {
            let message = format!("{name} has no {} zone, so it cannot be timed", missing_kinds.join(" and no "));
            findings.push(Finding::new(FindingKind::MissingZone, position, message));
        }
        for (stage, next_stage) in level.stages(track).zip(level.stages(track).skip(1)) {
            if next_stage - stage > 1 {
                let message = format!("{name} has no zone for stage {}, but has one for {next_stage}", stage + 1);
                findings.push(Finding::new(FindingKind::MissingZone, position, message));
            }
        }
    }
    findings
}

pub fn zones_in_solid(level: &Level, size: Size) -> Vec<Finding> {
    // A ducked player gets wherever a standing one does.
    let hull = Hull::upright(size.width, size.ducked_height.min(size.standing_height));
    let mut findings = Vec::new();
    for zone in level.zones() {
        // A custom spawn is only a place, and does nothing when it is touched.
        if zone.kind == ZoneKind::CustomSpawn || can_be_touched(level, hull, zone) {
            continue;
        }
        let position = zone.bounds.centre();
        let message = format!("this {} zone is inside solid brushes, where no player can touch it", zone.kind.name());
        let brushes = brushes_trapping_player(level, hull, position - hull.centre);
        findings.push(Finding { brushes, ..Finding::new(FindingKind::ZoneInSolid, position, message) });
    }
    findings
}

/// Whether a player fits at any of the places from which they would touch the zone.
///
/// A grid of places would miss a narrow gap, so the box of them is halved again and again. Solids are convex: one
/// that blocks all eight corners of a box blocks all of it, and that box needs no more search.
fn can_be_touched(level: &Level, hull: Hull, zone: &Zone) -> bool {
    let near = &mut Neighbourhood::default();
    // A player keeps this gap from every solid, and so never touches a zone that only lies flush with one.
    let mut boxes = VecDeque::from([zone.bounds.grown(hull.reach - SURFACE_GAP)]);
    for _ in 0..MOST_BOXES {
        let Some(hull_centres) = boxes.pop_front() else { break };
        let corners = hull_centres.corners().map(|place| Corner::at(level, near, hull, place));
        if corners.iter().any(|corner| corner.blockers.is_empty()) {
            return true;
        }
        if !share_a_blocker(corners.iter())
            && let Some(axis) = axis_to_halve(hull_centres, &corners)
        {
            boxes.extend(halves(hull_centres, axis));
        }
    }
    false
}

/// A corner of a box of places for the middle of the player's hull.
struct Corner {
    place: Vec3,
    /// The solids that a player there would be in, for as long as the map runs.
    blockers: Vec<SolidId>,
}

impl Corner {
    fn at(level: &Level, near: &mut Neighbourhood, hull: Hull, place: Vec3) -> Self {
        let mut blockers = Vec::new();
        level.scene_at_start(near).overlapping(hull, place - hull.centre, Contents::SOLID, |solid| {
            if !may_give_way(level, solid) {
                blockers.push(solid);
            }
        });
        Self { place, blockers }
    }
}

/// Whether a solid can open or break, or has a name by which the map could move or remove it.
fn may_give_way(level: &Level, solid: SolidId) -> bool {
    let Some(id) = level.world().part_of(solid).entity else { return false };
    let entity = &level.map().entities[id.index()];
    !entity.name().is_empty() || entity.class.contains("door") || entity.class.contains("breakable")
}

fn share_a_blocker<'a>(mut corners: impl Iterator<Item = &'a Corner> + Clone) -> bool {
    let Some(first) = corners.next() else { return false };
    first.blockers.iter().any(|solid| corners.clone().all(|corner| corner.blockers.contains(solid)))
}

/// Where each of two opposite sides of the box is within one solid, any gap lies between them, so that axis comes
/// first. Otherwise it is the longest. Nothing if the box is too small to halve.
fn axis_to_halve(bounds: Bounds, corners: &[Corner]) -> Option<usize> {
    let size = bounds.size();
    let is_side_blocked =
        |axis: usize, side: Vec3| share_a_blocker(corners.iter().filter(|corner| corner.place[axis] == side[axis]));
    match (0..3).find(|&axis| is_side_blocked(axis, bounds.min) && is_side_blocked(axis, bounds.max)) {
        Some(axis) if size[axis] > THINNEST_BOX => Some(axis),
        None if size.max_element() > THINNEST_BOX => Some(size.max_position()),
        _ => None,
    }
}

fn halves(bounds: Bounds, axis: usize) -> [Bounds; 2] {
    let mut lower = bounds;
    let mut upper = bounds;
    lower.max[axis] = bounds.centre()[axis];
    upper.min[axis] = bounds.centre()[axis];
    [lower, upper]
}
