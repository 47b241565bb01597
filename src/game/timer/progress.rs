//! Where the clock starts, splits and stops, as the player crosses the zones.

use super::clock::{Finished, Phase, ServerLimit, Timer, Timing, ZoneSpan};
use crate::collision::Span;
use crate::game::{Event, Split};
use crate::map::{Track, Zone, ZoneKind};

impl Timing<'_> {
    /// Starts the stage's clock, and the run's if it was waiting, once no zone that begins the stage holds it.
    pub(in crate::game) fn leave_stage_zone(&mut self, spans: &[ZoneSpan]) {
        let timer = &*self.timer;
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
        self.timer.left_within_limit = self.limit_speed_on_leaving();
        self.timer.left_stage = Some(moment);
        if self.timer.phase == Phase::Waiting {
            self.timer.phase = Phase::Running { since: moment };
            self.avatar.emit(Event::Start);
        }
    }

    /// Whether being in a zone keeps the clock from starting. In some servers' zones, a jump starts it.
    fn holds_the_clock(&self, zone: &Zone) -> bool {
        let times_jumps = zone.server_rules.as_ref().is_some_and(|rules| rules.speed.times_jumps());
        !times_jumps || self.avatar.player.velocity.z == 0.0
    }

    /// For a start, or for a stage, checkpoint or end of the player's own track.
    pub(in crate::game) fn enter_timed_zone(&mut self, zone: &Zone, span: Span) {
        let timer = *self.timer;
        let holds = self.holds_the_clock(zone);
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
            ZoneKind::Stage if is_running && zone.number == timer.stage => self.timer.left_stage = None,
            ZoneKind::Stage if matches!(timer.phase, Phase::Idle | Phase::Finished { .. }) => {
                self.wait_in(zone.track, zone.number);
                if zone.number != timer.stage {
                    self.avatar.emit(Event::Stage(self.split(zone.number, 0.0)));
                }
            }
            ZoneKind::Checkpoint if is_running && zone.number > timer.checkpoint => {
                self.timer.checkpoint = zone.number;
                self.avatar.emit(Event::Checkpoint(self.split(zone.number, timer.run_ticks(self.moment(span.enter)))));
            }
            ZoneKind::End if is_running => self.finish(span.enter),
            _ => {}
        }
        if self.timer.begins_in(zone) {
            self.timer.server_limit = ServerLimit::of(zone);
        }
    }

    fn wait_in(&mut self, track: Track, stage: u32) {
        *self.timer = Timer { phase: Phase::Waiting, ..self.timer.restarted(track, stage) };
    }

    fn reach_stage(&mut self, stage: u32, fraction: f32) {
        let moment = self.moment(fraction);
        self.finish_stage(Some(stage), moment);
        *self.timer = Timer { stage, left_stage: None, is_validated: false, ..*self.timer };
        self.avatar.emit(Event::Stage(self.split(stage, self.timer.run_ticks(moment))));
    }

    fn finish(&mut self, fraction: f32) {
        let moment = self.moment(fraction);
        let has_stages = self.level.stages(self.timer.track).nth(1).is_some();
        if has_stages {
            self.finish_stage(None, moment);
        }
        let Timer { stage, complete, .. } = *self.timer;
        let ticks = self.timer.run_ticks(moment).max(0.0);
        self.timer.phase = Phase::Finished { ticks };
        self.timer.finished.run_start = moment - ticks;
        self.avatar.emit(Event::Finish { split: self.split(stage, ticks), complete });
    }

    /// Ends the current stage on reaching `next`, or the end zone.
    fn finish_stage(&mut self, next: Option<u32>, moment: f64) {
        let timer = *self.timer;
        if self.level.stages(timer.track).find(|&stage| stage > timer.stage) != next {
            self.timer.complete = false;
        } else if let Some(ticks) = timer.stage_ticks(moment) {
            self.timer.finished =
                Finished { stage_start: moment - ticks, stage_is_a_record: timer.left_within_limit, ..timer.finished };
            self.avatar.emit(Event::StageFinished(self.split(timer.stage, ticks.max(0.0))));
        }
    }

    /// The time at a fraction of the current tick.
    fn moment(&self, fraction: f32) -> f64 {
        self.avatar.tick as f64 - 1.0 + f64::from(fraction)
    }

    fn split(&self, number: u32, ticks: f64) -> Split {
        let seconds = ticks * f64::from(self.avatar.rules.movement.tick_interval);
        // Many stages end in a teleport that stops the player, and the speed that counts is the one before it.
        let was_teleported = self.avatar.has_just_teleported();
        let speed = if was_teleported { self.avatar.speed_before_teleport } else { self.avatar.player.speed() };
        Split { track: self.timer.track.0, number, seconds, speed }
    }
}
