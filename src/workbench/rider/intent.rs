//! Where a person means to go, from where they are beside their line.

use super::Bearings;
use super::hand::CRAWL;
use super::line::Line;
use super::skill::Skill;
use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::turn_between;
use crate::workbench::steering::heading;
use bevy::math::Vec2;

/// A ramp's key is held from this long before it is met, until this long after it was last touched.
const SECONDS_BEFORE_A_RAMP: f32 = 0.19;
const SECONDS_AFTER_A_RAMP: f32 = 0.09;
/// At a crawl a person simply heads for the spot this far on.
pub const NEXT_SPOT: f32 = 48.0;
/// They turn with the line so many times their delay early.
const LEAD_DELAYS: f32 = 0.6;

pub struct Intent {
    /// The heading, in degrees, and how fast the line is about to turn it.
    pub course: f32,
    pub turn_speed: f32,
    /// The seconds until they land. 0 on a ramp or a floor.
    pub flight_seconds: f32,
    /// How far above the line they will be when they get to where it lands.
    pub spare_height: f32,
    /// The level normal of the ramp that they are on, or are about to meet.
    pub ramp: Option<Vec2>,
}

impl Intent {
    pub fn of(bearings: &Bearings, simulation: &Simulation, line: &Line, skill: Skill) -> Self {
        let player = simulation.player();
        let parameters = &simulation.rules().movement;
        let index = bearings.index;
        let here = line.tangent_near(index, player.origin.truncate());
        let is_on_a_ramp = (bearings.ticks_off_a_ramp as f32 * parameters.tick_interval) < SECONDS_AFTER_A_RAMP;
        let present_ramp = is_on_a_ramp.then_some(bearings.ramp_normal.truncate());
        let speed = player.speed();
        if speed < CRAWL || (player.on_ground() && line.next_place(index).is_none()) {
            let spot = &line.points[line.index_after(index, NEXT_SPOT)];
            let to_spot = spot.exit.unwrap_or(spot.place) - player.origin.truncate();
            let course = heading(to_spot.extend(0.0));
            return Self { course, turn_speed: 0.0, flight_seconds: 0.0, spare_height: 0.0, ramp: present_ramp };
        }

        let landing = &line.points[line.points[index].landing];
        let way_left = (landing.distance - line.points[index].distance - here.past_point).max(0.0);
        let flight_seconds = if is_on_a_ramp || player.on_ground() { 0.0 } else { way_left / speed };
        let rise = (player.velocity.z - 0.5 * parameters.gravity * flight_seconds) * flight_seconds;
        let spare_height = player.origin.z + rise - landing.height;
        let landing_ramp = landing.ramp.filter(|_| flight_seconds > 0.0);
        let aside = landing_ramp.map_or(0.0, |normal| aim_up_or_down(normal, here.direction, spare_height));
        let correction = turn_to_rejoin(aside + bearings.detour - here.to_the_left, speed, flight_seconds, skill);

        let lead_seconds = skill.delay * LEAD_DELAYS;
        let line_course = heading(here.direction.extend(0.0));
        let coming_course = heading(line.direction_after(index, here.past_point + speed * lead_seconds).extend(0.0));
        let coming_ramp = landing.ramp.filter(|_| flight_seconds < SECONDS_BEFORE_A_RAMP).map(Vec3::truncate);
        Self {
            course: line_course + correction,
            turn_speed: turn_between(line_course, coming_course) / lead_seconds,
            flight_seconds,
            spare_height,
            ramp: present_ramp.or(coming_ramp),
        }
    }
}

/// The degrees to head left of the line, to get so far to the left in good time.
fn turn_to_rejoin(distance: f32, speed: f32, flight_seconds: f32, skill: Skill) -> f32 {
    /// They mean to be there after so many times their delay, and not within less than this distance.
    const DELAYS: f32 = 1.45;
    const NEAREST: f32 = 96.0;
    /// In flight there is no hurry: it may take this share of what is left, up to so many seconds.
    const SHARE_OF_A_FLIGHT: f32 = 0.6;
    const MOST_SECONDS: f32 = 0.54;
    const MOST_RADIANS: f32 = 0.8;
    let seconds = (skill.delay * DELAYS).max((flight_seconds * SHARE_OF_A_FLIGHT).min(MOST_SECONDS));
    (distance / (speed * seconds).max(NEAREST)).clamp(-MOST_RADIANS, MOST_RADIANS).to_degrees()
}

/// How far to the left of the line to meet a ramp: higher up it with height to spare, and lower down with too little.
fn aim_up_or_down(normal: Vec3, direction: Vec2, spare_height: f32) -> f32 {
    /// They make up this share of the height, of at most so much below and above.
    const SHARE: f32 = 0.5;
    const MOST_BELOW: f32 = 80.0;
    const MOST_ABOVE: f32 = 20.0;
    /// Keeps the figure finite on a ramp that is nearly a floor.
    const LEAST_STEEPNESS: f32 = 0.1;
    let downhill_to_the_left = direction.perp_dot(normal.truncate());
    let height = SHARE * spare_height.clamp(-MOST_BELOW, MOST_ABOVE);
    -height * normal.z * downhill_to_the_left / normal.truncate().length_squared().max(LEAST_STEEPNESS)
}
