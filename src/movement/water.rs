//! Measuring the water, swimming in it, and climbing out of it.

use super::player::WaterJump;
use super::tick::{Mover, direction_and_length};
use super::{Buttons, Step, WaterLevel};
use crate::collision::{Contents, Vec3};

/// A water jump needs a wall this close, and free space this far above the eyes.
const LEDGE_REACH: f32 = 24.0;
const LEDGE_HEADROOM: f32 = 8.0;
const LEDGE_SEARCH_DEPTH: f32 = 1024.0;
/// A player who has just dived in does not bounce straight out.
const FASTEST_SINK_FOR_JUMP: f32 = -180.0;
const WATER_JUMP_PUSH: f32 = 50.0;
const WATER_JUMP_SECONDS: f32 = 2.0;

impl Mover<'_, '_> {
    pub fn check_water(&mut self) {
        if !self.conditions.map_has_liquid {
            return;
        }
        let origin = self.player.origin;
        let mut liquid_at = |height: f32| self.scene.contents_at(origin + Vec3::Z * height, Contents::LIQUID);
        let at_feet = liquid_at(1.0);
        self.player.water_level = if !at_feet.intersects(Contents::LIQUID) {
            WaterLevel::Dry
        } else if !liquid_at(self.player.hull().centre.z).intersects(Contents::LIQUID) {
            WaterLevel::Feet
        } else if !liquid_at(self.player.eye_height()).intersects(Contents::LIQUID) {
            WaterLevel::Waist
        } else {
            WaterLevel::Eyes
        };
        self.player.in_slime = at_feet.intersects(Contents::SLIME);
    }

    pub fn swim(&mut self) {
        if self.player.water_level == WaterLevel::Waist {
            self.check_water_jump();
        }
        if self.command.buttons.has(Buttons::JUMP) && self.player.water_jump.is_none() {
            self.set_ground(None);
            self.player.velocity.z =
                if self.player.in_slime { self.parameters.slime_rise } else { self.parameters.water_rise };
        }
        self.water_accelerate();
        self.with_base_velocity(Self::water_move);
        self.categorize_position();
    }

    fn water_accelerate(&mut self) {
        let forward_move = self.command.forward_move;
        let side_move = self.command.side_move;
        let mut wish = self.wish_along_view(forward_move, side_move);
        wish.z += if self.command.buttons.has(Buttons::JUMP) {
            // The walk key does not lower this.
            self.parameters.top_run_speed()
        } else if forward_move == 0.0 && side_move == 0.0 {
            -self.parameters.sink_speed
        } else {
            (2.0 * forward_move * self.command.view.forward().z).clamp(0.0, self.max_speed)
        };
        let (wishdir, wishspeed) = direction_and_length(wish);
        let wishspeed = wishspeed.min(self.max_speed) * self.parameters.swim_speed_share;
        self.report.wishdir = wishdir;

        self.player.velocity *= (1.0 - self.parameters.friction * self.player.surface_friction * self.dt).max(0.0);
        let room = wishspeed - self.player.velocity.length();
        if room > 0.0 {
            self.player.velocity +=
                wishdir * room.min(self.parameters.accelerate * wishspeed * self.dt * self.player.surface_friction);
        }
        self.check_velocity();
        self.log_step(Step::Swim);
    }

    fn water_move(&mut self) {
        let end = self.player.origin + self.player.velocity * self.dt;
        if self.trace(self.player.origin, end).fraction == 1.0 {
            // Coming down from above lets a swimmer glide up slopes and steps.
            let down = self.trace(end + Vec3::Z * (self.parameters.step_size + 1.0), end);
            if down.start_solid { self.try_player_move(self.dt) } else { self.player.origin = down.end }
        } else if self.player.on_ground() {
            self.step_move();
        } else {
            self.try_player_move(self.dt);
        }
    }

    fn check_water_jump(&mut self) {
        let (forward, _) = self.command.view.flat_axes();
        if self.player.velocity.z < FASTEST_SINK_FOR_JUMP || self.player.velocity.dot(forward) < 0.0 {
            return;
        }
        let reach = forward * LEDGE_REACH;
        let waist = self.player.origin + self.player.hull().centre;
        let Some(wall) = self.trace(waist, waist + reach).hit else { return };
        let overhead = self.player.eyes() + Vec3::Z * LEDGE_HEADROOM;
        let over = self.trace(overhead, overhead + reach);
        let top = self.trace(over.end, over.end - Vec3::Z * LEDGE_SEARCH_DEPTH);
        if over.fraction == 1.0 && self.ends_on_floor(&top) {
            self.player.velocity.z = self.parameters.water_jump_rise;
            self.player.water_jump =
                Some(WaterJump { seconds_left: WATER_JUMP_SECONDS, velocity: wall.normal * -WATER_JUMP_PUSH });
        }
    }

    pub fn water_jump_move(&mut self) {
        let Some(jump) = self.player.water_jump else { return };
        let seconds_left = jump.seconds_left - self.dt;
        let goes_on = seconds_left > 0.0 && self.player.water_level != WaterLevel::Dry;
        self.player.water_jump = if goes_on { Some(WaterJump { seconds_left, ..jump }) } else { None };
        self.player.velocity = jump.velocity.with_z(self.player.velocity.z);
        self.try_player_move(self.dt);
        self.check_water();
    }
}
