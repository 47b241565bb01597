//! The timer, and what each kind of zone does. Times are ticks, with the fraction at which a zone's edge was crossed.

use super::tick::Game;
use super::touch::ZoneSpans;
use super::{Event, Split};
use crate::collision::Span;
use crate::map::{Zone, ZoneKind};

/// A jump this soon after landing carries the last hop's speed, which friction has not yet taken.
const HOP_SECONDS: f64 = 0.25;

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
    left_stage: Option<f64>,
    last_landing: f64,
    /// The start times of the last finished run and of the last finished stage.
    finished_run_start: f64,
    finished_stage_start: f64,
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
            last_landing: f64::NEG_INFINITY,
            finished_run_start: 0.0,
            finished_stage_start: 0.0,
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running { .. })
    }

    /// The start times of the last finished run and of the last finished stage.
    pub(crate) fn last_starts(&self) -> (f64, f64) {
        (self.finished_run_start, self.finished_stage_start)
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
            last_landing: self.last_landing + ticks,
            ..self
        }
    }

    /// Whether a zone is where the current stage begins.
    fn begins_in(&self, zone: &Zone) -> bool {
        zone.track == self.track
            && match zone.kind {
                ZoneKind::Start => self.stage == 1,
                ZoneKind::Stage => self.stage > 1 && zone.number == self.stage,
                _ => false,
            }
    }
}

impl Game<'_> {
    pub fn touch_zones(&mut self, spans: &ZoneSpans) {
        (self.state.zone_auto_hop, self.state.zone_no_jump) = (false, false);
        let zones = self.level.zones();
        let met = || spans.iter().map(|&(zone, span)| (&zones[zone as usize], span));
        self.leave_stage_zone(met());
        if !spans.is_empty() {
            self.enter_in_order(spans.clone());
        }
        // A thin zone can be entered and left within one tick.
        self.leave_stage_zone(met());
        if self.state.timer.phase == Phase::Waiting {
            self.limit_hops();
        }
    }

    fn enter_in_order(&mut self, mut entered: ZoneSpans) {
        let zones = self.level.zones();
        entered.retain(|(_, span)| span.ends_inside || span.enter > 0.0);
        // Stages, checkpoints and ends count first, in the order crossed, so that a respawn zone met in the same tick
        // cannot cost a finish.
        entered.sort_unstable_by_key(|&(zone, span)| {
            let is_progress =
                matches!(zones[zone as usize].kind, ZoneKind::Stage | ZoneKind::Checkpoint | ZoneKind::End);
            (!is_progress, span.enter.abs().to_bits(), zones[zone as usize].kind == ZoneKind::End, zone)
        });
        for (zone, span) in entered.into_iter().map(|(zone, span)| (&zones[zone as usize], span)) {
            self.enter(zone, span);
        }
    }

    fn leave_stage_zone<'z>(&mut self, met: impl Iterator<Item = (&'z Zone, Span)>) {
        let timer = self.state.timer;
        if timer.left_stage.is_some() || !(timer.phase == Phase::Waiting || timer.is_running()) {
            return;
        }
        let mut left_at: Option<f32> = None;
        for (_, span) in met.filter(|(zone, _)| timer.begins_in(zone)) {
            if span.ends_inside {
                return;
            }
            left_at = Some(left_at.map_or(span.exit, |other| other.max(span.exit)));
        }
        // With no crossing, the player was teleported out at the end of the tick.
        let moment = self.moment(left_at.unwrap_or(1.0));
        self.state.timer.left_stage = Some(moment);
        if timer.phase == Phase::Waiting {
            self.state.timer.phase = Phase::Running { since: moment };
            self.limit_speed(self.state.rules.start_speed_limit);
            self.emit(Event::Start);
        }
    }

    fn enter(&mut self, zone: &Zone, span: Span) {
        let timer = self.state.timer;
        let in_this_run = timer.is_running() && zone.track == timer.track;
        match zone.kind {
            // Flying through another track's start does not end a run.
            ZoneKind::Start if !timer.is_running() || in_this_run || self.state.player.on_ground() => {
                self.wait_in(zone.track, 1)
            }
            ZoneKind::Stage if zone.number <= 1 => {}
            ZoneKind::Stage if in_this_run && zone.number > timer.stage => self.reach_stage(zone.number, span.enter),
            // Practising one stage, coming back to its zone is a fresh start.
            ZoneKind::Stage if in_this_run && zone.number == timer.stage && timer.stage == timer.first_stage => {
                self.wait_in(zone.track, zone.number)
            }
            ZoneKind::Stage if in_this_run && zone.number == timer.stage => self.state.timer.left_stage = None,
            ZoneKind::Stage if matches!(timer.phase, Phase::Idle | Phase::Finished { .. }) => {
                self.wait_in(zone.track, zone.number);
                if zone.number != timer.stage {
                    self.emit(Event::Stage(self.split(zone.number, 0.0)));
                }
            }
            ZoneKind::Checkpoint if in_this_run && zone.number > timer.checkpoint => {
                self.state.timer.checkpoint = zone.number;
                self.emit(Event::Checkpoint(self.split(zone.number, timer.run_ticks(self.moment(span.enter)))));
            }
            ZoneKind::End if in_this_run => self.finish(span.enter),
            ZoneKind::Teleport => zone.destination.into_iter().for_each(|destination| self.teleport(destination, None)),
            ZoneKind::Respawn => self.back_to_stage(),
            ZoneKind::Autobhop => self.state.zone_auto_hop |= span.ends_inside,
            ZoneKind::NoJump => self.state.zone_no_jump |= span.ends_inside,
            _ => {}
        }
    }

    fn wait_in(&mut self, track: u32, stage: u32) {
        let Timer { last_landing, finished_run_start, finished_stage_start, .. } = self.state.timer;
        self.state.timer = Timer {
            phase: Phase::Waiting,
            last_landing,
            finished_run_start,
            finished_stage_start,
            ..Timer::new(track, stage)
        };
    }

    fn reach_stage(&mut self, stage: u32, fraction: f32) {
        let moment = self.moment(fraction);
        self.finish_stage(Some(stage), moment);
        (self.state.timer.stage, self.state.timer.left_stage) = (stage, None);
        self.emit(Event::Stage(self.split(stage, self.state.timer.run_ticks(moment))));
    }

    fn finish(&mut self, fraction: f32) {
        let moment = self.moment(fraction);
        if self.level.stages(self.state.timer.track).nth(1).is_some() {
            self.finish_stage(None, moment);
        }
        let Timer { stage, complete, .. } = self.state.timer;
        let ticks = self.state.timer.run_ticks(moment).max(0.0);
        (self.state.timer.phase, self.state.timer.finished_run_start) = (Phase::Finished { ticks }, moment - ticks);
        self.emit(Event::Finish { split: self.split(stage, ticks), complete });
    }

    /// Ends the current stage on reaching `next`, or the end zone.
    fn finish_stage(&mut self, next: Option<u32>, moment: f64) {
        let timer = self.state.timer;
        if self.level.stages(timer.track).find(|&stage| stage > timer.stage) != next {
            self.state.timer.complete = false;
        } else if let Some(ticks) = timer.stage_ticks(moment) {
            self.state.timer.finished_stage_start = moment - ticks;
            self.emit(Event::StageFinished(self.split(timer.stage, ticks.max(0.0))));
        }
    }

    /// The first jump keeps a run-up's speed. Each further hop is cut back to running speed.
    fn limit_hops(&mut self) {
        let (now, rules) = (self.state.tick as f64, self.state.rules);
        let since_landing = (now - self.state.timer.last_landing) * f64::from(rules.movement.tick_interval);
        if self.state.report.jumped && !rules.start_hops && since_landing < HOP_SECONDS {
            self.limit_speed(rules.movement.top_run_speed());
        }
        if self.state.report.landed.is_some() {
            self.state.timer.last_landing = now;
        }
    }

    /// A limit of 0 is none.
    fn limit_speed(&mut self, limit: f32) {
        let player = &mut self.state.player;
        if limit > 0.0 && player.speed() > limit {
            player.velocity = (player.velocity * (limit / player.speed())).with_z(player.velocity.z);
        }
    }

    /// The time at a fraction of the current tick.
    fn moment(&self, fraction: f32) -> f64 {
        self.state.tick as f64 - 1.0 + f64::from(fraction)
    }

    fn split(&self, number: u32, ticks: f64) -> Split {
        let seconds = ticks * f64::from(self.state.rules.movement.tick_interval);
        Split { track: self.state.timer.track, number, seconds, speed: self.state.player.speed() }
    }
}
