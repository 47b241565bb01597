//! Recording a run as it is simulated.

use super::rest::Rest;
use super::{Course, Frame, Header, Outcome, Replay};
use crate::files::limits;
use crate::game::{Event, Finished, Level, Simulation, Split, Start};
use crate::map::Track;
use crate::movement::Command;
use crate::settings::Rules;
use std::ops::Range;

/// How much of what came before the clock started a ghost shows.
const LEAD_IN_SECONDS: f64 = 2.0;

/// Follows a simulation from its start, and makes a replay of any run that finishes.
#[derive(Clone)]
pub struct Recorder {
    header: Header,
    commands: Vec<Command>,
    frames: Vec<Frame>,
    stages: Vec<Split>,
    checkpoints: Vec<Split>,
    finished: Finished,
    last_finished_run: Option<Outcome>,
    tick_interval: f64,
    /// The ticks of each stage that the run has finished.
    stage_ticks: Vec<Range<usize>>,
    /// The player's last rest in any start or stage zone, and in a track's start.
    last_rest: Option<Rest>,
    last_rest_in_a_start: Option<Rest>,
    /// What those were when the last stage and the last run finished.
    rest_before_stage: Option<Rest>,
    rest_before_run: Option<Rest>,
}

impl Recorder {
    pub fn new(level: &Level, rules: Rules, start: Start) -> Self {
        /// Ten minutes, so that an ordinary run never waits for its lists to grow.
        const USUAL_TICKS: usize = 40_000;
        Self::with_room_for(USUAL_TICKS, level, rules, start)
    }

    pub(super) fn with_room_for(ticks: usize, level: &Level, rules: Rules, start: Start) -> Self {
        Self {
            header: Header::new(level, rules, start),
            commands: Vec::with_capacity(ticks),
            frames: Vec::with_capacity(ticks),
            stages: Vec::new(),
            checkpoints: Vec::new(),
            finished: Finished::default(),
            last_finished_run: None,
            tick_interval: f64::from(level.rules_at_start(rules).movement.tick_interval),
            stage_ticks: Vec::with_capacity(level.zones().len()),
            last_rest: None,
            last_rest_in_a_start: None,
            rest_before_stage: None,
            rest_before_run: None,
        }
    }

    /// Marks the recording as the bot's, which no board takes.
    pub fn mark_as_bots(&mut self) {
        self.header.by_bot = true;
    }

    pub fn recorded_seconds(&self) -> f64 {
        self.commands.len() as f64 * self.tick_interval
    }

    pub fn is_full(&self) -> bool {
        self.commands.len() >= limits::REPLAY_TICKS
    }

    /// Runs a tick and records it. Gives what it finished that counts: a stage, the track, both or neither.
    pub fn step(&mut self, simulation: &mut Simulation, command: Command) -> Vec<Outcome> {
        simulation.step(command);
        self.record(command, simulation);
        let mut outcomes = Vec::new();
        for event in simulation.events() {
            let Some(outcome) = self.outcome_of(event) else { continue };
            if outcome.course.stage.is_none() {
                self.last_finished_run = Some(outcome.clone());
            }
            outcomes.push(outcome);
        }
        outcomes
    }

    fn record(&mut self, command: Command, simulation: &Simulation) {
        self.commands.push(command.sanitised());
        self.frames.push(Frame::of(simulation.player()));
        for event in simulation.events() {
            match event {
                Event::Start => {
                    self.stages.clear();
                    self.checkpoints.clear();
                    self.stage_ticks.clear();
                }
                Event::Finish { complete: true, .. } => {
                    self.finished.run_start = simulation.timer().last_finished().run_start;
                    self.rest_before_run = self.last_rest_in_a_start;
                }
                Event::StageFinished(_) => {
                    self.finished =
                        Finished { run_start: self.finished.run_start, ..simulation.timer().last_finished() };
                    self.stage_ticks.push(self.finished.stage_start as usize..self.commands.len());
                    self.rest_before_stage = self.last_rest;
                }
                Event::Stage(split) => self.stages.push(*split),
                Event::Checkpoint(split) => self.checkpoints.push(*split),
                _ => {}
            }
        }
        if let Some(rest) = Rest::of(simulation) {
            self.last_rest = Some(rest);
            if rest.stage == 1 {
                self.last_rest_in_a_start = Some(rest);
            }
        }
    }

    /// The ticks of the run that has just ended with `outcome`, stage by stage.
    pub(super) fn timed_ticks(&self, outcome: &Outcome) -> Vec<Range<usize>> {
        let whole_run = self.finished.run_start as usize..self.commands.len();
        match (outcome.course.stage, self.stage_ticks.last()) {
            (_, None) => vec![whole_run],
            (None, Some(_)) => self.stage_ticks.clone(),
            (Some(_), Some(last)) => vec![last.clone()],
        }
    }

    /// The outcome of the course that an event of the last tick ends, if it ends one that counts.
    fn outcome_of(&self, event: &Event) -> Option<Outcome> {
        match *event {
            Event::Finish { split, complete: true } => Some(Outcome {
                course: Course { track: Track(split.track), stage: None },
                seconds: split.seconds,
                speed: split.speed,
                stages: self.stages.clone(),
                checkpoints: self.checkpoints.clone(),
            }),
            Event::StageFinished(split) if self.finished.stage_is_a_record => Some(Outcome {
                course: Course { track: Track(split.track), stage: Some(split.number) },
                seconds: split.seconds,
                speed: split.speed,
                stages: Vec::new(),
                checkpoints: Vec::new(),
            }),
            _ => None,
        }
    }

    /// A replay of everything so far, which claims the last whole run that finished, if one has.
    pub fn replay_of_last_run(&self) -> Replay {
        self.replay(self.last_finished_run.clone())
    }

    /// A replay of everything so far, which ends with `outcome` if there is one.
    pub fn replay(&self, outcome: Option<Outcome>) -> Replay {
        let header = self.header_for(outcome);
        let frames = self.frames[self.frames.len() - header.frames..].to_vec();
        Replay { header, commands: self.commands.clone(), frames }
    }

    /// As [`replay`](Self::replay), without copying the recording.
    pub(super) fn into_replay(mut self, outcome: Option<Outcome>) -> Replay {
        let header = self.header_for(outcome);
        self.frames.drain(..self.frames.len() - header.frames);
        Replay { header, commands: self.commands, frames: self.frames }
    }

    fn header_for(&self, outcome: Option<Outcome>) -> Header {
        let (clock_start, last_rest) = match &outcome {
            Some(outcome) if outcome.course.stage.is_none() => (self.finished.run_start, self.rest_before_run),
            Some(_) => (self.finished.stage_start, self.rest_before_stage),
            None => (0.0, None),
        };
        let first_frame =
            ((clock_start - LEAD_IN_SECONDS / self.tick_interval).max(0.0) as usize).min(self.frames.len());
        Header {
            outcome,
            ticks: self.commands.len(),
            frames: self.frames.len() - first_frame,
            clock_start,
            last_rest,
            ..self.header.clone()
        }
    }
}
