//! Doors, buttons, sliding and rotating brushes: their inputs, and their travel on the tick clock.

use super::Subject;
use super::motion::Motion;
use crate::collision::{Hull, Vec3};
use crate::game::program::{Behaviour, Door, Input, Mover, MoverKind, On};
use crate::game::tick::Game;

/// How far from the eyes the use key reaches, and how far off the crosshair.
const USE_REACH: f32 = 80.0;
const USE_AIM: Hull = Hull { centre: Vec3::ZERO, reach: Vec3::splat(8.0) };

impl Game<'_> {
    pub(super) fn start_mover(&mut self, actor: u32, mover: &Mover) {
        let state = self.actor(actor);
        match mover.kind {
            MoverKind::Door(door) | MoverKind::Button(door) => {
                (state.locked, state.wait) = (door.starts_locked, door.wait);
                // A door is `enabled` from when it starts to open until it starts to close.
                state.enabled = door.starts_open;
                let position = if door.starts_open { door.open } else { 0.0 };
                state.motion = Motion { position, goal: position, ..state.motion };
            }
            MoverKind::Rotating { starts_on } => {
                state.high = 1.0;
                state.motion.rate = if starts_on { mover.speed } else { 0.0 };
            }
            MoverKind::Train { .. } => self.start_train(actor, mover),
            MoverKind::Linear { .. } => {}
        }
        self.update_pose(actor);
    }

    pub(super) fn accept_mover_input(
        &mut self,
        actor: u32,
        mover: &Mover,
        input: &Input,
        activator: Subject,
        value: f32,
    ) {
        let state = self.actor(actor);
        match (mover.kind, input) {
            (_, Input::Lock) => state.locked = true,
            (_, Input::Unlock) => state.locked = false,
            (MoverKind::Rotating { .. } | MoverKind::Train { .. }, _) => self.drive(actor, input, value),
            (_, Input::SetSpeed) => state.amount = value.abs(),
            (MoverKind::Door(door), Input::Open) if !state.locked => self.open(actor, mover, door, activator),
            (MoverKind::Door(_), Input::Close) => self.close(actor, activator),
            (MoverKind::Door(_), Input::Toggle) if state.enabled && !state.locked => self.close(actor, activator),
            (MoverKind::Door(door), Input::Toggle) | (MoverKind::Button(door), Input::Press | Input::Use) => {
                self.operate(actor, mover, door, activator, true);
            }
            (MoverKind::Linear { open, .. }, Input::Open) => state.motion.goal = open,
            (MoverKind::Linear { closed, .. }, Input::Close) => state.motion.goal = closed,
            (MoverKind::Linear { closed, open }, Input::SetPosition) => {
                state.motion.goal = closed + (open - closed) * value
            }
            _ => {}
        }
    }

    /// `high` holds the direction, 1 or -1, so that it outlasts a stop.
    fn drive(&mut self, actor: u32, input: &Input, value: f32) {
        let state = self.actor(actor);
        let (top_speed, speed) = (state.amount, state.motion.rate.abs());
        let (direction, speed) = match input {
            Input::Start | Input::Resume => (state.high, top_speed),
            Input::StartForward => (1.0, top_speed),
            Input::StartBackward => (-1.0, top_speed),
            Input::Stop => (state.high, 0.0),
            Input::Toggle => (state.high, if speed == 0.0 { top_speed } else { 0.0 }),
            Input::Reverse => (-state.high, speed),
            Input::SetSpeed => (state.high, top_speed * value.abs().min(1.0)),
            _ => return,
        };
        (state.high, state.motion.rate) = (direction, direction * speed);
    }

    /// The player's touch on, or use of, the solid that they stand on, bumped into or aim at.
    pub fn touch_movers(&mut self, uses: bool) {
        if self.program().movers.is_empty() {
            return;
        }
        for index in 0..=self.state.report.contacts.len() {
            let contact = self.state.report.contacts.get(index).map(|contact| contact.solid);
            if let Some(solid) = contact.or(self.state.player.ground.map(|ground| ground.solid)) {
                self.handle(solid, false);
            }
        }
        if uses {
            let eyes = self.state.player.eyes();
            let end = eyes + self.state.player.view.forward() * USE_REACH;
            _ = [Hull::POINT, USE_AIM]
                .into_iter()
                .any(|hull| self.scene().trace(hull, eyes, end).hit.is_some_and(|hit| self.handle(hit.solid, true)));
        }
    }

    /// Returns whether the solid answers to that kind of handling.
    fn handle(&mut self, solid: u32, by_use: bool) -> bool {
        let Some(actor) = self.level.world().body_of(solid) else { return false };
        let Behaviour::Mover(mover @ Mover { kind: MoverKind::Door(door) | MoverKind::Button(door), .. }) =
            self.behaviour(actor)
        else {
            return false;
        };
        let answers = if by_use { door.by_use } else { door.by_touch };
        let motion = self.actor(actor).motion;
        if answers && motion.position == motion.goal {
            self.operate(actor, mover, *door, Subject::Player, by_use);
        }
        answers
    }

    fn operate(&mut self, actor: u32, mover: &Mover, door: Door, activator: Subject, may_close: bool) {
        let state = *self.actor(actor);
        let is_button = matches!(mover.kind, MoverKind::Button(_));
        if state.locked {
            self.fire(actor, if is_button { &On::UseLocked } else { &On::LockedUse }, activator);
        } else if !state.enabled {
            self.open(actor, mover, door, activator);
        } else if may_close && door.toggles {
            if is_button {
                self.fire(actor, &On::Pressed, activator);
            }
            self.close(actor, activator);
        }
    }

    fn open(&mut self, actor: u32, mover: &Mover, door: Door, activator: Subject) {
        let state = self.actor(actor);
        if !std::mem::replace(&mut state.enabled, true) {
            state.motion.goal = door.open;
            let arrived = state.motion.position == door.open;
            self.fire(
                actor,
                if matches!(mover.kind, MoverKind::Button(_)) { &On::Pressed } else { &On::Open },
                activator,
            );
            if arrived {
                self.arrive(actor, mover);
            }
        }
    }

    fn close(&mut self, actor: u32, activator: Subject) {
        let state = self.actor(actor);
        if std::mem::replace(&mut state.enabled, false) {
            (state.motion.goal, state.motion.waiting) = (0.0, false);
            let arrived = state.motion.position == 0.0;
            self.fire(actor, &On::Close, activator);
            if let (true, Behaviour::Mover(mover)) = (arrived, self.behaviour(actor)) {
                self.arrive(actor, mover);
            }
        }
    }

    fn arrive(&mut self, actor: u32, mover: &Mover) {
        let state = *self.actor(actor);
        let on = match mover.kind {
            MoverKind::Linear { open, .. } if state.motion.position == open => On::FullyOpen,
            MoverKind::Linear { closed, .. } if state.motion.position == closed => On::FullyClosed,
            MoverKind::Door(_) => {
                if state.enabled {
                    On::FullyOpen
                } else {
                    On::FullyClosed
                }
            }
            MoverKind::Button(_) => {
                if state.enabled {
                    On::In
                } else {
                    On::Out
                }
            }
            _ => return,
        };
        if !matches!(mover.kind, MoverKind::Linear { .. }) && state.enabled && state.wait >= 0.0 {
            self.actor(actor).ready_at = self.ticks_from_now(state.wait);
            self.actor(actor).motion.waiting = true;
        }
        self.fire(actor, &on, Subject::Actor(actor));
    }

    pub(super) fn advance_movers(&mut self) {
        for &actor in &self.program().movers {
            let state = &self.state.entities.states[actor as usize];
            let Motion { position, goal, rate, waiting, .. } = state.motion;
            if !state.exists || (position == goal && rate == 0.0) {
                if waiting && self.has_come(state.ready_at) {
                    self.close(actor, Subject::Actor(actor));
                }
                let (bodies, parent) = (&self.state.entities.bodies, self.program().actors[actor as usize].parent);
                let carried = parent.map_or(Vec3::ZERO, |parent| bodies.velocity(parent));
                if bodies.velocity(actor) != carried {
                    self.set_family_velocity(actor, carried);
                }
            } else if let Behaviour::Mover(mover) = self.behaviour(actor) {
                self.advance(actor, mover);
            }
        }
    }

    fn advance(&mut self, actor: u32, mover: &Mover) {
        let dt = self.state.rules.movement.tick_interval;
        let state = *self.actor(actor);
        let motion = state.motion;
        match mover.kind {
            MoverKind::Train { .. } => self.advance_train(actor, mover),
            MoverKind::Rotating { .. } => {
                let position = (motion.position + motion.rate * dt) % 360.0;
                self.try_motion(actor, Motion { position, goal: position, ..motion });
            }
            _ => {
                let (left, step) = (motion.goal - motion.position, state.amount.abs() * dt);
                let position = if left.abs() <= step { motion.goal } else { motion.position + step.copysign(left) };
                match (self.try_motion(actor, Motion { position, ..motion }), mover.kind) {
                    (true, _) if position == motion.goal => self.arrive(actor, mover),
                    // A door that would crush the player turns back.
                    (false, MoverKind::Door(_)) if state.wait >= 0.0 && state.enabled => {
                        self.close(actor, Subject::Player)
                    }
                    (false, MoverKind::Door(door)) if state.wait >= 0.0 => {
                        self.open(actor, mover, door, Subject::Player)
                    }
                    _ => {}
                }
            }
        }
    }
}
