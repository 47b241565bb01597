//! Where moving entities are, and how they carry and push the player.

use super::state::{ActorState, ClassState};
use crate::collision::{Contents, Pose, Vec3, rotation_from_angles};
use crate::game::program::{Behaviour, Mover, Travel};
use crate::game::tick::Game;
use crate::movement::Mode;

/// A turning face meets the hull's corner, which moves farther than its origin, so a push may need to be longer.
const PUSH_FACTORS: [f32; 4] = [1.0, 1.5, 2.0, 4.0];

impl Game<'_> {
    /// Works out the pose of an actor and of its children.
    pub(super) fn update_pose(&mut self, index: u32) {
        let actor = &self.program().actors[index as usize];
        let (position, offset) = (self.actor(index).own.travelled(), self.actor(index).offset);
        let turn = |angles: Vec3| {
            let rotation = rotation_from_angles(actor.angles + angles) * actor.rotation.transpose();
            Pose { rotation, shift: actor.origin - rotation * actor.origin + offset }
        };
        let own = match actor.behaviour {
            _ if position == 0.0 => Pose { shift: offset, ..Pose::HOME },
            Behaviour::Mover(Mover { travel: Travel::Turn(axis), .. }) => turn(axis * position),
            Behaviour::Mover(Mover { travel: Travel::Slide(along), .. }) => {
                Pose { shift: along * position + offset, ..Pose::HOME }
            }
            _ => Pose::HOME,
        };
        let bodies = &mut self.state.entities.bodies;
        bodies.set_pose(index, actor.parent.map_or(own, |parent| bodies.pose(parent).after(&own)));
        actor.children.iter().for_each(|&child| self.update_pose(child));
    }

    pub(super) fn move_actor_to(&mut self, actor: u32, origin: Vec3) {
        let shift = origin - self.position_of(actor);
        self.actor(actor).offset += shift;
        self.update_pose(actor);
    }

    /// Gives a mover its next state and offset, and moves the player if they are on it or in its way.
    /// Returns false, and leaves it where it was, if the player has nowhere to go.
    pub(super) fn try_move(&mut self, actor: u32, own: ClassState, offset: Vec3) -> bool {
        let (from_pose, from_origin) = (self.state.entities.bodies.pose(actor), self.position_of(actor));
        let before = *self.actor(actor);
        *self.actor(actor) = ActorState { own, offset, ..before };
        self.update_pose(actor);
        let moved = self.push_player(actor, from_pose);
        if !moved {
            *self.actor(actor) = before;
            self.update_pose(actor);
        }
        self.set_velocity_with_children(
            actor,
            (self.position_of(actor) - from_origin) / self.state.rules.movement.tick_interval,
        );
        moved
    }

    pub(super) fn set_velocity_with_children(&mut self, actor: u32, velocity: Vec3) {
        self.state.entities.bodies.set_velocity(actor, velocity);
        self.program().actors[actor as usize]
            .children
            .iter()
            .for_each(|&child| self.set_velocity_with_children(child, velocity));
    }

    /// A quick test that spares a far-off mover the search for what the player overlaps.
    fn may_touch_player(&self, actor: u32) -> bool {
        self.state.entities.bodies.may_touch(actor, self.state.player.hull(), self.state.player.origin)
            || self.program().actors[actor as usize].children.iter().any(|&child| self.may_touch_player(child))
    }

    /// Carries or pushes the player along with an actor that has moved on from `from`. Returns false if they are stuck in it.
    fn push_player(&mut self, actor: u32, from: Pose) -> bool {
        let (player, program, world) = (self.state.player, self.program(), self.level.world());
        let belongs =
            |solid| world.body_of(solid).is_some_and(|body| program.ancestry(body).any(|ancestor| ancestor == actor));
        let rides = player.ground.is_some_and(|ground| belongs(ground.solid));
        let mut is_hit = false;
        if self.may_touch_player(actor) {
            self.scene().overlapping(player.hull(), player.origin, Contents::SOLID, |solid| is_hit |= belongs(solid));
        }
        if player.mode == Mode::Noclip || !(rides || is_hit) {
            return true;
        }
        let to = self.state.entities.bodies.pose(actor);
        let shift = if to.rotation == from.rotation {
            to.shift - from.shift
        } else {
            to.apply(from.undo(player.origin)) - player.origin
        };
        let tries = &PUSH_FACTORS[..if is_hit { PUSH_FACTORS.len() } else { 1 }];
        let free = tries
            .iter()
            .map(|factor| player.origin + shift * factor)
            .find(|&place| !self.scene().is_blocked(player.hull(), place));
        self.state.player.origin = free.unwrap_or(player.origin);
        free.is_some() || !is_hit
    }
}
