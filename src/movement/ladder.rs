//! Ladders.

use super::tick::Mover;
use super::{Buttons, Mode, Step};
use crate::collision::{Contents, Vec3};

const GRAB_DISTANCE: f32 = 2.0;
/// Heading into the ladder within 45°, a player keeps only `sv_ladder_dampen` of their sideways motion, and so stays on.
const HEAD_ON: f32 = -std::f32::consts::FRAC_1_SQRT_2;

impl Mover<'_, '_> {
    /// Takes hold of a ladder or lets go of it. Returns whether the player is on one for this tick.
    pub fn check_ladder(&mut self) -> bool {
        let normal = self.find_ladder();
        self.player.mode = normal.map_or(Mode::Walk, |normal| Mode::Ladder { normal });
        let Some(normal) = normal else { return false };
        self.player.gravity_scale = 1.0;
        if self.command.buttons.has(Buttons::JUMP) {
            self.player.mode = Mode::Walk;
            self.player.velocity = normal * self.parameters.ladder_jump_speed;
        } else {
            self.player.velocity = self.climbing_velocity(normal);
        }
        self.log_step(Step::Ladder);
        self.player.mode != Mode::Walk
    }

    pub fn ladder_move(&mut self) {
        self.with_base_velocity(|mover| mover.try_player_move(mover.dt));
        self.categorize_position();
    }

    fn find_ladder(&mut self) -> Option<Vec3> {
        if !self.conditions.map_has_ladders {
            return None;
        }
        let hull = self.player.hull();
        let origin = self.player.origin;
        let direction = match self.player.mode {
            Mode::Ladder { normal } => -normal,
            // Most ticks are far from any ladder, and are spared the trigonometry.
            _ if !self.scene.may_contain(hull.at(origin).grown(Vec3::splat(GRAB_DISTANCE)), Contents::LADDER) => {
                return None;
            }
            _ => self.wish_along_view(self.command.forward_move, self.command.side_move).try_normalize()?,
        };
        let mask = Contents::SOLID.union(Contents::LADDER);
        let hit = self.scene.trace_contents(hull, origin, origin + direction * GRAB_DISTANCE, mask).hit?;
        let is_ladder = self.scene.world.contents_of(hit.solid).intersects(Contents::LADDER);
        // The top of a ladder's brush is a floor.
        if is_ladder && hit.normal.z < 1.0 { Some(hit.normal) } else { None }
    }

    fn climbing_velocity(&self, normal: Vec3) -> Vec3 {
        let speed =
            self.parameters.ladder_speed * if self.player.ducked { self.parameters.duck_speed_share } else { 1.0 };
        let per_key = |amount: f32| if amount == 0.0 { 0.0 } else { speed.copysign(amount) };
        let wish = self.wish_along_view(per_key(self.command.forward_move), per_key(self.command.side_move));

        let across = Vec3::Z.cross(normal).normalize_or_zero();
        let up = normal.cross(across);
        let outward = wish.dot(normal);
        let mut along = wish - normal * outward;
        let sideways = across * across.dot(along);
        if (sideways + normal * outward).normalize_or_zero().dot(normal) < HEAD_ON {
            along = up * up.dot(along) + sideways * self.parameters.ladder_dampen;
        }
        let step_off =
            if self.player.on_ground() && outward > 0.0 { normal * self.parameters.ladder_speed } else { Vec3::ZERO };
        along - up * outward + step_off
    }
}
