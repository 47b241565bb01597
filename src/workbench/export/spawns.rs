//! The spawns that a CS:S server needs. It lets no more players join a team than the team has spawns.

use super::Exporter;
use crate::collision::{Contents, Hull, Neighbourhood, Scene, SolidId, Vec3};
use crate::map::{Entity, ZoneKind, key_text};

const TEAM_CLASSES: [&str; 2] = ["info_player_counterterrorist", "info_player_terrorist"];
const SPAWNS_PER_TEAM: usize = 16;
/// Wider than a player, so that no two overlap.
const SPACING: f32 = 40.0;
/// Places are looked for this many spacings from the map's spawn, each way.
const SEARCH_STEPS: i8 = 32;
/// A player, with room for the map to be turned and its corners rounded.
const SPAWN_HULL: Hull = Hull::upright(48.0, 64.0);
/// A floor is looked for this far below a spawn.
const DEEPEST_FLOOR: f32 = 1024.0;
/// Floors that differ by no more are one platform: a player walks up such a step.
const SAME_FLOOR: f32 = 18.0;

impl Exporter<'_> {
    pub fn add_spawns(&mut self) {
        let wanted = TEAM_CLASSES.len() * SPAWNS_PER_TEAM;
        let places = self.places_for_spawns(wanted);
        if places.len() < wanted {
            let room = places.len();
            self.warnings.insert(format!("the start has room for only {room} of the {wanted} spawns, so some overlap"));
        }
        let angles = key_text(Vec3::Y * (self.spawn.view.yaw + self.fit.yaw));
        for (place, class) in places.iter().cycle().zip(TEAM_CLASSES.iter().cycle()).take(wanted) {
            let origin = key_text(*place);
            self.document.add_point_entity(Entity::new(class, &[("origin", &origin), ("angles", &angles)]));
        }
    }

    /// The spawn in its new place. It is a unit above the floor, because CS:S refuses a spawn that touches one.
    pub fn moved_spawn(&self) -> Vec3 {
        (self.fit.pose.apply(self.spawn.origin) + Vec3::Z).round()
    }

    /// The moved spawn, and then the nearest places of a grid around it that are as good to begin at.
    fn places_for_spawns(&self, wanted: usize) -> Vec<Vec3> {
        let near = &mut Neighbourhood::default();
        let scene = &mut self.level.scene_at_start(near);
        let spawn = self.moved_spawn();
        let mut places = vec![spawn];
        for offset in grid_offsets() {
            if places.len() == wanted {
                break;
            }
            let place = spawn + offset;
            let is_in_sky_box = self.fit.sky_box.grown(-SPAWN_HULL.reach).contains(place + SPAWN_HULL.centre);
            if is_in_sky_box && self.is_as_good_as(scene, self.fit.pose.undo(place), self.fit.pose.undo(spawn)) {
                places.push(place);
            }
        }
        places
    }

    /// Whether `place` is in sight of `spawn`, over the same floor, and among the same zones and triggers.
    /// Both are in the map as it was before it was moved.
    fn is_as_good_as(&self, scene: &mut Scene, place: Vec3, spawn: Vec3) -> bool {
        let is_in_sight = scene.trace(Hull::POINT, spawn + SPAWN_HULL.centre, place + SPAWN_HULL.centre).hit.is_none();
        if !is_in_sight || scene.is_blocked(SPAWN_HULL, place) {
            return false;
        }
        let has_same_floor = (floor_height(scene, place) - floor_height(scene, spawn)).abs() <= SAME_FLOOR;
        let volumes_at_spawn = volumes_touched(scene, spawn);
        let touches_more = volumes_touched(scene, place).iter().any(|volume| !volumes_at_spawn.contains(volume));
        has_same_floor && !touches_more && self.is_in_a_start(place) == self.is_in_a_start(spawn)
    }

    fn is_in_a_start(&self, origin: Vec3) -> bool {
        let mut starts = self.map.zones.iter().filter(|zone| zone.kind == ZoneKind::Start);
        starts.any(|zone| zone.bounds.grown(Vec3::Z * SPAWN_HULL.reach.z).contains(origin))
    }
}

/// The points of a level grid but for its middle, nearest first.
fn grid_offsets() -> Vec<Vec3> {
    let mut offsets = Vec::new();
    for x in -SEARCH_STEPS..=SEARCH_STEPS {
        for y in -SEARCH_STEPS..=SEARCH_STEPS {
            if (x, y) != (0, 0) {
                offsets.push(Vec3::new(x.into(), y.into(), 0.0) * SPACING);
            }
        }
    }
    offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    offsets
}

fn floor_height(scene: &mut Scene, origin: Vec3) -> f32 {
    scene.trace(Hull::POINT, origin, origin - Vec3::Z * DEEPEST_FLOOR).end.z
}

/// The zones and triggers that a player at `origin` touches.
fn volumes_touched(scene: &mut Scene, origin: Vec3) -> Vec<SolidId> {
    let mut volumes = Vec::new();
    scene.overlapping(SPAWN_HULL, origin, Contents::TRIGGER.union(Contents::ZONE), |solid| volumes.push(solid));
    volumes
}
