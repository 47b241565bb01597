//! Doors and buttons: opened by an input, a touch or the use key, and closed again after a wait.

use super::movers::Slide;
use super::state::ClassState;
use super::{EntityRef, MapLogic};
use crate::collision::{ActorId, Vec3};
use crate::game::program::{Behaviour, Door, Input, Mover, On, Travel};

#[derive(Clone, Copy, Debug)]
pub struct DoorState {
    pub slide: Slide,
    /// Seconds that it stays open; negative for ever.
    pub wait: f32,
    /// True from when it starts to open until it starts to close.
    is_open: bool,
    locked: bool,
    /// The tick, with its fraction, at which it closes by itself.
    pub closes_at: Option<f64>,
}

impl DoorState {
    pub fn new(door: &Door, speed: f32) -> Self {
        let position = if door.starts_open { door.open_position } else { 0.0 };
        Self {
            slide: Slide { position, goal: position, speed },
            wait: door.wait,
            is_open: door.starts_open,
            locked: door.starts_locked,
            closes_at: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Activation {
    Touch,
    Use,
}

impl MapLogic<'_> {
    fn door_state(&mut self, actor: ActorId) -> &mut DoorState {
        match &mut self.actor(actor).own {
            ClassState::Door(state) => state,
            _ => unreachable!("a door's state is made from its behaviour"),
        }
    }

    pub(super) fn accept_door_input(
        &mut self,
        actor: ActorId,
        door: &Door,
        input: &Input,
        activator: EntityRef,
        value: f32,
    ) {
        let state = self.door_state(actor);
        match (door.is_button, input) {
            (_, Input::Lock) => state.locked = true,
            (_, Input::Unlock) => state.locked = false,
            (_, Input::SetSpeed) => state.slide.speed = value.abs(),
            (false, Input::Open) if !state.locked => self.open(actor, door, activator),
            (false, Input::Close) => self.close(actor, door, activator),
            (false, Input::Toggle) if state.is_open && !state.locked => self.close(actor, door, activator),
            (false, Input::Toggle) | (true, Input::Press | Input::Use) => {
                self.activate(actor, door, activator, Activation::Use);
            }
            _ => {}
        }
    }

    /// Returns whether it responds to this kind of activation.
    pub(super) fn touch_or_use_door(&mut self, actor: ActorId, door: &Door, activation: Activation) -> bool {
        let responds = if activation == Activation::Use { door.by_use } else { door.by_touch };
        if responds && self.door_state(actor).slide.has_arrived() {
            self.activate(actor, door, EntityRef::Player, activation);
        }
        responds
    }

    fn activate(&mut self, actor: ActorId, door: &Door, activator: EntityRef, activation: Activation) {
        let state = *self.door_state(actor);
        if state.locked {
            self.fire(actor, if door.is_button { &On::UseLocked } else { &On::LockedUse }, activator);
        } else if !state.is_open {
            self.open(actor, door, activator);
        } else if activation == Activation::Use && door.toggles {
            if door.is_button {
                self.fire(actor, &On::Pressed, activator);
            }
            self.close(actor, door, activator);
        }
    }

    fn open(&mut self, actor: ActorId, door: &Door, activator: EntityRef) {
        let goal = self.open_position(actor, door, activator);
        let state = self.door_state(actor);
        if !state.is_open {
            state.is_open = true;
            state.slide.goal = goal;
            self.start_travel(actor, door, if door.is_button { &On::Pressed } else { &On::Open }, activator);
        }
    }

    /// A door that can swing both ways goes away from the player, unless it is still partly open to one side.
    fn open_position(&mut self, actor: ActorId, door: &Door, activator: EntityRef) -> f32 {
        let position = self.door_state(actor).slide.position;
        let hinge = &self.program.actors[actor.index()];
        match hinge.behaviour {
            _ if !door.opens_away => door.open_position,
            _ if position != 0.0 => door.open_position.copysign(position),
            Behaviour::Mover(Mover { travel: Travel::Turn(axis), .. }) if activator == EntityRef::Player => {
                let swing = Vec3::Z.cross(hinge.bounds.centre() - hinge.origin) * axis.y * door.open_position;
                let player = self.entities.bodies.pose(actor).undo(self.avatar.player.origin);
                if swing.dot(player - hinge.origin) > 0.0 { -door.open_position } else { door.open_position }
            }
            _ => door.open_position,
        }
    }

    fn close(&mut self, actor: ActorId, door: &Door, activator: EntityRef) {
        let state = self.door_state(actor);
        if state.is_open {
            state.is_open = false;
            state.slide.goal = 0.0;
            state.closes_at = None;
            self.start_travel(actor, door, &On::Close, activator);
        }
    }

    fn start_travel(&mut self, actor: ActorId, door: &Door, on: &On, activator: EntityRef) {
        self.entities.awake.insert(actor);
        self.fire(actor, on, activator);
        if self.door_state(actor).slide.has_arrived() {
            self.finish_travel(actor, door);
        }
    }

    fn finish_travel(&mut self, actor: ActorId, door: &Door) {
        let DoorState { is_open, wait, .. } = *self.door_state(actor);
        if is_open && wait >= 0.0 {
            self.door_state(actor).closes_at = Some(self.ticks_from_now(wait));
        }
        let on = match (door.is_button, is_open) {
            (false, true) => On::FullyOpen,
            (false, false) => On::FullyClosed,
            (true, true) => On::In,
            (true, false) => On::Out,
        };
        self.fire(actor, &on, EntityRef::Actor(actor));
    }

    pub(super) fn close_if_due(&mut self, actor: ActorId, door: &Door) {
        if self.door_state(actor).closes_at.is_some_and(|tick| self.has_come(tick)) {
            self.close(actor, door, EntityRef::Actor(actor));
        }
    }

    pub(super) fn advance_door(&mut self, actor: ActorId, door: &Door, state: DoorState) {
        let slide = state.slide.advanced(self.avatar.rules.movement.tick_interval);
        let offset = self.actor(actor).offset;
        if self.try_move(actor, ClassState::Door(DoorState { slide, ..state }), offset) {
            if slide.has_arrived() {
                self.finish_travel(actor, door);
            } else {
                self.glide_to_goal(actor, slide);
            }
        } else if door.gives_way && state.wait >= 0.0 {
            // A door that would crush the player turns back.
            if state.is_open {
                self.close(actor, door, EntityRef::Player)
            } else {
                self.open(actor, door, EntityRef::Player)
            }
        }
    }
}
