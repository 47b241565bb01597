//! How well the player is surfing: strafe sync, gain and turn rate, their speed, and what each landing cost.

use super::session::{Relocated, Session};
use crate::client::schedule::AfterTick;
use crate::game::{Event, Simulation};
use crate::movement::{Mode, Parameters, Step, Surface, turn_between};
use bevy::prelude::*;

/// A touch counts as a landing after this long off any ramp.
const FLIGHT_SECONDS: f32 = 0.15;
/// The time over which gain and loss of speed are averaged, so that the colour does not flicker.
const TREND_SECONDS: f32 = 0.08;

/// The time over which the turn rate is averaged. A mouse reports in whole counts, so single ticks are uneven.
const TURN_SECONDS: f32 = 0.12;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Meters>().add_systems(FixedUpdate, observe_tick.in_set(AfterTick)).add_observer(reset);
}

fn observe_tick(mut meters: ResMut<Meters>, session: Res<Session>) {
    meters.observe(session.simulation());
}

fn reset(_: On<Relocated>, mut meters: ResMut<Meters>) {
    *meters = default();
}

#[derive(Clone, Copy, Debug)]
pub struct Landing {
    /// The speed that the ramp took, in three dimensions.
    pub cost: f32,
    pub speed_before: f32,
    pub seconds_ago: f32,
}

/// In degrees a second, to either side.
#[derive(Clone, Copy, Debug)]
pub struct TurnRate {
    pub actual: f32,
    /// The rate at which a held strafe key adds the most speed.
    pub ideal: f32,
}

/// The speed on leaving a start or stage zone.
#[derive(Clone, Copy, Debug)]
pub struct Departure {
    pub speed: f32,
    pub seconds_ago: f32,
    /// Whether it started the clock.
    pub is_start: bool,
}

#[derive(Resource, Clone, Default)]
pub struct Meters {
    /// `None` unless the player strafes in free flight.
    pub turn: Option<TurnRate>,
    pub departure: Option<Departure>,
    /// The time in which no ramp has been touched. It starts at 0, so a position loaded on a ramp shows no landing.
    flight_seconds: f32,
    was_in_stage_zone: bool,
    /// Horizontal acceleration, in units a second squared.
    pub trend: f32,
    pub landing: Option<Landing>,
    /// The time since a ramp was last touched.
    pub off_ramp: Option<f32>,
    turning_ticks: u32,
    synced_ticks: u32,
    /// In speed squared, which a perfect strafe raises by the same amount at any speed.
    gained: f32,
    possible_gain: f32,
    last_yaw: Option<f32>,
}

impl Meters {
    /// The share of turning ticks in free flight on which strafing added speed.
    pub fn sync(&self) -> Option<f32> {
        (self.turning_ticks > 0).then(|| self.synced_ticks as f32 / self.turning_ticks as f32)
    }

    /// What strafing added in free flight, as a share of what perfect strafing would have.
    pub fn gain(&self) -> Option<f32> {
        (self.possible_gain > 0.0).then(|| (self.gained / self.possible_gain).clamp(0.0, 1.0))
    }

    /// Takes in the simulation's last tick.
    pub fn observe(&mut self, simulation: &Simulation) {
        let has_started = simulation.events().contains(&Event::Start);
        if has_started {
            *self = Self { trend: self.trend, flight_seconds: self.flight_seconds, ..default() };
        }
        let interval = simulation.rules().movement.tick_interval;
        self.observe_trend(simulation, interval);
        self.observe_ramps(simulation, interval);
        self.observe_departure(simulation, has_started, interval);
        self.observe_strafing(simulation, interval);
    }

    fn observe_trend(&mut self, simulation: &Simulation, interval: f32) {
        let speed_before = simulation.report().start_velocity.truncate().length();
        let acceleration = (simulation.player().speed() - speed_before) / interval;
        self.trend += (acceleration - self.trend) * (interval / TREND_SECONDS).min(1.0);
    }

    fn observe_strafing(&mut self, simulation: &Simulation, interval: f32) {
        let player = simulation.player();
        let report = simulation.report();
        let last_yaw = self.last_yaw.replace(player.view.yaw);
        let earlier_turn = self.turn.take();
        let is_in_free_flight = player.mode == Mode::Walk && !player.on_ground() && report.contacts.is_empty();
        if !is_in_free_flight {
            return;
        }
        let has_turned = last_yaw.is_some_and(|yaw| yaw != player.view.yaw);
        self.observe_gain(simulation, has_turned);
        if report.wishdir == Vec3::ZERO || simulation.teleported() {
            return;
        }
        let degrees = last_yaw.map_or(0.0, |yaw| turn_between(yaw, player.view.yaw));
        let rate = degrees.abs() / interval;
        let actual = match earlier_turn {
            Some(earlier) => earlier.actual.lerp(rate, (interval / TURN_SECONDS).min(1.0)),
            None => rate,
        };
        let ideal = ideal_turn(player.speed(), &simulation.rules().movement) / interval;
        self.turn = Some(TurnRate { actual, ideal });
    }

    fn observe_departure(&mut self, simulation: &Simulation, has_started: bool, interval: f32) {
        if let Some(departure) = &mut self.departure {
            departure.seconds_ago += interval;
        }
        // A stage's clock starts as the player leaves its zone.
        let is_stage_timed = simulation.stage_seconds().is_some();
        let has_left_stage_zone = self.was_in_stage_zone && is_stage_timed;
        self.was_in_stage_zone = simulation.timer().is_running() && !is_stage_timed;
        if has_started || has_left_stage_zone {
            let speed = simulation.player().speed();
            self.departure = Some(Departure { speed, seconds_ago: 0.0, is_start: has_started });
        }
    }

    fn observe_ramps(&mut self, simulation: &Simulation, interval: f32) {
        if let Some(landing) = &mut self.landing {
            landing.seconds_ago += interval;
        }
        if let Some(seconds) = &mut self.off_ramp {
            *seconds += interval;
        }
        self.flight_seconds += interval;
        let Some(contact) = simulation.report().contacts.iter().find(|contact| contact.surface == Surface::Ramp) else {
            return;
        };
        self.off_ramp = Some(0.0);
        let is_landing = self.flight_seconds >= FLIGHT_SECONDS;
        self.flight_seconds = 0.0;
        if is_landing {
            let speed_before = contact.velocity.length();
            let cost = speed_before - contact.velocity.reject_from_normalized(contact.normal).length();
            self.landing = Some(Landing { cost, speed_before, seconds_ago: 0.0 });
        }
    }

    fn observe_gain(&mut self, simulation: &Simulation, has_turned: bool) {
        let rules = &simulation.rules().movement;
        let gained = gain_from_air_acceleration(simulation);
        let push = strongest_push(rules);
        self.gained += gained;
        self.possible_gain += push * (2.0 * rules.air_max_wishspeed - push);
        if has_turned {
            self.turning_ticks += 1;
            if gained > 0.0 {
                self.synced_ticks += 1;
            }
        }
    }
}

/// What air acceleration added to the square of the horizontal speed in the last tick.
fn gain_from_air_acceleration(simulation: &Simulation) -> f32 {
    let report = simulation.report();
    let mut before = report.start_velocity;
    for &(step, after) in &report.steps {
        if step == Step::AirAccelerate {
            return after.truncate().length_squared() - before.truncate().length_squared();
        }
        before = after;
    }
    0.0
}

/// The most velocity that one tick of air acceleration adds in a perfect strafe.
fn strongest_push(rules: &Parameters) -> f32 {
    (rules.air_accelerate * rules.top_run_speed() * rules.tick_interval).min(rules.air_max_wishspeed)
}

/// The degrees by which a perfect strafe turns the velocity in a tick, and so by which the view must follow it.
fn ideal_turn(speed: f32, rules: &Parameters) -> f32 {
    let push = strongest_push(rules);
    // The whole push is given only while the speed along the wish direction is at least that much under the cap.
    let speed_along_wish = rules.air_max_wishspeed - push;
    let wish_angle = (speed_along_wish / speed.max(f32::EPSILON)).min(1.0).acos();
    let new_velocity = Vec2::X * speed + Vec2::from_angle(wish_angle) * push;
    new_velocity.to_angle().to_degrees()
}
