//! Moving in the air, which is also surfing.

use super::Step;
use super::tick::Mover;
use crate::collision::Vec3;

impl Mover<'_, '_> {
    pub fn air_move(&mut self) {
        self.check_velocity();
        self.air_accelerate();
        self.report.unobstructed_velocity = Some(self.player.velocity - Vec3::Z * self.half_gravity());
        self.with_base_velocity(|mover| {
            if mover.parameters.rng_fix { mover.fly_with_rng_fix() } else { mover.try_player_move(mover.dt) }
        });
    }

    /// Only the speed along the wish direction is capped, so a wish at right angles to the velocity always adds speed.
    fn air_accelerate(&mut self) {
        let (wishdir, wishspeed) = self.wish();
        let air_accelerate = self.conditions.air_accelerate.unwrap_or(self.parameters.air_accelerate);
        let gain = air_accelerate * wishspeed * self.dt * self.player.surface_friction;
        self.accelerate(wishdir, wishspeed.min(self.parameters.air_max_wishspeed), gain);
        self.log_step(Step::AirAccelerate);
    }

    /// Looks for the ground after an air move.
    pub fn land(&mut self) {
        let falling = self.player.velocity;
        self.categorize_position();
        if self.parameters.rng_fix {
            self.settle_landing(falling);
        }
        if self.player.on_ground() {
            self.log_step(Step::Land);
        }
    }
}
