//! How well the player is surfing: strafe sync and gain, the trend of their speed, and what each landing cost.

use super::session::{Relocated, Session};
use crate::client::schedule::AfterTick;
use crate::game::{Event, Simulation};
use crate::movement::{Mode, Step, Surface};
use bevy::prelude::*;

/// A touch counts as a landing after this long off any ramp.
const FLIGHT_SECONDS: f32 = 0.15;
/// The time over which gain and loss of speed are averaged, so that the colour does not flicker.
const TREND_SECONDS: f32 = 0.08;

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

#[derive(Resource, Default)]
pub struct Meters {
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
        if simulation.events().contains(&Event::Start) {
            *self = Self { trend: self.trend, ..default() };
        }
        let (player, report) = (simulation.player(), simulation.report());
        let interval = simulation.rules().movement.tick_interval;
        let change = (player.speed() - report.start_velocity.truncate().length()) / interval;
        self.trend += (change - self.trend) * (interval / TREND_SECONDS).min(1.0);
        self.observe_ramps(simulation, interval);
        let turned = self.last_yaw.replace(player.view.yaw).is_some_and(|yaw| yaw != player.view.yaw);
        if player.mode == Mode::Walk && !player.on_ground() && report.contacts.is_empty() {
            self.observe_flight(simulation, turned);
        }
    }

    fn observe_ramps(&mut self, simulation: &Simulation, interval: f32) {
        self.landing.iter_mut().for_each(|landing| landing.seconds_ago += interval);
        self.off_ramp.iter_mut().for_each(|seconds| *seconds += interval);
        let Some(contact) = simulation.report().contacts.iter().find(|contact| contact.surface == Surface::Ramp) else {
            return;
        };
        if self.off_ramp.replace(0.0).is_none_or(|seconds| seconds >= FLIGHT_SECONDS) {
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
        let push = (rules.air_accelerate * rules.top_run_speed() * rules.tick_interval).min(cap);
        self.gained += gained;
        self.possible_gain += push * (2.0 * cap - push);
        self.turning_ticks += u32::from(turned);
        self.synced_ticks += u32::from(turned && gained > 0.0);
    }
}
