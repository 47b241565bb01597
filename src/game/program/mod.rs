//! A map's entities, read once into a form that runs without text or allocation.

mod behaviour;
mod classes;
mod keys;
mod look_input;
mod movers;
mod output;
mod round_timers;
mod spawnflags;
mod symbols;

pub(super) use behaviour::*;
pub(super) use classes::{ClassRole, class_role};
pub(super) use look_input::LookInput;
pub(super) use movers::{Door, Linear, Mover, MoverKind, Train, Travel};
pub(super) use output::{Input, Key, On, Output, Target};
pub(super) use symbols::{Pattern, Symbol, Symbols};

use crate::collision::{Bounds, Vec3};
use crate::files::limits;
use crate::map::{Entity, Map};
use std::ops::Range;

/// An entity that does something or can be named. Its index is also that of the body that holds its solids.
#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub entity: u32,
    pub name: Symbol,
    pub class: Symbol,
    pub origin: Vec3,
    pub angles: Vec3,
    /// Around its parts, where the map put them.
    pub bounds: Bounds,
    pub behaviour: Behaviour,
    pub outputs: Range<usize>,
    pub parent: Option<u32>,
    pub children: Vec<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub symbols: Symbols,
    pub actors: Vec<Actor>,
    /// Each actor's outputs in turn, then those that `AddOutput` can add.
    pub outputs: Vec<Output>,
    pub actor_of_entity: Vec<Option<u32>>,
    /// By symbol, the actors that start with that name.
    pub named: Vec<Vec<u32>>,
    pub movers: Vec<u32>,
    pub timers: Vec<u32>,
    /// The timed chains that are left off, worded for the user.
    pub round_timers: Vec<String>,
}

/// Where a teleport trigger leads when the map starts.
#[derive(Clone, Debug, PartialEq)]
pub struct TeleportLink {
    pub entity: u32,
    pub bounds: Bounds,
    /// `None` if no entity has the target's name.
    pub destination: Option<Vec3>,
    /// Whether it has a destination, and no filter, name or parent by which it could spare a player.
    pub always_acts: bool,
}

impl Program {
    pub fn compile(map: &Map, spawns: &[Vec3]) -> Self {
        let mut bounds = vec![Bounds::EMPTY; map.entities.len()];
        for part in &map.parts {
            if let Some(around) = part.entity.and_then(|entity| bounds.get_mut(entity as usize)) {
                *around = around.union(part.shape.bounds());
            }
        }
        let mut program = Self::default();
        let mut added = Vec::new();
        for (index, entity) in map.entities.iter().enumerate() {
            let actor = program.add_actor(index as u32, entity, bounds[index], &mut added);
            program.actor_of_entity.push(actor);
        }
        output::append_added(&mut program.outputs, added);
        for start in [&map.main_start, &map.bonus_start] {
            program.symbols.intern(&start.name);
            program.symbols.intern(start.class.as_deref().unwrap_or_default());
        }
        program.named = vec![Vec::new(); program.symbols.len()];
        for (index, actor) in program.actors.iter().enumerate().filter(|(_, actor)| actor.name != Symbol::NONE) {
            program.named[actor.name.index()].push(index as u32);
        }
        program.link_parents(map);
        round_timers::mark(&mut program, map, spawns);
        program
    }

    fn add_actor(&mut self, index: u32, entity: &Entity, bounds: Bounds, added: &mut Vec<Output>) -> Option<u32> {
        let behaviour = Behaviour::read(entity, bounds, &mut self.symbols);
        let is_attached = !entity.name().is_empty() || !entity.text("parentname").is_empty();
        if matches!(behaviour, Behaviour::Inert) && !is_attached {
            return None;
        }
        let actor = self.actors.len() as u32;
        match behaviour {
            Behaviour::Mover(_) => self.movers.push(actor),
            Behaviour::Timer(_) => self.timers.push(actor),
            _ => {}
        }
        let first_output = self.outputs.len();
        self.outputs
            .extend(entity.keys.iter().filter_map(|(key, value)| Output::read(key, value, &mut self.symbols, added)));
        self.actors.push(Actor {
            entity: index,
            name: self.symbols.intern(entity.name()),
            class: self.symbols.intern(&entity.class),
            origin: entity.origin(),
            angles: entity.angles(),
            bounds,
            behaviour,
            outputs: first_output..self.outputs.len(),
            parent: None,
            children: Vec::new(),
        });
        Some(actor)
    }

    fn link_parents(&mut self, map: &Map) {
        let mut height = vec![0; self.actors.len()];
        for child in 0..self.actors.len() as u32 {
            // After a comma comes an attachment point, which only models have.
            let name = map.entities[self.actors[child as usize].entity as usize].text("parentname").split(',').next();
            let Some(parent) = name.and_then(|name| self.first_named(self.symbols.find(name)?)) else { continue };
            let chain: Vec<u32> = self.ancestry(parent).collect();
            // A loop, or a chain too deep to walk, is cut here.
            if chain.contains(&child) || chain.len() + height[child as usize] > limits::NESTING {
                continue;
            }
            for (depth, &ancestor) in chain.iter().enumerate() {
                height[ancestor as usize] = height[ancestor as usize].max(height[child as usize] + depth + 1);
            }
            self.actors[child as usize].parent = Some(parent);
            self.actors[parent as usize].children.push(child);
        }
    }

    pub fn first_named(&self, name: Symbol) -> Option<u32> {
        self.named[name.index()].first().copied()
    }

    /// An actor, then its parent, and so on.
    pub fn ancestry(&self, actor: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(actor), |&actor| self.actors[actor as usize].parent)
    }

    /// The actors that a target stands for when the map starts.
    pub fn targets_at_start(&self, target: Target, caller: u32) -> Vec<u32> {
        let matching = |pattern, key: fn(&Actor) -> Symbol| {
            let all = (0..).zip(&self.actors);
            all.filter(|(_, actor)| self.symbols.matches(pattern, key(actor)))
                .map(|(index, _)| index)
                .collect::<Vec<u32>>()
        };
        match target {
            Target::Caller => vec![caller],
            Target::Activator | Target::Player => Vec::new(),
            Target::Named(pattern) => {
                let by_name = if pattern.is_prefix {
                    matching(pattern, |actor| actor.name)
                } else {
                    self.named[pattern.text.index()].clone()
                };
                if by_name.is_empty() { matching(pattern, |actor| actor.class) } else { by_name }
            }
        }
    }

    pub fn teleport_links(&self) -> impl Iterator<Item = TeleportLink> + '_ {
        self.actors.iter().filter_map(|actor| match actor.behaviour {
            Behaviour::Trigger(Trigger {
                effect: Effect::Teleport { .. }, target, filter, acts_on_players, ..
            }) => {
                let destination = self.first_named(target).map(|target| self.actors[target as usize].origin);
                let is_plain = filter == Symbol::NONE && actor.name == Symbol::NONE && actor.parent.is_none();
                let always_acts = destination.is_some() && acts_on_players && is_plain;
                Some(TeleportLink { entity: actor.entity, bounds: actor.bounds, destination, always_acts })
            }
            _ => None,
        })
    }
}
