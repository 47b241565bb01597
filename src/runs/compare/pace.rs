//! The live gap to a ghost: how long ago it passed the place where the player is now.

use super::matching::{Projection, place_of, project};
use super::samples::is_teleport;
use crate::collision::Vec3;
use crate::runs::Ghost;

/// The ghost's line is kept as marks at least this far apart, so that its pauses add no marks.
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

/// The point of the ghost's line that is nearest to a place.
#[derive(Clone, Copy)]
struct Match {
    /// The mark at or before the point.
    mark: usize,
    distance: f32,
    /// The ghost's clock there.
    seconds: f64,
}

/// Follows a player along a ghost's line, a tick at a time.
#[derive(Clone, Debug)]
pub struct Pace {
    marks: Vec<Mark>,
    /// The mark at which the player was last found.
    last_match: usize,
    /// The player's clock at the last call of [`Pace::gap`].
    last_seconds: f64,
}

impl Pace {
    pub fn new(ghost: &Ghost) -> Self {
        let mut marks: Vec<Mark> = Vec::new();
        let end = ghost.seconds.unwrap_or(f64::INFINITY) + ghost.tick_interval;
        for (index, frame) in ghost.frames.iter().enumerate().skip(ghost.clock_start as usize) {
            let seconds = (index as f64 - ghost.clock_start) * ghost.tick_interval;
            let mark =
                Mark { place: place_of(frame.origin), seconds, is_after_teleport: is_teleport(&ghost.frames, index) };
            let is_last = seconds + ghost.tick_interval >= end || index + 1 == ghost.frames.len();
            let is_spaced = marks.last().is_none_or(|last| last.place.distance(mark.place) >= SPACING);
            let is_beside_teleport = mark.is_after_teleport || is_teleport(&ghost.frames, index + 1);
            if is_spaced || is_last || is_beside_teleport {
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
        let has_restarted = seconds < self.last_seconds;
        if has_restarted {
            self.last_match = 0;
        }
        self.last_seconds = seconds;
        let ghost_seconds = self.follow(origin)?;
        Some(seconds - ghost_seconds)
    }

    /// The ghost's clock at the last place of its line that a run came to.
    pub(super) fn seconds_at_end_of(mut self, origins: &[Vec3]) -> f64 {
        /// Searching the whole line on every tick of a long run that is far from it would be slow.
        const TICKS_BETWEEN_LOOKS: usize = 8;
        let mut reached = 0.0;
        // The chunks are counted from the end, so that the run's last position is looked at.
        for chunk in origins.rchunks(TICKS_BETWEEN_LOOKS).rev() {
            if let Some(seconds) = self.follow(chunk[chunk.len() - 1]) {
                reached = seconds;
            }
        }
        reached
    }

    /// Finds the player on the ghost's line, and returns the ghost's clock there.
    fn follow(&mut self, origin: Vec3) -> Option<f64> {
        let place = place_of(origin);
        let mut best = self.nearest_around(self.last_match, place)?;
        if best.distance > STRAYED {
            let found = self.search_whole_line(place)?;
            // Two lines over one ramp can be far apart, so another part of the course must be much nearer to win.
            if let Some(elsewhere) = self.nearest_around(found, place)
                && elsewhere.distance < best.distance / 2.0
            {
                best = elsewhere;
            }
        }
        if best.distance < OFF_THE_LINE {
            self.last_match = best.mark;
            Some(best.seconds)
        } else {
            None
        }
    }

    /// Roughly the nearest mark to a place, preferring those near the last match in time.
    fn search_whole_line(&self, place: Vec3) -> Option<usize> {
        let last_match_seconds = self.marks[self.last_match].seconds;
        let cost = |index: usize| {
            let mark = &self.marks[index];
            mark.place.distance(place) + UNITS_A_SECOND_AWAY * (mark.seconds - last_match_seconds).abs() as f32
        };
        (0..self.marks.len()).step_by(SEARCH_STRIDE).min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
    }

    fn nearest_around(&self, middle: usize, place: Vec3) -> Option<Match> {
        let marks = middle.saturating_sub(BEHIND)..(middle + AHEAD).min(self.marks.len());
        marks.map(|mark| self.nearest_after(mark, place)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The nearest point to `place` between a mark and the next, unless a teleport is between them.
    fn nearest_after(&self, mark: usize, place: Vec3) -> Match {
        let from = &self.marks[mark];
        let to = match self.marks.get(mark + 1) {
            Some(next) if !next.is_after_teleport => next,
            _ => from,
        };
        let Projection { share, distance } = project(from.place, to.place, place);
        Match { mark, distance, seconds: from.seconds + (to.seconds - from.seconds) * f64::from(share) }
    }
}
