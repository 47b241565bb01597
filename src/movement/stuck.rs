//! Freeing a player who starts a tick in solid.

use super::Step;
use super::tick::Mover;
use crate::collision::{Obstruction, SURFACE_GAP, Vec3};

/// Enough to undo rounding, or a destination placed exactly on a floor or against a wall.
const FINE_NUDGE: f32 = 0.125;
/// A player any deeper in a brush is stuck for good, as in CS:S.
const COARSE_NUDGE: f32 = 2.0;
const COARSE_LIFTS: [f32; 3] = [0.0, 1.0 + SURFACE_GAP, 6.0];

impl Mover<'_, '_> {
    pub fn check_stuck(&mut self) {
        if self.is_blocked_in_passing(self.player.origin, self.player.velocity * self.dt) {
            self.free_from_solid();
        }
    }

    #[cold]
    fn free_from_solid(&mut self) {
        let fine = offsets(FINE_NUDGE, [0.0, FINE_NUDGE, -FINE_NUDGE]);
        if self.move_to_first_free(std::iter::once(Vec3::Z * SURFACE_GAP).chain(fine)) {
            return;
        }
        // Maps stop a player by teleporting them into a clip brush, so getting out of a deeper solid costs the velocity.
        if self.move_to_first_free(offsets(COARSE_NUDGE, COARSE_LIFTS)) || self.leave_displacement() {
            self.player.velocity = Vec3::ZERO;
            self.log_step(Step::Stop);
        }
    }

    /// Moves a player who stopped half-way through a displacement out on its nearer side. Returns whether it could.
    fn leave_displacement(&mut self) -> bool {
        let origin = self.player.origin;
        let Some(Obstruction::Displacement { front }) = self.scene.obstruction(self.player.hull(), origin) else {
            return false;
        };
        let ahead = self.distance_out_of_displacement(front);
        let behind = self.distance_out_of_displacement(-front);
        let distance = match (ahead, behind) {
            // A map that puts the player in its terrain means them to be on it, however deep the place is.
            (Some(ahead), Some(behind)) if behind < ahead && !self.player.relocated => -behind,
            (Some(ahead), _) => ahead,
            (None, Some(behind)) => -behind,
            (None, None) => return false,
        };
        self.player.origin = origin + front * distance;
        true
    }

    /// In whole units along `direction`. Nothing if a brush is in the way.
    fn distance_out_of_displacement(&mut self, direction: Vec3) -> Option<f32> {
        let hull = self.player.hull();
        let longest = 2.0 * hull.reach.element_sum();
        for distance in (1..=longest as u16).map(f32::from) {
            match self.scene.obstruction(hull, self.player.origin + direction * distance) {
                None => return Some(distance),
                Some(Obstruction::Brush) => return None,
                Some(Obstruction::Displacement { .. }) => {}
            }
        }
        None
    }

    fn move_to_first_free(&mut self, offsets: impl Iterator<Item = Vec3>) -> bool {
        let origin = self.player.origin;
        let free = offsets.map(|offset| origin + offset).find(|&place| !self.is_blocked(place));
        self.player.origin = free.unwrap_or(origin);
        free.is_some()
    }
}

/// Straight up and down first, then along one axis, then diagonally.
fn offsets(aside: f32, heights: [f32; 3]) -> impl Iterator<Item = Vec3> {
    const AROUND: [(f32, f32); 9] =
        [(0., 0.), (1., 0.), (-1., 0.), (0., 1.), (0., -1.), (1., 1.), (1., -1.), (-1., 1.), (-1., -1.)];
    AROUND.into_iter().flat_map(move |(x, y)| heights.map(|z| Vec3::new(x * aside, y * aside, z)))
}
