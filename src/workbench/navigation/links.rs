//! What a map's triggers do to a player's way: teleports, boosters and buttons.
//!
//! A map can move a player in many ways, so each trigger is tried out in a simulation rather than read.

use crate::collision::{Bounds, Contents, EntityId, Hull, Neighbourhood, Part, Plane, Shape, SolidId, Vec3};
use crate::game::{Level, Placement, Simulation, Start};
use crate::map::{Entity, Track, ZoneKind};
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
/// The greatest depth of a cage: a shaft that a player just fits, down which a map drops them to take their speed.
pub const DEEPEST_CAGE: f32 = 1024.0;
/// A trigger that gives less speed than this is a nudge, and no booster.
const WEAKEST_BOOST: f32 = 150.0;

/// Whether a player can pass through a solid or a trigger. The variants are ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passage {
    Open,
    /// A door, a wall that can be switched off, or a teleport that acts now but may not later.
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
    /// False if it ignores a player who has just started, as one with a filter may.
    pub is_certain: bool,
}

/// A button that opens something, or a door that opens on use.
pub struct Button {
    pub entity: EntityId,
    pub centre: Vec3,
}

/// Everything on a track that moves a player, or opens a way for them.
pub struct Links {
    pub level: Arc<Level>,
    pub teleports: Vec<Teleport>,
    /// Where a player can gain height that their speed would not give: boosters, ladders and water.
    pub lifts: Vec<Volume>,
    pub buttons: Vec<Button>,
    /// The hull of a standing player.
    pub hull: Hull,
    track: Track,
    /// For each entity that is a trigger, whether a player can pass through it.
    passages: Vec<Passage>,
}

/// What became of a player who was put into a trigger.
struct Trial {
    teleported_to: Option<Vec3>,
    is_boosted: bool,
    /// Whether the player touched no other trigger, which could have been the cause.
    was_alone: bool,
}

impl Trial {
    /// Where the trigger itself sent the player, if it did. `target` is where the map says that it leads.
    fn destination(&self, target: Option<Vec3>) -> Option<Vec3> {
        let place = self.teleported_to?;
        let is_at_the_target = target.is_some_and(|target| target.distance(place) < AT_THE_TARGET);
        if self.was_alone || is_at_the_target { Some(place) } else { None }
    }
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
    pub fn new(level: &Arc<Level>, rules: Rules, track: Track) -> Self {
        let hull = Simulation::new(level.clone(), rules).player().hull();
        let parts = level.world().parts();
        let climbable = parts.iter().filter(|part| part.contents.intersects(Contents::LADDER.union(Contents::LIQUID)));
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
        for zone in level.zones() {
            if zone.kind == ZoneKind::Teleport
                && zone.track == track
                && let Some(destination) = zone.destination
            {
                links.add_teleport(vec![Volume::of_bounds(zone.bounds)], destination, true, rules);
            }
        }
        links
    }

    fn add_triggers(&mut self, rules: Rules) {
        let level = self.level.clone();
        let mut triggers = BTreeMap::<EntityId, Vec<&Part>>::new();
        for part in level.world().parts() {
            if part.contents.intersects(Contents::TRIGGER)
                && let Some(entity) = part.entity
            {
                triggers.entry(entity).or_default().push(part);
            }
        }
        // The teleports as the map's entities describe them.
        let mut declared: BTreeMap<_, _> = level.teleport_links().map(|link| (link.entity, link)).collect();
        let trials: Vec<Trial> = triggers.par_iter().map(|(_, parts)| self.try_trigger(parts, rules)).collect();

        for ((entity, parts), trial) in triggers.into_iter().zip(trials) {
            let volumes: Vec<Volume> = parts.into_iter().map(Volume::of_part).collect();
            let link = declared.remove(&entity);
            let target = link.as_ref().and_then(|link| link.destination);
            let always_acts = link.is_some_and(|link| link.always_acts);
            let observed = trial.destination(target);
            if let Some(destination) = observed.or(target) {
                self.passages[entity.index()] = if always_acts {
                    Passage::Blocked
                } else if observed.is_some() {
                    Passage::Gated
                } else {
                    Passage::Open
                };
                let is_certain = always_acts || observed.is_some();
                self.add_teleport(volumes, destination, is_certain, rules);
            } else if trial.is_boosted {
                self.lifts.extend(volumes);
            }
        }

        // The declared teleports that are left have no brushes: they are portals.
        for portal in declared.into_values() {
            if !portal.bounds.is_empty()
                && let Some(destination) = portal.destination
            {
                self.add_teleport(vec![Volume::of_bounds(portal.bounds)], destination, portal.always_acts, rules);
            }
        }
    }

    /// Adds a teleport that puts a player at `origin`. If the map soon sends them on, it leads to where they end up.
    fn add_teleport(&mut self, entrances: Vec<Volume>, origin: Vec3, is_certain: bool, rules: Rules) {
        let mut simulation = self.player_at(origin, rules);
        let mut settled = origin;
        let ticks = (SETTLE_SECONDS / rules.movement.tick_interval) as usize;
        for _ in 0..ticks {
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
            let is_free =
                sides.iter().any(|&side| scene.trace(self.hull, origin, origin + side * STRIDE).fraction == 1.0);
            if is_free {
                break;
            }
            origin = scene.trace(self.hull, origin, origin - Vec3::Z * STRIDE).end;
        }
        origin + self.hull.centre
    }

    /// Whether a player with the middle of their hull at `place` touches a box.
    pub fn player_touches(&self, place: Vec3, bounds: Bounds) -> bool {
        bounds.grown(self.hull.reach).contains(place)
    }

    /// Whether a player with the middle of their hull at `place` touches the box of any of `volumes`.
    pub fn player_touches_any(&self, place: Vec3, volumes: &[Volume]) -> bool {
        volumes.iter().any(|volume| self.player_touches(place, volume.bounds))
    }

    fn player_at(&self, origin: Vec3, rules: Rules) -> Simulation {
        let placement = Some(Placement { origin, view: View::default() });
        Simulation::starting(self.level.clone(), rules, Start { track: self.track, placement, ..Start::default() })
    }

    /// Puts a player into a trigger for a few ticks, if possible into a part of it that no other trigger overlaps.
    fn try_trigger(&self, parts: &[&Part], rules: Rules) -> Trial {
        let near = &mut Neighbourhood::default();
        let lone_part = parts.iter().copied().find(|part| self.is_alone(near, part));
        let part = lone_part.unwrap_or(parts[0]);
        let mut simulation = self.player_at(self.origin_inside(part), rules);
        let mut trial = Trial { teleported_to: None, is_boosted: false, was_alone: lone_part.is_some() };
        for _ in 0..TRIAL_TICKS {
            simulation.step(Command::new(View::default(), Buttons::NONE));
            let player = simulation.player();
            if simulation.teleported() {
                trial.teleported_to = Some(player.origin);
                break;
            }
            let is_pushed = (player.velocity + player.base_velocity).length() > WEAKEST_BOOST;
            // A scale of 0 stands for normal gravity.
            let is_lighter = player.gravity_scale != 0.0 && player.gravity_scale < 1.0;
            trial.is_boosted |= is_pushed || is_lighter;
        }
        trial
    }

    /// The origin of a player whose hull is in the middle of a part.
    fn origin_inside(&self, part: &Part) -> Vec3 {
        middle_of(part) - self.hull.centre
    }

    /// Whether a player inside a trigger's part touches no other trigger, and no zone that would move them.
    fn is_alone(&self, near: &mut Neighbourhood, part: &Part) -> bool {
        let mut is_alone = true;
        let mask = Contents::TRIGGER.union(Contents::ZONE);
        self.level.scene_at_start(near).overlapping(self.hull, self.origin_inside(part), mask, |solid| {
            let other = self.level.world().part_of(solid);
            let is_zone = other.entity.is_none();
            is_alone &= other.entity == part.entity || (is_zone && !self.sends_away(other));
        });
        is_alone
    }

    /// Whether a zone's part moves the player who enters it, or ends their run.
    fn sends_away(&self, part: &Part) -> bool {
        let zone = &self.level.zones()[part.id as usize];
        zone.track == self.track && zone.kind.sends_away()
    }

    pub fn passage_of(&self, solid: SolidId) -> Passage {
        let world = self.level.world();
        let part = world.part_of(solid);
        match part.entity {
            Some(entity) if part.contents.intersects(Contents::TRIGGER) => self.passages[entity.index()],
            None if part.contents.intersects(Contents::ZONE) && !self.sends_away(part) => Passage::Open,
            Some(entity) if can_give_way(&self.level.map().entities[entity.index()]) => Passage::Gated,
            _ => Passage::Blocked,
        }
    }
}

/// Whether a solid entity may get out of the way: it moves or breaks, or has a name by which it can be switched off.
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
    let mut buttons = Vec::new();
    for part in level.world().parts() {
        if let Some(entity) = part.entity
            && opens_something_on_use(&level.map().entities[entity.index()])
        {
            buttons.push(Button { entity, centre: middle_of(part) });
        }
    }
    buttons
}

fn opens_something_on_use(entity: &Entity) -> bool {
    /// A door's spawn flag.
    const OPENS_ON_USE: u32 = 256;
    match entity.class.as_str() {
        "func_button" | "func_rot_button" => entity.keys.iter().any(|(_, value)| is_opening_output(value)),
        "func_door" | "func_door_rotating" => entity.has_flag(OPENS_ON_USE),
        _ => false,
    }
}

/// An output is its target, its input and more, separated by commas or by escape characters.
fn is_opening_output(output: &str) -> bool {
    let input = output.split([',', '\x1b']).nth(1).unwrap_or_default();
    input.eq_ignore_ascii_case("open") || input.eq_ignore_ascii_case("toggle")
}
