//! The state of the clock. Times are ticks, with the fraction at which a zone's edge was crossed.

use crate::collision::Span;
use crate::game::Level;
use crate::game::avatar::Avatar;
use crate::map::{Track, Zone, ZoneKind};
use crate::movement::KeyChoice;

/// A zone that the player met, by its index, and when in the tick.
pub(in crate::game) type ZoneSpan = (u32, Span);

/// The timer at work, with all that it can see and change. The other files of this module add its steps.
pub(in crate::game) struct Timing<'a> {
    pub level: &'a Level,
    pub timer: &'a mut Timer,
    pub avatar: &'a mut Avatar,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// In no run, and in no zone that starts one.
    Idle,
    /// In a start or stage zone: the clock starts on leaving it.
    Waiting,
    Running {
        since: f64,
    },
    Finished {
        ticks: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timer {
    pub phase: Phase,
    pub track: Track,
    pub stage: u32,
    /// The last checkpoint passed, or 0.
    pub checkpoint: u32,
    /// False once the run has missed a stage, or if it began at a later one.
    pub complete: bool,
    pub(super) first_stage: u32,
    /// When the player last left the stage's zone. `None` while they are in it.
    pub(in crate::game) left_stage: Option<f64>,
    /// Whether they left it within the start limit, without which the stage's time is no record.
    pub(super) left_within_limit: bool,
    /// How the stage's zone limits speed, if it is a server's.
    pub(in crate::game) server_limit: Option<ServerLimit>,
    pub(in crate::game) last_landing_in_zone: f64,
    /// Whether the player has touched a validator zone in this stage.
    pub(in crate::game) is_validated: bool,
    pub(in crate::game) key_choice: KeyChoice,
    pub(super) finished: Finished,
}

/// What a recording needs to know of the last finished run and the last finished stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finished {
    pub run_start: f64,
    pub stage_start: f64,
    pub stage_is_a_record: bool,
}

impl Timer {
    pub(in crate::game) fn new(track: Track, stage: u32) -> Self {
        Self {
            phase: Phase::Idle,
            track,
            stage,
            checkpoint: 0,
            complete: stage == 1,
            first_stage: stage,
            left_stage: None,
            left_within_limit: true,
            server_limit: None,
            last_landing_in_zone: f64::NEG_INFINITY,
            is_validated: false,
            key_choice: KeyChoice::default(),
            finished: Finished::default(),
        }
    }

    /// The timer for a fresh start at a stage.
    pub(in crate::game) fn restarted(&self, track: Track, stage: u32) -> Self {
        Self { last_landing_in_zone: self.last_landing_in_zone, finished: self.finished, ..Self::new(track, stage) }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running { .. })
    }

    pub(crate) fn last_finished(&self) -> Finished {
        self.finished
    }

    pub(in crate::game) fn run_ticks(&self, now: f64) -> f64 {
        match self.phase {
            Phase::Idle | Phase::Waiting => 0.0,
            Phase::Running { since } => now - since,
            Phase::Finished { ticks } => ticks,
        }
    }

    pub(in crate::game) fn stage_ticks(&self, now: f64) -> Option<f64> {
        let left = self.left_stage?;
        if self.is_running() { Some(now - left) } else { None }
    }

    /// The same timer on a clock that reads `ticks` more.
    pub(in crate::game) fn shifted(self, ticks: f64) -> Self {
        let phase = if let Phase::Running { since } = self.phase {
            Phase::Running { since: since + ticks }
        } else {
            self.phase
        };
        Self {
            phase,
            left_stage: self.left_stage.map(|left| left + ticks),
            last_landing_in_zone: self.last_landing_in_zone + ticks,
            ..self
        }
    }

    /// Whether a zone is where the current stage begins.
    pub(in crate::game) fn begins_in(&self, zone: &Zone) -> bool {
        zone.track == self.track
            && match zone.kind {
                ZoneKind::Start => self.stage == 1,
                ZoneKind::Stage => self.stage > 1 && zone.number == self.stage,
                _ => false,
            }
    }
}

/// How a zone from a server's timer limits speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::game) struct ServerLimit {
    pub cuts_to: Option<f32>,
    pub stops_hops: bool,
    pub forbids_jumps: bool,
    pub own_limit: Option<f32>,
}

impl ServerLimit {
    pub fn of(zone: &Zone) -> Option<Self> {
        zone.server_rules.as_ref().map(|server| Self {
            cuts_to: server.speed.cuts_to(),
            stops_hops: server.speed.stops_hops(),
            forbids_jumps: server.speed.forbids_jumps(),
            own_limit: server.start_speed_limit,
        })
    }
}
