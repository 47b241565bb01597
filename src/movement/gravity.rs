//! Gravity, applied in two halves around the move so that a fall is an exact parabola.

use super::Step;
use super::tick::Mover;
use crate::collision::Vec3;

impl Mover<'_, '_> {
    pub fn start_gravity(&mut self) {
        self.player.velocity.z -= self.half_gravity();
        self.player.velocity.z += self.player.base_velocity.z * self.dt;
        self.player.base_velocity.z = 0.0;
        self.check_velocity();
        self.log_step(Step::StartGravity);
    }

    pub fn finish_gravity(&mut self) {
        if !self.player.is_swimming() {
            self.player.velocity.z -= self.half_gravity();
            self.check_velocity();
        }
    }

    pub fn half_gravity(&self) -> f32 {
        let scale = if self.player.gravity_scale == 0.0 { 1.0 } else { self.player.gravity_scale };
        scale * self.conditions.gravity_scale * self.parameters.gravity * 0.5 * self.dt
    }

    /// Limits each axis, not the length, and turns a NaN into 0.
    #[inline]
    pub fn check_velocity(&mut self) {
        let limit = self.parameters.max_velocity;
        if !self.player.velocity.abs().cmple(Vec3::splat(limit)).all() {
            let clamp = |axis: f32| if axis.is_nan() { 0.0 } else { axis.clamp(-limit, limit) };
            self.player.velocity = self.player.velocity.map(clamp);
        }
    }
}
