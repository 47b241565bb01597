//! The limits on speed in the zone where a run or a stage begins.

use super::clock::{Phase, ServerLimit, Timing};
use crate::collision::Vec3;

/// A jump this soon after landing carries the last hop's speed, which friction has not yet taken.
const HOP_SECONDS: f64 = 0.25;
/// A speed that was cut to the limit can come out this much above it.
const ROUNDING: f32 = 0.01;

impl Timing<'_> {
    /// For a tick that may end in the zone, with the indices of the zones that it ends in. Returns whether jumping is
    /// forbidden there.
    pub(in crate::game) fn limit_speed_in_stage_zone(&mut self, zones: &[u32]) -> bool {
        let is_inside = zones.iter().any(|&index| self.timer.begins_in(&self.level.zones()[index as usize]));
        match self.timer.server_limit {
            Some(limit) if is_inside => {
                self.apply_server_limit(limit);
                return limit.forbids_jumps;
            }
            None if self.timer.phase == Phase::Waiting => self.limit_hops(),
            _ => {}
        }
        false
    }

    /// For the tick that leaves the zone. Returns whether the player is then within the limit.
    pub(in crate::game) fn limit_speed_on_leaving(&mut self) -> bool {
        let limit = self.start_speed_limit();
        match self.timer.server_limit {
            Some(server_limit) => self.apply_server_limit(server_limit),
            None if self.timer.phase == Phase::Waiting => self.avatar.cut_speed(limit, limit),
            None => {}
        }
        limit == 0.0 || self.avatar.player.speed() <= limit + ROUNDING
    }

    /// 0 for none. With `sv_start_speed_limit 0`, a zone's own limit is lifted too.
    fn start_speed_limit(&self) -> f32 {
        let general = self.avatar.rules.start_speed_limit;
        let own = self.timer.server_limit.and_then(|limit| limit.own_limit);
        if general > 0.0 { own.unwrap_or(general) } else { general }
    }

    fn apply_server_limit(&mut self, ServerLimit { cuts_to, stops_hops, .. }: ServerLimit) {
        let avatar = &*self.avatar;
        let limit = self.start_speed_limit();
        let hopped = avatar.report.jumped && avatar.last_landing.is_some_and(|tick| tick + 1 == avatar.tick);
        if stops_hops && hopped && !avatar.rules.start_hops {
            self.avatar.player.velocity *= Vec3::Z;
        } else if let Some(share) = cuts_to
            && !avatar.report.pushed
        {
            self.avatar.cut_speed(limit, limit * share);
        }
    }

    /// The first jump keeps a run-up's speed. Each further hop is cut back to running speed.
    fn limit_hops(&mut self) {
        let now = self.avatar.tick as f64;
        let rules = &self.avatar.rules;
        let since_landing = (now - self.timer.last_landing_in_zone) * f64::from(rules.movement.tick_interval);
        if self.avatar.report.jumped && !rules.start_hops && since_landing < HOP_SECONDS {
            let run_speed = rules.movement.top_run_speed();
            self.avatar.cut_speed(run_speed, run_speed);
        }
        if self.avatar.report.landed.is_some() {
            self.timer.last_landing_in_zone = now;
        }
    }
}
