//! A map's entities, read once into a form that runs without text or allocation.

mod behaviour;
mod classes;
mod keys;
mod look_input;
mod movers;
mod name_index;
mod output;
mod round_timers;
mod script;
mod spawnflags;
mod symbols;
mod taken_inputs;
mod teleports;
mod variants;
mod whole_map;

pub(super) use behaviour::*;
pub(super) use classes::{ClassRole, class_role};
pub(super) use look_input::LookInput;
pub(super) use movers::{Door, Linear, Mover, MoverKind, Rotating, SpeedChange, Train, Travel};
pub(super) use output::{Input, Key, On, Output, Target, is_output};
pub(super) use round_timers::LONG_AFTER_A_TOUCH;
pub(super) use symbols::{Pattern, Symbol, Symbols};
pub(crate) use teleports::DEEPEST_PORTAL;
pub(super) use teleports::{TeleportLink, portal_parts};

use crate::collision::{ActorId, Bounds, EntityId, Mat3, Vec3, rotation_from_angles};
use crate::files::limits;
use crate::map::{Entity, Map, StartIdentity, Track, Zone};
use name_index::NameIndex;
use std::collections::HashMap;
use std::ops::Range;

/// An entity that does something or can be named. Its index is also that of the body that holds its solids.
#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub index: ActorId,
    pub entity: EntityId,
    pub name: Symbol,
    pub class: Symbol,
    pub origin: Vec3,
    pub angles: Vec3,
    /// The rotation of `angles`.
    pub rotation: Mat3,
    pub starts_enabled: bool,
    pub starts_colliding: bool,
    /// Its `filtername`, which counts even without a behaviour if it is a zone's trigger.
    pub filter: Symbol,
    /// Around its parts, where the map put them.
    pub bounds: Bounds,
    pub behaviour: Behaviour,
    pub outputs: Range<usize>,
    pub parent: Option<ActorId>,
    pub children: Vec<ActorId>,
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub symbols: Symbols,
    pub actors: Vec<Actor>,
    /// Each actor's outputs in turn, then those that `AddOutput` can add.
    pub outputs: Vec<Output>,
    pub actor_of_entity: Vec<Option<ActorId>>,
    /// By entity. One with a behaviour counts as static.
    pub roles: Vec<ClassRole>,
    /// The actors by the names and by the classes that they start with.
    pub names: NameIndex,
    pub classes: NameIndex,
    /// Whether any solid answers a touch or the use key.
    pub has_responsive_solids: bool,
    pub player_team: u8,
    /// For the main track, and for the bonuses.
    start_names: [StartNames; 2],
    /// By zone.
    pub zone_names: Vec<ZoneNames>,
    pub timers: Vec<ActorId>,
    /// The actors named `game_playerspawn` and `game_playerdie`.
    pub used_on_spawn: Vec<ActorId>,
    pub used_on_death: Vec<ActorId>,
    /// The timed chains that are left off, worded for the user.
    pub round_timers: Vec<String>,
}

/// The name and class that a patch gives the player at the start of a track.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StartNames {
    pub name: Option<Symbol>,
    pub class: Option<Symbol>,
}

/// The name or class that a zone tests the player for, and the one that it gives them.
#[derive(Clone, Copy, Debug)]
pub(super) struct ZoneNames {
    pub to_test: Symbol,
    pub to_set: Symbol,
}

const TERRORISTS: u8 = 2;
const COUNTER_TERRORISTS: u8 = 3;

impl Program {
    pub fn compile(map: &Map, zones: &[Zone], spawns: &[Vec3]) -> Self {
        let mut bounds = vec![Bounds::EMPTY; map.entities.len()];
        for part in &map.parts {
            if let Some(around) = part.entity.and_then(|entity| bounds.get_mut(entity.index())) {
                *around = around.union(part.shape.bounds());
            }
        }
        let mut program = Self::default();
        let mut added = Vec::new();
        let mut role_of_class = HashMap::new();
        for (index, entity) in map.entities.iter().enumerate() {
            let actor = program.add_actor(EntityId::new(index), entity, bounds[index], &mut added);
            program.actor_of_entity.push(actor);
            let is_inert =
                actor.is_none_or(|actor| matches!(program.actors[actor.index()].behaviour, Behaviour::Inert));
            let role = *role_of_class.entry(&entity.class).or_insert_with(|| class_role(&entity.class));
            program.roles.push(if is_inert { role } else { ClassRole::Static });
        }
        output::append_added(&mut program.outputs, added);
        program.name_the_player(map, zones);
        program.names = NameIndex::new(&program.symbols, program.actors.iter().map(|actor| actor.name));
        program.classes = NameIndex::new(&program.symbols, program.actors.iter().map(|actor| actor.class));
        program.link_parents(map);
        program.hinge_motors(map);
        program.follow_older_velocity_modes(map);
        program.silence_conditional_autos(map);
        program.find_player_events();
        round_timers::mark(&mut program, map, spawns);
        program
    }

    fn name_the_player(&mut self, map: &Map, zones: &[Zone]) {
        let has = |class: &str| map.entities.iter().any(|entity| entity.class == class);
        let has_only_terrorists = has("info_player_terrorist") && !has("info_player_counterterrorist");
        self.player_team = if has_only_terrorists { TERRORISTS } else { COUNTER_TERRORISTS };
        self.start_names = [&map.main_start, &map.bonus_start].map(|StartIdentity { name, class }| StartNames {
            name: if name.is_empty() { None } else { Some(self.symbols.intern(name)) },
            class: class.as_ref().map(|class| self.symbols.intern(class)),
        });
        for rules in zones.iter().map(|zone| zone.server_rules.as_ref()) {
            let to_test = rules.and_then(|rules| rules.name_test.as_ref()).map_or("", |test| &test.text);
            let to_set = rules.and_then(|rules| rules.rename.as_ref()).map_or("", |rename| &rename.text);
            self.zone_names
                .push(ZoneNames { to_test: self.symbols.intern(to_test), to_set: self.symbols.intern(to_set) });
        }
    }

    pub fn start_names(&self, track: Track) -> StartNames {
        self.start_names[usize::from(track.is_bonus())]
    }

    /// Whether CS:S would not create an entity, so that its brushes are not drawn.
    pub fn is_absent(&self, entity: EntityId) -> bool {
        self.roles.get(entity.index()) == Some(&ClassRole::NotInCss)
    }

    fn add_actor(
        &mut self,
        index: EntityId,
        entity: &Entity,
        bounds: Bounds,
        added: &mut Vec<Output>,
    ) -> Option<ActorId> {
        let behaviour = Behaviour::read(entity, bounds, &mut self.symbols);
        let is_attached = ["targetname", "parentname", "filtername"].iter().any(|key| !entity.text(key).is_empty());
        if matches!(behaviour, Behaviour::Inert) && !is_attached {
            return None;
        }
        let actor = ActorId::new(self.actors.len());
        match behaviour {
            Behaviour::Mover(Mover { kind: MoverKind::Door(_), .. }) | Behaviour::Breakable(_) => {
                self.has_responsive_solids = true
            }
            Behaviour::Timer(_) => self.timers.push(actor),
            _ => {}
        }
        let first_output = self.outputs.len();
        for (key, value) in &entity.keys {
            if let Some(output) = Output::read(key, value, &mut self.symbols, added) {
                self.outputs.push(output);
            }
        }
        self.actors.push(Actor {
            index: actor,
            entity: index,
            name: self.symbols.intern(entity.name()),
            class: self.symbols.intern(&entity.class),
            origin: entity.origin(),
            angles: entity.angles(),
            rotation: rotation_from_angles(entity.angles()),
            starts_enabled: keys::starts_enabled(entity),
            starts_colliding: keys::starts_colliding(entity),
            filter: self.symbols.intern(entity.text("filtername")),
            bounds,
            behaviour,
            outputs: first_output..self.outputs.len(),
            parent: None,
            children: Vec::new(),
        });
        Some(actor)
    }

    fn link_parents(&mut self, map: &Map) {
        // By actor, the length of the longest chain that hangs from it.
        let mut height = vec![0; self.actors.len()];
        for child in ActorId::all(self.actors.len()) {
            // After a comma comes an attachment point, which only models have.
            let name = map.entities[self.actors[child.index()].entity.index()].text("parentname").split(',').next();
            let Some(parent) = name.and_then(|name| self.actor_named(name)) else { continue };
            let chain: Vec<ActorId> = self.ancestry(parent).collect();
            // A loop, or a chain too deep to walk, is cut here.
            if chain.contains(&child) || chain.len() + height[child.index()] > limits::NESTING {
                continue;
            }
            for (depth, &ancestor) in chain.iter().enumerate() {
                height[ancestor.index()] = height[ancestor.index()].max(height[child.index()] + depth + 1);
            }
            self.actors[child.index()].parent = Some(parent);
            self.actors[parent.index()].children.push(child);
        }
    }

    pub fn actor_named(&self, name: &str) -> Option<ActorId> {
        self.first_named(self.symbols.find(name)?)
    }

    pub fn first_named(&self, name: Symbol) -> Option<ActorId> {
        self.names.named(name).first().copied()
    }

    /// An actor, then its parent, and so on.
    pub fn ancestry(&self, actor: ActorId) -> impl Iterator<Item = ActorId> + '_ {
        std::iter::successors(Some(actor), |&actor| self.actors[actor.index()].parent)
    }

    /// The actors that a target stands for when the map starts.
    pub fn targets_at_start(&self, target: Target, caller: ActorId) -> &[ActorId] {
        match target {
            Target::Caller => std::slice::from_ref(&self.actors[caller.index()].index),
            Target::Activator | Target::Player => &[],
            Target::Named(pattern) => match self.names.matching(pattern) {
                [] => self.classes.matching(pattern),
                by_name => by_name,
            },
        }
    }
}
