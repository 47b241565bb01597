//! Finding the ground.

use super::tick::Mover;
use super::{Ground, Mode};
use crate::collision::{Hull, Trace, Vec3};

/// Rising faster than this, the player cannot land, so even a gentle slope can be surfed uphill.
pub(super) const MAX_LANDING_RISE: f32 = 140.0;
/// The player is on the ground up to this far above it.
pub const GROUND_PROBE: f32 = 2.0;
/// A player who rises slowly with no ground below has this surface friction, which weakens air acceleration.
const RISING_SURFACE_FRICTION: f32 = 0.25;
/// Turns an ordinary material's friction of 0.8 into a surface friction of 1.
const MATERIAL_FRICTION_SCALE: f32 = 1.25;
const QUARTERS: [(f32, f32); 4] = [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)];

impl Mover<'_, '_> {
    /// Decides whether the player is on the ground. It never moves them.
    pub fn categorize_position(&mut self) {
        self.player.surface_friction = 1.0;
        self.check_water();
        let rise = self.player.velocity.z;
        let climbs = rise > 0.0 && matches!(self.player.mode, Mode::Ladder { .. });
        if rise > MAX_LANDING_RISE || climbs || self.conditions.cannot_stand {
            return self.set_ground(None);
        }
        let ground = self.find_ground();
        self.set_ground(ground);
        match ground {
            Some(ground) => {
                self.player.velocity.z = 0.0;
                self.player.surface_friction =
                    (self.scene.world.friction_of(ground.solid) * MATERIAL_FRICTION_SCALE).min(1.0);
            }
            None if rise > 0.0 => self.player.surface_friction = RISING_SURFACE_FRICTION,
            None => {}
        }
    }

    fn find_ground(&mut self) -> Option<Ground> {
        let hull = self.player.hull();
        let start = self.player.origin;
        let end = start - Vec3::Z * GROUND_PROBE;
        let whole = self.scene.trace(hull, start, end);
        if whole.hit.is_none() && !whole.start_solid {
            return None;
        }
        if let Some(ground) = self.standable(&whole) {
            return Some(ground);
        }
        // At a ramp's foot, the ramp can hold the whole hull above the floor, which one of its quarters still reaches.
        if !self.scene.may_meet_level_plane(hull, start, end, self.parameters.standable_normal) {
            return None;
        }
        let reach = hull.reach * Vec3::new(0.5, 0.5, 1.0);
        for (x, y) in QUARTERS {
            let quarter = Hull { centre: hull.centre + reach * Vec3::new(x, y, 0.0), reach };
            let trace = self.scene.trace(quarter, start, end);
            if let Some(ground) = self.standable(&trace) {
                return Some(ground);
            }
        }
        None
    }

    #[inline]
    fn standable(&mut self, trace: &Trace) -> Option<Ground> {
        let hit = trace.hit?;
        if !self.ends_on_floor(trace) || self.is_seam_underfoot(hit) {
            return None;
        }
        Some(Ground { normal: hit.normal, solid: hit.solid })
    }

    pub fn set_ground(&mut self, ground: Option<Ground>) {
        let velocity_of = |ground: Ground| {
            self.scene.world.body_of(ground.solid).map_or(Vec3::ZERO, |body| self.scene.bodies.velocity(body))
        };
        let base = &mut self.player.base_velocity;
        match (self.player.ground, ground) {
            (None, Some(new)) => *base = (*base - velocity_of(new)).with_z(velocity_of(new).z),
            (Some(old), None) => *base = (*base + velocity_of(old)).with_z(velocity_of(old).z),
            _ => {}
        }
        self.player.ground = ground;
    }
}
