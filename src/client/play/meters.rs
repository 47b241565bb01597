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
    app.init_resource::<Meters>()
        .add_systems(
            FixedUpdate,
            (|mut meters: ResMut<Meters>, session: Res<Session>| meters.observe(session.simulation()))
                .in_set(AfterTick),
        )
        .add_observer(|_: On<Relocated>, mut meters: ResMut<Meters>| *meters = default());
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
    flight: f32,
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
            *self = Self { trend: self.trend, flight: self.flight, ..default() };
        }
        let (player, report) = (simulation.player(), simulation.report());
        let interval = simulation.rules().movement.tick_interval;
        let change = (player.speed() - report.start_velocity.truncate().length()) / interval;
        self.trend += (change - self.trend) * (interval / TREND_SECONDS).min(1.0);
        self.observe_ramps(simulation, interval);
        self.observe_departure(simulation, has_started, interval);
        let last_yaw = self.last_yaw.replace(player.view.yaw);
        let turn = last_yaw.map_or(0.0, |yaw| turn_between(yaw, player.view.yaw));
        let turned = last_yaw.is_some_and(|yaw| yaw != player.view.yaw);
        let earlier_turn = self.turn.take();
        if player.mode == Mode::Walk && !player.on_ground() && report.contacts.is_empty() {
            self.observe_flight(simulation, turned);
            if report.wishdir != Vec3::ZERO && !simulation.teleported() {
                let now = turn.abs() / interval;
                let actual =
                    earlier_turn.map_or(now, |earlier| earlier.actual.lerp(now, (interval / TURN_SECONDS).min(1.0)));
                self.turn = Some(TurnRate {
                    actual,
                    ideal: ideal_turn(player.speed(), &simulation.rules().movement) / interval,
                });
            }
        }
    }

    fn observe_departure(&mut self, simulation: &Simulation, has_started: bool, interval: f32) {
        self.departure.iter_mut().for_each(|departure| departure.seconds_ago += interval);
        let is_in_stage_zone = simulation.timer().is_running() && simulation.stage_seconds().is_none();
        let has_left =
            std::mem::replace(&mut self.was_in_stage_zone, is_in_stage_zone) && simulation.stage_seconds().is_some();
        if has_started || has_left {
            self.departure =
                Some(Departure { speed: simulation.player().speed(), seconds_ago: 0.0, is_start: has_started });
        }
    }

    fn observe_ramps(&mut self, simulation: &Simulation, interval: f32) {
        self.landing.iter_mut().for_each(|landing| landing.seconds_ago += interval);
        self.off_ramp.iter_mut().for_each(|seconds| *seconds += interval);
        self.flight += interval;
        let Some(contact) = simulation.report().contacts.iter().find(|contact| contact.surface == Surface::Ramp) else {
            return;
        };
        self.off_ramp = Some(0.0);
        if std::mem::take(&mut self.flight) >= FLIGHT_SECONDS {
            let speed_before = contact.velocity.length();
            let cost = speed_before - contact.velocity.reject_from_normalized(contact.normal).length();
            self.landing = Some(Landing { cost, speed_before, seconds_ago: 0.0 });
        }
    }

    fn observe_flight(&mut self, simulation: &Simulation, turned: bool) {
        let (report, rules) = (simulation.report(), &simulation.rules().movement);
        let squared = |velocity: Vec3| velocity.truncate().length_squared();
        let air = report.steps.iter().position(|(step, _)| *step == Step::AirAccelerate);
        let gained = air.map_or(0.0, |air| {
            let before = air.checked_sub(1).map_or(report.start_velocity, |step| report.steps[step].1);
            squared(report.steps[air].1) - squared(before)
        });
        let cap = rules.air_max_wishspeed;
        let push = strongest_push(rules);
        self.gained += gained;
        self.possible_gain += push * (2.0 * cap - push);
        self.turning_ticks += u32::from(turned);
        self.synced_ticks += u32::from(turned && gained > 0.0);
    }
}

/// The most velocity that one tick of air acceleration adds in a perfect strafe.
fn strongest_push(rules: &Parameters) -> f32 {
    (rules.air_accelerate * rules.top_run_speed() * rules.tick_interval).min(rules.air_max_wishspeed)
}

/// The degrees by which a perfect strafe turns the velocity in a tick, and so by which the view must follow it.
fn ideal_turn(speed: f32, rules: &Parameters) -> f32 {
    // The whole push is given only while the speed along the wish direction leaves room for it under the cap.
    let push = strongest_push(rules);
    let wish = Vec2::from_angle(((rules.air_max_wishspeed - push) / speed.max(f32::EPSILON)).min(1.0).acos());
    (Vec2::X * speed + wish * push).to_angle().to_degrees()
}
