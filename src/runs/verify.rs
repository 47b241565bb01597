//! Simulating a replay again, to see whether it is what it says it is.

use super::{Outcome, Recorder, Replay};
use crate::files::Result;
use crate::game::{Level, Simulation};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("the map is not the one that it was recorded on")]
    Map,
    #[error("its inputs were changed after it was saved")]
    Inputs,
    #[error("its inputs leave its recorded path at tick {0}: the inputs, the settings or the physics differ")]
    Path(usize),
    #[error("its time was changed: it claims {claimed} s, and the run takes {}", .actual.map_or("no finish".into(), |actual| format!("{actual} s")))]
    Time { claimed: f64, actual: Option<f64> },
}

impl Fault {
    /// What was changed, in a word.
    pub fn subject(&self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Inputs | Self::Path(_) => "inputs",
            Self::Time { .. } => "time",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub fault: Option<Fault>,
    /// The last finish of the replay's course that the simulation reached.
    pub outcome: Option<Outcome>,
    pub ticks: usize,
}

pub fn verify(replay: &Replay, level: Arc<Level>) -> Result<Verdict> {
    let header = &replay.header;
    let ticks = replay.commands.len();
    let rejected = |fault| Ok(Verdict { fault: Some(fault), outcome: None, ticks });
    if !header.is_for(&level) {
        return rejected(Fault::Map);
    }
    if !replay.inputs_are_intact() {
        return rejected(Fault::Inputs);
    }
    let (rules, start) = (header.rules()?, header.start());
    let mut recorder = Recorder::new(&level, rules, start);
    let mut simulation = Simulation::starting(level, rules, start);
    let first_frame = ticks.saturating_sub(replay.frames.len());
    let claimed_stage = header.outcome.as_ref().and_then(|outcome| outcome.course.stage);
    let mut outcome = None;
    for (index, &command) in replay.commands.iter().enumerate() {
        simulation.step(command);
        recorder.record(command, &simulation);
        if index.checked_sub(first_frame).is_some_and(|frame| replay.frames[frame].origin != simulation.player().origin)
        {
            return rejected(Fault::Path(index + 1));
        }
        let mut outcomes = simulation.events().iter().filter_map(|event| recorder.outcome_of(event));
        outcome = outcomes.find(|outcome| outcome.course.stage == claimed_stage).or(outcome);
    }
    let fault = header.outcome.as_ref().filter(|&claimed| Some(claimed) != outcome.as_ref()).map(|claimed| {
        Fault::Time { claimed: claimed.seconds, actual: outcome.as_ref().map(|outcome| outcome.seconds) }
    });
    Ok(Verdict { fault, outcome, ticks })
}
