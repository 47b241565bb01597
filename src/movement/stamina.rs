//! The stock game's two brakes on bunny hopping, which surf servers switch off: stamina, and the cap on a hop's speed.

use super::tick::Mover;

/// Stamina is a debt: a jump sets it to this, and it runs down to 0.
const STAMINA_AFTER_A_JUMP: f32 = 25_000.0 / 19.0;
const RECOVERY_PER_SECOND: f32 = 1000.0;
/// Each point of stamina takes this share off a jump, so that a second jump at once is a quarter weaker.
const SLOWING_PER_STAMINA: f32 = 0.000_19;
/// The slowing on the ground is tuned to be applied this many times a second.
const GROUND_SLOWINGS_PER_SECOND: f32 = 70.0;
/// 1.1 times the fastest weapon's running speed.
const HOP_SPEED_CAP: f32 = 286.0;

impl Mover<'_, '_> {
    pub fn recover_stamina(&mut self) {
        self.player.stamina = (self.player.stamina - RECOVERY_PER_SECOND * self.dt).max(0.0);
    }

    pub fn prevent_bunny_hopping(&mut self) {
        let speed = self.player.velocity.length();
        if !self.parameters.enable_bunny_hopping && speed > HOP_SPEED_CAP {
            self.player.velocity *= HOP_SPEED_CAP / speed;
        }
    }

    pub fn spend_stamina_on_jump(&mut self) {
        if self.parameters.stamina {
            self.player.velocity.z *= self.stamina_share();
            self.player.stamina = STAMINA_AFTER_A_JUMP;
        }
    }

    pub fn slow_tired_walker(&mut self) {
        if self.player.stamina > 0.0 {
            self.player.velocity *= libm::powf(self.stamina_share(), GROUND_SLOWINGS_PER_SECOND * self.dt);
        }
    }

    /// The share of a speed that the player's stamina leaves.
    fn stamina_share(&self) -> f32 {
        1.0 - SLOWING_PER_STAMINA * self.player.stamina
    }
}
