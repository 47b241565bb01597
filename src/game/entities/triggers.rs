//! What triggers do to the player who touches them.

use super::queue::Delivery;
use super::state::ClassState;
use super::{Entities, EntityRef, FULL_HEALTH, MapLogic};
use crate::collision::{ActorId, Contents, Hull, Vec3};
use crate::game::program::{Behaviour, Effect, Input, Key, On, Program, Symbol, Trigger};
use crate::movement::Buttons;
use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

const MOST_TOUCHES: usize = 64;
/// Twice the touches of one tick, which leaves room for the boosters that the player has ducked out of.
pub const MOST_KEPT_TOUCHES: usize = 2 * MOST_TOUCHES;
const DEFAULT_WAIT: f32 = 0.2;
const SECONDS_BETWEEN_HURTS: f32 = 0.5;
/// A damage that doubles starts over once it has hurt no one for this long.
const SECONDS_TO_FORGIVE: f32 = 3.0;

/// The keys of a trigger that `AddOutput` can change, and its clock.
#[derive(Clone, Copy, Debug)]
pub struct TriggerState {
    pub target: Symbol,
    pub filter: Symbol,
    /// Its speed, damage or gravity.
    pub amount: f32,
    pub direction: Vec3,
    pub wait: f32,
    /// The tick, with its fraction, from which it may fire or hurt again.
    pub ready_at: f64,
    /// The damage that it last dealt, if it has dealt any.
    last_damage: Option<f32>,
}

impl TriggerState {
    pub fn new(&Trigger { target, filter, amount, direction, wait, .. }: &Trigger) -> Self {
        Self { target, filter, amount, direction, wait, ready_at: 0.0, last_damage: None }
    }
}

/// The triggers that the player met in a tick, in the map's order.
#[derive(Default)]
pub struct TouchedTriggers(ArrayVec<ActorId, MOST_TOUCHES>);

impl TouchedTriggers {
    pub fn add(&mut self, actor: ActorId) {
        if let Err(place) = self.0.binary_search(&actor) {
            // When full, the earliest are kept, so that the outcome does not hang on the order of the search.
            self.0.truncate((MOST_TOUCHES - 1).max(place));
            _ = self.0.try_insert(place, actor);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TouchState {
    Accepted,
    /// The filter turned the player away on entry, so leaving fires nothing.
    Refused,
    /// The player has left a booster only by ducking, and would still touch it standing.
    DuckedOut,
    /// The player has stood up into a booster that they ducked out of, which gives no second boost.
    Spent,
}

pub type Touches = ArrayVec<(ActorId, TouchState), MOST_KEPT_TOUCHES>;

/// What the triggers that the player is in do to their keys.
#[derive(Default)]
pub struct KeyRules {
    pub blocked: Buttons,
    pub held: Buttons,
}

impl Entities {
    pub fn key_rules(&self, program: &Program) -> KeyRules {
        let mut rules = KeyRules::default();
        for &(actor, touch_state) in &self.touches {
            if let Behaviour::Trigger(Trigger { effect: Effect::Keys { blocked, held }, .. }) =
                program.actors[actor.index()].behaviour
                && touch_state == TouchState::Accepted
            {
                rules.blocked |= blocked;
                rules.held |= held;
            }
        }
        rules
    }
}

impl MapLogic<'_> {
    pub(super) fn accept_trigger_input(&mut self, actor: ActorId, effect: Effect, delivery: Delivery) {
        let Delivery { output, activator, value } = delivery;
        match (effect, &output.input) {
            (Effect::Portal { .. }, Input::Open) => self.actor(actor).enabled = true,
            (Effect::Portal { .. }, Input::Close) => self.actor(actor).enabled = false,
            (Effect::Hurt, Input::SetDamage) | (Effect::Push { .. }, Input::SetSpeed) => {
                self.trigger_state(actor).amount = value;
            }
            (Effect::Brush, Input::Use) => self.use_trigger(actor, activator),
            (Effect::Count, Input::CountPlayersInZone) => self.count_players(actor, activator),
            (_, Input::TouchTest) if self.actor(actor).enabled => {
                let is_touched = self.entities.touches.contains(&(actor, TouchState::Accepted));
                self.fire(actor, if is_touched { &On::Touching } else { &On::NotTouching }, EntityRef::Actor(actor));
            }
            _ => {}
        }
    }

    /// Tells the entities that wait for the player to spawn, or to die, that they have.
    pub fn announce_player_to(&mut self, actors: &[ActorId]) {
        for &actor in actors {
            self.use_trigger(actor, EntityRef::Player);
        }
    }

    fn use_trigger(&mut self, actor: ActorId, activator: EntityRef) {
        if self.actor(actor).exists && self.actor(actor).enabled {
            self.fire(actor, &On::Use, activator);
        }
    }

    fn count_players(&mut self, zone: ActorId, activator: EntityRef) {
        let is_inside = self.overlaps_trigger(zone, self.avatar.player.hull(), self.avatar.player.origin);
        self.fire(zone, if is_inside { &On::PlayerInZone } else { &On::PlayerOutZone }, EntityRef::Player);
        self.fire_value(EntityRef::Actor(zone), &On::PlayersInCount, activator, f32::from(is_inside));
        self.fire_value(EntityRef::Actor(zone), &On::PlayersOutCount, activator, f32::from(!is_inside));
    }

    pub(super) fn trigger_state(&mut self, actor: ActorId) -> &mut TriggerState {
        match &mut self.actor(actor).own {
            ClassState::Trigger(state) => state,
            _ => unreachable!("a trigger's state is made from its behaviour"),
        }
    }

    pub fn touch_triggers(&mut self, touched: &TouchedTriggers) {
        let TouchedTriggers(touched) = touched;
        if touched.is_empty() && self.entities.touches.is_empty() {
            return;
        }
        let before = std::mem::take(&mut self.entities.touches);
        let origin = self.avatar.player.origin;
        for &actor in touched {
            let Behaviour::Trigger(trigger) = self.behaviour(actor) else { continue };
            self.touch_trigger(actor, trigger, origin, &before);
            if self.avatar.was_sent_back {
                return;
            }
        }
        // Touches end after the others have begun, so an `OnEndTouch` has the last word.
        for &(actor, touch_state) in &before {
            if !touched.contains(&actor) {
                self.end_touch(actor, touch_state);
            }
        }
    }

    /// Begins a touch, or goes on with one that is among the last tick's touches, `before`.
    fn touch_trigger(&mut self, actor: ActorId, trigger: &Trigger, origin: Vec3, before: &Touches) {
        let passes = trigger.acts_on_players && self.entities.trigger_admits_player(self.program, actor);
        let ongoing = match before.iter().find(|(known, _)| *known == actor) {
            Some((_, TouchState::DuckedOut)) if self.avatar.report.changed_hull => Some(TouchState::Spent),
            Some((_, TouchState::DuckedOut)) | None => None,
            Some(&(_, touch_state)) => Some(touch_state),
        };
        let on_entry = ongoing.is_none();
        let touch_state = ongoing.unwrap_or(if passes { TouchState::Accepted } else { TouchState::Refused });
        _ = self.entities.touches.try_push((actor, touch_state));
        if on_entry && passes {
            self.fire(actor, &On::StartTouch, EntityRef::Player);
            self.fire(actor, &On::StartTouchAll, EntityRef::Player);
        }
        if touch_state == TouchState::Spent {
            // An upward push is an acceleration, which ducking cannot multiply, and it may be holding the player up.
            if passes && trigger.effect == (Effect::Push { once: false }) {
                let lift = self.push_velocity(actor).z;
                self.push(Vec3::Z * lift);
            }
        } else if passes || trigger.effect == Effect::Gravity {
            self.apply_effect(actor, trigger, origin, on_entry);
        }
    }

    fn end_touch(&mut self, actor: ActorId, touch_state: TouchState) {
        if touch_state == TouchState::Accepted && self.actor(actor).exists {
            self.fire(actor, &On::EndTouch, EntityRef::Player);
            self.fire(actor, &On::EndTouchAll, EntityRef::Player);
        }
        let left_by_ducking = match touch_state {
            TouchState::Accepted | TouchState::Spent => self.avatar.report.changed_hull,
            TouchState::DuckedOut => true,
            TouchState::Refused => false,
        };
        if left_by_ducking && self.avatar.player.ducked && self.is_booster(actor) && self.would_touch_standing(actor) {
            _ = self.entities.touches.try_push((actor, TouchState::DuckedOut));
        }
    }

    fn is_booster(&self, actor: ActorId) -> bool {
        let program = self.program;
        let mut outputs = program.outputs[program.actors[actor.index()].outputs.clone()].iter();
        match self.behaviour(actor) {
            Behaviour::Trigger(Trigger { effect: Effect::Push { .. } | Effect::Catapult, .. }) => true,
            Behaviour::Trigger(Trigger { effect: Effect::Multiple, .. }) => {
                outputs.any(|output| matches!(output.input, Input::SetKey(Key::BaseVelocity(_) | Key::Gravity(_))))
            }
            _ => false,
        }
    }

    fn would_touch_standing(&mut self, actor: ActorId) -> bool {
        let player = self.avatar.player;
        self.overlaps_trigger(actor, player.size.standing_hull(), player.origin - player.duck_lift())
    }

    fn overlaps_trigger(&mut self, actor: ActorId, hull: Hull, origin: Vec3) -> bool {
        let world = self.world;
        let mut touches = false;
        self.scene()
            .overlapping(hull, origin, Contents::TRIGGER, |solid| touches |= world.body_of(solid) == Some(actor));
        touches
    }

    /// A push turns with whatever it hangs from.
    fn push_velocity(&mut self, actor: ActorId) -> Vec3 {
        let TriggerState { direction, amount, .. } = *self.trigger_state(actor);
        if self.program.actors[actor.index()].parent.is_none() {
            return direction * amount;
        }
        self.entities.bodies.pose(actor).rotation * direction * amount
    }

    /// `origin` is where the player touched it: an earlier trigger of the same tick may have moved them since.
    fn apply_effect(&mut self, actor: ActorId, trigger: &Trigger, origin: Vec3, on_entry: bool) {
        let state = *self.trigger_state(actor);
        match trigger.effect {
            Effect::Teleport(teleport) => {
                if let Some(target) = self.find_actor(state.target) {
                    self.teleport_to_actor(actor, teleport, target, origin);
                }
            }
            Effect::RelativeTeleport { offset } => self.teleport_by_offset(actor, offset),
            Effect::Portal { half_size } => {
                if let Some(partner) = self.find_actor(state.target) {
                    self.pass_through_portal(actor, half_size, partner);
                }
            }
            Effect::Look { once } => self.watch_view(actor, once, on_entry),
            Effect::StageBack => self.back_to_stage(),
            Effect::Push { once: false } => {
                let push = self.push_velocity(actor);
                self.push(push);
            }
            Effect::Push { once: true } => {
                let push = self.push_velocity(actor);
                self.launch(self.avatar.player.velocity + push);
                self.kill(actor);
            }
            Effect::Gravity => self.avatar.player.gravity_scale = state.amount,
            Effect::Multiple if self.has_come(state.ready_at) => {
                self.fire(actor, &On::Trigger, EntityRef::Player);
                self.trigger_state(actor).ready_at =
                    self.ticks_from_now(if state.wait == 0.0 { DEFAULT_WAIT } else { state.wait });
                if state.wait < 0.0 {
                    self.kill(actor);
                }
            }
            Effect::Hurt if self.has_come(state.ready_at) => self.hurt(actor, trigger.damage_cap),
            Effect::Catapult if on_entry => {
                let arc =
                    self.find_actor(state.target).map(|target| self.arc_to(self.position_of(target), state.amount));
                self.launch(arc.unwrap_or(state.direction * state.amount));
                self.fire(actor, &On::Catapulted, EntityRef::Player);
            }
            Effect::Multiple
            | Effect::Hurt
            | Effect::Catapult
            | Effect::Keys { .. }
            | Effect::Brush
            | Effect::Count => {}
        }
    }

    fn watch_view(&mut self, actor: ActorId, once: bool, on_entry: bool) {
        let state = *self.trigger_state(actor);
        let Some(target) = self.find_actor(state.target) else { return };
        let looks = self.cosine_of_view_to(target) > state.amount;
        let fires = looks && !on_entry && self.has_come(state.ready_at);
        if fires || !looks || on_entry {
            self.trigger_state(actor).ready_at = self.ticks_from_now(state.wait);
        }
        if fires {
            self.fire(actor, &On::Trigger, EntityRef::Player);
            if once {
                self.kill(actor);
            }
        }
    }

    fn push(&mut self, velocity: Vec3) {
        let player = &mut self.avatar.player;
        player.base_velocity = if player.pushed { player.base_velocity + velocity } else { velocity };
        player.pushed = true;
        if player.base_velocity.z > 0.0 && player.on_ground() {
            // The next tick finds the ground again, and puts one who walks back on it.
            player.relocate(player.origin + Vec3::Z);
        }
    }

    fn launch(&mut self, velocity: Vec3) {
        let player = &mut self.avatar.player;
        player.velocity = velocity;
        player.ground = if velocity.z <= 0.0 { player.ground } else { None };
    }

    /// The velocity that reaches `target` in the time that a straight line at `speed` would take.
    fn arc_to(&self, target: Vec3, speed: f32) -> Vec3 {
        let way = target - self.avatar.player.origin;
        let seconds = way.length() / speed;
        let velocity = way / seconds + Vec3::Z * (0.5 * self.avatar.rules.movement.gravity * seconds);
        if velocity.is_finite() { velocity } else { Vec3::ZERO }
    }

    fn hurt(&mut self, actor: ActorId, damage_cap: Option<f32>) {
        let TriggerState { amount, ready_at, last_damage, .. } = *self.trigger_state(actor);
        let is_forgiven = ready_at <= self.ticks_from_now(SECONDS_BETWEEN_HURTS - SECONDS_TO_FORGIVE);
        let damage = match (damage_cap, last_damage) {
            (Some(cap), Some(last)) if !is_forgiven => (2.0 * last).min(cap),
            _ => amount,
        };
        self.trigger_state(actor).last_damage = Some(damage);
        self.trigger_state(actor).ready_at = self.ticks_from_now(SECONDS_BETWEEN_HURTS);
        self.fire(actor, &On::Hurt, EntityRef::Player);
        self.fire(actor, &On::HurtPlayer, EntityRef::Player);
        let health = self.entities.player_entity.health;
        self.set_health((health - damage * SECONDS_BETWEEN_HURTS).min(health.max(FULL_HEALTH)));
    }
}
