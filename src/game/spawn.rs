//! Where the player is put at the start of the map, a track or a stage.

use crate::collision::{Bounds, Scene, Vec3};
use crate::map::{Entity, Zone};
use crate::movement::{STANDING_HULL, View};

const SPAWN_CLASSES: [&str; 4] =
    ["info_player_start", "info_player_counterterrorist", "info_player_terrorist", "info_teleport_destination"];
/// A spawn deeper in the floor than this is left there, for `check` to report.
const HIGHEST_LIFT: u16 = 128;
/// A destination just above or beside a zone still belongs to it.
const ZONE_SLACK: Vec3 = Vec3::new(16.0, 16.0, 64.0);

/// A place to stand and a way to face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub origin: Vec3,
    pub view: View,
}

impl Placement {
    fn of(entity: &Entity) -> Self {
        Self { origin: entity.origin(), view: View::from_angles(entity.angles()) }
    }
}

/// Every entity that a player can start at, in order of preference.
pub(super) fn spawn_entities(entities: &[Entity]) -> impl Iterator<Item = Placement> + '_ {
    SPAWN_CLASSES
        .iter()
        .flat_map(|class| entities.iter().filter(move |entity| entity.class == *class))
        .map(Placement::of)
}

/// The first spawn with room for a player, or else the first. Some maps use one inside a clip brush as a camera.
pub(super) fn first_free(scene: &mut Scene, entities: &[Entity]) -> Placement {
    const MOST_TRIED: usize = 64;
    let free = spawn_entities(entities).take(MOST_TRIED).find(|spawn| {
        let lifted = lifted_clear(scene, spawn.origin);
        !scene.is_blocked(STANDING_HULL, lifted)
    });
    free.or_else(|| spawn_entities(entities).next()).unwrap_or_default()
}

/// The start of a track is the middle of its zone's floor. A stage starts where the map's own teleports put the player.
pub(super) fn in_zone(zone: &Zone, entities: &[Entity], is_stage: bool) -> Placement {
    let near: Bounds = zone.bounds.grown(ZONE_SLACK);
    let is_near = |placement: &Placement| near.contains(placement.origin);
    let destinations = entities.iter().filter(|entity| entity.class == "info_teleport_destination");
    let marker = destinations.map(Placement::of).find(is_near).or_else(|| spawn_entities(entities).find(is_near));
    let view = marker.or_else(|| spawn_entities(entities).next()).unwrap_or_default().view;
    let marked = marker
        .map(|marker| marker.origin)
        .filter(|&origin| is_stage && zone.bounds.overlaps(&STANDING_HULL.at(origin)));
    Placement { origin: zone.destination.or(marked).unwrap_or(zone.bounds.floor_centre()), view }
}

/// Lifts an origin that is in or exactly on a floor until it rests just above it.
pub(super) fn lifted_clear(scene: &mut Scene, origin: Vec3) -> Vec3 {
    let mut heights = (0..=HIGHEST_LIFT).map(|lift| origin + Vec3::Z * f32::from(lift));
    match heights.find(|&lifted| !scene.is_blocked(STANDING_HULL, lifted)) {
        Some(free) if free != origin => scene.trace(STANDING_HULL, free, origin).end,
        _ => origin,
    }
}
