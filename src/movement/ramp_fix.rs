//! `sv_ramp_fix`: riding on where CS:S would stop a surfer dead on a clean ramp. It changes no other tick.

use super::Surface;
use super::slide::Slide;
use super::tick::Mover;
use crate::collision::{Contents, Hit, Hull, Plane, SURFACE_GAP, SolidId, Vec3};

/// The fix's moves do not count among a slide's four bumps, so they have a limit of their own.
pub(super) const MOST_FIXES: usize = 8;
/// The highest lip at a seam that is ridden over. Hammer's rounding leaves some over 2.
const HIGHEST_LIP: f32 = 4.0;
/// Faces within 25° of each other are parts of one ramp.
pub const SAME_RAMP: f32 = 0.906_307_8;
/// A lift over a seam leaves the hull this far off the next piece.
const LIFT_CLEARANCE: f32 = 2.0 * SURFACE_GAP;

impl Mover<'_, '_> {
    /// Moves the player past a hit that is a fault of the engine, not an obstacle. Returns whether it was one.
    pub fn ride_over_fault(&mut self, slide: &mut Slide, hit: Hit) -> bool {
        let fixed =
            slide.fixes_left > 0 && (self.lift_over_seam(slide, hit) || self.nudge_off_listed_plane(slide, hit));
        slide.fixes_left -= usize::from(fixed);
        fixed
    }

    /// Moves the player to just outside the solid that rounding left `origin` in. Returns whether it could.
    pub fn nudge_out_of_solid(&mut self, slide: &mut Slide, mut origin: Vec3) -> bool {
        while slide.fixes_left > 0 {
            slide.fixes_left -= 1;
            let Some(direction) = self.scene.way_out(self.player.hull(), origin, SURFACE_GAP) else { break };
            origin += direction * SURFACE_GAP;
            if self.move_if_free(origin) {
                return true;
            }
        }
        false
    }

    /// Whether a floor found under an airborne player is only the bevel of a ramp's next piece.
    pub fn is_seam_underfoot(&mut self, hit: Hit) -> bool {
        self.parameters.ramp_fix && hit.bevel && !self.player.on_ground() && self.seam_face(hit, |_| true).is_some()
    }

    /// The velocity already runs along a listed plane, so only rounding can meet it again without advancing.
    fn nudge_off_listed_plane(&mut self, slide: &Slide, hit: Hit) -> bool {
        slide.planes.contains(&hit.normal) && self.move_if_free(self.player.origin + hit.normal * SURFACE_GAP)
    }

    fn lift_over_seam(&mut self, slide: &mut Slide, hit: Hit) -> bool {
        if !self.is_walking_in_the_air() {
            return false;
        }
        let velocity = self.player.velocity;
        let is_in_the_way = |face: &Plane| {
            if hit.bevel {
                velocity.dot(hit.normal) < velocity.dot(face.normal)
            } else {
                hit.normal.dot(face.normal) < SAME_RAMP
            }
        };
        let Some((face, clearance)) = self.seam_face(hit, is_in_the_way) else { return false };
        if !self.move_if_free(self.player.origin + face.normal * (LIFT_CLEARANCE - clearance)) {
            return false;
        }
        self.report_contact(Hit { normal: face.normal, ..hit }, true);
        slide.planes.clear();
        slide.remembered = velocity;
        slide.advanced = true;
        if velocity.dot(face.normal) < 0.0 {
            self.clip_to_plane(slide, face.normal);
        }
        true
    }

    /// The surfable face of the solid hit that needs the least lift, if another solid carries the same ramp on.
    fn seam_face(&mut self, hit: Hit, qualifies: impl Fn(&Plane) -> bool) -> Option<(Plane, f32)> {
        let hull = self.player.hull();
        let origin = self.player.origin;
        let mut best: Option<(Plane, f32)> = None;
        for face in self.scene.bodies.faces_of(self.scene.world, hit.solid) {
            if self.parameters.surface(face.normal) != Surface::Ramp || !qualifies(&face) {
                continue;
            }
            let clearance = face.clearance(hull, origin);
            let is_nearest = clearance >= -2.0 * HIGHEST_LIP && best.is_none_or(|(_, least)| clearance > least);
            if is_nearest && self.continues_a_ramp(hit.solid, face, -clearance) {
                best = Some((face, clearance));
            }
        }
        best
    }

    /// Whether `face` is the next piece of a ramp: the hull is on a face of another solid that has nearly the same slope,
    /// and the step between the two is no higher than a lip.
    fn continues_a_ramp(&mut self, solid: SolidId, face: Plane, depth: f32) -> bool {
        let hull = self.player.hull();
        let origin = self.player.origin;
        let continues = |other: Plane| {
            // On the outside of a curve, the hull's front is behind the next face even where there is no lip.
            let overhang = (2.0 * hull.reach.dot((face.normal - other.normal).abs())).min(HIGHEST_LIP);
            let is_at_it = other.clearance(hull, origin).abs() <= HIGHEST_LIP;
            other.normal.dot(face.normal) >= SAME_RAMP && is_at_it && depth <= HIGHEST_LIP + overhang
        };
        let world = self.scene.world;
        let bodies = self.scene.bodies;
        let mut found = false;
        self.scene.overlapping(Hull { reach: hull.reach + HIGHEST_LIP, ..hull }, origin, Contents::SOLID, |other| {
            found = found || (other != solid && bodies.faces_of(world, other).any(continues));
        });
        found
    }
}
