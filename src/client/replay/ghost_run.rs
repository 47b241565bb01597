//! A recorded run made ready to race, watch and draw.

use crate::client::play::camera::Surfer;
use crate::files::Result;
use crate::game::Level;
use crate::runs::Ghost;
use bevy::prelude::*;
use std::path::Path;
use std::sync::Arc;

/// A longer run's line keeps only some of its ticks.
const MOST_LINE_POINTS: usize = 10_000;

pub struct GhostRun {
    pub ghost: Ghost,
    /// Whose it is.
    pub(crate) title: String,
    /// Points with their speed, in stretches between teleports.
    pub(crate) line: Vec<Vec<(Vec3, f32)>>,
}

impl GhostRun {
    pub(crate) fn new(ghost: Ghost, title: &str) -> Arc<Self> {
        let timed = ghost.frames.get(ghost.clock_start as usize..).unwrap_or_default();
        let every = timed.len().div_ceil(MOST_LINE_POINTS).max(1);
        let stretches = timed.chunk_by(|frame, next| !frame.teleports_to(next)).map(|frames| {
            let speed = |pair: &[crate::runs::Frame]| {
                (pair[1].origin - pair[0].origin).truncate().length() / ghost.tick_interval as f32
            };
            frames.windows(2).step_by(every).map(|pair| (pair[1].origin, speed(pair))).collect()
        });
        Arc::new(Self { line: stretches.collect(), title: title.to_owned(), ghost })
    }

    pub(crate) fn is_on(&self, level: &Level) -> bool {
        level.map().name.eq_ignore_ascii_case(&self.ghost.map)
    }

    pub(crate) fn at(&self, seconds: f64) -> Surfer {
        let (frame, velocity) = self.ghost.at(seconds);
        let (origin, eye_height, view, buttons) = (frame.origin, frame.eye_height, frame.view, frame.buttons);
        Surfer { origin, eye_height, view, velocity, buttons, is_moving: true }
    }
}

/// Reads a replay, ours or a shavit timer's.
pub fn open_replay(path: &Path) -> Result<Arc<GhostRun>> {
    Ok(GhostRun::new(Ghost::load(path)?, "Replay"))
}
