//! Watches a beginner ride. It says what the rider would do now, and after a fall the one thing that went wrong.

mod mistake;
mod ride_log;

pub use mistake::Mistake;

use super::rider::{Line, Rider, Skill};
use super::steering::key_towards;
use crate::game::{Level, Simulation};
use crate::movement::{Buttons, turn_between};
use crate::runs::Replay;
use crate::settings::Rules;
use ride_log::RideLog;
use std::sync::Arc;

/// It makes no errors, and does nothing for speed that a beginner need not copy.
const MODEL: Skill = Skill { aim_noise: 0.0, strafe_effort: 0.0, ..Skill::BEGINNER };
/// The time over which the advised turn is averaged, so that it can be read.
const STEADYING_SECONDS: f32 = 0.2;
/// A bounce that is shorter than this is still on the ramp.
const BOUNCE_SECONDS: f32 = 0.25;

/// What to do now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Advice {
    pub key: Buttons,
    /// In degrees a second, to the left.
    pub turn: f32,
}

#[derive(Clone)]
pub struct Coach {
    line: Arc<Line>,
    rider: Rider,
    log: RideLog,
    stage: u32,
    pub advice: Advice,
}

impl Coach {
    /// `model` is a run of the level to go by. Nothing if it has no inputs.
    pub fn new(level: &Arc<Level>, model: &Replay) -> Option<Self> {
        let start = Simulation::starting(level.clone(), Rules::default(), model.header.start());
        let mut line = Line::traced(&start, &model.commands)?;
        line.smooth();
        let rider = Rider::person(MODEL);
        Some(Self { line: Arc::new(line), rider, log: RideLog::default(), stage: 1, advice: Advice::default() })
    }

    /// For a player who has been put somewhere else.
    pub fn forget_the_ride(&mut self) {
        self.log = RideLog::default();
    }

    /// Takes in the simulation's last tick. If that ended a fall, it gives the reason.
    pub fn observe(&mut self, simulation: &Simulation) -> Option<Mistake> {
        let stage = simulation.timer().stage;
        let has_fallen = simulation.teleported() && stage == self.stage && self.log.has_left_the_ground();
        let mistake = has_fallen.then(|| self.log.mistake());
        self.stage = stage;
        if simulation.teleported() || (simulation.player().on_ground() && !self.log.may_be_on_a_ridge()) {
            self.forget_the_ride();
            self.rider = Rider::person(MODEL);
            self.rider.bearings.index = self.first_ramp_of(stage);
            self.advice = Advice { key: Buttons::FORWARD, turn: 0.0 };
        } else {
            self.rider.observe(simulation, &self.line);
            self.log.note(simulation, &self.line, self.rider.bearings.index);
            self.advise(simulation);
        }
        mistake
    }

    /// The index of the line's first point on it.
    fn first_ramp_of(&self, stage: u32) -> usize {
        self.line.points.iter().position(|point| point.stage == stage && point.ramp.is_some()).unwrap_or_default()
    }

    fn advise(&mut self, simulation: &Simulation) {
        let view = simulation.view();
        let tick_interval = simulation.rules().movement.tick_interval;
        let command = self.rider.command(simulation, &self.line);
        let turn = turn_between(view.yaw, command.view.yaw) / tick_interval;
        self.advice.turn += (turn - self.advice.turn) * (tick_interval / STEADYING_SECONDS).min(1.0);

        // The rider lets go of its key for a moment now and then, which would only confuse.
        let next_foothold = &self.line.points[self.line.points[self.rider.bearings.index].landing];
        let ramp = self.log.ramp_touched_within(BOUNCE_SECONDS).or(next_foothold.ramp);
        let is_steering = self.log.is_between_ramps(BOUNCE_SECONDS) && self.advice.turn.abs() > Advice::SLOWEST_TURN;
        self.advice.key = match ramp {
            _ if is_steering && self.advice.turn > 0.0 => Buttons::LEFT,
            _ if is_steering => Buttons::RIGHT,
            Some(normal) => key_towards(view.forward(), -normal),
            None => Buttons::NONE,
        };
    }
}

impl Advice {
    /// A slower turn is not worth telling.
    pub const SLOWEST_TURN: f32 = 20.0;
}
