//! Who is on each map now. A room lives in one server's memory, and passes on poses and what else only matters on its map.

use super::refusal::{Answer, Refusal};
use crate::board::protocol::{COUNTDOWN, Member, POSE_INTERVAL, Pose, Readout, ToPlayer};
use crate::files::limits;
use crate::game::SavedState;
use axum::extract::ws::Utf8Bytes;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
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
    race: Option<Race>,
}

struct Race {
    starts_at: Instant,
    /// Their ids, in order.
    finishers: Vec<u32>,
}

impl Race {
    /// Whether another must wait for it.
    fn is_open(&self) -> bool {
        const GIVEN_UP_AFTER: Duration = Duration::from_secs(120);
        self.finishers.is_empty() && self.starts_at.elapsed() < GIVEN_UP_AFTER
    }
}

impl Room {
    fn new() -> Self {
        Self {
            members: Vec::new(),
            last_id: 0,
            poses: Vec::new(),
            broadcaster: broadcast::Sender::new(BACKLOG),
            race: None,
        }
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
    map: String,
    member: Member,
    pub messages: broadcast::Receiver<Utf8Bytes>,
}

impl Rooms {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, Room>> {
        self.by_map.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the seat, and the welcome for the player.
    pub fn enter(&self, map: &str, name: &str) -> Answer<(Seat<'_>, ToPlayer)> {
        let mut rooms = self.lock();
        let room = rooms.entry(map.to_owned()).or_insert_with(Room::new);
        if room.members.len() == limits::ROOM_PLAYERS {
            return Err(Refusal::Busy("the room is full"));
        }
        room.last_id = room.last_id.wrapping_add(1);
        let member = Member { id: room.last_id, name: name.to_owned(), watching: None };
        let welcome = ToPlayer::Welcome { map: map.to_owned(), you: member.id, others: room.members.clone() };
        room.tell_all(&ToPlayer::Joined(member.clone()));
        room.members.push(member.clone());
        let seat = Seat { rooms: self, map: map.to_owned(), member, messages: room.broadcaster.subscribe() };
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
        if let Some(room) = self.rooms.lock().get_mut(&self.map) {
            act(room);
        }
    }

    pub fn show(&self, pose: Pose) {
        self.in_room(|room| room.poses.push((self.member.id, pose)));
    }

    /// The room is told only of a change.
    pub fn watch(&self, watched: Option<u32>) {
        self.in_room(|room| {
            let own = room.members.iter_mut().find(|member| member.id == self.member.id);
            if let Some(member) = own.filter(|member| member.watching != watched) {
                member.watching = watched;
                room.tell_all(&ToPlayer::Watching { watcher: self.member.id, watched });
            }
        });
    }

    pub fn show_readout(&self, readout: Readout) {
        self.in_room(|room| {
            if room.members.iter().any(|member| member.watching == Some(self.member.id)) {
                room.tell_all(&ToPlayer::Readout(self.member.id, readout));
            }
        });
    }

    pub fn share(&self, position: Box<SavedState>) {
        self.in_room(|room| room.tell_all(&ToPlayer::Shared(self.member.clone(), position)));
    }

    /// The error is for the player.
    pub fn start_race(&self) -> Result<(), &'static str> {
        let mut result = Ok(());
        self.in_room(|room| {
            if room.race.as_ref().is_some_and(Race::is_open) {
                result = Err("a race is under way: wait for its winner");
            } else {
                room.race = Some(Race { starts_at: Instant::now() + COUNTDOWN, finishers: Vec::new() });
                room.tell_all(&ToPlayer::Race(self.member.clone()));
            }
        });
        result
    }

    /// The server takes the player's word for it, since a race sets no record.
    pub fn finish_race(&self) {
        self.in_room(|room| {
            let Some(race) = room.race.as_mut().filter(|race| !race.finishers.contains(&self.member.id)) else {
                return;
            };
            let Some(time) = Instant::now().checked_duration_since(race.starts_at) else { return };
            race.finishers.push(self.member.id);
            let place = race.finishers.len() as u32;
            room.tell_all(&ToPlayer::RaceFinish { name: self.member.name.clone(), place, seconds: time.as_secs_f64() });
        });
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let mut rooms = self.rooms.lock();
        let Some(room) = rooms.get_mut(&self.map) else { return };
        room.members.retain(|member| member.id != self.member.id);
        room.tell_all(&ToPlayer::Left(self.member.id));
        if room.members.is_empty() {
            rooms.remove(&self.map);
        }
    }
}
