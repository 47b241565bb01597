//! Where the player is put at the start of the map, a track or a stage.

use crate::collision::{Bounds, Contents, Scene, Vec3};
use crate::map::{Entity, Track, Zone};
use crate::movement::{STANDING_HULL, View};
use std::collections::BTreeMap;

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

/// Where each stage of each track begins. A track's start is its stage 1.
#[derive(Default)]
pub(super) struct Starts(pub BTreeMap<(Track, u32), Placement>);

impl Starts {
    pub fn of(&self, track: Track, stage: u32) -> Option<Placement> {
        self.0.get(&(track, stage)).copied()
    }

    /// The start of the main track, which every level has.
    pub fn spawn(&self) -> Placement {
        self.0[&(Track::MAIN, 1)]
    }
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

/// A start begins at its `destination`, or else at the middle of its floor. A stage prefers the place where the map's
/// own teleports put the player. If that is taken by a solid, the nearest free place in the zone serves.
pub(super) fn in_zone(scene: &mut Scene, index: u32, zone: &Zone, entities: &[Entity], is_stage: bool) -> Placement {
    let near: Bounds = zone.bounds.grown(ZONE_SLACK);
    let is_near = |placement: &Placement| near.contains(placement.origin);
    let destinations = entities.iter().filter(|entity| entity.class == "info_teleport_destination");
    let marker = destinations.map(Placement::of).find(is_near).or_else(|| spawn_entities(entities).find(is_near));
    let view = marker.or_else(|| spawn_entities(entities).next()).unwrap_or_default().view;
    let view = zone.view().unwrap_or(view);
    let marked = marker.map(|marker| marker.origin).filter(|&origin| zone.bounds.overlaps(&STANDING_HULL.at(origin)));
    let preferred = match (zone.destination, marked) {
        (Some(destination), _) => destination,
        (None, Some(marked)) if is_stage => marked,
        (None, _) => zone.bounds.floor_centre(),
    };
    let origin = lifted_clear(scene, preferred);
    // A stated destination may lie outside the zone on purpose.
    if !scene.is_blocked(STANDING_HULL, origin) && (zone.destination.is_some() || is_in_zone(scene, index, origin)) {
        return Placement { origin, view };
    }
    if let Some(marked) = marked {
        let lifted = lifted_clear(scene, marked);
        if !scene.is_blocked(STANDING_HULL, lifted) && is_in_zone(scene, index, lifted) {
            return Placement { origin: lifted, view };
        }
    }
    Placement { origin: free_place(scene, index, zone.bounds).unwrap_or(origin), view }
}

/// Lowers the hull from the zone's top and middle at each point of a grid, and takes the free place nearest the centre.
fn free_place(scene: &mut Scene, zone: u32, bounds: Bounds) -> Option<Vec3> {
    const GRID_SIDE: u8 = 15;
    let share = |step: u8| (f32::from(step) + 0.5) / f32::from(GRID_SIDE);
    let grid = (0..GRID_SIDE).flat_map(|x| (0..GRID_SIDE).map(move |y| Vec3::new(share(x), share(y), 0.0)));
    let mut columns: Vec<Vec3> = grid.map(|shares| bounds.min + bounds.size() * shares).collect();
    let centre = bounds.floor_centre();
    columns.sort_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)));
    for foot in columns {
        for top in [bounds.centre().z, bounds.max.z, bounds.min.z + 1.0] {
            let lowered = scene.trace(STANDING_HULL, foot.with_z(top), foot);
            if !lowered.start_solid && is_in_zone(scene, zone, lowered.end) {
                return Some(lowered.end);
            }
        }
    }
    None
}

fn is_in_zone(scene: &mut Scene, zone: u32, origin: Vec3) -> bool {
    let world = scene.world;
    let mut is_inside = false;
    scene.overlapping(STANDING_HULL, origin, Contents::ZONE, |solid| is_inside |= world.part_of(solid).id == zone);
    is_inside
}

/// Lifts an origin that is in or exactly on a floor until it rests just above it.
pub(super) fn lifted_clear(scene: &mut Scene, origin: Vec3) -> Vec3 {
    let mut heights = (0..=HIGHEST_LIFT).map(|lift| origin + Vec3::Z * f32::from(lift));
    match heights.find(|&lifted| !scene.is_blocked(STANDING_HULL, lifted)) {
        Some(free) if free != origin => scene.trace(STANDING_HULL, free, origin).end,
        _ => origin,
    }
}
