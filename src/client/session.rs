//! The open map and the player's attempt at it.

use crate::game::{Level, Simulation};
use crate::movement::Player;
use crate::runs::Attempt;
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Resource)]
pub struct Session {
    pub(super) attempt: Attempt,
    /// The name or path that opened the map.
    pub(super) source: PathBuf,
    /// Differs for each level that is loaded, reloads included.
    pub(super) serial: u32,
    /// The player a tick ago, or as they are now if they were just teleported.
    pub(super) before: Player,
    /// Stopped by the `pause` command, which leaves the view free.
    pub(super) paused: bool,
    /// Single ticks that are still to be run while paused.
    pub(super) ticks_owed: u32,
}

/// The player was put somewhere by a command, and not by a tick.
#[derive(Event)]
pub(super) struct Relocated;

impl Session {
    pub(super) fn new(attempt: Attempt, source: PathBuf, serial: u32) -> Self {
        Self { before: *attempt.simulation().player(), attempt, source, serial, paused: false, ticks_owed: 0 }
    }

    pub fn simulation(&self) -> &Simulation {
        self.attempt.simulation()
    }

    pub fn level(&self) -> &Arc<Level> {
        self.simulation().level()
    }

    pub fn is_practice(&self) -> bool {
        self.attempt.practice().is_some()
    }
}
