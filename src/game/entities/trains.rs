//! `func_tracktrain`: a brush that follows a chain of `path_track`s.

use super::movers::Motor;
use super::state::ClassState;
use super::{EntityRef, MapLogic};
use crate::collision::{ActorId, Vec3};
use crate::game::program::{Behaviour, On, SpeedChange, Train};

/// Ends a loop of tracks that all lie in one place.
const MOST_TRACKS_A_TICK: usize = 16;
/// A shorter stretch of track, seen from above, gives no direction to face.
const SHORTEST_HEADING: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct TrainState {
    pub motor: Motor,
    /// What facing along its track adds to its angles.
    turn: Vec3,
    /// The `path_track` behind it.
    last_track: Option<ActorId>,
}

impl TrainState {
    pub fn new(top_speed: f32) -> Self {
        Self { motor: Motor::stopped(top_speed), turn: Vec3::ZERO, last_track: None }
    }

    pub fn turn_if_any(&self) -> Option<Vec3> {
        if self.turn == Vec3::ZERO { None } else { Some(self.turn) }
    }

    /// Trains are built facing +X, and turn to face along their track. `angles` are those that the map gave it.
    fn face(&mut self, train: &Train, angles: Vec3, heading: Vec3) {
        let level = heading.truncate().length();
        if train.turns && level > SHORTEST_HEADING {
            let pitch = if train.pitches { libm::atan2f(-heading.z, level).to_degrees() } else { angles.x };
            let yaw = libm::atan2f(heading.y, heading.x).to_degrees();
            self.turn = Vec3::new(pitch, yaw, angles.z) - angles;
        }
    }
}

impl MapLogic<'_> {
    pub(super) fn start_train(&mut self, actor: ActorId, train: &Train) {
        let Some(track) = self.find_actor(train.first_track) else { return };
        let offset = self.offset_at(actor, train, track);
        let heading = self.next_track(track).map_or(Vec3::ZERO, |next| self.offset_at(actor, train, next) - offset);
        let angles = self.program.actors[actor.index()].angles;
        let actor = self.actor(actor);
        if let ClassState::Train(state) = &mut actor.own {
            actor.offset = offset;
            state.last_track = Some(track);
            state.motor.velocity = train.starting_speed;
            state.face(train, angles, heading);
        }
    }

    pub(super) fn advance_train(&mut self, actor: ActorId, train: &Train, mut state: TrainState) {
        let mut offset = self.actor(actor).offset;
        if let Some(speed) = self.blended_speed(actor, train, &state) {
            state.motor.velocity = speed.copysign(state.motor.velocity);
        }
        let mut distance = state.motor.velocity.abs() * self.avatar.rules.movement.tick_interval;
        let mut passed = arrayvec::ArrayVec::<ActorId, MOST_TRACKS_A_TICK>::new();
        let mut heading_for = None;
        while !passed.is_full() {
            let forward = state.motor.velocity > 0.0;
            let ahead = state.last_track.and_then(|track| if forward { self.next_track(track) } else { Some(track) });
            let is_open = |track: &ActorId| self.entities.states[track.index()].enabled;
            let Some(ahead) = ahead.filter(is_open) else {
                state.motor.velocity = 0.0;
                break;
            };
            let Behaviour::PathTrack { speed, teleports, .. } = *self.behaviour(ahead) else { break };
            let way = self.offset_at(actor, train, ahead) - offset;
            state.face(train, self.program.actors[actor.index()].angles, if forward { way } else { -way });
            if way.length() > distance && !(teleports && forward) {
                offset += way.normalize() * distance;
                heading_for = Some(ahead);
                break;
            }
            offset += way;
            distance = (distance - way.length()).max(0.0);
            passed.push(ahead);
            if speed != 0.0 {
                state.motor.velocity = speed.copysign(state.motor.velocity);
            }
            let behind = if forward { Some(ahead) } else { self.previous_track(ahead) };
            if behind.is_none() {
                state.motor.velocity = 0.0;
                break;
            }
            state.last_track = behind;
        }
        if !self.try_move(actor, ClassState::Train(state), offset) {
            return;
        }
        for track in passed {
            self.fire(track, &On::Pass, EntityRef::Actor(actor));
        }
        // A track with a parent may move, and the train must then steer after it on every tick.
        if let Some(track) = heading_for
            && self.program.actors[track.index()].parent.is_none()
            && self.blended_speed(actor, train, &state).is_none()
        {
            let way = self.offset_at(actor, train, track) - offset;
            self.glide_to_track(actor, way, state.motor.velocity.abs(), state.turn_if_any());
        }
    }

    /// The speed between two tracks that each state one, for a train that changes speed gradually.
    fn blended_speed(&self, actor: ActorId, train: &Train, state: &TrainState) -> Option<f32> {
        if train.speed_change == SpeedChange::OnArrival {
            return None;
        }
        let behind = state.last_track?;
        let ahead = self.next_track(behind)?;
        let speed_at = |track| match *self.behaviour(track) {
            Behaviour::PathTrack { speed, .. } if speed > 0.0 => Some(speed),
            _ => None,
        };
        let from = speed_at(behind).unwrap_or(state.motor.velocity.abs());
        let to = speed_at(ahead)?;
        let start = self.offset_at(actor, train, behind);
        let length = start.distance(self.offset_at(actor, train, ahead));
        let share = (start.distance(self.entities.states[actor.index()].offset) / length).min(1.0);
        let share = if train.speed_change == SpeedChange::Eased { share * share * (3.0 - 2.0 * share) } else { share };
        Some(from + (to - from) * share)
    }

    /// The offset that puts the train on a `path_track`.
    fn offset_at(&self, actor: ActorId, train: &Train, track: ActorId) -> Vec3 {
        self.position_of(track) + Vec3::Z * train.height - self.program.actors[actor.index()].origin
    }

    fn next_track(&self, track: ActorId) -> Option<ActorId> {
        let Behaviour::PathTrack { next, .. } = self.behaviour(track) else { return None };
        self.find_actor(*next)
    }

    fn previous_track(&self, track: ActorId) -> Option<ActorId> {
        ActorId::all(self.program.actors.len()).find(|&other| self.next_track(other) == Some(track))
    }
}
