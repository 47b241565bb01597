//! The triggers that move the player: teleports with and without a landmark, and portals.

use super::state::ClassState;
use super::{Entities, EntityRef, MapLogic};
use crate::collision::{ActorId, Pose, Vec3, rotation_from_angles};
use crate::game::program::{DEEPEST_PORTAL, On, Program, Target, Teleport, VelocityMode};
use crate::movement::View;

/// A surface whose normal has at least this cosine with a portal's is the wall that the portal is sunk in.
const PORTALS_WALL: f32 = 0.9;

/// Carries what is behind one portal to the front of another.
fn way_between(entrance: &Pose, exit: &Pose) -> Pose {
    let about_face = rotation_from_angles(Vec3::Y * 180.0);
    let rotation = exit.rotation * about_face * entrance.rotation.transpose();
    Pose { rotation, shift: exit.shift - rotation * entrance.shift }
}

impl Entities {
    /// Where an actor is now, and which way it faces.
    fn frame_of(&self, program: &Program, actor: ActorId) -> Pose {
        let at_start = &program.actors[actor.index()];
        self.bodies.pose(actor).after(&Pose { rotation: at_start.rotation, shift: at_start.origin })
    }

    /// Nothing for a portal that has no partner.
    pub fn way_through_portal(&self, program: &Program, portal: ActorId) -> Option<Pose> {
        let ClassState::Trigger(trigger) = self.states[portal.index()].own else { return None };
        let partner = self.find(program, trigger.target)?;
        Some(way_between(&self.frame_of(program, portal), &self.frame_of(program, partner)))
    }
}

impl MapLogic<'_> {
    /// `origin` is where the player touched the trigger.
    pub(super) fn teleport_to_actor(&mut self, trigger: ActorId, teleport: Teleport, target: ActorId, origin: Vec3) {
        let is_csgo = self.avatar.rules.csgo_teleports;
        let to = self.frame_of(target);
        let landmark = self.landmark_frame(trigger, teleport.landmark, origin);
        let takes_angles =
            if is_csgo { teleport.uses_landmark_angles } else { teleport.turns_view && landmark.is_none() };
        let angles = self.program.actors[target.index()].angles;
        let view = if takes_angles { Some(View::from_angles(angles)) } else { None };
        let destination = match landmark {
            Some(from) if is_csgo => to.apply(from.undo(origin)),
            Some(from) => to.shift + (origin - from.shift),
            None => to.shift,
        };
        let hull = self.avatar.player.hull();
        if is_csgo && teleport.needs_room && self.scene().is_blocked(hull, destination) {
            return;
        }
        match landmark {
            Some(from) if is_csgo => {
                let turn = Pose { rotation: to.rotation * from.rotation.transpose(), shift: Vec3::ZERO };
                self.avatar.teleport(destination, view.or(self.turned_view(&turn)));
                self.avatar.player.velocity = turn.apply(self.avatar.player.velocity);
            }
            _ => self.avatar.teleport(destination, view),
        }
        let velocity = self.avatar.player.velocity;
        self.avatar.player.velocity = match teleport.velocity {
            VelocityMode::Keep => velocity,
            VelocityMode::Stop => Vec3::ZERO,
            VelocityMode::KeepFall => Vec3::new(0.0, 0.0, velocity.z.min(0.0)),
            VelocityMode::Redirect { speed } => {
                to.rotation.x_axis * if speed > 0.0 { speed } else { velocity.length() }
            }
        };
    }

    pub(super) fn teleport_by_offset(&mut self, trigger: ActorId, offset: Vec3) {
        let centre = self.entities.bodies.pose(trigger).apply(self.program.actors[trigger.index()].bounds.centre());
        self.avatar.teleport(centre + offset, None);
        self.avatar.player.velocity = Vec3::ZERO;
    }

    /// Takes a player who has moved into a portal out of its partner. `half_size` is its width and height, in Y and Z.
    pub(super) fn pass_through_portal(&mut self, portal: ActorId, half_size: Vec3, partner: ActorId) {
        let entrance = self.frame_of(portal);
        let exit = self.frame_of(partner);
        let hull = self.avatar.player.hull();
        // In the portal's frame, X is the distance of the hull's centre in front of it.
        let inside = entrance.undo(self.avatar.player.origin + hull.centre);
        let is_within = inside.y.abs() <= half_size.y && inside.z.abs() <= half_size.z;
        if !is_within || self.avatar.last_teleport == Some(self.avatar.tick) {
            return;
        }
        let Some(velocity) = self.velocity_into_portal(&entrance, inside.x) else { return };
        // The hull comes out at the mirrored place, or as much farther out as the partner's own wall needs.
        let farthest = exit.rotation.x_axis.abs().dot(hull.reach) + DEEPEST_PORTAL + 1.0;
        let mirrored = Vec3::new((-inside.x).max(0.0), -inside.y, inside.z);
        let origin_at = |farther: u16| exit.apply(mirrored.with_x(mirrored.x + f32::from(farther))) - hull.centre;
        let mut places = (0..=farthest as u16).map(origin_at);
        let Some(origin) = places.find(|&place| !self.scene().is_blocked(hull, place)) else { return };
        let turn = Pose { shift: Vec3::ZERO, ..way_between(&entrance, &exit) };
        self.avatar.teleport(origin, self.turned_view(&turn));
        self.avatar.player.velocity = turn.apply(velocity);
        self.fire(portal, &On::PlayerTeleportFromMe, EntityRef::Player);
        self.fire(partner, &On::PlayerTeleportToMe, EntityRef::Player);
    }

    /// The player enters by crossing the portal's plane, or by meeting the wall that it is sunk in. That wall has just
    /// stopped them, so the velocity is the one from before it.
    fn velocity_into_portal(&self, portal: &Pose, distance: f32) -> Option<Vec3> {
        let player = &self.avatar.player;
        let report = &self.avatar.report;
        let normal = portal.rotation.x_axis;
        if portal.undo(report.start_origin + player.hull().centre).x <= 0.0 {
            return None;
        }
        let is_its_wall = |wall: Vec3| wall.dot(normal) >= PORTALS_WALL;
        let bumped = report.contacts.iter().find(|contact| is_its_wall(contact.normal));
        let stands_on_it = player.ground.is_some_and(|ground| is_its_wall(ground.normal));
        let gap = distance - normal.abs().dot(player.hull().reach);
        if (bumped.is_some() || stands_on_it) && gap <= DEEPEST_PORTAL {
            let walking = bumped.map_or(player.velocity, |contact| contact.velocity - player.base_velocity);
            return Some(report.unobstructed_velocity.unwrap_or(walking));
        }
        if distance <= 0.0 { Some(player.velocity) } else { None }
    }

    /// `origin` is the player's, for the landmark `!activator`.
    fn landmark_frame(&self, trigger: ActorId, landmark: Target, origin: Vec3) -> Option<Pose> {
        match landmark {
            Target::Activator | Target::Player => {
                Some(Pose { rotation: rotation_from_angles(Vec3::Y * self.avatar.player.view.yaw), shift: origin })
            }
            Target::Caller => Some(self.frame_of(trigger)),
            Target::Named(pattern) => self.find_actor(pattern.text).map(|landmark| self.frame_of(landmark)),
        }
    }

    fn frame_of(&self, actor: ActorId) -> Pose {
        self.entities.frame_of(self.program, actor)
    }

    /// Nothing if there is no turn, so that the mouse is left alone.
    fn turned_view(&self, turn: &Pose) -> Option<View> {
        if turn.rotation == Pose::HOME.rotation {
            return None;
        }
        Some(View::along(turn.apply(self.avatar.player.view.forward())))
    }
}
