//! The other players in a room, shown a little in the past so that there are always two poses to move between.

use crate::board::protocol::{Member, Pose, Readout, printable};
use crate::collision::Vec3;
use crate::files::limits;
use crate::runs::Frame;
use std::collections::{BTreeMap, VecDeque};

/// How far in the past players are shown: one pose interval at the sender, one at the server, and one for jitter.
const DELAY_SECONDS: f64 = 0.15;
/// A late pose moves the clock offset by this share of its lateness, so that it follows a slower network smoothly.
const CLOCK_DRIFT: f64 = 0.02;
const POSES_KEPT: usize = 16;
/// Faster than this between two poses, in units a second, the player was teleported.
const TELEPORT_SPEED: f32 = 7000.0;

#[derive(Default)]
pub struct Roster {
    others: BTreeMap<u32, OtherPlayer>,
}

struct OtherPlayer {
    name: String,
    poses: VecDeque<Pose>,
    /// Our clock minus theirs, as measured by the poses that arrive fastest.
    clock_offset: f64,
    watching: Option<u32>,
    /// The last one, and when it came.
    readout: Option<(Readout, f64)>,
}

/// Where another player is to be drawn at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting<'a> {
    pub id: u32,
    pub name: &'a str,
    pub frame: Frame,
    pub velocity: Vec3,
}

fn seconds(pose: &Pose) -> f64 {
    pose.milliseconds as f64 / 1000.0
}

impl Roster {
    pub fn add(&mut self, Member { id, name, watching }: &Member) {
        if self.others.len() < limits::ROOM_PLAYERS {
            let other = OtherPlayer {
                name: printable(name),
                poses: VecDeque::new(),
                clock_offset: f64::INFINITY,
                watching: *watching,
                readout: None,
            };
            self.others.insert(*id, other);
        }
    }

    /// Returns their name.
    pub fn remove(&mut self, id: u32) -> Option<String> {
        self.others.remove(&id).map(|other| other.name)
    }

    pub fn names(&self) -> impl Iterator<Item = (u32, &str)> {
        self.others.iter().map(|(id, other)| (*id, other.name.as_str()))
    }

    pub fn set_watching(&mut self, watcher: u32, watched: Option<u32>) {
        if let Some(other) = self.others.get_mut(&watcher) {
            other.watching = watched;
        }
    }

    /// The names of the others who spectate a member.
    pub fn watchers_of(&self, id: u32) -> impl Iterator<Item = &str> {
        self.others.values().filter(move |other| other.watching == Some(id)).map(|other| other.name.as_str())
    }

    pub fn note_readout(&mut self, id: u32, readout: Readout, now: f64) {
        if let Some(other) = self.others.get_mut(&id) {
            other.readout = Some((readout, now));
        }
    }

    /// A player's last readout, with its clock run on to the moment that their sighting shows.
    pub fn readout(&self, id: u32, now: f64) -> Option<Readout> {
        /// A clock that has stopped with no word runs on no longer.
        const LONGEST_GUESS_SECONDS: f64 = 0.5;
        let (mut readout, came_at) = self.others.get(&id)?.readout?;
        if readout.is_running {
            let seconds_since = (now - came_at).min(LONGEST_GUESS_SECONDS) - DELAY_SECONDS;
            readout.milliseconds = readout.milliseconds.saturating_add_signed((seconds_since * 1000.0) as i32);
        }
        Some(readout)
    }

    /// Takes in a pose that came at `now`, in seconds on any steady clock.
    pub fn observe(&mut self, id: u32, pose: Pose, now: f64) {
        let Some(other) = self.others.get_mut(&id) else { return };
        if other.poses.back().is_some_and(|last| last.milliseconds >= pose.milliseconds) {
            return;
        }
        let offset = now - seconds(&pose);
        let lateness = offset - other.clock_offset;
        other.clock_offset = if lateness < 0.0 { offset } else { other.clock_offset + lateness * CLOCK_DRIFT };
        if other.poses.len() == POSES_KEPT {
            other.poses.pop_front();
        }
        other.poses.push_back(pose);
    }

    pub fn sightings(&self, now: f64) -> impl Iterator<Item = Sighting<'_>> {
        self.others.iter().filter_map(move |(&id, other)| other.sighting(id, now))
    }
}

impl OtherPlayer {
    /// `None` until their first pose has come.
    fn sighting(&self, id: u32, now: f64) -> Option<Sighting<'_>> {
        let shown_time = now - self.clock_offset - DELAY_SECONDS;
        let next = self.poses.partition_point(|pose| seconds(pose) <= shown_time);
        let from = self.poses.get(next.saturating_sub(1))?;
        let standing_still = Sighting { id, name: &self.name, frame: from.frame, velocity: Vec3::ZERO };
        let is_between_poses = next > 0 && next < self.poses.len();
        if !is_between_poses {
            return Some(standing_still);
        }
        let to = &self.poses[next];
        let interval = seconds(to) - seconds(from);
        let velocity = (to.frame.origin - from.frame.origin) / interval as f32;
        if velocity.length() < TELEPORT_SPEED {
            let fraction = (shown_time - seconds(from)) / interval;
            let frame = from.frame.towards(&to.frame, fraction as f32);
            Some(Sighting { frame, velocity, ..standing_still })
        } else {
            Some(standing_still)
        }
    }
}
