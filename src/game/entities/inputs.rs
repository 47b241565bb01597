//! The inputs that the player takes, and those that entities of every class share.

use super::queue::Delivery;
use super::state::ClassState;
use super::{EntityRef, MapLogic};
use crate::collision::{ActorId, Vec3};
use crate::game::Event;
use crate::game::program::{Behaviour, Input, Key, On, Symbol, Target};
use crate::movement::{Buttons, View};

/// How long a map's `say` stays on screen.
const CHAT_SECONDS: f32 = 5.0;

impl MapLogic<'_> {
    pub(super) fn accept(&mut self, subject: EntityRef, delivery: Delivery) {
        self.accept_look_input(subject, delivery);
        match (subject, &delivery.output.input) {
            (EntityRef::Actor(actor), _) if !self.actor(actor).exists => {}
            (_, Input::FireUser(number)) => self.fire_value(subject, &On::User(*number), delivery.activator, 0.0),
            (_, Input::Connect(output)) => self.connect(subject, *output),
            (EntityRef::Player, Input::SetKey(key)) => self.set_player_key(*key),
            (_, Input::SetVelocity(script)) => {
                let moved = if script.is_for_activator { delivery.activator } else { subject };
                if moved == EntityRef::Player {
                    self.avatar.player.velocity = script.applied_to(self.avatar.player.velocity);
                }
            }
            (EntityRef::Player, Input::SetHealth) => self.set_health(delivery.value),
            (EntityRef::Player, _) => {}
            (EntityRef::Actor(actor), _) => {
                self.accept_actor_input(actor, delivery);
                self.sync_body(actor);
            }
        }
    }

    fn set_player_key(&mut self, key: Key) {
        let player = &mut self.avatar.player;
        let player_entity = &mut self.entities.player_entity;
        match key {
            Key::BaseVelocity(velocity) => player.base_velocity = velocity,
            Key::Velocity(velocity) => player.velocity = velocity,
            Key::Gravity(scale) => player.gravity_scale = scale,
            Key::Name(name) => player_entity.name = name,
            Key::Class(class) => player_entity.class = class,
            Key::Health(health) => player_entity.health = health,
            Key::Origin(origin) => self.avatar.teleport(origin, None),
            _ => {}
        }
    }

    fn accept_actor_input(&mut self, actor: ActorId, delivery: Delivery) {
        let Delivery { output, activator, value } = delivery;
        self.disturb(actor);
        match (self.behaviour(actor), &output.input) {
            (_, Input::Kill | Input::KillHierarchy) => self.kill(actor),
            (_, Input::SetKey(key)) => self.set_actor_key(actor, *key),
            (Behaviour::Mover(mover), _) => self.accept_mover_input(actor, mover, delivery),
            (Behaviour::Timer(timer), input) => self.accept_timer_input(actor, timer, input, value),
            (Behaviour::Branch { .. }, _) => self.accept_logic_input(actor, delivery),
            (_, Input::Enable | Input::TurnOn) => self.actor(actor).enabled = true,
            (_, Input::Disable | Input::TurnOff) => self.actor(actor).enabled = false,
            (_, Input::Toggle) => self.actor(actor).enabled ^= true,
            (_, Input::EnableCollision) => self.actor(actor).collides = true,
            (_, Input::DisableCollision) => self.actor(actor).collides = false,
            (Behaviour::Trigger(trigger), _) => self.accept_trigger_input(actor, trigger.effect, delivery),
            (Behaviour::Breakable(_), Input::Break) => self.shatter(actor, activator),
            (Behaviour::GameUi { .. }, Input::Activate) => self.activate_game_ui(actor),
            (Behaviour::GameUi { .. }, Input::Deactivate) => self.deactivate_game_ui(actor),
            (Behaviour::Conveyor { .. }, Input::ToggleDirection) => {
                if let ClassState::Conveyor { direction, .. } = &mut self.actor(actor).own {
                    *direction = -*direction;
                }
            }
            (Behaviour::Conveyor { .. }, Input::SetSpeed) => self.actor(actor).own.set_key(Key::Amount(value)),
            (Behaviour::Filter { .. }, Input::TestActivator) => {
                let outcome =
                    if self.entities.filter_passes(self.program, actor, activator) { On::Pass } else { On::Fail };
                self.fire(actor, &outcome, activator);
            }
            (Behaviour::PointTeleport(target), Input::Teleport) => self.point_teleport(actor, *target, activator),
            (Behaviour::Text { seconds, .. }, Input::Display | Input::ShowHudHint) => {
                if let ClassState::Text { message } = self.actor(actor).own {
                    self.avatar.emit(Event::Text { id: message.0, seconds: *seconds });
                }
            }
            (Behaviour::Template { .. }, Input::ForceSpawn) => self.force_spawn(actor, Vec3::ZERO),
            (Behaviour::EntityMaker { template, .. }, Input::ForceSpawn) => {
                self.make_entities(actor, *template, self.position_of(actor))
            }
            (Behaviour::EntityMaker { template, .. }, Input::ForceSpawnAtEntityOrigin) => {
                if let Some((name, _)) = output.parameter
                    && let Some(place) = self.origin_of_named(name, activator)
                {
                    self.make_entities(actor, *template, place);
                }
            }
            (Behaviour::SpeedMod { blocks }, Input::ModifySpeed) => {
                let player_entity = &mut self.entities.player_entity;
                player_entity.set_time_scale(value);
                player_entity.blocked = if value == 1.0 { Buttons::NONE } else { *blocks };
            }
            (Behaviour::ServerCommand, Input::Command(command)) => {
                for &change in &command.changes {
                    self.avatar.rules.suggest(change);
                }
                if let Some(message) = command.say {
                    self.avatar.emit(Event::Text { id: message.0, seconds: CHAT_SECONDS });
                }
            }
            _ => self.accept_logic_input(actor, delivery),
        }
    }

    fn set_actor_key(&mut self, actor: ActorId, key: Key) {
        self.entities.any_renamed |= matches!(key, Key::Name(_) | Key::Class(_));
        let state = self.actor(actor);
        match key {
            Key::Name(name) => state.name = name,
            Key::Class(class) => state.class = class,
            Key::Origin(origin) => self.move_actor_to(actor, origin),
            _ => state.own.set_key(key),
        }
    }

    /// Children go with their parent, as in the engine.
    pub(super) fn kill(&mut self, actor: ActorId) {
        self.disturb(actor);
        self.actor(actor).exists = false;
        self.sync_body(actor);
        for &child in &self.program.actors[actor.index()].children {
            self.kill(child);
        }
    }

    fn point_teleport(&mut self, actor: ActorId, target: Target, activator: EntityRef) {
        let origin = self.position_of(actor);
        let angles = self.program.actors[actor.index()].angles;
        self.for_each_target(target, EntityRef::Actor(actor), activator, |logic, subject| match subject {
            EntityRef::Player => logic.avatar.teleport(origin, Some(View::from_angles(angles))),
            EntityRef::Actor(moved) => logic.move_actor_to(moved, origin),
        });
    }

    fn origin_of_named(&self, name: Symbol, activator: EntityRef) -> Option<Vec3> {
        let named = match self.program.symbols.text(name) {
            "!activator" => activator,
            "!player" => EntityRef::Player,
            _ => EntityRef::Actor(self.find_actor(name)?),
        };
        match named {
            EntityRef::Actor(actor) => Some(self.position_of(actor)),
            EntityRef::Player => Some(self.avatar.player.origin),
        }
    }

    pub(super) fn set_health(&mut self, health: f32) {
        if !self.avatar.rules.trigger_hurt {
            return;
        }
        self.entities.player_entity.health = health;
        if health <= 0.0 {
            self.die();
        }
    }
}
