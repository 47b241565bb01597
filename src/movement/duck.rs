//! Ducking and standing up.

use super::Buttons;
use super::tick::Mover;
use crate::collision::Vec3;

/// How many steps of 1 a player who ducked into solid is lifted at most.
const MOST_LIFTS: u8 = 36;

impl Mover<'_, '_> {
    pub fn duck(&mut self) {
        if !self.player.is_ducking() {
            return;
        }
        self.scale_command(self.parameters.duck_speed_share);
        // The tick on which the key changes starts the clock, and the eyes move from the next.
        let elapsed = if (self.pressed | self.released).has(Buttons::DUCK) { 0.0 } else { self.dt };
        if self.command.buttons.has(Buttons::DUCK) { self.duck_down(elapsed) } else { self.stand_up(elapsed) }
    }

    fn duck_down(&mut self, elapsed: f32) {
        self.player.duck_progress += elapsed / self.parameters.seconds_to_duck;
        if self.player.duck_progress < 1.0 && self.player.on_ground() {
            return;
        }
        self.player.duck_progress = 1.0;
        if !self.player.ducked {
            self.player.ducked = true;
            self.report.changed_hull = true;
            self.player.origin += self.player.duck_lift();
            let origin = self.player.origin;
            let mut lifts = (0..=MOST_LIFTS).map(|lift| origin + Vec3::Z * f32::from(lift));
            self.player.origin = lifts.find(|&lifted| !self.is_blocked(lifted)).unwrap_or(origin);
            self.categorize_position();
        }
    }

    fn stand_up(&mut self, elapsed: f32) {
        let standing_origin = self.player.origin - self.player.duck_lift();
        if self.player.ducked {
            let trace = self.scene.trace(self.player.size.standing_hull(), self.player.origin, standing_origin);
            if trace.start_solid || trace.fraction < 1.0 {
                self.player.duck_progress = 1.0;
                return;
            }
        }
        self.player.duck_progress -= elapsed / self.parameters.seconds_to_stand;
        if self.player.duck_progress > 0.0 && self.player.on_ground() {
            return;
        }
        self.player.duck_progress = 0.0;
        if self.player.ducked {
            self.player.ducked = false;
            self.player.origin = standing_origin;
            self.report.changed_hull = true;
            self.categorize_position();
        }
    }
}
