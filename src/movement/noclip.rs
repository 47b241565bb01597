//! Flying through everything.

use super::tick::{Mover, direction_and_length};
use super::{Buttons, Step};

/// How many times `sv_maxspeed` noclip flies.
const SPEED_FACTOR: f32 = 5.0;
/// Noclip has its own feel, so that it still works with the ground's cvars at 0.
const ACCELERATE: f32 = 5.0;
const FRICTION: f32 = 4.0;
const STOP_SPEED: f32 = 400.0;
const WALK_SHARE: f32 = 0.25;

impl Mover<'_, '_> {
    pub fn noclip_move(&mut self) {
        self.player.ground = None;
        let (direction, speed) = direction_and_length(self.player.velocity);
        let walking = self.command.buttons.has(Buttons::WALK);
        let share = if walking { WALK_SHARE } else { 1.0 };
        self.player.velocity = direction * (speed - speed.max(STOP_SPEED * share) * FRICTION * self.dt).max(0.0);

        let (wishdir, wishspeed) =
            direction_and_length(self.wish_along_view(self.command.forward_move, self.command.side_move));
        let wishspeed = wishspeed.min(self.parameters.max_speed) * SPEED_FACTOR * share;
        self.report.wishdir = wishdir;
        self.accelerate(wishdir, wishspeed, ACCELERATE * wishspeed * self.dt);
        self.log_step(Step::Noclip);
        self.player.origin += self.player.velocity * self.dt;
    }
}
