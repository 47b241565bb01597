//! The open map and the player's attempt at it.

use crate::game::{Level, Simulation};
use crate::movement::Player;
use crate::runs::{Attempt, Course};
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Resource)]
pub struct Session {
    pub(crate) attempt: Attempt,
    /// The name or path that opened the map.
    pub(crate) source: PathBuf,
    /// The player a tick ago, or as they are now if they were just teleported.
    pub(crate) before: Player,
    /// Stopped by the `pause` command, which leaves the view free.
    pub(crate) paused: bool,
    /// Single ticks that are still to be run while paused.
    pub(crate) ticks_owed: u32,
    /// Time stands still until a movement key is pressed, so that a click in a menu can drop the player in mid-flight.
    pub(crate) awaits_key: bool,
    /// Whether finishing a stage goes back to its start.
    pub(crate) repeats: bool,
}

/// Another map is about to take the open one's place. The session is still the old one.
#[derive(Event)]
pub(crate) struct MapClosing;

/// A map has been opened, with a new session. [`LevelChanged`] follows.
#[derive(Event)]
pub(crate) struct MapOpened;

/// The session has a new level: another map, or the same one loaded again.
#[derive(Event)]
pub(crate) struct LevelChanged;

/// The player was put somewhere by a command, and not by a tick.
#[derive(Event)]
pub(crate) struct Relocated;

impl Session {
    pub(crate) fn new(attempt: Attempt, source: PathBuf) -> Self {
        Self {
            before: *attempt.simulation().player(),
            attempt,
            source,
            paused: false,
            ticks_owed: 0,
            awaits_key: false,
            repeats: false,
        }
    }

    /// Carries the player over to another version of the open map.
    pub(crate) fn move_to(&mut self, level: Arc<Level>) {
        self.attempt.reload(level);
        self.before = *self.simulation().player();
    }

    pub fn simulation(&self) -> &Simulation {
        self.attempt.simulation()
    }

    pub fn level(&self) -> &Arc<Level> {
        self.simulation().level()
    }

    /// The course that the player is on. A run that began at a later stage is for that stage.
    pub fn course(&self) -> Course {
        let timer = self.simulation().timer();
        Course { track: timer.track, stage: (!timer.complete).then_some(timer.stage) }
    }

    pub fn is_practice(&self) -> bool {
        self.attempt.practice().is_some()
    }
}
