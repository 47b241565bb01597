//! Freeing a player who starts a tick in solid.

use super::Step;
use super::tick::Mover;
use crate::collision::{SURFACE_GAP, Vec3};

/// Enough to undo rounding, or a destination placed exactly on a floor or against a wall.
const FINE_NUDGE: f32 = 0.125;
/// A player any deeper is stuck for good, as in CS:S.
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
        if self.move_to_first_free(offsets(COARSE_NUDGE, COARSE_LIFTS)) {
            self.player.velocity = Vec3::ZERO;
            self.log_step(Step::Stop);
        }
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
