//! The map's entities as they run: their state, and what they do with a touch, an input or a tick.

mod awake;
mod doors;
mod filters;
mod game_ui;
mod gliding;
mod inputs;
mod logic;
mod looks;
mod motion;
mod movers;
mod queue;
mod respawn;
mod saved_touches;
mod solids;
mod state;
mod teleports;
mod templates;
mod trains;
mod triggers;

pub use looks::Looks;
pub use saved_touches::SavedTouch;
pub(super) use triggers::TouchedTriggers;

use super::Random;
use super::avatar::Avatar;
use super::program::{Actor, Behaviour, On, Program, Solidity, Symbol};
use super::spawn::Starts;
use crate::collision::{ActorId, Bodies, Mount, Scene, Vec3, World};
use crate::map::{Map, Track};
use crate::movement::Buttons;
use arrayvec::ArrayVec;
use awake::Awake;
use queue::{Connection, Queued};
use state::{ActorState, ClassState};
use std::collections::VecDeque;

const FULL_HEALTH: f32 = 100.0;
const FASTEST_TIME_SCALE: f32 = 100.0;

/// The player or a map entity, as the activator, the caller or the target of an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum EntityRef {
    Player,
    Actor(ActorId),
}

/// The player as an entity: what the map's filters test and its outputs set, beyond movement.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlayerEntity {
    pub name: Symbol,
    pub class: Symbol,
    pub health: f32,
    pub time_scale: f32,
    pub blocked: Buttons,
}

impl Default for PlayerEntity {
    fn default() -> Self {
        Self { name: Symbol::NONE, class: Symbol::PLAYER, health: FULL_HEALTH, time_scale: 1.0, blocked: Buttons::NONE }
    }
}

impl PlayerEntity {
    pub fn set_time_scale(&mut self, scale: f32) {
        self.time_scale = scale.clamp(0.0, FASTEST_TIME_SCALE);
    }

    pub fn clear_speed_mod(&mut self) {
        self.time_scale = 1.0;
        self.blocked = Buttons::NONE;
    }
}

#[derive(Clone, Debug)]
pub(super) struct Entities {
    pub bodies: Bodies,
    pub player_entity: PlayerEntity,
    pub looks: Looks,
    states: Vec<ActorState>,
    /// By output, how often it has fired. Only outputs with a limit are counted.
    fired: Vec<u32>,
    added: Vec<Connection>,
    queue: VecDeque<Queued>,
    /// While an output is being delivered, the tick at which its chain began.
    chain_start: Option<u64>,
    touches: triggers::Touches,
    awake: Awake,
    /// The length of a tick that the glides were worked out for.
    glide_tick_interval: f32,
    active_uis: ArrayVec<ActorId, { game_ui::MOST_ACTIVE }>,
    random: Random,
    /// Once any actor's name or class has changed, names are searched for and no longer looked up.
    any_renamed: bool,
}

impl Entities {
    pub fn new(program: &Program, world: &World, map: &Map) -> Self {
        let states = program
            .actors
            .iter()
            .map(|actor| ActorState {
                name: actor.name,
                class: actor.class,
                exists: true,
                enabled: actor.starts_enabled,
                collides: actor.starts_colliding,
                offset: Vec3::ZERO,
                own: ClassState::at_start(&actor.behaviour),
            })
            .collect();
        let mount = |actor: &Actor| Mount {
            origin: actor.origin,
            angles: actor.angles,
            rotation: actor.rotation,
            parent: actor.parent,
            children: actor.children.clone(),
        };
        Self {
            bodies: Bodies::new(world, program.actors.iter().map(mount).collect()),
            player_entity: PlayerEntity::default(),
            looks: Looks::at_start(program, map),
            states,
            fired: vec![0; program.outputs.len()],
            added: Vec::new(),
            queue: VecDeque::new(),
            chain_start: None,
            touches: triggers::Touches::new(),
            awake: Awake::none_of(program.actors.len()),
            glide_tick_interval: 0.0,
            active_uis: ArrayVec::new(),
            random: Random::new(0),
            any_renamed: false,
        }
    }

    /// Drops what the player has set off and not yet received, and ends their touches without firing anything.
    pub fn forget_player(&mut self) {
        self.queue.retain(|queued| queued.activator != EntityRef::Player);
        self.touches.clear();
        self.active_uis.clear();
        self.player_entity.clear_speed_mod();
    }

    /// The first existing actor whose name is now `name`.
    fn find(&self, program: &Program, name: Symbol) -> Option<ActorId> {
        let has_name = |actor: &ActorId| self.states[actor.index()].exists && self.states[actor.index()].name == name;
        match name {
            Symbol::NONE => None,
            _ if self.any_renamed => ActorId::all(self.states.len()).find(has_name),
            _ => program.names.named(name).iter().copied().find(has_name),
        }
    }

    pub fn is_drawn(&self, program: &Program, actor: ActorId) -> bool {
        let state = &self.states[actor.index()];
        state.exists && (state.enabled || !matches!(program.actors[actor.index()].behaviour, Behaviour::Switched(_)))
    }
}

/// The entities at work, with all that they can see and change. The files of this module add the steps of their topic.
pub(super) struct MapLogic<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    pub starts: &'a Starts,
    /// What a template spawns copies of.
    pub entities_at_start: &'a Entities,
    pub entities: &'a mut Entities,
    pub avatar: &'a mut Avatar,
    /// The track and stage that the player is on.
    pub track: Track,
    pub stage: u32,
    /// Tells the caller how far the entities have sent the player back, if at all.
    pub sent_back: Option<SentBack>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SentBack {
    ToStage,
    /// This ends the run.
    ToStart,
}

impl<'a> MapLogic<'a> {
    /// Sets the map going, as the engine does before the first tick.
    pub fn start_entities(&mut self, seed: u64) {
        /// Room for the events of any ordinary map, so that a tick allocates nothing.
        const QUEUE_ROOM: usize = 256;
        let program = self.program;
        let entities = &mut self.entities;
        entities.random = Random::new(seed);
        entities.queue.reserve(QUEUE_ROOM);
        entities.added.reserve(program.outputs.len());
        entities.bodies.reserve(program.actors.len());
        let most_gliding = program.actors.iter().filter(|actor| gliding::can_glide(actor)).count();
        entities.bodies.glides.reserve(program.actors.len(), most_gliding);
        self.remove_template_members();
        for actor in &program.actors {
            self.start_actor(actor.index);
        }
        for actor in &program.actors {
            if let Behaviour::EntityMaker { template, spawns_at_start: true } = actor.behaviour {
                self.make_entities(actor.index, template, actor.origin);
            }
        }
        self.announce_player_to(&program.used_on_spawn);
        self.run_queue();
    }

    fn start_actor(&mut self, actor: ActorId) {
        self.sync_body(actor);
        let activator = EntityRef::Actor(actor);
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
        self.advance_awake_actors();
    }

    /// Makes an actor's solids agree with its state.
    fn sync_body(&mut self, actor: ActorId) {
        let state = *self.actor(actor);
        let present = match self.behaviour(actor) {
            Behaviour::Trigger(_) | Behaviour::Switched(Solidity::WhileEnabled) => state.enabled,
            Behaviour::Switched(Solidity::Never) => false,
            _ => true,
        };
        if let ClassState::Conveyor { direction, speed } = state.own {
            self.entities.bodies.set_conveyor_velocity(actor, direction * speed);
        }
        self.entities.bodies.set_present(actor, present && state.exists && state.collides);
    }

    fn scene(&mut self) -> Scene<'_> {
        Scene { world: self.world, bodies: &self.entities.bodies, near: &mut self.avatar.near }
    }

    fn behaviour(&self, actor: ActorId) -> &'a Behaviour {
        &self.program.actors[actor.index()].behaviour
    }

    fn actor(&mut self, actor: ActorId) -> &mut ActorState {
        &mut self.entities.states[actor.index()]
    }

    fn find_actor(&self, name: Symbol) -> Option<ActorId> {
        self.entities.find(self.program, name)
    }

    /// Where an actor's origin is now.
    fn position_of(&self, actor: ActorId) -> Vec3 {
        self.entities.bodies.pose(actor).apply(self.program.actors[actor.index()].origin)
    }

    /// 1 if the player looks straight at an actor, and -1 if straight away.
    fn cosine_of_view_to(&self, actor: ActorId) -> f32 {
        let player = &self.avatar.player;
        player.view.forward().dot((self.position_of(actor) - player.eyes()).normalize_or_zero())
    }

    /// The tick, with its fraction, that is `seconds` from now.
    fn ticks_from_now(&self, seconds: f32) -> f64 {
        self.avatar.tick as f64 + f64::from(seconds) / f64::from(self.avatar.rules.movement.tick_interval)
    }

    fn has_come(&self, tick: f64) -> bool {
        /// Absorbs the rounding in a delay that is a whole number of ticks.
        const SLACK: f64 = 0.005;
        tick <= self.avatar.tick as f64 + SLACK
    }
}
