//! Where moving entities are, and how they carry and push the player.

use crate::collision::{Contents, Pose, Vec3, rotation_from_angles};
use crate::game::program::{Behaviour, Mover, Travel};
use crate::game::tick::Game;
use crate::movement::Mode;

/// A turning face meets the hull's corner, which moves farther than its origin, so a push may need to be longer.
const PUSH_FACTORS: [f32; 4] = [1.0, 1.5, 2.0, 4.0];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Units along a slide or degrees about a turn. For a train, its yaw.
    pub position: f32,
    pub goal: f32,
    /// Signed, for what runs with no goal: a rotating brush or a train.
    pub rate: f32,
    /// How far a train's track or a teleport has taken it from its own origin.
    pub offset: Vec3,
    /// The `path_track` that a train passed last.
    pub node: Option<u32>,
    /// Whether a door is open and waiting to close.
    pub waiting: bool,
}

impl Game<'_> {
    /// Works out the pose of an actor and all that hangs from it.
    pub(super) fn update_pose(&mut self, index: u32) {
        let actor = &self.program().actors[index as usize];
        let Motion { position, offset, .. } = self.actor(index).motion;
        let turn = |angles: Vec3| {
            let rotation = rotation_from_angles(actor.angles + angles) * rotation_from_angles(actor.angles).transpose();
            Pose { rotation, shift: actor.origin - rotation * actor.origin + offset }
        };
        let own = match actor.behaviour {
            _ if position == 0.0 => Pose { shift: offset, ..Pose::HOME },
            Behaviour::Mover(Mover { travel: Travel::Turn(axis), .. }) => turn(axis * position),
            Behaviour::Mover(Mover { travel: Travel::Slide(along), .. }) => {
                Pose { shift: along * position + offset, ..Pose::HOME }
            }
            _ => turn(Vec3::Y * position),
        };
        let bodies = &mut self.state.entities.bodies;
        bodies.set_pose(index, actor.parent.map_or(own, |parent| bodies.pose(parent).after(&own)));
        actor.children.iter().for_each(|&child| self.update_pose(child));
    }

    pub(super) fn move_actor_to(&mut self, actor: u32, origin: Vec3) {
        let shift = origin - self.position_of(actor);
        self.actor(actor).motion.offset += shift;
        self.update_pose(actor);
    }

    /// Moves an actor to a new state of motion, with the player if they are on it or in its way.
    /// Returns false, and leaves it where it was, if the player has nowhere to go.
    pub(super) fn try_motion(&mut self, actor: u32, motion: Motion) -> bool {
        let (from_pose, from_origin) = (self.state.entities.bodies.pose(actor), self.position_of(actor));
        let before = std::mem::replace(&mut self.actor(actor).motion, motion);
        self.update_pose(actor);
        let moved = self.make_way(actor, from_pose);
        if !moved {
            self.actor(actor).motion = before;
            self.update_pose(actor);
        }
        self.set_family_velocity(
            actor,
            (self.position_of(actor) - from_origin) / self.state.rules.movement.tick_interval,
        );
        moved
    }

    pub(super) fn set_family_velocity(&mut self, actor: u32, velocity: Vec3) {
        self.state.entities.bodies.set_velocity(actor, velocity);
        self.program().actors[actor as usize]
            .children
            .iter()
            .for_each(|&child| self.set_family_velocity(child, velocity));
    }

    fn make_way(&mut self, actor: u32, from: Pose) -> bool {
        let (player, program, world) = (self.state.player, self.program(), self.level.world());
        let belongs =
            |solid| world.body_of(solid).is_some_and(|body| program.ancestry(body).any(|ancestor| ancestor == actor));
        let rides = player.ground.is_some_and(|ground| belongs(ground.solid));
        let mut is_hit = false;
        self.scene().overlapping(player.hull(), player.origin, Contents::SOLID, |solid| is_hit |= belongs(solid));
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
