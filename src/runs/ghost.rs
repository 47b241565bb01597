//! A run as positions alone, to be watched or raced. It needs no physics, so it outlives any change to them.

use super::replay::LARGEST_FILE;
use super::{Course, Replay, foreign};
use crate::collision::Vec3;
use crate::files::{Result, read_bytes};
use crate::movement::{Buttons, Player, View, turn_between};
use std::path::{Path, PathBuf};

/// No move of one tick is this long, at any speed that servers allow, so it is a teleport.
const LONGEST_MOVE: f32 = 256.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub origin: Vec3,
    pub eye_height: f32,
    pub view: View,
    pub buttons: Buttons,
}

impl Frame {
    pub(crate) fn of(player: &Player) -> Self {
        Self { origin: player.origin, eye_height: player.eye_height(), view: player.view, buttons: player.held }
    }

    /// The player a share of the way to the next frame.
    pub(crate) fn towards(&self, to: &Self, share: f32) -> Self {
        let mix = |from: f32, change: f32| from + change * share;
        let turn = turn_between(self.view.yaw, to.view.yaw);
        Self {
            origin: self.origin.lerp(to.origin, share),
            eye_height: mix(self.eye_height, to.eye_height - self.eye_height),
            view: View { pitch: mix(self.view.pitch, to.view.pitch - self.view.pitch), yaw: mix(self.view.yaw, turn) },
            buttons: to.buttons,
        }
    }

    pub fn teleports_to(&self, next: &Self) -> bool {
        self.origin.distance(next.origin) > LONGEST_MOVE
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    pub map: String,
    /// What opens the map: its path, or else its name.
    pub map_source: PathBuf,
    pub course: Course,
    /// The run's time, if it finished.
    pub seconds: Option<f64>,
    pub tick_interval: f64,
    /// The frame, with its fraction, at which the clock started.
    pub clock_start: f64,
    pub frames: Vec<Frame>,
}

impl Ghost {
    /// Reads a Wishdir replay or another game's.
    pub fn load(path: &Path) -> Result<Self> {
        let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::read(&read_bytes(path, LARGEST_FILE)?, &file_name).map_err(|error| error.in_file(path))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes, "")
    }

    fn read(bytes: &[u8], file_name: &str) -> Result<Self> {
        match foreign::format_of(bytes) {
            Some(format) => format.read(bytes, file_name),
            None => Ok(Replay::from_bytes(bytes)?.ghost()),
        }
    }

    /// The first and last moments that it holds, on the run's clock. The first is 0 or less.
    pub fn span(&self) -> (f64, f64) {
        let at = |frame: usize| (frame as f64 - self.clock_start) * self.tick_interval;
        (at(0), at(self.frames.len().saturating_sub(1)))
    }

    /// Where it is at a time on the run's clock, between ticks too, and its velocity there.
    pub fn at(&self, seconds: f64) -> (Frame, Vec3) {
        let last = self.frames.len().saturating_sub(1);
        let place = (self.clock_start + seconds / self.tick_interval).clamp(0.0, last as f64);
        let index = (place as usize).min(last.saturating_sub(1));
        let from = self.frames.get(index).copied().unwrap_or_default();
        let to = self.frames.get(index + 1).copied().unwrap_or(from);
        let share = (place - index as f64) as f32;
        if from.teleports_to(&to) {
            return (if share < 1.0 { from } else { to }, Vec3::ZERO);
        }
        (from.towards(&to, share), (to.origin - from.origin) / self.tick_interval as f32)
    }
}
