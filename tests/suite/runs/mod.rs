//! The timer, practice, records and replays.

mod carrying_over;
mod comparison;
pub mod course;
mod faults;
pub mod other_games;
mod practice;
mod profile;
mod ranking;
mod records;
mod replays;
mod server_zones;
mod styles;
mod timer;

use crate::support::{FLOOR, level_of, rules_with};
use wishdir::runs::{Attempt, FinishedRun};
use wishdir::{Buttons, Command, View};

/// Three stages in a line along +X, from a start around the origin to an end at x = 1500.
const STAGED: &str = "Zone(kind: Start, from: (-200, -200, 0), to: (200, 200, 100)),
    Zone(kind: Stage, number: 2, from: (500, -200, 0), to: (600, 200, 100)),
    Zone(kind: Checkpoint, number: 1, from: (800, -200, 0), to: (801, 200, 100)),
    Zone(kind: Stage, number: 3, from: (1000, -200, 0), to: (1100, 200, 100)),
    Zone(kind: End, from: (1500, -2000, 0), to: (1600, 2000, 100)),";

fn attempt(cvars: &str) -> Attempt {
    Attempt::new(level_of(&format!("{FLOOR}{STAGED}")), rules_with(cvars))
}

fn hold(attempt: &mut Attempt, ticks: u32, buttons: Buttons) -> Vec<FinishedRun> {
    (0..ticks).flat_map(|_| attempt.step(Command::new(View::default(), buttons))).collect()
}

/// Runs to the end, and returns the whole run if it counted.
fn finish(attempt: &mut Attempt) -> Option<FinishedRun> {
    hold(attempt, 900, Buttons::FORWARD).into_iter().find(|run| run.outcome.course.stage.is_none())
}
