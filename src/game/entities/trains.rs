//! `func_tracktrain`: a brush that follows a chain of `path_track`s.

use super::Subject;
use super::motion::Motion;
use crate::collision::Vec3;
use crate::game::program::{Behaviour, Mover, MoverKind, On};
use crate::game::tick::Game;

/// Ends a loop of tracks that all lie in one place.
const MOST_NODES_A_TICK: usize = 16;

impl Game<'_> {
    pub(super) fn start_train(&mut self, actor: u32, mover: &Mover) {
        let MoverKind::Train { first, starting_speed, .. } = mover.kind else { return };
        self.actor(actor).high = 1.0;
        let Some(node) = self.find_actor(first) else { return };
        let offset = self.offset_at(actor, mover, node);
        let heading = self.next_node(node).map_or(Vec3::ZERO, |next| self.offset_at(actor, mover, next) - offset);
        let motion = Motion { offset, node: Some(node), rate: starting_speed, ..Motion::default() };
        self.actor(actor).motion = facing(motion, mover, heading);
    }

    pub(super) fn advance_train(&mut self, actor: u32, mover: &Mover) {
        let mut motion = self.actor(actor).motion;
        let mut distance = motion.rate.abs() * self.state.rules.movement.tick_interval;
        let mut passed = arrayvec::ArrayVec::<u32, MOST_NODES_A_TICK>::new();
        while !passed.is_full() {
            let forward = motion.rate > 0.0;
            let Some(ahead) = motion.node.and_then(|node| if forward { self.next_node(node) } else { Some(node) })
            else {
                motion.rate = 0.0;
                break;
            };
            let Behaviour::PathTrack { speed, teleports, .. } = *self.behaviour(ahead) else { break };
            let way = self.offset_at(actor, mover, ahead) - motion.offset;
            motion = facing(motion, mover, if forward { way } else { -way });
            if way.length() > distance && !(teleports && forward) {
                motion.offset += way.normalize() * distance;
                break;
            }
            (motion.offset, distance) = (motion.offset + way, (distance - way.length()).max(0.0));
            passed.push(ahead);
            motion.rate = if speed == 0.0 { motion.rate } else { speed.copysign(motion.rate) };
            match if forward { Some(ahead) } else { self.previous_node(ahead) } {
                Some(node) => motion.node = Some(node),
                None => {
                    motion.rate = 0.0;
                    break;
                }
            }
        }
        if self.try_motion(actor, motion) {
            passed.into_iter().for_each(|node| self.fire(node, &On::Pass, Subject::Actor(actor)));
        }
    }

    /// The offset that puts the train on a track.
    fn offset_at(&self, train: u32, mover: &Mover, node: u32) -> Vec3 {
        let height = if let MoverKind::Train { height, .. } = mover.kind { height } else { 0.0 };
        self.position_of(node) + Vec3::Z * height - self.program().actors[train as usize].origin
    }

    fn next_node(&self, node: u32) -> Option<u32> {
        let Behaviour::PathTrack { next, .. } = self.behaviour(node) else { return None };
        self.find_actor(*next)
    }

    fn previous_node(&self, node: u32) -> Option<u32> {
        (0..self.program().actors.len() as u32).find(|&other| self.next_node(other) == Some(node))
    }
}

/// Trains are built facing +X, and turn to face along their track.
fn facing(motion: Motion, mover: &Mover, heading: Vec3) -> Motion {
    if matches!(mover.kind, MoverKind::Train { turns: true, .. }) && heading.truncate().length() > 0.01 {
        let yaw = libm::atan2f(heading.y, heading.x).to_degrees();
        Motion { position: yaw, goal: yaw, ..motion }
    } else {
        motion
    }
}
