//! What a map's triggers do to a player's way: teleports, boosters and buttons.
//!
//! A map can move a player in many ways, so each trigger is tried out in a simulation rather than read.

use crate::collision::{Bounds, Contents, Hull, Neighbourhood, Part, Plane, Shape, Vec3};
use crate::game::{Level, Placement, Simulation, Start};
use crate::map::{Entity, ZoneKind};
use crate::movement::{Buttons, Command, View};
use crate::settings::Rules;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Long enough for a trigger's outputs to act, and too short to fall into the next trigger.
const TRIAL_TICKS: usize = 4;
/// Maps stop a player by teleporting them into a small box, and on again within this time.
const SETTLE_SECONDS: f32 = 0.5;
/// A trial that ends this near a teleport's target was moved by that teleport.
const AT_THE_TARGET: f32 = 96.0;
pub const DEEPEST_CAGE: f32 = 1024.0;
/// A trigger that gives less speed than this is a nudge, and no booster.
const WEAKEST_BOOST: f32 = 150.0;

/// How a solid or a trigger bears on a player who would pass through it. The later is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passage {
    Open,
    /// A door, a wall that can be switched off, or a teleport that may come to spare the player.
    Gated,
    Blocked,
}

/// One convex piece of a trigger or zone.
#[derive(Clone)]
pub struct Volume {
    pub bounds: Bounds,
    /// Empty if the box is the whole shape.
    pub planes: Vec<Plane>,
}

pub struct Teleport {
    pub entrances: Vec<Volume>,
    /// The middle of the player's hull on arrival, or below it: see [`Links::out_of_the_cage`].
    pub destination: Vec3,
    /// False if it spares a player who has just started, as one with a filter may.
    pub is_certain: bool,
}

/// A button that opens something, or a door that opens on use.
pub struct Button {
    pub entity: u32,
    pub centre: Vec3,
}

pub struct Links {
    pub level: Arc<Level>,
    pub teleports: Vec<Teleport>,
    /// Where a player can gain height that their speed would not give: boosters, ladders and water.
    pub lifts: Vec<Volume>,
    pub buttons: Vec<Button>,
    /// The standing player's.
    pub hull: Hull,
    track: u32,
    /// By entity, for triggers.
    passages: Vec<Passage>,
}

/// What became of a player who was put into a trigger.
struct Trial {
    moved_to: Option<Vec3>,
    is_boosted: bool,
    /// Whether no other trigger was there to take the credit.
    was_alone: bool,
}

impl Volume {
    pub fn of_bounds(bounds: Bounds) -> Self {
        Self { bounds, planes: Vec::new() }
    }

    pub fn of_part(part: &Part) -> Self {
        let planes = match &part.shape {
            Shape::Convex(convex) => convex.faces.clone(),
            Shape::Mesh(_) | Shape::Instance(_) => Vec::new(),
        };
        Self { bounds: part.shape.bounds(), planes }
    }
}

impl Links {
    pub fn new(level: &Arc<Level>, rules: Rules, track: u32) -> Self {
        let hull = Simulation::new(level.clone(), rules).player().hull();
        let parts = level.world().parts();
        let climbable = parts.iter().filter(|part| part.contents.has(Contents::LADDER.with(Contents::LIQUID)));
        let mut links = Self {
            level: level.clone(),
            teleports: Vec::new(),
            lifts: climbable.map(Volume::of_part).collect(),
            buttons: buttons(level),
            hull,
            track,
            passages: vec![Passage::Open; level.map().entities.len()],
        };
        links.add_triggers(rules);
        for zone in level.zones().iter().filter(|zone| zone.kind == ZoneKind::Teleport && zone.track == track) {
            if let Some(destination) = zone.destination {
                links.add_teleport(vec![Volume::of_bounds(zone.bounds)], destination, true, rules);
            }
        }
        links
    }

    fn add_triggers(&mut self, rules: Rules) {
        let level = self.level.clone();
        let mut triggers = BTreeMap::<u32, Vec<&Part>>::new();
        for part in level.world().parts().iter().filter(|part| part.contents.has(Contents::TRIGGER)) {
            part.entity.into_iter().for_each(|entity| triggers.entry(entity).or_default().push(part));
        }
        let mut declared: BTreeMap<_, _> = level.teleport_links().map(|link| (link.entity, link)).collect();
        let trials: Vec<Trial> = triggers.par_iter().map(|(_, parts)| self.try_trigger(parts, rules)).collect();
        for ((entity, parts), trial) in triggers.into_iter().zip(trials) {
            let volumes: Vec<Volume> = parts.into_iter().map(Volume::of_part).collect();
            let link = declared.remove(&entity);
            let (target, always_acts) = link.map_or((None, false), |link| (link.destination, link.always_acts));
            let is_its_target = |place: &Vec3| target.is_some_and(|target| target.distance(*place) < AT_THE_TARGET);
            let seen = trial.moved_to.filter(|place| trial.was_alone || is_its_target(place));
            if let Some(destination) = seen.or(target) {
                self.passages[entity as usize] = match (always_acts, seen) {
                    (true, _) => Passage::Blocked,
                    (false, Some(_)) => Passage::Gated,
                    (false, None) => Passage::Open,
                };
                self.add_teleport(volumes, destination, always_acts || seen.is_some(), rules);
            } else if trial.is_boosted {
                self.lifts.extend(volumes);
            }
        }
        // What is left has no brushes: portals.
        for link in declared.into_values().filter(|link| !link.bounds.is_empty()) {
            if let Some(destination) = link.destination {
                self.add_teleport(vec![Volume::of_bounds(link.bounds)], destination, link.always_acts, rules);
            }
        }
    }

    fn add_teleport(&mut self, entrances: Vec<Volume>, origin: Vec3, is_certain: bool, rules: Rules) {
        let mut simulation = self.player_at(origin, rules);
        let mut settled = origin;
        for _ in 0..(SETTLE_SECONDS / rules.movement.tick_interval) as usize {
            simulation.step(Command::new(View::default(), Buttons::NONE));
            if simulation.teleported() {
                settled = simulation.player().origin;
            }
        }
        self.teleports.push(Teleport { entrances, destination: self.out_of_the_cage(settled), is_certain });
    }

    /// The middle of the hull of a player put at `origin`, once they are free to move. Many maps stop a player by
    /// dropping them down a shaft that they just fit, and which is too narrow for the grid.
    pub fn out_of_the_cage(&self, mut origin: Vec3) -> Vec3 {
        const STRIDE: f32 = 32.0;
        let near = &mut Neighbourhood::default();
        let mut scene = self.level.scene_at_start(near);
        for _ in 0..(DEEPEST_CAGE / STRIDE) as usize {
            let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
            if sides.iter().any(|&side| scene.trace(self.hull, origin, origin + side * STRIDE).fraction == 1.0) {
                break;
            }
            origin = scene.trace(self.hull, origin, origin - Vec3::Z * STRIDE).end;
        }
        origin + self.hull.centre
    }

    fn player_at(&self, origin: Vec3, rules: Rules) -> Simulation {
        let placement = Some(Placement { origin, view: View::default() });
        Simulation::starting(self.level.clone(), rules, Start { track: self.track, placement, ..Start::default() })
    }

    fn try_trigger(&self, parts: &[&Part], rules: Rules) -> Trial {
        let (world, near) = (self.level.world(), &mut Neighbourhood::default());
        let origin_in = |part: &Part| middle_of(part) - self.hull.centre;
        let mut is_alone = |part: &&&Part| {
            let mut is_alone = true;
            let mask = Contents::TRIGGER.with(Contents::ZONE);
            self.level.scene_at_start(near).overlapping(self.hull, origin_in(part), mask, |solid| {
                let other = world.part_of(solid);
                is_alone &= other.entity == part.entity || other.entity.is_none() && !self.sends_away(other);
            });
            is_alone
        };
        let alone = parts.iter().find(|part| is_alone(part));
        let mut simulation = self.player_at(origin_in(alone.unwrap_or(&parts[0])), rules);
        let mut trial = Trial { moved_to: None, is_boosted: false, was_alone: alone.is_some() };
        for _ in 0..TRIAL_TICKS {
            simulation.step(Command::new(View::default(), Buttons::NONE));
            let player = simulation.player();
            if simulation.teleported() {
                return Trial { moved_to: Some(player.origin), ..trial };
            }
            trial.is_boosted |= (player.velocity + player.base_velocity).length() > WEAKEST_BOOST;
            trial.is_boosted |= player.gravity_scale != 0.0 && player.gravity_scale < 1.0;
        }
        trial
    }

    /// Whether a zone's part moves the player who enters it, or ends their run.
    fn sends_away(&self, part: &Part) -> bool {
        let zone = &self.level.zones()[part.id as usize];
        zone.track == self.track && zone.kind.sends_away()
    }

    pub fn passage_of(&self, solid: u32) -> Passage {
        let world = self.level.world();
        let part = world.part_of(solid);
        match part.entity {
            Some(entity) if part.contents.has(Contents::TRIGGER) => self.passages[entity as usize],
            None if part.contents.has(Contents::ZONE) && !self.sends_away(part) => Passage::Open,
            Some(entity) if can_give_way(&self.level.map().entities[entity as usize]) => Passage::Gated,
            _ => Passage::Blocked,
        }
    }
}

fn can_give_way(entity: &Entity) -> bool {
    const MOVING: [&str; 4] = ["func_door", "func_movelinear", "func_breakable", "func_rotating"];
    MOVING.iter().any(|class| entity.class.starts_with(class)) || !entity.name().is_empty()
}

/// A point that is inside a part whatever its shape, which the middle of its bounds may not be.
fn middle_of(part: &Part) -> Vec3 {
    match &part.shape {
        Shape::Convex(convex) => convex.corners().sum::<Vec3>() / convex.corners().count() as f32,
        Shape::Mesh(_) | Shape::Instance(_) => part.shape.bounds().centre(),
    }
}

fn buttons(level: &Level) -> Vec<Button> {
    const OPENS_ON_USE: u32 = 256;
    let opens = |output: &str| {
        let input = output.split([',', '\x1b']).nth(1).unwrap_or_default();
        ["open", "toggle"].iter().any(|wanted| input.eq_ignore_ascii_case(wanted))
    };
    let is_wanted = |entity: &Entity| match entity.class.as_str() {
        "func_button" | "func_rot_button" => entity.keys.iter().any(|(_, value)| opens(value)),
        "func_door" | "func_door_rotating" => entity.has_flag(OPENS_ON_USE),
        _ => false,
    };
    let parts = level.world().parts().iter();
    parts
        .filter_map(|part| {
            Some((part, part.entity.filter(|&entity| is_wanted(&level.map().entities[entity as usize]))?))
        })
        .map(|(part, entity)| Button { entity, centre: middle_of(part) })
        .collect()
}
