//! A recorded run made ready to race, watch and draw.

use crate::client::play::camera::Surfer;
use crate::files::Result;
use crate::game::Level;
use crate::runs::{Frame, Ghost, Outcome, Replay, Splits};
use bevy::prelude::*;
use std::path::Path;
use std::sync::Arc;

/// A longer run's line keeps only some of its ticks.
const MOST_LINE_POINTS: usize = 4_000;

pub struct GhostRun {
    pub ghost: Ghost,
    /// With the inputs, if it is one of this game's.
    pub(crate) replay: Option<Replay>,
    /// Whose it is.
    pub title: String,
    /// Points with their speed, in stretches between teleports.
    pub(crate) line: Vec<Vec<(Vec3, f32)>>,
}

impl GhostRun {
    /// Reads a replay of this game's or another's.
    pub(crate) fn open(path: &Path, title: &str) -> Result<Arc<Self>> {
        match Replay::load(path) {
            Ok(replay) => Ok(Self::of(replay, title)),
            Err(_) => Ok(Self::new(Ghost::load(path)?, None, title)),
        }
    }

    pub(crate) fn of(replay: Replay, title: &str) -> Arc<Self> {
        Self::new(replay.ghost(), Some(replay), title)
    }

    fn new(ghost: Ghost, replay: Option<Replay>, title: &str) -> Arc<Self> {
        Arc::new(Self { line: line_of(&ghost), title: title.to_owned(), ghost, replay })
    }

    pub(crate) fn is_on(&self, level: &Level) -> bool {
        level.map().name.eq_ignore_ascii_case(&self.ghost.map)
    }

    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.replay.as_ref()?.header.outcome.as_ref()
    }

    /// The splits that its timer gave, or else those that its positions give on this level.
    pub(crate) fn splits(&self, level: &Level) -> Splits {
        // Earlier releases stored no speed for a stage that ended in a teleport.
        let stored = self.outcome().filter(|outcome| outcome.stages.iter().all(|split| split.speed > 0.0));
        match stored {
            Some(outcome) => Splits { stages: outcome.stages.clone(), checkpoints: outcome.checkpoints.clone() },
            None => Splits::of(&self.ghost, level),
        }
    }

    /// Which frame, with its fraction, shows a time on the run's clock.
    pub(crate) fn frame_at(&self, seconds: f64) -> f64 {
        let last = self.ghost.frames.len().saturating_sub(1);
        (self.ghost.clock_start + seconds / self.ghost.tick_interval).clamp(0.0, last as f64)
    }

    pub(crate) fn seconds_at(&self, frame: f64) -> f64 {
        (frame - self.ghost.clock_start) * self.ghost.tick_interval
    }

    pub(crate) fn at(&self, seconds: f64) -> Surfer {
        let (frame, velocity) = self.ghost.at(seconds);
        Surfer::of_frame(frame, velocity)
    }
}

/// The run's way from the start of its clock, as [`GhostRun::line`] holds it.
fn line_of(ghost: &Ghost) -> Vec<Vec<(Vec3, f32)>> {
    let timed_frames: &[Frame] = ghost.frames.get(ghost.clock_start as usize..).unwrap_or_default();
    let stride = timed_frames.len().div_ceil(MOST_LINE_POINTS).max(1);
    let mut stretches = Vec::new();
    for frames in timed_frames.chunk_by(|frame, next| !frame.teleports_to(next)) {
        let mut points = Vec::new();
        for [before, after] in frames.array_windows::<2>().step_by(stride) {
            let speed = (after.origin - before.origin).truncate().length() / ghost.tick_interval as f32;
            points.push((after.origin, speed));
        }
        stretches.push(points);
    }
    stretches
}

/// What to call the run in a file. The game's own files are named by a number, which tells the player nothing.
fn title_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if stem.chars().any(char::is_alphabetic) { stem.into_owned() } else { "A recorded run".into() }
}

/// Reads a replay of this game's or another's, and names it after its file.
pub fn open_replay(path: &Path) -> Result<Arc<GhostRun>> {
    GhostRun::open(path, &title_of(path))
}
