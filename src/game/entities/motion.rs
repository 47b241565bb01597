//! Where moving entities are, and how they carry and push the player.

use super::MapLogic;
use super::gliding::path_of;
use super::state::{ActorState, ClassState};
use crate::collision::{ActorId, Contents, Motion, Pose, SolidId, Vec3, World};
use crate::game::avatar::Avatar;
use crate::game::program::{Behaviour, Program};
use crate::movement::Mode;

/// A turning face meets the hull's corner, which moves farther than its origin, so a push may need to be longer.
const PUSH_FACTORS: [f32; 4] = [1.0, 1.5, 2.0, 4.0];

impl MapLogic<'_> {
    /// Works out the pose of an actor and of its children.
    pub(super) fn update_pose(&mut self, actor: ActorId) {
        // A pose that is worked out now would not follow a mover that dozes.
        self.wake_with_ancestors(actor);
        self.pose_with_children(actor);
    }

    fn pose_with_children(&mut self, actor: ActorId) {
        let ActorState { own, offset, .. } = *self.actor(actor);
        let motion = self.motion_of(actor, &own, offset);
        self.entities.bodies.set_motion(actor, motion);
        for &child in &self.program.actors[actor.index()].children {
            self.wake(child);
            self.pose_with_children(child);
        }
    }

    #[inline]
    fn motion_of(&self, actor: ActorId, own: &ClassState, offset: Vec3) -> Motion {
        match (own, self.behaviour(actor)) {
            (ClassState::Train(train), _) => Motion { turn: train.turn_if_any(), shift: offset },
            (_, Behaviour::Mover(mover)) => path_of(mover.travel).motion(own.travelled(), offset),
            _ => Motion { turn: None, shift: offset },
        }
    }

    /// Keeps in focus all that the player can meet in their next tick. A mover outside it can push no one, and no one
    /// can land on it before it has been given its velocity again.
    pub(super) fn focus_on_player(&mut self) {
        /// The standing hull's reach at any turn, and room for a step or for getting unstuck.
        const AT_REST: f32 = 128.0;
        let Avatar { rules, player, .. } = &*self.avatar;
        let entities = &mut *self.entities;
        let fastest = rules.movement.max_velocity + player.base_velocity.abs().max_element();
        let travel = fastest * rules.movement.tick_interval * entities.player_entity.time_scale;
        let needed = player.hull().at(player.origin).grown(Vec3::splat(AT_REST + travel));
        if entities.bodies.focus_on(needed) {
            for place in 0..self.entities.bodies.in_focus().len() {
                self.wake_with_ancestors(self.entities.bodies.in_focus()[place]);
            }
        }
    }

    pub(super) fn move_actor_to(&mut self, actor: ActorId, origin: Vec3) {
        self.disturb(actor);
        let shift = origin - self.position_of(actor);
        self.actor(actor).offset += shift;
        self.update_pose(actor);
    }

    /// Gives a mover its next state and offset, and moves the player if they are on it or in its way.
    /// Returns false, and leaves it where it was, if the player has nowhere to go.
    #[inline(always)]
    pub(super) fn try_move(&mut self, actor: ActorId, own: ClassState, offset: Vec3) -> bool {
        let motion = self.motion_of(actor, &own, offset);
        if self.is_ridden(actor) || !self.entities.bodies.move_out_of_focus(actor, motion) {
            return self.try_move_in_focus(actor, own, offset);
        }
        let state = self.actor(actor);
        state.own = own;
        state.offset = offset;
        true
    }

    /// Whether the player stands on an actor, or on something that hangs from it.
    #[inline(always)]
    pub(super) fn is_ridden(&self, actor: ActorId) -> bool {
        self.avatar.player.ground.is_some_and(|ground| belongs_to(self.world, self.program, actor, ground.solid))
    }

    fn try_move_in_focus(&mut self, actor: ActorId, own: ClassState, offset: Vec3) -> bool {
        let from_pose = self.entities.bodies.pose(actor);
        let from_origin = self.position_of(actor);
        let before = *self.actor(actor);
        *self.actor(actor) = ActorState { own, offset, ..before };
        self.update_pose(actor);
        let moved = self.push_player(actor, from_pose);
        if !moved {
            *self.actor(actor) = before;
            self.update_pose(actor);
        }
        let velocity = (self.position_of(actor) - from_origin) / self.avatar.rules.movement.tick_interval;
        self.set_velocity_with_children(actor, velocity);
        self.focus_on_player();
        moved
    }

    pub(super) fn set_velocity_with_children(&mut self, actor: ActorId, velocity: Vec3) {
        self.entities.bodies.set_velocity(actor, velocity);
        let children = &self.program.actors[actor.index()].children;
        for &child in children {
            self.set_velocity_with_children(child, velocity);
        }
    }

    /// A quick test that spares a far-off mover the search for what the player overlaps.
    fn may_touch_player(&self, actor: ActorId) -> bool {
        self.entities.bodies.may_touch(actor, self.avatar.player.hull(), self.avatar.player.origin)
            || self.program.actors[actor.index()].children.iter().any(|&child| self.may_touch_player(child))
    }

    /// Carries or pushes the player along with an actor that has moved on from `from`. Returns false if they are stuck
    /// in it.
    fn push_player(&mut self, actor: ActorId, from: Pose) -> bool {
        let player = self.avatar.player;
        let Self { world, program, .. } = *self;
        let belongs = |solid| belongs_to(world, program, actor, solid);
        let rides = self.is_ridden(actor);
        let mut is_hit = false;
        if self.may_touch_player(actor) {
            self.scene().overlapping(player.hull(), player.origin, Contents::SOLID, |solid| is_hit |= belongs(solid));
        }
        if player.mode == Mode::Noclip || !(rides || is_hit) {
            return true;
        }
        let to = self.entities.bodies.pose(actor);
        let shift = if to.rotation == from.rotation {
            to.shift - from.shift
        } else {
            to.apply(from.undo(player.origin)) - player.origin
        };
        let factors = if is_hit { &PUSH_FACTORS[..] } else { &PUSH_FACTORS[..1] };
        let mut places = factors.iter().map(|factor| player.origin + shift * factor);
        let free = places.find(|&place| !self.scene().is_blocked(player.hull(), place));
        self.avatar.player.origin = free.unwrap_or(player.origin);
        free.is_some() || !is_hit
    }
}

/// Whether a solid is an actor's own, or hangs from it.
#[inline]
fn belongs_to(world: &World, program: &Program, actor: ActorId, solid: SolidId) -> bool {
    world.body_of(solid).is_some_and(|body| program.ancestry(body).any(|ancestor| ancestor == actor))
}
