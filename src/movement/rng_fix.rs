//! `sv_rng_fix`: landings and steps that come out one way, wherever in the tick they fall.
//! Its rules for triggers and teleports are in the game's trigger code.

use super::ground::MAX_LANDING_RISE;
use super::tick::Mover;
use super::{Surface, clip_velocity};
use crate::collision::{Contents, Hit, Vec3};

/// How far onto a step the player is put, so that the hull rests on it.
const STEP_FOOTHOLD: f32 = 0.25;
/// An uphill landing ends this far above the slope, well within reach of the search for the ground.
const UPHILL_CLEARANCE: f32 = 0.1;

impl Mover<'_, '_> {
    /// The air's slide, but for a first hit that is an uphill landing or a stair.
    pub fn fly_with_rng_fix(&mut self) {
        let origin = self.player.origin;
        let ahead = self.trace(origin, origin + self.player.velocity * self.dt);
        let Some(hit) = ahead.hit else { return self.try_player_move(self.dt) };
        if self.is_uphill_landing(hit) {
            self.player.origin = ahead.end;
            self.report_contact(hit, false);
            self.move_if_free(ahead.end + Vec3::Z * UPHILL_CLEARANCE);
        } else if let Some(top) = self.top_of_step(ahead.end, hit) {
            self.player.origin = top;
            self.try_player_move(self.dt - self.dt * ahead.fraction);
        } else {
            self.try_player_move(self.dt);
        }
    }

    /// Whether a hit is on a slope that the player could land on, and that sliding along would only slow them on.
    fn is_uphill_landing(&mut self, hit: Hit) -> bool {
        let velocity = self.player.velocity;
        let can_land = velocity.z <= MAX_LANDING_RISE && !self.conditions.cannot_stand;
        let is_slope = self.parameters.surface(hit.normal) == Surface::Floor && hit.normal.z < 1.0;
        let heads_uphill = velocity.truncate().dot(hit.normal.truncate()) < 0.0;
        can_land && is_slope && heads_uphill && !gains_speed_on(hit.normal, velocity) && !self.is_seam_underfoot(hit)
    }

    /// Corrects the outcome of an air move that ended with the velocity `falling`.
    pub fn settle_landing(&mut self, falling: Vec3) {
        let floor_contact = self.report.contacts.last().copied().filter(|contact| contact.surface == Surface::Floor);
        if let Some(contact) = floor_contact
            && !self.player.on_ground()
            && falling.z <= MAX_LANDING_RISE
        {
            // The slide met a ledge and ran off its edge within the tick.
            let past_the_edge = std::mem::replace(&mut self.player.origin, contact.origin);
            self.categorize_position();
            if !self.player.on_ground() {
                self.player.origin = past_the_edge;
            }
        }
        let Some(slope) = self.player.ground.filter(|ground| ground.normal.z < 1.0) else { return };
        let arriving = floor_contact.map_or(falling, |contact| contact.velocity - self.player.base_velocity);
        let gains = gains_speed_on(slope.normal, arriving);
        let landed = if gains { clip_velocity(arriving, slope.normal, 1.0) } else { arriving };
        self.player.velocity = landed.with_z(0.0);
    }

    /// Where a falling player who meets a wall at `at_wall` stands on top of it, if it is a stair.
    fn top_of_step(&mut self, at_wall: Vec3, wall: Hit) -> Option<Vec3> {
        if self.player.velocity.z > 0.0 || self.parameters.surface(wall.normal) != Surface::Wall {
            return None;
        }
        let step = Vec3::Z * self.parameters.step_size;
        let below = self.trace(at_wall, at_wall - step);
        if !self.ends_on_floor(&below) {
            return None;
        }
        let raised = self.trace(below.end, below.end + step).end;
        let over = self.trace(raised, raised - wall.normal * STEP_FOOTHOLD);
        let top = self.trace(over.end, over.end - step);
        if over.fraction < 1.0 || top.start_solid || !self.ends_on_floor(&top) {
            return None;
        }
        // A low block with a trigger on it is often one that sends the player back.
        let mut has_trigger = false;
        self.scene.overlapping(self.player.hull(), top.end, Contents::TRIGGER, |_| has_trigger = true);
        if has_trigger { None } else { Some(top.end) }
    }
}

/// Whether sliding along a plane would leave more horizontal speed than `velocity` has.
fn gains_speed_on(normal: Vec3, velocity: Vec3) -> bool {
    clip_velocity(velocity, normal, 1.0).truncate().length_squared() > velocity.truncate().length_squared()
}
