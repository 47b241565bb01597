//! What each kind of zone does to the player who is in it.

use super::state::{Game, MOST_ZONES};
use super::timer::{Phase, ZoneSpan};
use crate::collision::{Span, Vec3};
use crate::map::{Track, Zone, ZoneKind};
use crate::movement::Buttons;
use arrayvec::ArrayVec;

pub(super) type ZoneSpans = ArrayVec<ZoneSpan, MOST_ZONES>;

impl Game<'_> {
    pub fn touch_zones(&mut self, spans: &ZoneSpans) {
        if spans.is_empty() && self.state.zones.inside.is_empty() {
            return self.timing().leave_stage_zone(spans);
        }
        let before = std::mem::take(&mut self.state.zones).inside;
        self.timing().leave_stage_zone(spans);
        for (index, span) in self.in_order_of_entry(spans) {
            if !self.acts(&self.level.zones()[index as usize], spans) {
                continue;
            }
            let is_new = !before.contains(&index);
            if span.ends_inside {
                self.state.zones.inside.push(index);
            }
            self.enter(index, span, is_new);
            if self.state.avatar.was_sent_back {
                return;
            }
            if !span.ends_inside {
                self.rename_player(index, true);
            }
        }
        for index in before {
            if !self.state.zones.inside.contains(&index) {
                self.rename_player(index, true);
            }
        }
        // A thin zone can be entered and left within one tick.
        self.timing().leave_stage_zone(spans);
        let inside = self.state.zones.inside.clone();
        let forbids_jumps = self.timing().limit_speed_in_stage_zone(&inside);
        if forbids_jumps {
            self.state.zones.blocked |= Buttons::JUMP;
        }
    }

    /// Stages, checkpoints and ends count first, in the order crossed, so that a respawn zone met in the same tick
    /// cannot cost a finish.
    fn in_order_of_entry(&self, spans: &ZoneSpans) -> ZoneSpans {
        let mut entered = spans.clone();
        entered.retain(|(_, span)| span.ends_inside || span.enter > 0.0);
        entered.sort_unstable_by_key(|&(index, span)| {
            let kind = self.level.zones()[index as usize].kind;
            let is_progress = matches!(kind, ZoneKind::Stage | ZoneKind::Checkpoint | ZoneKind::End);
            // The bits of floats that are not negative sort as the floats do.
            (!is_progress, span.enter.abs().to_bits(), kind == ZoneKind::End, index)
        });
        entered
    }

    /// Whether a zone applies to the player, by its track and theirs.
    fn acts(&self, zone: &Zone, spans: &ZoneSpans) -> bool {
        let timer = &self.state.timer;
        let is_own_start = |&(index, span): &(u32, Span)| {
            let other = &self.level.zones()[index as usize];
            span.ends_inside && other.kind == ZoneKind::Start && other.track == timer.track
        };
        match zone.kind {
            _ if zone.track == timer.track => true,
            // Flying through another track's start does not end a run, and where starts overlap, the player's own wins.
            ZoneKind::Start => {
                (!timer.is_running() || self.state.avatar.player.on_ground()) && !spans.iter().any(is_own_start)
            }
            // A RON map or the editor puts one of these under the whole map, for every track.
            ZoneKind::Teleport | ZoneKind::Respawn | ZoneKind::Autobhop | ZoneKind::NoJump | ZoneKind::NoDuck => {
                zone.track.is_main() && zone.server_rules.is_none()
            }
            _ => false,
        }
    }

    fn enter(&mut self, index: u32, span: Span, is_new: bool) {
        let zone = &self.level.zones()[index as usize];
        if is_new && zone.kind == ZoneKind::Start {
            self.reset_player_for_start(zone.track);
        }
        if is_new {
            self.rename_player(index, false);
        }
        let effects = &mut self.state.zones;
        let stays = span.ends_inside;
        match zone.kind {
            ZoneKind::Start | ZoneKind::Stage | ZoneKind::Checkpoint | ZoneKind::End => {
                self.timing().enter_timed_zone(zone, span)
            }
            ZoneKind::Teleport => self.teleport_by_zone(zone),
            ZoneKind::Respawn => self.run_logic(|logic| logic.back_to_stage()),
            ZoneKind::Checker if !self.state.timer.is_validated => self.run_logic(|logic| logic.back_to_stage()),
            ZoneKind::Validator => self.state.timer.is_validated = true,
            ZoneKind::BackToStart => self.run_logic(|logic| logic.back_to_start()),
            ZoneKind::Slay => self.run_logic(|logic| logic.die()),
            ZoneKind::Stop if self.state.timer.is_running() => self.state.timer.phase = Phase::Idle,
            ZoneKind::Autobhop => effects.auto_hop |= stays,
            ZoneKind::NoJump if stays => effects.blocked |= Buttons::JUMP,
            ZoneKind::NoDuck if stays => effects.blocked |= Buttons::DUCK,
            ZoneKind::Freestyle => effects.freestyle |= stays,
            ZoneKind::Slide => effects.cannot_stand |= stays,
            ZoneKind::AirAccelerate if stays => effects.air_accelerate = Some(zone.value.max(0.0)),
            ZoneKind::CustomSpeedLimit => self.state.avatar.cut_speed(zone.value, zone.value),
            ZoneKind::Gravity if is_new => self.state.avatar.player.gravity_scale = zone.value,
            ZoneKind::SpeedMod if is_new => self.state.entities.player_entity.set_time_scale(zone.value),
            _ => {}
        }
    }

    fn teleport_by_zone(&mut self, zone: &Zone) {
        let Some(destination) = zone.destination else { return };
        self.state.avatar.teleport(destination, zone.view());
        if zone.server_rules.as_ref().is_some_and(|rules| rules.speed.stops_on_teleport()) {
            self.state.avatar.player.velocity = Vec3::ZERO;
        }
    }

    /// Nothing of the last run's gravity or speed carries into the next. The name stays unless a patch gives one.
    fn reset_player_for_start(&mut self, track: Track) {
        let player = &mut self.state.entities.player_entity;
        let start = self.level.program.start_names(track);
        player.clear_speed_mod();
        player.name = start.name.unwrap_or(player.name);
        player.class = start.class.unwrap_or(player.class);
        self.state.avatar.player.gravity_scale = 1.0;
    }

    fn rename_player(&mut self, index: u32, is_leaving: bool) {
        let rules = self.level.zones()[index as usize].server_rules.as_ref();
        let Some(rename) = rules.and_then(|rules| rules.rename.as_ref()) else { return };
        let player = &mut self.state.entities.player_entity;
        let name = self.level.program.zone_names[index as usize].to_set;
        if rename.on_leaving != is_leaving {
            return;
        }
        if rename.sets_name {
            player.name = name;
        }
        if rename.sets_class {
            player.class = name;
        }
    }
}
