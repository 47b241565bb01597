//! Whether zones that were drawn on another build of a map fit this one.

use crate::collision::{Bodies, Bounds, Contents, Hull, Neighbourhood, Part, Scene, Vec3, World};
use crate::map::{Map, Zone, ZoneKind};

/// A player, ducked: a start zone may be drawn low.
const PROBE: Hull = Hull::upright(32.0, 45.0);
const STANDABLE_NORMAL: f32 = 0.7;
/// Zones are drawn by hand, and some float a little above their floor.
const DEEPEST_FLOOR: f32 = 64.0;
/// The floor is looked for at this many places along each side, from each of as many heights.
const PROBES: u8 = 5;

/// The error says why they do not.
pub fn check_fit(map: &Map, zones: &[Zone]) -> Result<(), String> {
    let triggers_of = |zone: &Zone| -> Vec<u32> {
        let is_target = |entity| zone.target.as_ref().is_some_and(|target| target.names(entity));
        (0..).zip(&map.entities).filter(|(_, entity)| is_target(entity)).map(|(index, _)| index).collect()
    };
    if let Some(zone) = zones.iter().find(|zone| zone.target.is_some() && triggers_of(zone).is_empty()) {
        return Err(format!("it has no trigger for their {} zone", zone.kind.name()));
    }
    let space = |zone: &Zone| {
        let triggers = triggers_of(zone);
        let parts = map.parts.iter().filter(|part| part.entity.is_some_and(|entity| triggers.contains(&entity)));
        parts.map(|part| part.shape.bounds()).reduce(Bounds::union).unwrap_or(zone.bounds)
    };
    let mut starts = zones.iter().filter(|zone| zone.kind == ZoneKind::Start && zone.track == 0).map(space);
    if starts.any(|start| !start.is_empty() && has_floor(map, start)) {
        Ok(())
    } else {
        Err("their start has no floor".into())
    }
}

fn has_floor(map: &Map, zone: Bounds) -> bool {
    let is_trigger = |entity: u32| map.entities[entity as usize].class.starts_with("trigger_");
    let around = zone.grown(Vec3::splat(2.0 * DEEPEST_FLOOR));
    let is_near_solid = |part: &&Part| {
        part.contents.has(Contents::SOLID)
            && !part.entity.is_some_and(is_trigger)
            && part.shape.bounds().overlaps(&around)
    };
    let world = World::new(map.parts.iter().filter(is_near_solid).cloned().collect(), |_| None);
    let mut scene =
        Scene { world: &world, bodies: &Bodies::new(&world, Vec::new()), near: &mut Neighbourhood::default() };
    let shares = || (0..PROBES).map(|step| (f32::from(step) + 0.5) / f32::from(PROBES));
    let mut places = shares().flat_map(|x| shares().flat_map(move |y| shares().map(move |z| Vec3::new(x, y, z))));
    places.any(|share| {
        let from = zone.min + zone.size() * share + Vec3::Z;
        let trace = scene.trace(PROBE, from, from.with_z(zone.min.z - DEEPEST_FLOOR));
        !trace.start_solid && trace.hit.is_some_and(|hit| hit.normal.z >= STANDABLE_NORMAL)
    })
}
