//! The clock of the console's `wait`: ticks while the game runs, and frames while it stands still.

use super::tick::Clock;
use crate::client::schedule::BetweenTicks;
use crate::client::shell::commands::{Shell, Waits};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let is_waiting = |waits: Res<Waits>| !waits.is_empty();
    let is_stopped = |clock: Res<Clock>| !clock.is_running;
    app.add_systems(FixedUpdate, count_down.in_set(BetweenTicks).run_if(is_waiting).run_if(not(is_stopped)))
        .add_systems(PreUpdate, count_down.run_if(is_waiting).run_if(is_stopped));
}

fn count_down(mut shell: Shell) {
    shell.count_down_waits();
}
