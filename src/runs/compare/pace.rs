//! The live gap to a ghost: how long ago it passed the place where the player is now.

use super::matching::{nearest_between, place};
use super::motion::is_teleport;
use crate::collision::Vec3;
use crate::runs::Ghost;

/// The ghost's line is kept as marks at least this far apart, so that a pause of its own takes up no room.
const SPACING: f32 = 16.0;
/// The marks around the last match that are tried each tick.
const BEHIND: usize = 8;
const AHEAD: usize = 48;
/// Further than this from those marks, the whole line is searched, at every few marks.
const STRAYED: f32 = 192.0;
const SEARCH_STRIDE: usize = 8;
/// In that search, a mark a second away along the run counts as this much further off, which picks the right lap.
const UNITS_A_SECOND_AWAY: f32 = 2.0;
/// Further than this from the line, there is no gap to tell.
const OFF_THE_LINE: f32 = 1024.0;

#[derive(Clone, Copy, Debug)]
struct Mark {
    place: Vec3,
    seconds: f64,
    is_after_teleport: bool,
}

/// Follows a player along a ghost's line, a tick at a time.
#[derive(Clone, Debug)]
pub struct Pace {
    marks: Vec<Mark>,
    last_match: usize,
    last_seconds: f64,
}

impl Pace {
    pub fn new(ghost: &Ghost) -> Self {
        let mut marks: Vec<Mark> = Vec::new();
        let end = ghost.seconds.unwrap_or(f64::INFINITY) + ghost.tick_interval;
        for (index, frame) in ghost.frames.iter().enumerate().skip(ghost.clock_start as usize) {
            let seconds = (index as f64 - ghost.clock_start) * ghost.tick_interval;
            let mark =
                Mark { place: place(frame.origin), seconds, is_after_teleport: is_teleport(&ghost.frames, index) };
            let is_last = seconds + ghost.tick_interval >= end || index + 1 == ghost.frames.len();
            let is_spaced = marks.last().is_none_or(|last| last.place.distance(mark.place) >= SPACING);
            if is_spaced || is_last || mark.is_after_teleport || is_teleport(&ghost.frames, index + 1) {
                marks.push(mark);
            }
            if is_last {
                break;
            }
        }
        Self { marks, last_match: 0, last_seconds: 0.0 }
    }

    /// The player's clock less the ghost's at this place: above 0 when the player is behind.
    pub fn gap(&mut self, origin: Vec3, seconds: f64) -> Option<f64> {
        if seconds < std::mem::replace(&mut self.last_seconds, seconds) {
            self.last_match = 0;
        }
        self.follow(origin).map(|passed| seconds - passed)
    }

    /// The ghost's clock at the last place of its line that a run came to.
    pub(super) fn last_place_of(mut self, run: impl Iterator<Item = Vec3>) -> f64 {
        /// Searching the whole line on every tick of a long run that is far from it would be slow.
        const TICKS_BETWEEN_LOOKS: usize = 8;
        let origins: Vec<Vec3> = run.collect();
        origins.rchunks(TICKS_BETWEEN_LOOKS).rev().filter_map(|ticks| self.follow(*ticks.last()?)).last().unwrap_or(0.0)
    }

    fn follow(&mut self, origin: Vec3) -> Option<f64> {
        let place = place(origin);
        let mut best = self.nearest_around(self.last_match, place)?;
        if best.distance > STRAYED {
            let last_seconds = self.marks[self.last_match].seconds;
            let cost = |index: &usize| {
                let mark = &self.marks[*index];
                mark.place.distance(place) + UNITS_A_SECOND_AWAY * (mark.seconds - last_seconds).abs() as f32
            };
            let found = (0..self.marks.len()).step_by(SEARCH_STRIDE).min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
            // Two lines over one ramp can be far apart, so another part of the course must be much nearer to win.
            best =
                self.nearest_around(found, place).filter(|other| other.distance < best.distance / 2.0).unwrap_or(best);
        }
        (best.distance < OFF_THE_LINE).then(|| {
            self.last_match = best.mark;
            best.seconds
        })
    }

    fn nearest_around(&self, middle: usize, place: Vec3) -> Option<Match> {
        let matched = |mark: usize| {
            let from = self.marks[mark];
            let to = self.marks.get(mark + 1).filter(|next| !next.is_after_teleport).unwrap_or(&from);
            let (share, distance) = nearest_between(from.place, to.place, place);
            Match { mark, distance, seconds: from.seconds + (to.seconds - from.seconds) * f64::from(share) }
        };
        let marks = middle.saturating_sub(BEHIND)..(middle + AHEAD).min(self.marks.len());
        marks.map(matched).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

#[derive(Clone, Copy)]
struct Match {
    mark: usize,
    distance: f32,
    seconds: f64,
}
