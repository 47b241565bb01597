//! Moving on the ground: friction, acceleration, and steps up and down.

use super::Step;
use super::tick::Mover;
use crate::collision::{SURFACE_GAP, Vec3};

/// Below this speed, friction is not applied.
const SLOWEST_WITH_FRICTION: f32 = 0.1;
/// Below this speed, a walking player stops.
const SLOWEST_WALK: f32 = 1.0;
/// The search for the ground below starts this far up, clear of the slope that the player stands on.
const PROBE_LIFT: f32 = 2.0;
/// A smaller change of height is not worth snapping to.
const SMALLEST_SNAP: f32 = 1.0 / 64.0;

impl Mover<'_, '_> {
    pub fn friction(&mut self) {
        self.player.velocity.z = 0.0;
        let speed = self.player.velocity.length();
        if speed >= SLOWEST_WITH_FRICTION {
            let loss = speed.max(self.parameters.stop_speed)
                * (self.parameters.friction * self.player.surface_friction)
                * self.dt;
            self.player.velocity *= (speed - loss).max(0.0) / speed;
        }
        self.check_velocity();
        self.log_step(Step::Friction);
    }

    pub fn walk_move(&mut self) {
        self.slow_tired_walker();
        let (wishdir, wishspeed) = self.wish();
        self.accelerate(
            wishdir,
            wishspeed,
            self.parameters.accelerate * self.dt * wishspeed * self.player.surface_friction,
        );
        self.log_step(Step::Accelerate);
        self.with_base_velocity(|mover| {
            if mover.player.velocity.length() < SLOWEST_WALK {
                mover.player.velocity = Vec3::ZERO;
                return;
            }
            let origin = mover.player.origin;
            let trace = mover.trace(origin, (origin + mover.player.velocity * mover.dt).with_z(origin.z));
            if trace.fraction == 1.0 {
                mover.player.origin = trace.end;
            } else {
                mover.step_move();
            }
            mover.stay_on_ground();
        });
    }

    /// Tries the move at foot level and a step higher, and keeps the one that got farther.
    pub fn step_move(&mut self) {
        let start = self.player.origin;
        let start_velocity = self.player.velocity;
        let start_report = self.report.clone();
        self.try_player_move(self.dt);
        let low = self.player.origin;
        let low_velocity = self.player.velocity;
        let low_report = std::mem::replace(self.report, start_report);

        let step = Vec3::Z * (self.parameters.step_size + SURFACE_GAP);
        let up = self.trace(start, start + step);
        self.player.origin = if up.start_solid { start } else { up.end };
        self.player.velocity = start_velocity;
        self.try_player_move(self.dt);
        let down = self.trace(self.player.origin, self.player.origin - step);
        let high = if down.start_solid { self.player.origin } else { down.end };

        let reach = |end: Vec3| (end - start).truncate().length_squared();
        if !self.ends_on_floor(&down) || reach(low) > reach(high) {
            self.player.origin = low;
            self.player.velocity = low_velocity;
            *self.report = low_report;
        } else {
            self.player.origin = high;
            self.player.velocity.z = low_velocity.z;
        }
    }

    /// Follows the ground down stairs and slopes.
    fn stay_on_ground(&mut self) {
        let origin = self.player.origin;
        let above = self.trace(origin, origin + Vec3::Z * PROBE_LIFT).end;
        let down = self.trace(above, origin - Vec3::Z * self.parameters.step_size);
        let found = down.fraction > 0.0 && !down.start_solid && self.ends_on_floor(&down);
        if found && (down.end.z - origin.z).abs() > SMALLEST_SNAP {
            self.player.origin = down.end;
        }
    }
}
