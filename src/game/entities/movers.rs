//! Moving brushes on the tick clock, and the two simplest kinds: `func_movelinear` and `func_rotating`.

use super::doors::DoorState;
use super::queue::Delivery;
use super::state::ClassState;
use super::trains::TrainState;
use super::{EntityRef, MapLogic};
use crate::collision::{ActorId, Vec3};
use crate::game::program::{Behaviour, Input, Linear, Mover, MoverKind, On, Rotating};

/// Travel towards a goal at a steady speed, in units or in degrees.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub position: f32,
    pub goal: f32,
    pub speed: f32,
}

impl Slide {
    pub fn has_arrived(&self) -> bool {
        self.position == self.goal
    }

    pub fn advanced(self, dt: f32) -> Self {
        let left = self.goal - self.position;
        let step = self.speed.abs() * dt;
        Self { position: if left.abs() <= step { self.goal } else { self.position + step.copysign(left) }, ..self }
    }
}

/// Drives what runs with no goal: a rotating brush or a train.
#[derive(Clone, Copy, Debug)]
pub struct Motor {
    pub top_speed: f32,
    /// 1 or -1. It is kept apart from the velocity so that it outlasts a stop.
    direction: f32,
    pub velocity: f32,
}

impl Motor {
    pub fn stopped(top_speed: f32) -> Self {
        Self { top_speed, direction: 1.0, velocity: 0.0 }
    }

    fn accept(&mut self, input: &Input, value: f32) {
        let top_speed = self.top_speed;
        let speed = self.velocity.abs();
        let (direction, speed) = match input {
            Input::Start | Input::Resume | Input::TurnOn => (self.direction, top_speed),
            Input::StartForward => (1.0, top_speed),
            Input::StartBackward => (-1.0, top_speed),
            Input::Stop | Input::TurnOff => (self.direction, 0.0),
            Input::Toggle => (self.direction, if speed == 0.0 { top_speed } else { 0.0 }),
            Input::Reverse => (-self.direction, speed),
            Input::SetSpeed => (self.direction, top_speed * value.abs().min(1.0)),
            Input::SetSpeedReal => (self.direction, value.abs().min(top_speed)),
            _ => return,
        };
        self.direction = direction;
        self.velocity = direction * speed;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LinearState {
    pub slide: Slide,
}

impl LinearState {
    pub fn new(speed: f32) -> Self {
        Self { slide: Slide { position: 0.0, goal: 0.0, speed } }
    }

    fn accept(&mut self, Linear { closed_position, open_position, .. }: Linear, input: &Input, value: f32) {
        let share_of_travel = closed_position + (open_position - closed_position) * value;
        match input {
            Input::SetSpeed => self.slide.speed = value.abs(),
            Input::Open => self.slide.goal = open_position,
            Input::Close => self.slide.goal = closed_position,
            Input::SetPosition => self.slide.goal = share_of_travel,
            Input::SetPositionImmediately => {
                self.slide.position = share_of_travel;
                self.slide.goal = share_of_travel;
            }
            _ => {}
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RotatingState {
    pub angle: f32,
    pub motor: Motor,
    /// In degrees a second. It follows the motor's velocity, at once or gradually.
    spin: f32,
}

impl RotatingState {
    pub fn new(rotating: &Rotating, top_speed: f32) -> Self {
        let velocity = if rotating.starts_on { top_speed } else { 0.0 };
        Self { angle: 0.0, motor: Motor { velocity, ..Motor::stopped(top_speed) }, spin: 0.0 }
    }

    fn accept(&mut self, rotating: &Rotating, input: &Input, value: f32) {
        if rotating.is_phys_motor && *input == Input::SetSpeed {
            let is_on = self.motor.velocity != 0.0 || (self.motor.top_speed == 0.0 && rotating.starts_on);
            self.motor.top_speed = value;
            self.motor.velocity = if is_on { value } else { 0.0 };
        } else {
            self.motor.accept(input, value);
        }
    }

    fn advanced(self, rotating: &Rotating, dt: f32) -> Self {
        let goal = self.motor.velocity;
        let speeds_up = goal * self.spin >= 0.0 && goal.abs() > self.spin.abs();
        let seconds = if speeds_up { rotating.seconds_to_start } else { rotating.seconds_to_stop };
        let spin = if seconds == 0.0 {
            goal
        } else {
            // A motor whose top speed has just been set to 0 must still slow down.
            let full_speed = self.motor.top_speed.abs().max(self.spin.abs()).max(1.0);
            Slide { position: self.spin, goal, speed: full_speed / seconds }.advanced(dt).position
        };
        Self { angle: (self.angle + spin * dt) % 360.0, spin, ..self }
    }
}

impl ClassState {
    fn is_moving(&self) -> bool {
        match self {
            Self::Door(DoorState { slide, .. }) | Self::Linear(LinearState { slide }) => !slide.has_arrived(),
            Self::Rotating(RotatingState { motor, spin, .. }) => motor.velocity != 0.0 || *spin != 0.0,
            Self::Train(TrainState { motor, .. }) => motor.velocity != 0.0,
            _ => false,
        }
    }
}

impl MapLogic<'_> {
    pub(super) fn start_mover(&mut self, actor: ActorId, mover: &Mover) {
        if let MoverKind::Train(train) = &mover.kind {
            self.start_train(actor, train);
        }
        self.update_pose(actor);
        self.entities.awake.insert(actor);
    }

    pub(super) fn accept_mover_input(&mut self, actor: ActorId, mover: &Mover, delivery: Delivery) {
        let Delivery { output, activator, value } = delivery;
        self.entities.awake.insert(actor);
        match (&mover.kind, &mut self.actor(actor).own) {
            (MoverKind::Door(door), _) => self.accept_door_input(actor, door, &output.input, activator, value),
            (MoverKind::Linear(linear), ClassState::Linear(state)) => state.accept(*linear, &output.input, value),
            (MoverKind::Rotating(rotating), ClassState::Rotating(state)) => {
                state.accept(rotating, &output.input, value)
            }
            (_, ClassState::Train(state)) => state.motor.accept(&output.input, value),
            _ => {}
        }
        if output.input == Input::SetPositionImmediately {
            self.update_pose(actor);
        }
    }

    pub(super) fn advance_awake_actors(&mut self) {
        let tick = self.avatar.tick;
        self.entities.bodies.glides.set_clock(tick, 0);
        self.wake_overdue_movers();
        if self.entities.bodies.any_moved() || self.entities.awake.first_from(0).is_some() {
            self.focus_on_player();
        }
        let mut next = 0;
        while let Some(actor) = self.entities.awake.first_from(next) {
            next = actor.index() + 1;
            self.entities.bodies.glides.set_clock(tick, next);
            if self.follow_glide(actor) {
                continue;
            }
            let state = &self.entities.states[actor.index()];
            match (self.behaviour(actor), state.own) {
                (Behaviour::Mover(mover), own) if state.exists && own.is_moving() => self.advance_mover(actor, mover),
                (Behaviour::Mover(mover), _) => self.rest_mover(actor, mover),
                (_, ClassState::Breakable { breaks_at: Some(tick) }) if state.exists => {
                    if self.has_come(tick) {
                        self.shatter(actor, EntityRef::Player);
                    }
                }
                _ => self.entities.awake.remove(actor),
            }
        }
        self.entities.bodies.glides.set_clock(tick, usize::MAX);
    }

    /// A mover that stands still has its parent's velocity.
    fn rest_mover(&mut self, actor: ActorId, mover: &Mover) {
        match (&mover.kind, self.actor(actor).own) {
            (MoverKind::Door(door), ClassState::Door(DoorState { closes_at: Some(_), .. })) => {
                self.close_if_due(actor, door)
            }
            _ => self.entities.awake.remove(actor),
        }
        let bodies = &self.entities.bodies;
        let parent = self.program.actors[actor.index()].parent;
        let inherited = parent.map_or(Vec3::ZERO, |parent| bodies.velocity(parent));
        if bodies.velocity(actor) != inherited {
            self.set_velocity_with_children(actor, inherited);
        }
    }

    fn fire_linear_arrival(&mut self, actor: ActorId, linear: &Linear, position: f32) {
        self.fire(actor, &On::ReachedPosition, EntityRef::Actor(actor));
        let is_open = position == linear.open_position;
        if is_open || position == linear.closed_position {
            let on = if is_open != linear.swaps_events { On::FullyOpen } else { On::FullyClosed };
            self.fire(actor, &on, EntityRef::Actor(actor));
        }
    }

    fn advance_mover(&mut self, actor: ActorId, mover: &Mover) {
        let dt = self.avatar.rules.movement.tick_interval;
        let own = self.actor(actor).own;
        let offset = self.actor(actor).offset;
        match (&mover.kind, own) {
            (MoverKind::Door(door), ClassState::Door(state)) => self.advance_door(actor, door, state),
            (MoverKind::Train(train), ClassState::Train(state)) => self.advance_train(actor, train, state),
            (MoverKind::Linear(linear), ClassState::Linear(LinearState { slide })) => {
                let slide = slide.advanced(dt);
                if !self.try_move(actor, ClassState::Linear(LinearState { slide }), offset) {
                    return;
                }
                if slide.has_arrived() {
                    self.fire_linear_arrival(actor, linear, slide.position);
                } else {
                    self.glide_to_goal(actor, slide);
                }
            }
            (MoverKind::Rotating(rotating), ClassState::Rotating(state)) => {
                let state = state.advanced(rotating, dt);
                let is_steady = state.spin != 0.0 && state.spin == state.motor.velocity;
                if self.try_move(actor, ClassState::Rotating(state), offset) && is_steady {
                    self.glide_round(actor, state.angle, state.spin);
                }
            }
            _ => {}
        }
    }
}
