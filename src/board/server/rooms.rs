//! Who is on each map now. A room lives in one server's memory, and passes on poses and chat.

use super::refusal::{Answer, Refusal};
use crate::board::protocol::{Member, POSE_INTERVAL, Pose, ToPlayer};
use crate::files::limits;
use axum::extract::ws::Utf8Bytes;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::broadcast;

/// A player who is this many messages behind is dropped, and holds nobody up.
const BACKLOG: usize = 256;

#[derive(Default)]
pub struct Rooms {
    by_map: Mutex<HashMap<String, Room>>,
}

struct Room {
    members: Vec<Member>,
    last_id: u32,
    /// The poses that have not been passed on yet, each with its member's id.
    poses: Vec<(u32, Pose)>,
    broadcaster: broadcast::Sender<Utf8Bytes>,
}

impl Room {
    fn new() -> Self {
        Self { members: Vec::new(), last_id: 0, poses: Vec::new(), broadcaster: broadcast::Sender::new(BACKLOG) }
    }

    /// A message is serialised once, whatever the number of listeners.
    fn tell_all(&self, message: &ToPlayer) {
        _ = self.broadcaster.send(as_text(message));
    }
}

pub fn as_text(message: &ToPlayer) -> Utf8Bytes {
    serde_json::to_string(message).expect("a message is plain data").into()
}

/// A place in a room, which is given up when this is dropped.
pub struct Seat<'a> {
    rooms: &'a Rooms,
    map: &'a str,
    member: Member,
    pub messages: broadcast::Receiver<Utf8Bytes>,
}

impl Rooms {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, Room>> {
        self.by_map.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn names_on(&self, map: &str) -> Vec<String> {
        let rooms = self.lock();
        let Some(room) = rooms.get(map) else { return Vec::new() };
        room.members.iter().map(|member| member.name.clone()).collect()
    }

    /// Returns the seat, and the welcome for the player.
    pub fn enter<'a>(&'a self, map: &'a str, name: &str) -> Answer<(Seat<'a>, ToPlayer)> {
        let mut rooms = self.lock();
        let room = rooms.entry(map.to_owned()).or_insert_with(Room::new);
        if room.members.len() == limits::ROOM_PLAYERS {
            return Err(Refusal::Busy("the room is full"));
        }
        room.last_id = room.last_id.wrapping_add(1);
        let member = Member { id: room.last_id, name: name.to_owned() };
        let welcome = ToPlayer::Welcome { you: member.id, others: room.members.clone() };
        room.tell_all(&ToPlayer::Joined(member.clone()));
        room.members.push(member.clone());
        let seat = Seat { rooms: self, map, member, messages: room.broadcaster.subscribe() };
        Ok((seat, welcome))
    }

    /// Runs for ever. Each interval, a room's poses go out as one message, so a player gets one send however many
    /// others there are.
    pub async fn relay_poses(&self) {
        let mut ticker = tokio::time::interval(POSE_INTERVAL);
        ticker.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
        loop {
            ticker.tick().await;
            for room in self.lock().values_mut().filter(|room| !room.poses.is_empty()) {
                let poses = std::mem::take(&mut room.poses);
                if room.members.len() > 1 {
                    room.tell_all(&ToPlayer::Poses(poses));
                }
            }
        }
    }
}

impl Seat<'_> {
    fn in_room(&self, act: impl FnOnce(&mut Room)) {
        if let Some(room) = self.rooms.lock().get_mut(self.map) {
            act(room);
        }
    }

    pub fn show(&self, pose: Pose) {
        self.in_room(|room| room.poses.push((self.member.id, pose)));
    }

    pub fn say(&self, text: &str) {
        self.in_room(|room| room.tell_all(&ToPlayer::Chat { name: self.member.name.clone(), text: text.to_owned() }));
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.in_room(|room| {
            room.members.retain(|member| member.id != self.member.id);
            room.tell_all(&ToPlayer::Left(self.member.id));
        });
    }
}
