//! Leaving out of a replay the stay on the map before its run.
//!
//! A replay holds every input since the last restart, which may be hours ago. If the player stood still in a start zone
//! since, a fresh simulation that begins there nearly always gives the same run. It does not where the run depends on
//! what came before, such as the phase of a turning brush, so whoever uses the short replay keeps the whole one too.

use super::Replay;
use crate::collision::Vec3;
use crate::game::{Phase, Placement, Simulation, Start};
use crate::map::Track;
use crate::movement::View;
use serde::{Deserialize, Serialize};

/// A shorter stay, a minute at CS:S's tick rate, costs too little to be worth leaving out.
const SHORTEST_STAY_TICKS: usize = 4_000;

/// A moment at which the player was as a restart would leave them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rest {
    /// The number of ticks before it.
    pub tick: usize,
    track: Track,
    pub stage: u32,
    pub origin: [f32; 3],
}

impl Rest {
    pub fn of(simulation: &Simulation) -> Option<Self> {
        let player = simulation.player();
        let timer = simulation.timer();
        if player.velocity != Vec3::ZERO {
            return None;
        }
        let is_in_the_zone =
            timer.phase == Phase::Waiting || (timer.is_running() && simulation.stage_seconds().is_none());
        let was_sent_back =
            || simulation.level().start_of(timer.track, timer.stage).is_some_and(|start| start.origin == player.origin);
        let is_resting = is_in_the_zone && (player.is_at_rest() || was_sent_back());
        if !is_resting {
            return None;
        }
        let tick = simulation.tick() as usize;
        Some(Self { tick, track: timer.track, stage: timer.stage, origin: player.origin.into() })
    }
}

impl Replay {
    /// The same run from the player's last rest before it, if that leaves out a long stay.
    pub fn trimmed_to_the_run(&self) -> Option<Self> {
        let rest = self.header.last_rest?;
        if rest.tick < SHORTEST_STAY_TICKS {
            return None;
        }
        let commands = self.commands.get(rest.tick..)?.to_vec();
        let frames = self.frames[self.frames.len().saturating_sub(commands.len())..].to_vec();
        let view = commands.first().map_or(View::default(), |command| command.view);
        let placement = Some(Placement { origin: rest.origin.into(), view });

        let mut header = self.header.clone().without_inputs_digest();
        header.start.replace(Start { track: rest.track, stage: rest.stage, placement, ..Start::default() });
        header.last_rest = None;
        header.ticks = commands.len();
        header.frames = frames.len();
        header.clock_start -= rest.tick as f64;
        Some(Self { header, commands, frames })
    }
}
