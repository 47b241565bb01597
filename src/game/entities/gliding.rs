//! Movers in steady motion, which cost nothing while the player is far away.
//!
//! A mover follows a [`Glide`] for as long as nothing disturbs it, whether the player is near or not, so
//! where it is never depends on where they have been. While the whole glide is out of focus, the mover *dozes*: it is
//! not stepped, and its `ActorState` is out of date until it is woken.

use super::MapLogic;
use super::doors::DoorState;
use super::movers::{LinearState, Slide};
use super::state::{ActorState, ClassState};
use crate::collision::{ActorId, Glide, GlidePath, Vec3};
use crate::game::program::{Actor, Behaviour, Mover, MoverKind, Travel};

/// A glide of fewer ticks saves less than it costs to begin.
const SHORTEST_GLIDE: u64 = 4;

/// Of movers with a parent, only a rotating brush can: it stays in one place on its parent, so its bounds are known.
pub(super) fn can_glide(actor: &Actor) -> bool {
    let Behaviour::Mover(mover) = &actor.behaviour else { return false };
    actor.parent.is_none() || matches!(mover.kind, MoverKind::Rotating(_))
}

pub(super) fn path_of(travel: Travel) -> GlidePath {
    match travel {
        Travel::Slide(along) => GlidePath::Line { along, turn: None },
        Travel::Turn(axis) => GlidePath::Swing { axis },
    }
}

/// How many ticks a glide can last and still leave the arrival, with its outputs, to an ordinary step.
fn ticks_short_of(distance: f32, step: f32) -> u64 {
    let whole_steps = (f64::from(distance) / f64::from(step)) as u64;
    whole_steps.saturating_sub(1)
}

impl ActorState {
    /// The state of a mover that has followed its glide to the end of `tick`.
    fn after_glide(mut self, glide: &Glide, tick: u64) -> Self {
        match &mut self.own {
            ClassState::Door(DoorState { slide, .. }) | ClassState::Linear(LinearState { slide }) => {
                slide.position = glide.progress_at(tick);
            }
            ClassState::Rotating(rotating) => rotating.angle = glide.progress_at(tick),
            _ => self.offset = glide.motion_at(tick).shift,
        }
        self
    }
}

impl MapLogic<'_> {
    /// Lets a door or a `func_movelinear` that has just taken a step glide on towards its goal.
    pub(super) fn glide_to_goal(&mut self, actor: ActorId, slide: Slide) {
        let Behaviour::Mover(mover) = self.behaviour(actor) else { return };
        let left = slide.goal - slide.position;
        let step = slide.speed.abs() * self.avatar.rules.movement.tick_interval;
        let ticks = ticks_short_of(left.abs(), step);
        self.begin_glide(actor, path_of(mover.travel), slide.position, step.copysign(left), ticks);
    }

    /// Lets a rotating brush that has just taken a step go on at `spin` degrees a second.
    pub(super) fn glide_round(&mut self, actor: ActorId, angle: f32, spin: f32) {
        let Behaviour::Mover(Mover { travel: Travel::Turn(axis), .. }) = *self.behaviour(actor) else { return };
        let step = spin * self.avatar.rules.movement.tick_interval;
        self.begin_glide(actor, GlidePath::Spin { axis }, angle, step, u64::MAX);
    }

    /// Lets a train that has just taken a step glide on towards the track that is `way` ahead of it.
    pub(super) fn glide_to_track(&mut self, actor: ActorId, way: Vec3, speed: f32, turn: Option<Vec3>) {
        let step = speed * self.avatar.rules.movement.tick_interval;
        let path = GlidePath::Line { along: way.normalize_or_zero(), turn };
        self.begin_glide(actor, path, 0.0, step, ticks_short_of(way.length(), step));
    }

    fn begin_glide(&mut self, actor: ActorId, path: GlidePath, first_progress: f32, progress_a_tick: f32, ticks: u64) {
        if ticks < SHORTEST_GLIDE || !can_glide(&self.program.actors[actor.index()]) {
            return;
        }
        let first_tick = self.avatar.tick;
        let last_tick = first_tick.saturating_add(ticks);
        let offset = self.actor(actor).offset;
        let glide = Glide { path, offset, first_progress, progress_a_tick, first_tick, last_tick };
        self.entities.bodies.glides.begin(actor, glide);
        self.doze_if_far(actor);
    }

    /// Takes a mover one tick along its glide. Returns false if it has none, and so must take an ordinary step.
    pub(super) fn follow_glide(&mut self, actor: ActorId) -> bool {
        let Some(&glide) = self.entities.bodies.glides.of(actor) else { return false };
        let tick = self.avatar.tick;
        if tick <= glide.last_tick {
            let ActorState { own, offset, .. } = self.actor(actor).after_glide(&glide, tick);
            if self.try_move(actor, own, offset) {
                self.doze_if_far(actor);
                return true;
            }
        }
        // The ordinary step knows what each kind of mover does when it arrives or is blocked.
        self.end_glide(actor);
        false
    }

    fn doze_if_far(&mut self, actor: ActorId) {
        if !self.is_ridden(actor) && self.entities.bodies.doze_out_of_focus(actor) {
            self.entities.awake.remove(actor);
        }
    }

    /// Wakes an actor and all that it hangs from.
    pub(super) fn wake_with_ancestors(&mut self, actor: ActorId) {
        for ancestor in self.program.ancestry(actor) {
            self.wake(ancestor);
        }
    }

    /// Brings a dozing mover up to date, and has it stepped again. It goes on with the same glide.
    #[inline]
    pub(super) fn wake(&mut self, actor: ActorId) {
        let Some((glide, tick)) = self.entities.bodies.wake(actor) else { return };
        *self.actor(actor) = self.actor(actor).after_glide(&glide, tick);
        self.entities.awake.insert(actor);
    }

    /// Wakes the movers whose glides have run out. If the length of a tick has changed, that is all of them.
    #[inline]
    pub(super) fn wake_overdue_movers(&mut self) {
        let tick_interval = self.avatar.rules.movement.tick_interval;
        if self.entities.glide_tick_interval != tick_interval {
            self.entities.glide_tick_interval = tick_interval;
            self.end_glides_of(|_| true);
        }
        while let Some(actor) = self.entities.bodies.glides.next_overdue() {
            self.wake(actor);
        }
    }

    /// Ends the glides that a change to `actor` may upset. It must come before the change.
    pub(super) fn disturb(&mut self, actor: ActorId) {
        match self.behaviour(actor) {
            Behaviour::Mover(_) => self.end_glide(actor),
            Behaviour::PathTrack { .. } => self.end_glides_of(|mover| matches!(mover.kind, MoverKind::Train(_))),
            _ => {}
        }
    }

    fn end_glide(&mut self, actor: ActorId) {
        if self.entities.bodies.glides.of(actor).is_some() {
            self.wake(actor);
            self.entities.bodies.glides.end(actor);
        }
    }

    fn end_glides_of(&mut self, is_affected: impl Fn(&Mover) -> bool) {
        for place in (0..self.entities.bodies.glides.count()).rev() {
            let actor = self.entities.bodies.glides.body_at(place);
            if matches!(self.behaviour(actor), Behaviour::Mover(mover) if is_affected(mover)) {
                self.end_glide(actor);
            }
        }
    }
}
