//! Jumping, with the optional leeway for a late or an early press.

use super::tick::Mover;
use super::{Buttons, Step};

impl Mover<'_, '_> {
    pub fn check_jump(&mut self) {
        let wanted = self.wants_to_jump();
        let late = !self.player.on_ground() && self.player.coyote_ticks_left > 0 && self.player.velocity.z <= 0.0;
        self.player.coyote_ticks_left = match self.player.ground {
            Some(_) => self.parameters.coyote_ticks,
            None => self.player.coyote_ticks_left.saturating_sub(1),
        };
        if !wanted || !(self.player.on_ground() || late) {
            return;
        }
        if late {
            // The fall so far is forgiven, so that a late jump rises as far as one in time.
            self.player.velocity.z = -self.half_gravity();
        }
        self.prevent_bunny_hopping();
        self.set_ground(None);
        if self.player.is_ducking() {
            self.player.velocity.z = self.parameters.jump_impulse;
        } else {
            self.player.velocity.z += self.parameters.jump_impulse;
        }
        self.spend_stamina_on_jump();
        // CS:S applies this half twice on a jump tick, which is why a jump rises 54.75 and not 57.
        self.finish_gravity();
        self.player.coyote_ticks_left = 0;
        self.player.buffered_jump_ticks_left = 0;
        self.report.jumped = true;
        self.log_step(Step::Jump);
    }

    fn wants_to_jump(&mut self) -> bool {
        let buffered = self.player.buffered_jump_ticks_left > 0 && !self.conditions.blocked.has(Buttons::JUMP);
        let pressed = self.pressed.has(Buttons::JUMP);
        self.player.buffered_jump_ticks_left = if pressed {
            self.parameters.jump_buffer_ticks
        } else {
            self.player.buffered_jump_ticks_left.saturating_sub(1)
        };
        let auto_hop = self.parameters.auto_hop || self.conditions.auto_hop;
        pressed || buffered || (auto_hop && self.command.buttons.has(Buttons::JUMP))
    }
}
