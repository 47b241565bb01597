//! The rule by which `Ramp(flight: …)` finds its place. docs/mapping.md states it.
//!
//! Saved maps depend on every figure here, so none may change, and nothing here may ask the rider.

use super::ramp::RampEnd;
use crate::collision::{Vec3, sin_cos_degrees};
use crate::files::{Error, Result};
use crate::movement::wrapped;

/// Riders keep this share of the way down from the ridge to the foot.
pub const RIDE_DEPTH: f32 = 1.0 / 3.0;
/// The share of a drop's energy that becomes speed.
const KEPT_ENERGY: f32 = 0.9;
/// Running off a start is as good as this much more drop.
pub(super) const RUN_UP_HEIGHT: f32 = 64.0;
/// The ramp is this many degrees flatter than the flight that meets it.
const LANDING_ANGLE: f32 = 12.0;
/// The ramp begins this long before the landing, but within these shares of the flight and of its own length.
const LEAD_SECONDS: f32 = 0.2;
const MOST_LEAD_OF_FLIGHT: f32 = 0.4;
const MOST_LEAD_OF_LENGTH: f32 = 0.25;
const SHORTEST_FLIGHT: f32 = 0.1;
const LONGEST_FLIGHT: f32 = 10.0;

/// How fast a rider is at each height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Energy {
    /// Where they would come to rest.
    pub rest_height: f32,
    pub gravity: f32,
}

impl Energy {
    pub fn speed_at(self, height: f32) -> f32 {
        (2.0 * self.gravity * KEPT_ENERGY * (self.rest_height - height)).max(0.0).sqrt()
    }

    pub fn with_speed_at(self, height: f32, speed: f32) -> Self {
        Self { rest_height: height + speed * speed / (2.0 * self.gravity * KEPT_ENERGY), ..self }
    }
}

/// How a rider leaves a ramp.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    pub end: RampEnd,
    pub velocity: Vec3,
    pub gravity: f32,
}

impl Launch {
    /// Moves `start` to where a rider lands on it after `seconds`. Without a `pitch` it is angled for that landing.
    pub fn place(&self, start: RampEnd, seconds: f32, pitch: Option<f32>, length: f32) -> Result<RampEnd> {
        if !(SHORTEST_FLIGHT..=LONGEST_FLIGHT).contains(&seconds) {
            let range = format!("from {SHORTEST_FLIGHT} to {LONGEST_FLIGHT} seconds");
            return Err(Error::new(format!("the ramp's `flight` must be {range}")));
        }
        let level_speed = self.velocity.truncate().length();
        if level_speed == 0.0 {
            let error = Error::new("no rider can climb to the end of the ramp before this one, so there is no flight");
            return Err(error.hint("lower that ramp's end, or give it a `speed`".to_owned()));
        }
        let rise = self.velocity.z * seconds - self.gravity * seconds * seconds / 2.0;
        let landing = self.end.ride_point() + self.way_across(seconds, start.yaw) + Vec3::Z * rise;

        let falling_speed = self.gravity * seconds - self.velocity.z;
        let descent = libm::atan2f(falling_speed, level_speed).to_degrees();
        let start = RampEnd { pitch: pitch.unwrap_or(descent - LANDING_ANGLE), ..start };
        let lead = (level_speed * LEAD_SECONDS.min(seconds * MOST_LEAD_OF_FLIGHT)).min(length * MOST_LEAD_OF_LENGTH);
        let ridge = landing - start.direction() * lead - (start.ride_point() - start.ridge);
        Ok(RampEnd { ridge, ..start })
    }

    /// Seen from above. A rider who must land at another yaw turns evenly, so the way is the chord of an arc.
    fn way_across(&self, seconds: f32, landing_yaw: f32) -> Vec3 {
        let straight_on = self.velocity.with_z(0.0) * seconds;
        let half_turn = wrapped(landing_yaw - self.end.yaw) / 2.0;
        if half_turn == 0.0 {
            return straight_on;
        }
        let (sin, cos) = sin_cos_degrees(half_turn);
        let to_the_left = Vec3::Z.cross(straight_on);
        (straight_on * cos + to_the_left * sin) * (sin / half_turn.to_radians())
    }
}
