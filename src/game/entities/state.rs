//! The part of an entity that can change while the map runs.

use super::doors::DoorState;
use super::logic::{CompareState, CounterState, TimerState};
use super::movers::{LinearState, RotatingState};
use super::trains::TrainState;
use super::triggers::TriggerState;
use crate::collision::Vec3;
use crate::game::program::{Behaviour, Key, MoverKind, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct ActorState {
    pub name: Symbol,
    pub class: Symbol,
    /// False once killed, and for a template's entities until it spawns them.
    pub exists: bool,
    pub enabled: bool,
    pub collides: bool,
    /// How far a train's track or a teleport has taken it from where the map put it.
    pub offset: Vec3,
    pub own: ClassState,
}

/// What only entities of one kind remember.
#[derive(Clone, Copy, Debug)]
pub enum ClassState {
    None,
    Trigger(TriggerState),
    Door(DoorState),
    Linear(LinearState),
    Rotating(RotatingState),
    Train(TrainState),
    Conveyor {
        direction: Vec3,
        speed: f32,
    },
    /// The tick, with its fraction, at which the player's weight breaks it.
    Breakable {
        breaks_at: Option<f64>,
    },
    /// The tick, with its fraction, from which it takes another `Trigger`.
    Relay {
        ready_at: f64,
    },
    Timer(TimerState),
    /// `shuffled` has a bit for each case that `PickRandomShuffle` has used.
    Case {
        shuffled: u32,
    },
    Compare(CompareState),
    Branch {
        value: bool,
    },
    Counter(CounterState),
    Text {
        message: Symbol,
    },
}

impl ClassState {
    pub fn at_start(behaviour: &Behaviour) -> Self {
        match *behaviour {
            Behaviour::Trigger(trigger) => Self::Trigger(TriggerState::new(&trigger)),
            Behaviour::Mover(mover) => match mover.kind {
                MoverKind::Door(door) => Self::Door(DoorState::new(&door, mover.speed)),
                MoverKind::Linear(_) => Self::Linear(LinearState::new(mover.speed)),
                MoverKind::Rotating(rotating) => Self::Rotating(RotatingState::new(&rotating, mover.speed)),
                MoverKind::Train(_) => Self::Train(TrainState::new(mover.speed)),
            },
            Behaviour::Conveyor { velocity, .. } => {
                Self::Conveyor { direction: velocity.normalize_or_zero(), speed: velocity.length() }
            }
            Behaviour::Breakable(_) => Self::Breakable { breaks_at: None },
            Behaviour::Relay { .. } => Self::Relay { ready_at: 0.0 },
            Behaviour::Timer(timer) => Self::Timer(TimerState::new(timer.seconds)),
            Behaviour::Case(_) => Self::Case { shuffled: 0 },
            Behaviour::Compare { value, against } => Self::Compare(CompareState { value, against }),
            Behaviour::Branch { value } => Self::Branch { value: value != 0.0 },
            Behaviour::Counter { value, min, max } => Self::Counter(CounterState::new(value, min, max)),
            Behaviour::Text { message, .. } => Self::Text { message },
            _ => Self::None,
        }
    }

    /// A mover's units along its slide, or its degrees about its turn.
    pub fn travelled(&self) -> f32 {
        match self {
            Self::Door(DoorState { slide, .. }) | Self::Linear(LinearState { slide }) => slide.position,
            Self::Rotating(rotating) => rotating.angle,
            _ => 0.0,
        }
    }

    /// Takes a key that `AddOutput` sets, if this kind of entity has it.
    pub fn set_key(&mut self, key: Key) {
        match (self, key) {
            (Self::Trigger(trigger), Key::Target(target)) => trigger.target = target,
            (Self::Trigger(trigger), Key::Filter(filter)) => trigger.filter = filter,
            (Self::Trigger(trigger), Key::Amount(amount) | Key::Gravity(amount)) => trigger.amount = amount,
            (Self::Trigger(trigger), Key::Wait(wait)) => trigger.wait = wait,
            (Self::Trigger(trigger), Key::PushDirection(direction)) => trigger.direction = direction,
            (Self::Door(door), Key::Wait(wait)) => door.wait = wait,
            (Self::Door(DoorState { slide, .. }) | Self::Linear(LinearState { slide }), Key::Amount(speed)) => {
                slide.speed = speed;
            }
            (
                Self::Rotating(RotatingState { motor, .. }) | Self::Train(TrainState { motor, .. }),
                Key::Amount(speed),
            ) => {
                motor.top_speed = speed;
            }
            (Self::Conveyor { speed, .. }, Key::Amount(new_speed)) => *speed = new_speed,
            (Self::Text { message }, Key::Message(new_message)) => *message = new_message,
            _ => {}
        }
    }
}
