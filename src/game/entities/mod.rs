//! The map's entities as they run: their state, and what they do with a touch, an input or a tick.

mod filters;
mod inputs;
mod logic;
mod motion;
mod movers;
mod queue;
mod trains;
mod triggers;

pub(super) use triggers::Touch;

use super::Random;
use super::program::{Behaviour, On, Program, Solidity, Symbol, Target};
use super::tick::Game;
use crate::collision::{Bodies, Vec3, World};
use crate::map::Map;
use crate::movement::Buttons;
use motion::Motion;
use queue::{Connection, Queued};
use std::collections::VecDeque;

const FULL_HEALTH: f32 = 100.0;

/// Who set a chain of outputs going, or receives an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Subject {
    Player,
    Actor(u32),
}

/// The part of an actor that can change.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ActorState {
    name: Symbol,
    class: Symbol,
    /// False once killed, and for a template's entities until it spawns them.
    exists: bool,
    enabled: bool,
    locked: bool,
    collides: bool,
    /// A teleport's destination, or a text's message.
    target: Symbol,
    filter: Symbol,
    /// A speed, damage, gravity, period or logic value, by class.
    amount: f32,
    /// A counter's limits; a comparison keeps its other side in `high`.
    low: f32,
    high: f32,
    direction: Vec3,
    wait: f32,
    /// The cases that a shuffle has used, or a timer's phase.
    memory: u32,
    /// The tick, with its fraction, from which it may act again.
    ready_at: f64,
    motion: Motion,
}

/// What the map knows about the player, beyond their movement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Identity {
    pub name: Symbol,
    pub class: Symbol,
    pub health: f32,
    pub time_scale: f32,
    pub blocked: Buttons,
}

impl Default for Identity {
    fn default() -> Self {
        Self { name: Symbol::NONE, class: Symbol::PLAYER, health: FULL_HEALTH, time_scale: 1.0, blocked: Buttons::NONE }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Entities {
    pub bodies: Bodies,
    pub identity: Identity,
    states: Vec<ActorState>,
    /// By output, how often it has fired. Only outputs with a limit are counted.
    fired: Vec<u32>,
    added: Vec<Connection>,
    queue: VecDeque<Queued>,
    touches: triggers::Touches,
    random: Random,
    /// Once any actor has been renamed, names are searched for and no longer looked up.
    any_renamed: bool,
}

impl Entities {
    pub fn new(program: &Program, world: &World, map: &Map) -> Self {
        let states = (program.actors.iter())
            .map(|actor| ActorState {
                name: actor.name,
                class: actor.class,
                exists: true,
                enabled: Behaviour::starts_enabled(&map.entities[actor.entity as usize]),
                collides: true,
                ..ActorState::of(&actor.behaviour)
            })
            .collect();
        Self {
            bodies: Bodies::new(world, program.actors.len()),
            identity: Identity::default(),
            states,
            fired: vec![0; program.outputs.len()],
            added: Vec::new(),
            queue: VecDeque::new(),
            touches: triggers::Touches::new(),
            random: Random::new(0),
            any_renamed: false,
        }
    }

    pub fn is_drawn(&self, program: &Program, actor: u32) -> bool {
        let state = &self.states[actor as usize];
        state.exists && (state.enabled || !matches!(program.actors[actor as usize].behaviour, Behaviour::Switched(_)))
    }
}

impl ActorState {
    fn of(behaviour: &Behaviour) -> Self {
        let blank = Self::default();
        match *behaviour {
            Behaviour::Trigger(trigger) => Self {
                target: trigger.target,
                filter: trigger.filter,
                amount: trigger.amount,
                direction: trigger.direction,
                wait: trigger.wait,
                ..blank
            },
            Behaviour::Mover(mover) => Self { amount: mover.speed, ..blank },
            Behaviour::Conveyor { velocity, .. } => {
                Self { amount: velocity.length(), direction: velocity.normalize_or_zero(), ..blank }
            }
            Behaviour::Timer(timer) => Self { amount: timer.seconds, ..blank },
            Behaviour::Compare { value, against } => Self { amount: value, high: against, ..blank },
            Behaviour::Branch { value } => Self { amount: value, ..blank },
            Behaviour::Counter { value, min, max } => Self { amount: value, low: min, high: max, ..blank },
            Behaviour::Text { message, .. } => Self { target: message, ..blank },
            _ => blank,
        }
    }
}

impl<'a> Game<'a> {
    /// Sets the map going, as the engine does before the first tick.
    pub fn start_entities(&mut self, seed: u64) {
        /// Room for the events of any ordinary map, so that a tick allocates nothing.
        const QUEUE_ROOM: usize = 256;
        let program = self.program();
        let entities = &mut self.state.entities;
        entities.random = Random::new(seed);
        entities.queue.reserve(QUEUE_ROOM);
        entities.added.reserve(program.outputs.len());
        entities.bodies.reserve(program.actors.len());
        for (index, actor) in (0..).zip(&program.actors) {
            if let Behaviour::Template { members, keeps_originals: false } = &actor.behaviour {
                for &member in members {
                    for member in program.targets_at_start(Target::Named(member), index) {
                        self.actor(member).exists = false;
                    }
                }
            }
        }
        (0..program.actors.len() as u32).for_each(|actor| self.start_actor(actor));
        self.run_queue();
    }

    fn start_actor(&mut self, actor: u32) {
        self.sync_body(actor);
        let activator = Subject::Actor(actor);
        match self.behaviour(actor) {
            _ if !self.actor(actor).exists => {}
            Behaviour::Auto => {
                for on in [On::NewGame, On::MapSpawn, On::MultiNewMap, On::MultiNewRound] {
                    self.fire(actor, &on, activator);
                }
            }
            Behaviour::Relay { .. } => self.fire(actor, &On::Spawn, activator),
            Behaviour::Timer(timer) => self.reset_timer(actor, timer),
            Behaviour::Mover(mover) => self.start_mover(actor, mover),
            _ => {}
        }
    }

    /// What the map does by itself in a tick, after the player has moved and touched.
    pub fn think(&mut self) {
        self.run_timers();
        self.run_queue();
        self.advance_movers();
    }

    /// Makes an actor's solids agree with its state.
    fn sync_body(&mut self, actor: u32) {
        let state = *self.actor(actor);
        let present = match self.behaviour(actor) {
            Behaviour::Trigger(_) | Behaviour::Switched(Solidity::WhileEnabled) => state.enabled,
            Behaviour::Switched(Solidity::Never) => false,
            Behaviour::Conveyor { .. } => {
                self.state.entities.bodies.set_belt(actor, state.direction * state.amount);
                true
            }
            _ => true,
        };
        self.state.entities.bodies.set_present(actor, present && state.exists && state.collides);
    }

    fn program(&self) -> &'a Program {
        &self.level.program
    }

    fn behaviour(&self, actor: u32) -> &'a Behaviour {
        &self.program().actors[actor as usize].behaviour
    }

    fn actor(&mut self, actor: u32) -> &mut ActorState {
        &mut self.state.entities.states[actor as usize]
    }

    fn find_actor(&self, name: Symbol) -> Option<u32> {
        let Entities { states, any_renamed, .. } = &self.state.entities;
        let has_name = |actor: &u32| states[*actor as usize].exists && states[*actor as usize].name == name;
        match name {
            Symbol::NONE => None,
            _ if *any_renamed => (0..states.len() as u32).find(has_name),
            _ => self.program().named[name.index()].iter().copied().find(has_name),
        }
    }

    /// Where an actor's origin is now.
    fn position_of(&self, actor: u32) -> Vec3 {
        self.state.entities.bodies.pose(actor).apply(self.program().actors[actor as usize].origin)
    }

    /// The tick, with its fraction, that is `seconds` from now.
    fn ticks_from_now(&self, seconds: f32) -> f64 {
        self.state.tick as f64 + f64::from(seconds) / f64::from(self.state.rules.movement.tick_interval)
    }

    fn has_come(&self, tick: f64) -> bool {
        /// Absorbs the rounding in a delay that is a whole number of ticks.
        const SLACK: f64 = 0.005;
        tick <= self.state.tick as f64 + SLACK
    }
}
