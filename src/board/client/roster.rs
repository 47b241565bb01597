//! The others in a room, shown a little in the past so that there are always two poses to move between.

use crate::board::protocol::{Member, Pose, printable};
use crate::collision::Vec3;
use crate::files::limits;
use crate::runs::Frame;
use std::collections::{BTreeMap, VecDeque};

/// One interval at the sender, one at the server, and one for the line's jitter.
const DELAY_SECONDS: f64 = 0.15;
/// The share of each late pose's lateness by which the clock gives way, so that it follows a slower line smoothly.
const CLOCK_DRIFT: f64 = 0.02;
const POSES_KEPT: usize = 16;
/// Faster than this between two poses, in units a second, the player was teleported.
const FASTEST_MOVE: f32 = 7000.0;

#[derive(Default)]
pub struct Roster {
    others: BTreeMap<u32, Other>,
}

struct Other {
    name: String,
    poses: VecDeque<Pose>,
    /// Our clock less theirs, when a pose comes as fast as it can.
    clock_offset: f64,
}

/// One of the others at one moment.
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
    pub fn add(&mut self, Member { id, name }: &Member) {
        if self.others.len() < limits::ROOM_PLAYERS {
            let other = Other { name: printable(name), poses: VecDeque::new(), clock_offset: f64::INFINITY };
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
        self.others.iter().filter_map(move |(&id, other)| {
            let shown = now - other.clock_offset - DELAY_SECONDS;
            let next = other.poses.partition_point(|pose| seconds(pose) <= shown);
            let from = other.poses.get(next.saturating_sub(1))?;
            let still = Sighting { id, name: &other.name, frame: from.frame, velocity: Vec3::ZERO };
            let Some(to) = other.poses.get(next).filter(|_| next > 0) else { return Some(still) };
            let interval = seconds(to) - seconds(from);
            let velocity = (to.frame.origin - from.frame.origin) / interval as f32;
            let frame = from.frame.towards(&to.frame, ((shown - seconds(from)) / interval) as f32);
            Some(if velocity.length() < FASTEST_MOVE { Sighting { frame, velocity, ..still } } else { still })
        })
    }
}
