//! The limits on speed in the zone where a run or a stage begins.

use super::tick::Game;
use super::timer::Phase;
use crate::collision::Vec3;
use crate::map::Zone;
use crate::movement::Buttons;

/// A jump this soon after landing carries the last hop's speed, which friction has not yet taken.
const HOP_SECONDS: f64 = 0.25;
/// A speed that was cut to the limit can come out this much above it.
const ROUNDING: f32 = 0.01;

/// How a zone from a server's timer limits speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ServerLimit {
    cuts_to: Option<f32>,
    stops_hops: bool,
    forbids_jumps: bool,
    own_limit: Option<f32>,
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

impl Game<'_> {
    /// For a tick that may end in the zone.
    pub(super) fn limit_speed_in_stage_zone(&mut self) {
        let timer = &self.state.timer;
        let is_inside =
            self.state.zones.inside.iter().any(|&index| timer.begins_in(&self.level.zones()[index as usize]));
        match timer.server_limit {
            Some(limit) if is_inside => {
                if limit.forbids_jumps {
                    self.state.zones.blocked |= Buttons::JUMP;
                }
                self.apply_server_limit(limit);
            }
            None if timer.phase == Phase::Waiting => self.limit_hops(),
            _ => {}
        }
    }

    /// For the tick that leaves the zone. Returns whether the player is then within the limit.
    pub(super) fn limit_speed_on_leaving(&mut self) -> bool {
        let limit = self.start_speed_limit();
        match self.state.timer.server_limit {
            Some(server_limit) => self.apply_server_limit(server_limit),
            None if self.state.timer.phase == Phase::Waiting => self.cut_speed(limit, limit),
            None => {}
        }
        limit == 0.0 || self.state.player.speed() <= limit + ROUNDING
    }

    /// 0 for none. With `sv_start_speed_limit 0`, a zone's own limit is lifted too.
    fn start_speed_limit(&self) -> f32 {
        let own = self.state.timer.server_limit.and_then(|limit| limit.own_limit);
        own.filter(|_| self.state.rules.start_speed_limit > 0.0).unwrap_or(self.state.rules.start_speed_limit)
    }

    fn apply_server_limit(&mut self, ServerLimit { cuts_to, stops_hops, .. }: ServerLimit) {
        let (state, limit) = (&*self.state, self.start_speed_limit());
        let hopped = state.report.jumped && state.last_landing.is_some_and(|tick| tick + 1 == state.tick);
        if stops_hops && hopped && !state.rules.start_hops {
            self.state.player.velocity *= Vec3::Z;
        } else if let Some(share) = cuts_to
            && !state.report.pushed
        {
            self.cut_speed(limit, limit * share);
        }
    }

    /// The first jump keeps a run-up's speed. Each further hop is cut back to running speed.
    fn limit_hops(&mut self) {
        let (now, rules) = (self.state.tick as f64, &self.state.rules);
        let since_landing = (now - self.state.timer.last_landing_in_zone) * f64::from(rules.movement.tick_interval);
        if self.state.report.jumped && !rules.start_hops && since_landing < HOP_SECONDS {
            let run_speed = rules.movement.top_run_speed();
            self.cut_speed(run_speed, run_speed);
        }
        if self.state.report.landed.is_some() {
            self.state.timer.last_landing_in_zone = now;
        }
    }

    /// Cuts a horizontal speed that is over `limit` down to `speed`. A limit of 0 is none.
    pub(super) fn cut_speed(&mut self, limit: f32, speed: f32) {
        let player = &mut self.state.player;
        if limit > 0.0 && player.speed() > limit {
            player.velocity = (player.velocity * (speed / player.speed())).with_z(player.velocity.z);
        }
    }
}
