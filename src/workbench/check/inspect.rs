//! The faults that can be seen without riding: in brushes, spawns, teleports and zones.

use super::SMALLEST_RAMP_AREA;
use super::finding::{Finding, FindingKind};
use crate::collision::{Contents, Hull, Neighbourhood, Vec3};
use crate::game::Level;
use crate::map::{Track, Zone, ZoneKind};
use crate::movement::{Parameters, STANDING_HULL};
use crate::workbench::faces::{Face, faces_of, solid_faces};
use std::collections::{BTreeMap, BTreeSet};

/// A walkable slope whose normal's Z is within this of the limit was probably meant to be surfed. It takes in 45°.
const BARELY_WALKABLE: f32 = 0.02;
/// A slope that rises by less is a chamfer, however long it is.
const LOWEST_RAMP: f32 = 96.0;
/// The game frees a player who is no deeper in solid than this, so the hull tested is that much smaller.
const TOLERATED_DEPTH: f32 = 0.125;
/// Two arrivals nearer than this are the same one, listed twice.
const SAME_ARRIVAL_DISTANCE: f32 = 2.0;

pub fn find(level: &Level, parameters: &Parameters) -> Vec<Finding> {
    let mut findings = broken_brushes(level);
    findings.extend(walkable_ramps(level, parameters));
    findings.extend(arrivals_in_solid(level));
    findings.extend(teleports_without_target(level));
    findings.extend(missing_zones(level));
    findings.extend(zones_in_solid(level));
    findings
}

fn broken_brushes(level: &Level) -> Vec<Finding> {
    let mut findings = Vec::new();
    for brush in &level.map().broken_brushes {
        let message = format!("brush {} is left out: {}", brush.id, brush.cause);
        let finding = Finding::new(FindingKind::BrokenBrush, brush.position, message);
        findings.push(Finding { brushes: vec![brush.id], ..finding });
    }
    findings
}

/// The barely walkable faces of one brush.
struct Slope {
    /// Of all the faces together.
    area: f32,
    /// Of the first face.
    centre: Vec3,
    /// Of the first face.
    normal_z: f32,
}

/// Slopes that look like ramps, but are just too flat to surf.
fn walkable_ramps(level: &Level, parameters: &Parameters) -> Vec<Finding> {
    let limit = parameters.standable_normal;
    let barely_walkable = limit..limit + BARELY_WALKABLE;
    let near = &mut Neighbourhood::default();
    let mut slopes_by_brush = BTreeMap::new();
    for face in solid_faces(level) {
        let normal_z = face.plane.normal.z;
        if !barely_walkable.contains(&normal_z) || is_chamfer(&face) {
            continue;
        }
        let centre = face.centre();
        let is_buried = level.scene_at_start(near).is_blocked(STANDING_HULL, face.origin_at(centre));
        if !is_buried {
            let slope = slopes_by_brush.entry(face.part.id).or_insert(Slope { area: 0.0, centre, normal_z });
            slope.area += face.area();
        }
    }

    let mut findings = Vec::new();
    for (brush, slope) in slopes_by_brush {
        if slope.area >= SMALLEST_RAMP_AREA {
            let message = format!(
                "brush {brush} slopes at {:.1}°, so it is walked on: a ramp needs more than {:.2}°",
                slope_in_degrees(slope.normal_z),
                slope_in_degrees(limit)
            );
            let finding = Finding::new(FindingKind::WalkableRamp, slope.centre, message);
            findings.push(Finding { brushes: vec![brush], ..finding });
        }
    }
    findings
}

fn slope_in_degrees(normal_z: f32) -> f32 {
    libm::acosf(normal_z).to_degrees()
}

/// Whether a slope only takes the edge off a block: it is low, or smaller than both the top and the side that it joins.
fn is_chamfer(slope: &Face) -> bool {
    /// The cosine of the angle within which two faces face the same way.
    const SAME_WAY: f32 = 0.99;
    if slope.bounds().size().z < LOWEST_RAMP {
        return true;
    }
    let faces = faces_of(slope.part);
    let has_larger_face_towards = |direction: Vec3| {
        faces.iter().any(|face| face.plane.normal.dot(direction) > SAME_WAY && face.area() > slope.area())
    };
    let outward = slope.plane.normal.with_z(0.0).normalize_or_zero();
    has_larger_face_towards(Vec3::Z) && has_larger_face_towards(outward)
}

/// The ids of the brushes that a player standing at `origin` is stuck in.
fn brushes_trapping_player(level: &Level, origin: Vec3) -> Vec<u32> {
    let mut brushes = BTreeSet::new();
    let hull = Hull { reach: STANDING_HULL.reach - TOLERATED_DEPTH, ..STANDING_HULL };
    let near = &mut Neighbourhood::default();
    level.scene_at_start(near).overlapping(hull, origin, Contents::SOLID, |solid| {
        brushes.insert(level.world().part_of(solid).id);
    });
    brushes.into_iter().collect()
}

/// A place where the map puts a player: a spawn, or a teleport's destination.
struct Arrival {
    /// What to report if it is inside a solid.
    kind: FindingKind,
    origin: Vec3,
    label: String,
}

fn arrivals(level: &Level) -> Vec<Arrival> {
    let targets = teleport_targets(level);
    let mut arrivals = Vec::new();
    for entity in &level.map().entities {
        let kind = if entity.class.starts_with("info_player_") {
            FindingKind::SpawnInSolid
        } else if entity.class == "info_teleport_destination" || targets.contains(&entity.name().to_lowercase()) {
            FindingKind::DestinationInSolid
        } else {
            continue;
        };
        arrivals.push(Arrival { kind, origin: entity.origin(), label: entity.label() });
    }
    for zone in level.zones() {
        if zone.kind == ZoneKind::Teleport
            && let Some(origin) = zone.destination
        {
            let label = "a teleport zone's destination".to_owned();
            arrivals.push(Arrival { kind: FindingKind::DestinationInSolid, origin, label });
        }
    }
    let label = "the spawn".to_owned();
    arrivals.push(Arrival { kind: FindingKind::SpawnInSolid, origin: level.spawn().origin, label });
    arrivals
}

/// The names, in lower case, of the entities that teleports put a player right on.
/// A teleport with a landmark does not count: it keeps the player's offset from that landmark.
fn teleport_targets(level: &Level) -> BTreeSet<String> {
    let mut targets = BTreeSet::new();
    for entity in &level.map().entities {
        let target = entity.text("target");
        if entity.class.contains("teleport") && entity.text("landmark").is_empty() && !target.is_empty() {
            targets.insert(target.to_lowercase());
        }
    }
    targets
}

fn arrivals_in_solid(level: &Level) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for Arrival { kind, origin, label } in arrivals(level) {
        let brushes = brushes_trapping_player(level, origin);
        let Some(&first_brush) = brushes.first() else { continue };
        let is_reported = findings.iter().any(|known| {
            let is_same_place = known.position.distance(origin) < SAME_ARRIVAL_DISTANCE;
            // A row of spawns sunk in one floor is one fault.
            let are_both_spawns = known.kind == FindingKind::SpawnInSolid && kind == FindingKind::SpawnInSolid;
            known.brushes == brushes && (is_same_place || are_both_spawns)
        });
        if !is_reported {
            let message = format!("a player at {label} is inside brush {first_brush}");
            findings.push(Finding { brushes, ..Finding::new(kind, origin, message) });
        }
    }
    findings
}

fn teleports_without_target(level: &Level) -> Vec<Finding> {
    let mut findings = Vec::new();
    for link in level.teleport_links().filter(|link| link.destination.is_none()) {
        let entity = &level.map().entities[link.entity.index()];
        let message = match entity.text("target") {
            "" => format!("{} has no target", entity.label()),
            target => format!("{} leads to `{target}`, and no entity has that name", entity.label()),
        };
        let position = if link.bounds.is_empty() { entity.origin() } else { link.bounds.centre() };
        let own_parts = level.world().parts().iter().filter(|part| part.entity == Some(link.entity));
        let brushes = own_parts.map(|part| part.id).collect();
        findings.push(Finding { brushes, ..Finding::new(FindingKind::TeleportWithoutTarget, position, message) });
    }
    findings
}

fn zones_in_solid(level: &Level) -> Vec<Finding> {
    let mut findings = Vec::new();
    for zone in level.zones() {
        if can_be_touched(level, zone) {
            continue;
        }
        let position = zone.bounds.centre();
        let message = format!("this {} zone is inside solid brushes, where no player can touch it", zone.kind.name());
        let brushes = brushes_trapping_player(level, position - STANDING_HULL.centre);
        findings.push(Finding { brushes, ..Finding::new(FindingKind::ZoneInSolid, position, message) });
    }
    findings
}

/// Whether a standing player fits at any point of a grid of the places from which they would touch the zone.
fn can_be_touched(level: &Level, zone: &Zone) -> bool {
    const GRID_STEPS: u8 = 24;
    let hull_centres = zone.bounds.grown(STANDING_HULL.reach - TOLERATED_DEPTH);
    let near = &mut Neighbourhood::default();
    let mut scene = level.scene_at_start(near);
    for x in 0..=GRID_STEPS {
        for y in 0..=GRID_STEPS {
            for z in 0..=GRID_STEPS {
                let shares = [x, y, z].map(|step| f32::from(step) / f32::from(GRID_STEPS));
                let hull_centre = hull_centres.min + hull_centres.size() * Vec3::from_array(shares);
                if !scene.is_blocked(STANDING_HULL, hull_centre - STANDING_HULL.centre) {
                    return true;
                }
            }
        }
    }
    false
}

/// Tracks that lack a start or an end, or skip a stage's number.
fn missing_zones(level: &Level) -> Vec<Finding> {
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
