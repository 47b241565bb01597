//! Finds the ends that a player can get to from their start with no surfing at all.
//!
//! The search errs towards no. It walks on a grid, climbs what a jump would, and drops only a little. It opens no door,
//! and stops at whatever would move the player or end their run.

use super::program::{Behaviour, Effect, Symbol, Trigger};
use super::{Level, Simulation};
use crate::collision::{ActorId, Contents, Hull, Neighbourhood, Scene, Shape, SolidId, Vec3};
use crate::map::{Track, ZoneKind};
use crate::movement::{Parameters, Surface};
use crate::settings::Rules;
use bevy::math::IVec3;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::Arc;

/// A ducked player, who fits wherever any can.
const WALKER: Hull = Hull::upright(32.0, 45.0);
const STRIDE: f32 = 24.0;
/// A stride is tried at the height of a step, and then at that of a jump.
const LIFTS: [f32; 2] = [18.0, 56.0];
const DEEPEST_DROP: f32 = 256.0;
/// Many starts are in the air above their platform.
const DEEPEST_DROP_FROM_START: f32 = 1024.0;
/// Places that are this far apart in height are on different floors.
const STOREY: f32 = 64.0;
/// The places that are walked from for one end, which cover a hall of about 2,400 units square, and for a whole map.
const PLACES_PER_END: usize = 10_000;
const PLACES_PER_MAP: usize = 60_000;

/// Those of the checked tracks' ends that can be walked to, by their index among the level's zones.
pub(super) fn walkable_ends(level: &Arc<Level>, is_checked: impl Fn(Track) -> bool) -> Vec<usize> {
    let simulation = Simulation::new(level.clone(), Rules::default());
    let parameters = simulation.rules().movement;
    // On a map with nothing to surf, walking is the course.
    if !has_ramp(level, &parameters) {
        return Vec::new();
    }
    let zones = level.zones();
    let mut ends: Vec<usize> = (0..zones.len()).filter(|&index| zones[index].kind == ZoneKind::End).collect();
    ends.retain(|&end| is_checked(zones[end].track) && level.has_zone(ZoneKind::Start, zones[end].track));
    // The main track comes first, in case the places run out.
    ends.sort_by_key(|&end| zones[end].track);
    let near = &mut Neighbourhood::default();
    let mut walker = Walker { level, parameters, scene: simulation.scene(near), places_left: PLACES_PER_MAP };
    ends.retain(|&end| walker.can_reach(end));
    ends
}

fn has_ramp(level: &Level, parameters: &Parameters) -> bool {
    let is_ramp = |normal: Vec3| parameters.surface(normal) == Surface::Ramp;
    let mut solids = level.world().parts().iter().filter(|part| part.contents.intersects(Contents::SOLID));
    solids.any(|part| match &part.shape {
        Shape::Convex(convex) => convex.faces.iter().any(|face| is_ramp(face.normal)),
        Shape::Mesh(mesh) => mesh.triangles.iter().any(|&triangle| {
            let [a, b, c] = mesh.corners(triangle);
            is_ramp((b - a).cross(c - a).normalize_or_zero())
        }),
        Shape::Instance(instance) => {
            let mut faces = instance.model.iter().flat_map(|piece| piece.placed_faces(&instance.pose, 1.0));
            faces.any(|face| is_ramp(face.normal))
        }
    })
}

/// What a move runs into, the most decisive last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Encounter {
    Nothing,
    End,
    Interruption,
}

struct Walker<'a> {
    level: &'a Level,
    parameters: Parameters,
    scene: Scene<'a>,
    places_left: usize,
}

impl Walker<'_> {
    /// Always goes on from the place that is nearest to the end.
    fn can_reach(&mut self, end: usize) -> bool {
        let zone = &self.level.zones()[end];
        let Some(start) = self.level.start_of(zone.track, 1) else { return false };
        let Some(first) = self.floor_below(start.origin, DEEPEST_DROP_FROM_START) else { return false };
        match self.encounter(start.origin, first, end) {
            Encounter::Nothing => {}
            other => return other == Encounter::End,
        }
        let cell_of = |place: Vec3| ((place - first) / Vec3::new(STRIDE, STRIDE, STOREY)).round().as_ivec3();
        let distance = |place: Vec3| place.distance(place.clamp(zone.bounds.min, zone.bounds.max)) as u32;
        let mut places = vec![first];
        let mut seen = HashSet::from([IVec3::ZERO]);
        let mut nearest_first = BinaryHeap::from([(Reverse(0), 0)]);
        for _ in 0..PLACES_PER_END.min(self.places_left) {
            let Some((_, index)) = nearest_first.pop() else { break };
            self.places_left -= 1;
            let from = places[index];
            for stride in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].map(|direction| direction * STRIDE) {
                if seen.contains(&cell_of(from + stride)) {
                    continue;
                }
                let Some([raised, over, to]) = LIFTS.into_iter().find_map(|lift| self.path(from, stride, lift)) else {
                    continue;
                };
                match self.encounter(raised, over, end).max(self.encounter(over, to, end)) {
                    Encounter::End => return true,
                    Encounter::Nothing if seen.insert(cell_of(to)) => {
                        nearest_first.push((Reverse(distance(to)), places.len()));
                        places.push(to);
                    }
                    Encounter::Nothing | Encounter::Interruption => {}
                }
            }
        }
        false
    }

    /// The corners of one stride: up, across, and down onto a floor.
    fn path(&mut self, from: Vec3, stride: Vec3, lift: f32) -> Option<[Vec3; 3]> {
        let raised = self.scene.trace(WALKER, from, from + Vec3::Z * lift).end;
        let over = raised + stride;
        if self.scene.trace(WALKER, raised, over).fraction < 1.0 {
            return None;
        }
        Some([raised, over, self.floor_below(over, lift + DEEPEST_DROP)?])
    }

    fn floor_below(&mut self, from: Vec3, depth: f32) -> Option<Vec3> {
        let trace = self.scene.trace(WALKER, from, from - Vec3::Z * depth);
        let is_floor = self.parameters.surface(trace.hit?.normal) == Surface::Floor;
        if is_floor && !trace.start_solid { Some(trace.end) } else { None }
    }

    fn encounter(&mut self, from: Vec3, to: Vec3, end: usize) -> Encounter {
        let level = self.level;
        let mut most_decisive = Encounter::Nothing;
        self.scene.crossed(WALKER, from, to, Contents::TRIGGER.union(Contents::ZONE), |solid, _| {
            let encounter = match level.world().body_of(solid) {
                Some(actor) => encounter_with_trigger(level, actor),
                None => encounter_with_zone(level, solid, end),
            };
            most_decisive = most_decisive.max(encounter);
        });
        most_decisive
    }
}

fn encounter_with_trigger(level: &Level, actor: ActorId) -> Encounter {
    match level.program.actors[actor.index()].behaviour {
        Behaviour::Trigger(Trigger { effect: Effect::Multiple | Effect::Gravity | Effect::Look { .. }, .. }) => {
            Encounter::Nothing
        }
        _ => Encounter::Interruption,
    }
}

fn encounter_with_zone(level: &Level, solid: SolidId, end: usize) -> Encounter {
    let index = level.world().part_of(solid).id as usize;
    let zone = &level.zones()[index];
    if index == end {
        // An end that asks for a name is one that the player has to earn first.
        let tests_name = zone.server_rules.as_ref().is_some_and(|rules| rules.name_test.is_some());
        let trigger = level.trigger_of_zone_solid(solid).map(|actor| &level.program.actors[actor.index()]);
        let has_filter = trigger.is_some_and(|trigger| trigger.filter != Symbol::NONE);
        return if tests_name || has_filter { Encounter::Nothing } else { Encounter::End };
    }
    let interrupts = zone.kind.sends_away() || zone.kind == ZoneKind::Checker;
    if interrupts && zone.track == level.zones()[end].track { Encounter::Interruption } else { Encounter::Nothing }
}
