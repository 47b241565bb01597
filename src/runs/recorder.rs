//! Recording a run as it is simulated.

use super::{Course, Frame, Header, Outcome, Replay};
use crate::files::limits;
use crate::game::{Event, Finished, Level, Simulation, Split, Start};
use crate::movement::Command;
use crate::settings::Rules;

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
    tick_interval: f64,
}

impl Recorder {
    pub fn new(level: &Level, rules: Rules, start: Start) -> Self {
        /// Ten minutes, so that an ordinary run never waits for its lists to grow.
        const ROOM: usize = 40_000;
        Self {
            header: Header::new(level, rules, start),
            commands: Vec::with_capacity(ROOM),
            frames: Vec::with_capacity(ROOM),
            stages: Vec::new(),
            checkpoints: Vec::new(),
            finished: Finished::default(),
            tick_interval: f64::from(level.rules_at_start(rules).movement.tick_interval),
        }
    }

    pub fn is_full(&self) -> bool {
        self.commands.len() >= limits::REPLAY_TICKS
    }

    /// Notes the tick that `simulation` has just run with `command`.
    pub fn record(&mut self, command: Command, simulation: &Simulation) {
        self.commands.push(command.sanitised());
        self.frames.push(Frame::of(simulation.player()));
        for event in simulation.events() {
            match event {
                Event::Start => {
                    self.stages.clear();
                    self.checkpoints.clear();
                }
                Event::Finish { complete: true, .. } => {
                    self.finished.run_start = simulation.timer().last_finished().run_start
                }
                Event::StageFinished(_) => {
                    self.finished =
                        Finished { run_start: self.finished.run_start, ..simulation.timer().last_finished() }
                }
                Event::Stage(split) => self.stages.push(*split),
                Event::Checkpoint(split) => self.checkpoints.push(*split),
                _ => {}
            }
        }
    }

    /// The outcome of the course that an event of the last tick ends, if it ends one that counts.
    pub fn outcome_of(&self, event: &Event) -> Option<Outcome> {
        let (split, stage, stages, checkpoints) = match *event {
            Event::Finish { split, complete: true } => (split, None, self.stages.clone(), self.checkpoints.clone()),
            Event::StageFinished(split) if self.finished.stage_is_a_record => {
                (split, Some(split.number), Vec::new(), Vec::new())
            }
            _ => return None,
        };
        Some(Outcome {
            course: Course { track: split.track, stage },
            seconds: split.seconds,
            speed: split.speed,
            stages,
            checkpoints,
        })
    }

    /// A replay of everything so far, which ends with `outcome` if there is one.
    pub fn replay(&self, outcome: Option<Outcome>) -> Replay {
        let clock_start = match outcome.as_ref().map(|outcome| outcome.course.stage) {
            Some(None) => self.finished.run_start,
            Some(Some(_)) => self.finished.stage_start,
            None => 0.0,
        };
        let first_frame =
            ((clock_start - LEAD_IN_SECONDS / self.tick_interval).max(0.0) as usize).min(self.frames.len());
        let frames = self.frames[first_frame..].to_vec();
        let header =
            Header { outcome, ticks: self.commands.len(), frames: frames.len(), clock_start, ..self.header.clone() };
        Replay { header, commands: self.commands.clone(), frames }
    }
}
