//! The faults that can be seen without riding, in brushes, spawns and teleports.

use super::finding::{Finding, FindingKind};
use crate::collision::{Contents, EntityId, Hull, Neighbourhood, Vec3};
use crate::game::Level;
use crate::map::{Entity, ZoneKind};
use crate::runs::counted;
use std::collections::{BTreeMap, BTreeSet};

/// The game frees a player who is no deeper in solid than this, so the hull tested is that much smaller.
const TOLERATED_DEPTH: f32 = 0.125;
/// Two arrivals nearer than this are the same one, listed twice.
const SAME_ARRIVAL_DISTANCE: f32 = 2.0;

pub fn broken_brushes(level: &Level) -> Vec<Finding> {
    let mut findings = Vec::new();
    for brush in &level.map().broken_brushes {
        let message = format!("brush {} is left out: {}", brush.id, brush.cause);
        let finding = Finding::new(FindingKind::BrokenBrush, brush.position, message);
        findings.push(Finding { brushes: vec![brush.id], ..finding });
    }
    findings
}

/// The ids of the brushes that a player at `origin` is stuck in.
pub fn brushes_trapping_player(level: &Level, hull: Hull, origin: Vec3) -> Vec<u32> {
    let mut brushes = BTreeSet::new();
    let hull = Hull { reach: hull.reach - TOLERATED_DEPTH, ..hull };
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

pub fn arrivals_in_solid(level: &Level, hull: Hull) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for Arrival { kind, origin, label } in arrivals(level) {
        let brushes = brushes_trapping_player(level, hull, origin);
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

/// The teleports that name one missing target, or that name none.
struct LostTeleports<'a> {
    first: &'a Entity,
    /// Of the first.
    position: Vec3,
    ids: BTreeSet<EntityId>,
}

/// A finding for each missing target, however many of the teleports at checked places name it.
pub fn teleports_without_target(level: &Level, is_checked: impl Fn(Vec3) -> bool) -> Vec<Finding> {
    let mut teleports_by_target = BTreeMap::new();
    for link in level.teleport_links().filter(|link| link.destination.is_none()) {
        let entity = &level.map().entities[link.entity.index()];
        let position = if link.bounds.is_empty() { entity.origin() } else { link.bounds.centre() };
        if is_checked(position) {
            let new_group = LostTeleports { first: entity, position, ids: BTreeSet::new() };
            let group = teleports_by_target.entry(entity.text("target").to_lowercase()).or_insert(new_group);
            group.ids.insert(link.entity);
        }
    }
    teleports_by_target.values().map(|teleports| describe_lost_teleports(level, teleports)).collect()
}

fn describe_lost_teleports(level: &Level, teleports: &LostTeleports) -> Finding {
    let label = teleports.first.label();
    let mut message = match teleports.first.text("target") {
        "" => format!("{label} has no target"),
        target => format!("{label} leads to `{target}`, and no entity has that name"),
    };
    let others = teleports.ids.len() - 1;
    if others > 0 {
        message = format!("{message}; the same goes for {}", counted(others, "other teleport"));
    }
    let parts = level.world().parts().iter();
    let own_parts = parts.filter(|part| part.entity.is_some_and(|entity| teleports.ids.contains(&entity)));
    let brushes = own_parts.map(|part| part.id).collect();
    Finding { brushes, ..Finding::new(FindingKind::TeleportWithoutTarget, teleports.position, message) }
}
