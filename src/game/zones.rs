//! Timer zones: finding them among a map's entities, and giving each its shape.

use crate::collision::{Bounds, Contents, Convex, Part, Shape};
use crate::map::{Entity, Map, Zone, ZoneKind, ZoneTarget};

/// Boxes drawn on a floor can be flat, and a solid needs some thickness.
const THINNEST_BOX: f32 = 0.125;

/// The map's zones with their bounds made exact, and a part for each piece of each.
pub(super) fn resolve(map: &Map) -> (Vec<Zone>, Vec<Part>) {
    let zones: Vec<(Zone, Vec<u32>)> = if map.zones.is_empty() {
        (0..).zip(&map.entities).filter_map(|(index, entity)| Some((zone_of_entity(entity)?, vec![index]))).collect()
    } else {
        map.zones.iter().map(|zone| (zone.clone(), targets_of(map, zone))).collect()
    };
    let mut shapes_by_entity = vec![Vec::new(); map.entities.len()];
    for part in &map.parts {
        if let Some(shapes) = part.entity.and_then(|entity| shapes_by_entity.get_mut(entity as usize)) {
            shapes.push(&part.shape);
        }
    }
    let (mut resolved, mut parts) = (Vec::new(), Vec::new());
    for (zone, entities) in zones {
        let mut shapes: Vec<Shape> = entities
            .iter()
            .flat_map(|&entity| &shapes_by_entity[entity as usize])
            .map(|&shape| shape.clone())
            .collect();
        if shapes.is_empty() && !zone.bounds.is_empty() {
            let padding = (THINNEST_BOX - zone.bounds.size()).max(crate::collision::Vec3::ZERO);
            shapes.extend(Convex::from_bounds(zone.bounds.grown(padding)).map(Shape::Convex));
        }
        let Some(bounds) = shapes.iter().map(Shape::bounds).reduce(Bounds::union) else { continue };
        let id = resolved.len() as u32;
        parts.extend(shapes.into_iter().map(|shape| Part { contents: Contents::ZONE, ..Part::solid(id, shape) }));
        resolved.push(Zone { bounds, ..zone });
    }
    (resolved, parts)
}

fn targets_of(map: &Map, zone: &Zone) -> Vec<u32> {
    let is_target = |entity: &Entity| match &zone.target {
        None => false,
        Some(ZoneTarget::Name(name)) => !name.is_empty() && entity.name().eq_ignore_ascii_case(name),
        Some(ZoneTarget::HammerId(id)) => entity.text("hammerid") == id,
        Some(ZoneTarget::Origin(origin)) => {
            entity.get("origin").is_some() && entity.origin().abs_diff_eq(*origin, 0.01)
        }
    };
    (0..).zip(&map.entities).filter(|(_, entity)| is_target(entity)).map(|(index, _)| index).collect()
}

fn zone_of_entity(entity: &Entity) -> Option<Zone> {
    let (kind, track, number) = momentum_zone(entity).or_else(|| named_zone(&entity.name().to_ascii_lowercase()))?;
    Some(Zone { kind, track, number, bounds: Bounds::EMPTY, target: None, destination: None })
}

fn momentum_zone(entity: &Entity) -> Option<(ZoneKind, u32, u32)> {
    let kind = match entity.class.strip_prefix("trigger_momentum_timer_")? {
        "start" => ZoneKind::Start,
        "stage" => ZoneKind::Stage,
        "checkpoint" => ZoneKind::Checkpoint,
        "stop" => ZoneKind::End,
        _ => return None,
    };
    let number = ["zone_number", "stage", "checkpoint"].map(|key| entity.number(key) as u32).into_iter().max()?;
    Some((kind, entity.number("track_number") as u32, number))
}

fn named_zone(name: &str) -> Option<(ZoneKind, u32, u32)> {
    let words: Vec<&str> = name.strip_prefix("mod_zone_")?.split('_').collect();
    let (track, words) = match words.as_slice() {
        ["bonus", track, rest @ ..] if !rest.is_empty() => (track.parse().ok()?, rest),
        ["bonus", rest @ ..] => (1, rest),
        all => (0, all),
    };
    match words {
        ["start"] => Some((ZoneKind::Start, track, 0)),
        ["end"] => Some((ZoneKind::End, track, 0)),
        ["checkpoint", number] => Some((ZoneKind::Checkpoint, track, number.parse().ok()?)),
        ["stage", number] => Some((ZoneKind::Stage, track, number.parse().ok()?)),
        _ => None,
    }
}
