//! `func_tracktrain`: a brush that follows a chain of `path_track`s.

use super::EntityRef;
use super::movers::Motor;
use super::state::ClassState;
use crate::collision::Vec3;
use crate::game::program::{Behaviour, On, Train};
use crate::game::tick::Game;

/// Ends a loop of tracks that all lie in one place.
const MOST_TRACKS_A_TICK: usize = 16;
/// A shorter stretch of track, seen from above, gives no direction to face.
const SHORTEST_HEADING: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct TrainState {
    pub motor: Motor,
    pub yaw: f32,
    /// The `path_track` behind it.
    last_track: Option<u32>,
}

impl TrainState {
    pub fn new(top_speed: f32) -> Self {
        Self { motor: Motor::stopped(top_speed), yaw: 0.0, last_track: None }
    }

    /// Trains are built facing +X, and turn to face along their track.
    fn face(&mut self, train: &Train, heading: Vec3) {
        if train.turns && heading.truncate().length() > SHORTEST_HEADING {
            self.yaw = libm::atan2f(heading.y, heading.x).to_degrees();
        }
    }
}

impl Game<'_> {
    pub(super) fn start_train(&mut self, actor: u32, train: &Train) {
        let Some(track) = self.find_actor(train.first_track) else { return };
        let offset = self.offset_at(actor, train, track);
        let heading = self.next_track(track).map_or(Vec3::ZERO, |next| self.offset_at(actor, train, next) - offset);
        let actor = self.actor(actor);
        if let ClassState::Train(state) = &mut actor.own {
            (actor.offset, state.last_track, state.motor.velocity) = (offset, Some(track), train.starting_speed);
            state.face(train, heading);
        }
    }

    pub(super) fn advance_train(&mut self, actor: u32, train: &Train, mut state: TrainState) {
        let mut offset = self.actor(actor).offset;
        let mut distance = state.motor.velocity.abs() * self.state.rules.movement.tick_interval;
        let mut passed = arrayvec::ArrayVec::<u32, MOST_TRACKS_A_TICK>::new();
        while !passed.is_full() {
            let forward = state.motor.velocity > 0.0;
            let ahead = state.last_track.and_then(|track| if forward { self.next_track(track) } else { Some(track) });
            let Some(ahead) = ahead else {
                state.motor.velocity = 0.0;
                break;
            };
            let Behaviour::PathTrack { speed, teleports, .. } = *self.behaviour(ahead) else { break };
            let way = self.offset_at(actor, train, ahead) - offset;
            state.face(train, if forward { way } else { -way });
            if way.length() > distance && !(teleports && forward) {
                offset += way.normalize() * distance;
                break;
            }
            (offset, distance) = (offset + way, (distance - way.length()).max(0.0));
            passed.push(ahead);
            if speed != 0.0 {
                state.motor.velocity = speed.copysign(state.motor.velocity);
            }
            match if forward { Some(ahead) } else { self.previous_track(ahead) } {
                Some(track) => state.last_track = Some(track),
                None => {
                    state.motor.velocity = 0.0;
                    break;
                }
            }
        }
        if self.try_move(actor, ClassState::Train(state), offset) {
            passed.into_iter().for_each(|track| self.fire(track, &On::Pass, EntityRef::Actor(actor)));
        }
    }

    /// The offset that puts the train on a `path_track`.
    fn offset_at(&self, actor: u32, train: &Train, track: u32) -> Vec3 {
        self.position_of(track) + Vec3::Z * train.height - self.program().actors[actor as usize].origin
    }

    fn next_track(&self, track: u32) -> Option<u32> {
        let Behaviour::PathTrack { next, .. } = self.behaviour(track) else { return None };
        self.find_actor(*next)
    }

    fn previous_track(&self, track: u32) -> Option<u32> {
        (0..self.program().actors.len() as u32).find(|&other| self.next_track(other) == Some(track))
    }
}
