//! `sv_rng_fix`: landings and steps that come out one way, wherever in the tick they fall.
//! Its rules for triggers and teleports are in the game's trigger code.

use super::ground::MAX_LANDING_RISE;
use super::tick::Mover;
use super::{Surface, clip_velocity};
use crate::collision::Vec3;

/// How far onto a step the player is put, so that the hull rests on it.
const STEP_FOOTHOLD: f32 = 0.25;

impl Mover<'_, '_> {
    /// Corrects the outcome of an air move that ended with the velocity `falling`.
    pub fn settle_landing(&mut self, falling: Vec3) {
        let floor_contact = self.report.contacts.last().copied().filter(|contact| contact.surface == Surface::Floor);
        if let Some(contact) = floor_contact.filter(|_| !self.player.on_ground() && falling.z <= MAX_LANDING_RISE) {
            // The slide met a ledge and ran off its edge within the tick.
            let past_the_edge = std::mem::replace(&mut self.player.origin, contact.origin);
            self.categorize_position();
            if !self.player.on_ground() {
                self.player.origin = past_the_edge;
            }
        }
        let Some(slope) = self.player.ground.filter(|ground| ground.normal.z < 1.0) else { return };
        let arriving = floor_contact.map_or(falling, |contact| contact.velocity - self.player.base_velocity);
        let deflected = clip_velocity(arriving, slope.normal, 1.0);
        let gains = deflected.truncate().length_squared() > arriving.truncate().length_squared();
        self.player.velocity = if gains { deflected } else { arriving }.with_z(0.0);
    }

    /// Puts a player who is about to fly into a stair on top of it. Returns the time left of the tick.
    pub fn climb_step_in_the_air(&mut self) -> f32 {
        let origin = self.player.origin;
        let ahead = self.trace(origin, origin + self.player.velocity * self.dt);
        let wall = ahead.hit.filter(|hit| self.parameters.surface(hit.normal) == Surface::Wall);
        let Some(top) = wall.and_then(|wall| self.top_of_step(ahead.end, wall.normal)) else { return self.dt };
        self.player.origin = top;
        self.dt - self.dt * ahead.fraction
    }

    fn top_of_step(&mut self, at_wall: Vec3, wall_normal: Vec3) -> Option<Vec3> {
        let step = Vec3::Z * self.parameters.step_size;
        let below = self.trace(at_wall, at_wall - step);
        if !self.ends_on_floor(&below) {
            return None;
        }
        let raised = self.trace(below.end, below.end + step).end;
        let over = self.trace(raised, raised - wall_normal * STEP_FOOTHOLD);
        let top = self.trace(over.end, over.end - step);
        (over.fraction == 1.0 && !top.start_solid && self.ends_on_floor(&top)).then_some(top.end)
    }
}
