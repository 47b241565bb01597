//! Steady motion as a function of the time, so that a body that nobody is near need not be stepped.

use super::{ActorId, Motion};
use bevy::math::Vec3;

/// A stretch of steady motion. Its *progress* is in units along a line, or in degrees about an axis.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    pub path: GlidePath,
    /// The body's shift at a progress of 0.
    pub offset: Vec3,
    pub first_progress: f32,
    pub progress_a_tick: f32,
    /// The tick at whose end the body is at `first_progress`.
    pub first_tick: u64,
    pub last_tick: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum GlidePath {
    /// Along a line, at a fixed turn.
    Line { along: Vec3, turn: Option<Vec3> },
    /// About an axis, towards a goal.
    Swing { axis: Vec3 },
    /// Round and round an axis.
    Spin { axis: Vec3 },
}

impl GlidePath {
    /// The motion of a body that has made `progress` from `offset`.
    #[inline]
    pub fn motion(self, progress: f32, offset: Vec3) -> Motion {
        match self {
            Self::Line { turn, .. } if progress == 0.0 => Motion { turn, shift: offset },
            Self::Line { along, turn } => Motion { turn, shift: along * progress + offset },
            _ if progress == 0.0 => Motion { turn: None, shift: offset },
            Self::Swing { axis } | Self::Spin { axis } => Motion { turn: Some(axis * progress), shift: offset },
        }
    }
}

impl Glide {
    pub fn progress_at(&self, tick: u64) -> f32 {
        let ticks = (tick - self.first_tick) as f64;
        let progress = f64::from(self.first_progress) + f64::from(self.progress_a_tick) * ticks;
        match self.path {
            GlidePath::Spin { .. } => (progress % 360.0) as f32,
            _ => progress as f32,
        }
    }

    pub fn motion_at(&self, tick: u64) -> Motion {
        self.path.motion(self.progress_at(tick), self.offset)
    }

    /// The body's shift at the end of the glide.
    pub(super) fn last_shift(&self) -> Vec3 {
        match self.path {
            GlidePath::Line { .. } => self.motion_at(self.last_tick).shift,
            _ => self.offset,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Glider {
    body: ActorId,
    glide: Glide,
    /// Whether it has stopped being stepped, and is wherever the clock says.
    is_dozing: bool,
}

/// The bodies that are gliding, and the clock that says how far they have got.
#[derive(Clone, Debug, Default)]
pub struct Glides {
    gliders: Vec<Glider>,
    /// By body, its place in `gliders`. Empty on a map where nothing can glide.
    slots: Vec<Option<u32>>,
    tick: u64,
    /// Bodies move in the order of their indices. Those from this index on have yet to move in `tick`.
    first_unmoved: usize,
    /// No dozing body's glide ends before this tick.
    earliest_end: u64,
}

impl Glides {
    /// Lets up to `most_gliding` of `bodies` glide at once without allocating.
    pub fn reserve(&mut self, bodies: usize, most_gliding: usize) {
        if most_gliding > 0 {
            self.slots.resize(bodies, None);
            self.gliders.reserve(most_gliding);
        }
    }

    #[inline]
    pub fn set_clock(&mut self, tick: u64, first_unmoved: usize) {
        self.tick = tick;
        self.first_unmoved = first_unmoved;
    }

    /// The last tick in which a body has had its turn to move.
    pub fn tick_of(&self, body: ActorId) -> u64 {
        if body.index() < self.first_unmoved { self.tick } else { self.tick - 1 }
    }

    #[inline]
    fn slot(&self, body: ActorId) -> Option<usize> {
        let slot = (*self.slots.get(body.index())?)?;
        Some(slot as usize)
    }

    #[inline]
    pub fn of(&self, body: ActorId) -> Option<&Glide> {
        Some(&self.gliders[self.slot(body)?].glide)
    }

    pub fn count(&self) -> usize {
        self.gliders.len()
    }

    /// The body at a place in the list. Ending its glide disturbs only the places after it.
    pub fn body_at(&self, place: usize) -> ActorId {
        self.gliders[place].body
    }

    /// `body` must have no glide yet. If it has a parent, it may only turn.
    pub fn begin(&mut self, body: ActorId, glide: Glide) {
        self.slots[body.index()] = Some(self.gliders.len() as u32);
        self.gliders.push(Glider { body, glide, is_dozing: false });
    }

    /// `body` must be awake.
    pub fn end(&mut self, body: ActorId) {
        let Some(slot) = self.slot(body) else { return };
        self.slots[body.index()] = None;
        self.gliders.swap_remove(slot);
        if let Some(swapped) = self.gliders.get(slot) {
            self.slots[swapped.body.index()] = Some(slot as u32);
        }
    }

    pub(super) fn set_dozing(&mut self, body: ActorId, is_dozing: bool) {
        let Some(slot) = self.slot(body) else { return };
        let glider = &mut self.gliders[slot];
        glider.is_dozing = is_dozing;
        if is_dozing {
            self.earliest_end = self.earliest_end.min(glider.glide.last_tick);
        }
    }

    #[inline]
    pub(super) fn motion_if_dozing(&self, body: ActorId) -> Option<Motion> {
        let glider = &self.gliders[self.slot(body)?];
        if glider.is_dozing { Some(glider.glide.motion_at(self.tick_of(body))) } else { None }
    }

    /// A dozing body whose glide ended before this tick. It must be woken before the next call.
    #[inline]
    pub fn next_overdue(&mut self) -> Option<ActorId> {
        if self.tick <= self.earliest_end {
            return None;
        }
        let mut earliest_end = u64::MAX;
        for glider in self.gliders.iter().filter(|glider| glider.is_dozing) {
            if glider.glide.last_tick < self.tick {
                return Some(glider.body);
            }
            earliest_end = earliest_end.min(glider.glide.last_tick);
        }
        self.earliest_end = earliest_end;
        None
    }
}
