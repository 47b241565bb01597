//! The clock: where it starts, splits and stops. Times are ticks, with the fraction at which a zone's edge was crossed.

use super::start_limits::ServerLimit;
use super::tick::Game;
use super::touch::ZoneSpans;
use super::{Event, Split};
use crate::collision::Span;
use crate::map::{Zone, ZoneKind};
use crate::movement::KeyChoice;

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
    pub track: u32,
    pub stage: u32,
    /// The last checkpoint passed, or 0.
    pub checkpoint: u32,
    /// False once the run has missed a stage, or if it began at a later one.
    pub complete: bool,
    first_stage: u32,
    /// When the player last left the stage's zone. `None` while they are in it.
    pub(super) left_stage: Option<f64>,
    /// Whether they left it within the start limit, without which the stage's time is no record.
    left_within_limit: bool,
    /// How the stage's zone limits speed, if it is a server's.
    pub(super) server_limit: Option<ServerLimit>,
    pub(super) last_landing_in_zone: f64,
    /// Whether the player has touched a validator zone in this stage.
    pub(super) is_validated: bool,
    pub(super) key_choice: KeyChoice,
    finished: Finished,
}

/// What a recording needs to know of the last finished run and the last finished stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finished {
    pub run_start: f64,
    pub stage_start: f64,
    pub stage_is_a_record: bool,
}

impl Timer {
    pub(super) fn new(track: u32, stage: u32) -> Self {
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
    pub(super) fn restarted(&self, track: u32, stage: u32) -> Self {
        Self { last_landing_in_zone: self.last_landing_in_zone, finished: self.finished, ..Self::new(track, stage) }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running { .. })
    }

    pub(crate) fn last_finished(&self) -> Finished {
        self.finished
    }

    pub(super) fn run_ticks(&self, now: f64) -> f64 {
        match self.phase {
            Phase::Idle | Phase::Waiting => 0.0,
            Phase::Running { since } => now - since,
            Phase::Finished { ticks } => ticks,
        }
    }

    pub(super) fn stage_ticks(&self, now: f64) -> Option<f64> {
        self.left_stage.filter(|_| self.is_running()).map(|left| now - left)
    }

    /// The same timer on a clock that reads `ticks` more.
    pub(super) fn shifted(self, ticks: f64) -> Self {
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
    pub(super) fn begins_in(&self, zone: &Zone) -> bool {
        zone.track == self.track
            && match zone.kind {
                ZoneKind::Start => self.stage == 1,
                ZoneKind::Stage => self.stage > 1 && zone.number == self.stage,
                _ => false,
            }
    }
}

impl Game<'_> {
    /// Starts the stage's clock, and the run's if it was waiting, once no zone that begins the stage holds it.
    pub(super) fn leave_stage_zone(&mut self, spans: &ZoneSpans) {
        let timer = &self.state.timer;
        if timer.left_stage.is_some() || !(timer.phase == Phase::Waiting || timer.is_running()) {
            return;
        }
        let mut left_at: Option<f32> = None;
        for &(index, span) in spans {
            let zone = &self.level.zones()[index as usize];
            if timer.begins_in(zone) {
                if span.ends_inside && self.holds_the_clock(zone) {
                    return;
                }
                left_at = Some(left_at.map_or(span.exit, |other| other.max(span.exit)));
            }
        }
        // With no crossing, the player was teleported out at the end of the tick.
        let moment = self.moment(left_at.unwrap_or(1.0));
        self.state.timer.left_within_limit = self.limit_speed_on_leaving();
        self.state.timer.left_stage = Some(moment);
        if self.state.timer.phase == Phase::Waiting {
            self.state.timer.phase = Phase::Running { since: moment };
            self.emit(Event::Start);
        }
    }

    fn holds_the_clock(&self, zone: &Zone) -> bool {
        let times_jumps = zone.server_rules.as_ref().is_some_and(|rules| rules.speed.times_jumps());
        !times_jumps || self.state.player.velocity.z == 0.0
    }

    /// For a start, or for a stage, checkpoint or end of the player's own track.
    pub(super) fn enter_timed_zone(&mut self, zone: &Zone, span: Span) {
        let (timer, holds) = (self.state.timer, self.holds_the_clock(zone));
        let is_running = timer.is_running();
        match zone.kind {
            ZoneKind::Start if holds => self.wait_in(zone.track, 1),
            ZoneKind::Stage if zone.number <= 1 => {}
            ZoneKind::Stage if is_running && zone.number > timer.stage => self.reach_stage(zone.number, span.enter),
            ZoneKind::Stage if !holds => {}
            // Practising one stage, coming back to its zone is a fresh start.
            ZoneKind::Stage if is_running && zone.number == timer.stage && timer.stage == timer.first_stage => {
                self.wait_in(zone.track, zone.number)
            }
            ZoneKind::Stage if is_running && zone.number == timer.stage => self.state.timer.left_stage = None,
            ZoneKind::Stage if matches!(timer.phase, Phase::Idle | Phase::Finished { .. }) => {
                self.wait_in(zone.track, zone.number);
                if zone.number != timer.stage {
                    self.emit(Event::Stage(self.split(zone.number, 0.0)));
                }
            }
            ZoneKind::Checkpoint if is_running && zone.number > timer.checkpoint => {
                self.state.timer.checkpoint = zone.number;
                self.emit(Event::Checkpoint(self.split(zone.number, timer.run_ticks(self.moment(span.enter)))));
            }
            ZoneKind::End if is_running => self.finish(span.enter),
            _ => {}
        }
        if self.state.timer.begins_in(zone) {
            self.state.timer.server_limit = ServerLimit::of(zone);
        }
    }

    fn wait_in(&mut self, track: u32, stage: u32) {
        self.state.timer = Timer { phase: Phase::Waiting, ..self.state.timer.restarted(track, stage) };
    }

    fn reach_stage(&mut self, stage: u32, fraction: f32) {
        let moment = self.moment(fraction);
        self.finish_stage(Some(stage), moment);
        self.state.timer = Timer { stage, left_stage: None, is_validated: false, ..self.state.timer };
        self.emit(Event::Stage(self.split(stage, self.state.timer.run_ticks(moment))));
    }

    fn finish(&mut self, fraction: f32) {
        let moment = self.moment(fraction);
        if self.level.stages(self.state.timer.track).nth(1).is_some() {
            self.finish_stage(None, moment);
        }
        let Timer { stage, complete, .. } = self.state.timer;
        let ticks = self.state.timer.run_ticks(moment).max(0.0);
        (self.state.timer.phase, self.state.timer.finished.run_start) = (Phase::Finished { ticks }, moment - ticks);
        self.emit(Event::Finish { split: self.split(stage, ticks), complete });
    }

    /// Ends the current stage on reaching `next`, or the end zone.
    fn finish_stage(&mut self, next: Option<u32>, moment: f64) {
        let timer = self.state.timer;
        if self.level.stages(timer.track).find(|&stage| stage > timer.stage) != next {
            self.state.timer.complete = false;
        } else if let Some(ticks) = timer.stage_ticks(moment) {
            self.state.timer.finished =
                Finished { stage_start: moment - ticks, stage_is_a_record: timer.left_within_limit, ..timer.finished };
            self.emit(Event::StageFinished(self.split(timer.stage, ticks.max(0.0))));
        }
    }

    /// The time at a fraction of the current tick.
    fn moment(&self, fraction: f32) -> f64 {
        self.state.tick as f64 - 1.0 + f64::from(fraction)
    }

    fn split(&self, number: u32, ticks: f64) -> Split {
        let seconds = ticks * f64::from(self.state.rules.movement.tick_interval);
        // Many stages end in a teleport that stops the player, and the speed that counts is the one before it.
        let was_teleported = self.state.last_teleport == Some(self.state.tick);
        let speed = if was_teleported { self.state.speed_before_teleport } else { self.state.player.speed() };
        Split { track: self.state.timer.track, number, seconds, speed }
    }
}
