//! Timer zones: finding them among a map's entities, and giving each its shape.

use crate::collision::{Bounds, Contents, Convex, EntityId, Part, Shape, Vec3};
use crate::map::{Entity, Map, Track, Zone, ZoneKind};

/// Boxes drawn on a floor can be flat, and a solid needs some thickness.
const THINNEST_BOX: f32 = 0.125;

/// One convex piece of a zone.
pub(super) struct Piece {
    pub part: Part,
    /// The trigger whose shape it has.
    pub entity: Option<EntityId>,
}

/// The map's zones, each with its exact bounds, and their pieces. They are the `stated` ones, or if there are none,
/// those that the map's entities stand for.
pub(super) fn resolve(map: &Map, parts: &[Part], stated: &[Zone]) -> (Vec<Zone>, Vec<Piece>) {
    let zones: Vec<(Zone, Vec<EntityId>)> = if stated.is_empty() {
        EntityId::enumerate(&map.entities)
            .filter_map(|(index, entity)| Some((zone_of_entity(entity)?, vec![index])))
            .collect()
    } else {
        stated.iter().map(|zone| (zone.clone(), targets_of(map, zone))).collect()
    };
    let mut shapes_by_entity = vec![Vec::new(); map.entities.len()];
    for part in parts {
        if let Some(shapes) = part.entity.and_then(|entity| shapes_by_entity.get_mut(entity.index())) {
            shapes.push(&part.shape);
        }
    }
    let mut resolved = Vec::new();
    let mut pieces = Vec::new();
    for (zone, entities) in zones {
        if zone.kind == ZoneKind::CustomSpawn {
            if let Some(point) = zone.destination {
                resolved.push(Zone { bounds: Bounds::between(point, point), ..zone });
            }
            continue;
        }
        let shapes_of = |&entity: &EntityId| {
            shapes_by_entity[entity.index()].iter().map(move |&shape| (shape.clone(), Some(entity)))
        };
        let mut shapes: Vec<(Shape, Option<EntityId>)> = entities.iter().flat_map(shapes_of).collect();
        if shapes.is_empty() && !zone.bounds.is_empty() {
            let padding = (THINNEST_BOX - zone.bounds.size()).max(Vec3::ZERO);
            if let Ok(convex) = Convex::from_bounds(zone.bounds.grown(padding)) {
                shapes.push((Shape::Convex(convex), None));
            }
        }
        let Some(bounds) = shapes.iter().map(|(shape, _)| shape.bounds()).reduce(Bounds::union) else { continue };
        let id = resolved.len() as u32;
        for (shape, entity) in shapes {
            let part = Part { contents: Contents::ZONE, ..Part::solid(id, shape) };
            pieces.push(Piece { part, entity });
        }
        resolved.push(Zone { bounds, ..zone });
    }
    (resolved, pieces)
}

fn targets_of(map: &Map, zone: &Zone) -> Vec<EntityId> {
    let is_target = |entity| zone.target.as_ref().is_some_and(|target| target.names(entity));
    EntityId::enumerate(&map.entities).filter(|(_, entity)| is_target(entity)).map(|(index, _)| index).collect()
}

fn zone_of_entity(entity: &Entity) -> Option<Zone> {
    momentum_zone(entity).or_else(|| named_zone(&entity.name().to_ascii_lowercase()))
}

/// The zone that one of Momentum Mod's timer triggers stands for. It has no bounds yet.
fn momentum_zone(entity: &Entity) -> Option<Zone> {
    let kind = match entity.class.strip_prefix("trigger_momentum_timer_")? {
        "start" => ZoneKind::Start,
        "stage" => ZoneKind::Stage,
        "checkpoint" => ZoneKind::Checkpoint,
        "stop" => ZoneKind::End,
        _ => return None,
    };
    let number = ["zone_number", "stage", "checkpoint"].map(|key| entity.number(key) as u32).into_iter().max()?;
    let track = Track(entity.number("track_number") as u32);
    Some(Zone::new(kind, track, number, Bounds::EMPTY))
}

/// The zone that a name such as `mod_zone_bonus_2_start` stands for. It has no bounds yet.
fn named_zone(name: &str) -> Option<Zone> {
    let words: Vec<&str> = name.strip_prefix("mod_zone_")?.split('_').collect();
    let (track, words) = match words.as_slice() {
        ["bonus", track, rest @ ..] if !rest.is_empty() => (track.parse().ok()?, rest),
        ["bonus", rest @ ..] => (1, rest),
        all => (0, all),
    };
    let (kind, number) = match words {
        ["start"] => (ZoneKind::Start, 0),
        ["end"] => (ZoneKind::End, 0),
        ["checkpoint", number] => (ZoneKind::Checkpoint, number.parse().ok()?),
        ["stage", number] | ["checkpoint", _, "stage", number] => (ZoneKind::Stage, number.parse().ok()?),
        _ => return None,
    };
    Some(Zone::new(kind, Track(track), number, Bounds::EMPTY))
}
