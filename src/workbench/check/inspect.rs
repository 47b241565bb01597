//! The faults that can be seen without riding: in brushes, spawns, teleports and zones.

use super::{Finding, FindingKind};
use crate::collision::{Contents, Hull, Neighbourhood, Vec3};
use crate::game::Level;
use crate::map::{Zone, ZoneKind};
use crate::movement::{Parameters, STANDING_HULL};
use crate::workbench::faces::{Face, faces_of, solid_faces};
use std::collections::{BTreeMap, BTreeSet};

/// A slope whose normal is within this of the limit was probably meant to be surfed. It takes in 45°.
const JUST_WALKABLE: f32 = 0.02;
/// A smaller slope is trim, and no ramp.
const SMALLEST_RAMP_AREA: f32 = 128.0 * 128.0;
/// A slope that rises by less is a chamfer, however long it is.
const LOWEST_RAMP: f32 = 96.0;
/// The game frees a player who is no deeper in solid than this, so the hull tested is that much smaller.
const TOLERATED_DEPTH: f32 = 0.125;

pub fn find(level: &Level, parameters: &Parameters) -> Vec<Finding> {
    let broken = level.map().broken_brushes.iter().map(|brush| Finding {
        brushes: vec![brush.id],
        ..Finding::new(
            FindingKind::BrokenBrush,
            brush.position,
            format!("brush {} is left out: {}", brush.id, brush.cause),
        )
    });
    broken
        .chain(walkable_ramps(level, parameters))
        .chain(places_in_solid(level))
        .chain(lost_teleports(level))
        .chain(missing_zones(level))
        .chain(zones_in_solid(level))
        .collect()
}

fn walkable_ramps(level: &Level, parameters: &Parameters) -> Vec<Finding> {
    let limit = parameters.standable_normal;
    let near = &mut Neighbourhood::default();
    let slopes = solid_faces(level).filter(|face| (limit..limit + JUST_WALKABLE).contains(&face.plane.normal.z));
    let slopes = slopes.filter(|face| !is_chamfer(face));
    let mut by_brush = BTreeMap::new();
    for face in
        slopes.filter(|face| !level.scene_at_start(near).is_blocked(STANDING_HULL, face.origin_at(face.centre())))
    {
        by_brush.entry(face.part.id).or_insert((0.0, face.centre(), face.plane.normal.z)).0 += face.area();
    }
    let degrees = |normal_z: f32| libm::acosf(normal_z).to_degrees();
    let large = by_brush.into_iter().filter(|(_, (area, ..))| *area >= SMALLEST_RAMP_AREA);
    large
        .map(|(id, (_, position, normal_z))| {
            let message = format!(
                "brush {id} slopes at {:.1}°, so it is walked on: a ramp needs more than {:.2}°",
                degrees(normal_z),
                degrees(limit)
            );
            Finding { brushes: vec![id], ..Finding::new(FindingKind::WalkableRamp, position, message) }
        })
        .collect()
}

/// Whether a slope only takes the edge off a block: it is low, or smaller than both the top and the side that it joins.
fn is_chamfer(slope: &Face) -> bool {
    /// The cosine of the angle within which two faces face the same way.
    const SAME_WAY: f32 = 0.99;
    let has_larger_face = |normal: Vec3| {
        faces_of(slope.part).iter().any(|face| face.plane.normal.dot(normal) > SAME_WAY && face.area() > slope.area())
    };
    let outward = slope.plane.normal.with_z(0.0).normalize_or_zero();
    slope.bounds().size().z < LOWEST_RAMP || has_larger_face(Vec3::Z) && has_larger_face(outward)
}

fn brushes_around(level: &Level, origin: Vec3) -> Vec<u32> {
    let mut brushes = BTreeSet::new();
    let hull = Hull { reach: STANDING_HULL.reach - TOLERATED_DEPTH, ..STANDING_HULL };
    level.scene_at_start(&mut Neighbourhood::default()).overlapping(hull, origin, Contents::SOLID, |solid| {
        brushes.insert(level.world().part_of(solid).id);
    });
    brushes.into_iter().collect()
}

fn places_in_solid(level: &Level) -> Vec<Finding> {
    let entities = &level.map().entities;
    let teleports =
        || entities.iter().filter(|entity| entity.class.contains("teleport") && entity.text("landmark").is_empty());
    let targets: BTreeSet<String> =
        teleports().map(|teleport| teleport.text("target").to_lowercase()).filter(|name| !name.is_empty()).collect();
    let mut places = Vec::new();
    for entity in entities {
        if entity.class.starts_with("info_player_") {
            places.push((FindingKind::SpawnInSolid, entity.origin(), entity.label()));
        } else if entity.class == "info_teleport_destination" || targets.contains(&entity.name().to_lowercase()) {
            places.push((FindingKind::DestinationInSolid, entity.origin(), entity.label()));
        }
    }
    for zone in level.zones().iter().filter(|zone| zone.kind == ZoneKind::Teleport) {
        places.extend(
            zone.destination
                .map(|place| (FindingKind::DestinationInSolid, place, "a teleport zone's destination".to_owned())),
        );
    }
    places.push((FindingKind::SpawnInSolid, level.spawn().origin, "the spawn".to_owned()));

    let mut findings: Vec<Finding> = Vec::new();
    for (kind, origin, label) in places {
        let brushes = brushes_around(level, origin);
        // A row of spawns sunk in one floor is one fault.
        let is_known = findings.iter().any(|known| {
            known.brushes == brushes
                && (known.position.distance(origin) < 2.0
                    || (known.kind, kind) == (FindingKind::SpawnInSolid, FindingKind::SpawnInSolid))
        });
        if let (Some(first), false) = (brushes.first(), is_known) {
            let message = format!("a player at {label} is inside brush {first}");
            findings.push(Finding { brushes, ..Finding::new(kind, origin, message) });
        }
    }
    findings
}

fn lost_teleports(level: &Level) -> impl Iterator<Item = Finding> + '_ {
    level.teleport_links().filter(|link| link.destination.is_none()).map(|link| {
        let entity = &level.map().entities[link.entity as usize];
        let message = match entity.text("target") {
            "" => format!("{} has no target", entity.label()),
            target => format!("{} leads to `{target}`, and no entity has that name", entity.label()),
        };
        let position = if link.bounds.is_empty() { entity.origin() } else { link.bounds.centre() };
        let brushes =
            level.world().parts().iter().filter(|part| part.entity == Some(link.entity)).map(|part| part.id).collect();
        Finding { brushes, ..Finding::new(FindingKind::TeleportWithoutTarget, position, message) }
    })
}

fn zones_in_solid(level: &Level) -> impl Iterator<Item = Finding> + '_ {
    const STEPS: u8 = 24;
    let is_buried = |zone: &&Zone| {
        // The centres of the hulls that touch it.
        let centres = zone.bounds.grown(STANDING_HULL.reach - TOLERATED_DEPTH);
        let shares = || (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
        let mut grid = shares().flat_map(|x| shares().flat_map(move |y| shares().map(move |z| Vec3::new(x, y, z))));
        let near = &mut Neighbourhood::default();
        let mut scene = level.scene_at_start(near);
        grid.all(|share| scene.is_blocked(STANDING_HULL, centres.min + centres.size() * share - STANDING_HULL.centre))
    };
    level.zones().iter().filter(is_buried).map(|zone| {
        let (position, kind) = (zone.bounds.centre(), zone.kind.name());
        let message = format!("this {kind} zone is inside solid brushes, where no player can touch it");
        let brushes = brushes_around(level, position - STANDING_HULL.centre);
        Finding { brushes, ..Finding::new(FindingKind::ZoneInSolid, position, message) }
    })
}

fn missing_zones(level: &Level) -> Vec<Finding> {
    let timed =
        level.zones().iter().filter(|zone| matches!(zone.kind, ZoneKind::Start | ZoneKind::End | ZoneKind::Stage));
    let tracks: BTreeSet<u32> = timed.map(|zone| zone.track).chain([0]).collect();
    let mut findings = Vec::new();
    for track in tracks {
        let name = if track == 0 { "the main track".to_owned() } else { format!("bonus {track}") };
        let position = level.start_of(track, 1).unwrap_or(level.spawn()).origin;
        let ends = [ZoneKind::Start, ZoneKind::End].into_iter().filter(|&kind| !level.has_zone(kind, track));
        let lacking: Vec<&str> = ends.map(ZoneKind::name).collect();
        if !lacking.is_empty() {
            let message = format!("{name} has no {} zone, so it cannot be timed", lacking.join(" and no "));
            findings.push(Finding::new(FindingKind::MissingZone, position, message));
        }
        for (before, after) in
            level.stages(track).zip(level.stages(track).skip(1)).filter(|(before, after)| after - before > 1)
        {
            findings.push(Finding::new(
                FindingKind::MissingZone,
                position,
                format!("{name} has no zone for stage {}, but has one for {after}", before + 1),
            ));
        }
    }
    findings
}
