//! Which inputs each behaviour acts on, so that an output that would do nothing can be reported.

use super::{Behaviour, Effect, Input, Key, Mover, MoverKind};

impl Behaviour {
    pub fn takes(&self, input: &Input) -> bool {
        use Input::*;
        let switches = matches!(input, Enable | Disable | Toggle | TurnOn | TurnOff);
        match (self, input) {
            (_, Kill | KillHierarchy | FireUser(_) | Connect(_)) => true,
            (_, SetVelocity(script)) => script.is_for_activator,
            (_, SetKey(key)) => self.has_key(key),
            (Self::Mover(mover), _) => mover.takes(input),
            (Self::Trigger(trigger), _) => {
                let own = match trigger.effect {
                    Effect::Portal { .. } => matches!(input, Open | Close),
                    Effect::Push { .. } => *input == SetSpeed,
                    Effect::Hurt => *input == SetDamage,
                    Effect::Brush => *input == Use,
                    Effect::Count => *input == CountPlayersInZone,
                    _ => false,
                };
                own || switches || *input == TouchTest
            }
            (Self::Switched(_), _) => switches || matches!(input, EnableCollision | DisableCollision),
            (Self::Relay { .. }, _) => switches || matches!(input, Trigger | CancelPending),
            (Self::Remap(_), _) => switches || *input == InValue,
            (Self::Filter { .. }, TestActivator)
            | (Self::Breakable(_), Break)
            | (Self::Conveyor { .. }, SetSpeed | ToggleDirection)
            | (Self::PathTrack { .. }, Enable | Disable | Toggle)
            | (Self::Timer(_), Enable | Disable | Toggle | RefireTime | FireTimer | ResetTimer)
            | (Self::Case(_), InValue | PickRandom | PickRandomShuffle)
            | (Self::Compare { .. }, SetValue | SetValueCompare | SetCompareValue | Compare)
            | (Self::Branch { .. }, SetValue | SetValueTest | Toggle | ToggleTest | Test)
            | (Self::Counter { .. }, Enable | Disable | Add | Subtract | Multiply | Divide | GetValue)
            | (Self::Counter { .. }, SetValue | SetValueNoFire | SetHitMax | SetHitMin)
            | (Self::PointTeleport(_), Teleport)
            | (Self::Text { .. }, Display | ShowHudHint)
            | (Self::Template { .. }, ForceSpawn)
            | (Self::EntityMaker { .. }, ForceSpawn | ForceSpawnAtEntityOrigin)
            | (Self::GameUi { .. }, Activate | Deactivate)
            | (Self::SpeedMod { .. }, ModifySpeed)
            | (Self::ServerCommand, Command(_)) => true,
            _ => false,
        }
    }

    fn has_key(&self, key: &Key) -> bool {
        matches!(
            (self, key),
            (_, Key::Name(_) | Key::Class(_) | Key::Origin(_))
                | (Self::Trigger(_), Key::Target(_) | Key::Filter(_) | Key::Gravity(_) | Key::PushDirection(_))
                | (Self::Trigger(_) | Self::Mover(Mover { kind: MoverKind::Door(_), .. }), Key::Wait(_))
                | (Self::Trigger(_) | Self::Mover(_) | Self::Conveyor { .. }, Key::Amount(_))
                | (Self::Text { .. }, Key::Message(_))
        )
    }
}

impl Mover {
    fn takes(&self, input: &Input) -> bool {
        use Input::*;
        match self.kind {
            MoverKind::Door(door) if door.is_button => matches!(input, Lock | Unlock | SetSpeed | Press | Use),
            MoverKind::Door(_) => matches!(input, Lock | Unlock | SetSpeed | Open | Close | Toggle),
            MoverKind::Linear(_) => matches!(input, Open | Close | SetSpeed | SetPosition | SetPositionImmediately),
            MoverKind::Rotating(rotating) if rotating.is_phys_motor => matches!(input, TurnOn | TurnOff | SetSpeed),
            MoverKind::Rotating(_) | MoverKind::Train(_) => matches!(
                input,
                Start | Resume | StartForward | StartBackward | Stop | Toggle | Reverse | SetSpeed | SetSpeedReal
            ),
        }
    }
}

impl Input {
    pub fn is_taken_by_the_player(&self) -> bool {
        match self {
            Self::SetKey(key) => matches!(
                key,
                Key::BaseVelocity(_)
                    | Key::Velocity(_)
                    | Key::Origin(_)
                    | Key::Gravity(_)
                    | Key::Health(_)
                    | Key::Name(_)
                    | Key::Class(_)
            ),
            Self::FireUser(_) | Self::Connect(_) | Self::SetVelocity(_) | Self::SetHealth => true,
            _ => false,
        }
    }
}
