//! Reading, writing and verifying replays.

use super::LevelOptions;
use crate::files::{Error, Result, check_count, limits};
use crate::game::{Level, Simulation, Start};
use crate::movement::Command;
use crate::runs::{self, Recorder};
use crate::settings::Rules;
use std::path::Path;
use std::sync::Arc;

/// A run's commands with its map, rules and start: the file that the game, `sim --record` and `solve` write.
#[derive(Clone, Debug)]
pub struct Replay(runs::Replay);

impl Replay {
    /// Runs `commands` on `Simulation::new(level, rules)`, and keeps them with the last finish that they reach.
    pub fn record(level: &Arc<Level>, rules: Rules, commands: &[Command]) -> Result<Self> {
        check_count(commands.len(), limits::REPLAY_TICKS, "commands")?;
        let mut recorder = Recorder::new(level, rules, Start::default());
        let mut simulation = Simulation::new(level.clone(), rules);
        for &command in commands {
            recorder.step(&mut simulation, command);
        }
        Ok(Self(recorder.replay_of_last_run()))
    }

    pub fn load(file: impl AsRef<Path>) -> Result<Self> {
        runs::Replay::load(file.as_ref()).map(Self)
    }

    /// Writes the file whole or not at all.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<()> {
        self.0.save(file.as_ref())
    }

    /// The name of the map that it says it was run on.
    pub fn map(&self) -> &str {
        &self.0.header.map
    }

    /// The time that it claims, if it finished. [`verify`](Self::verify) tests the claim.
    pub fn seconds(&self) -> Option<f64> {
        self.0.header.outcome.as_ref().map(|outcome| outcome.seconds)
    }

    /// One for each tick, from the state that [`start`](Self::start) gives.
    pub fn commands(&self) -> &[Command] {
        &self.0.commands
    }

    /// Loads the map that it names, with the zones that it was run with.
    pub fn load_level(&self, options: &LevelOptions) -> Result<Arc<Level>> {
        self.0.header.load_level(None, &options.0)
    }

    /// The simulation before the first command.
    pub fn start(&self, level: &Arc<Level>) -> Result<Simulation> {
        Ok(Simulation::starting(level.clone(), self.0.header.rules()?, self.0.header.start()))
    }

    /// Simulates it again. Gives its time if it finishes, or an error that says why it does not hold.
    pub fn verify(&self, level: &Arc<Level>) -> Result<Option<f64>> {
        let verdict = runs::verify(&self.0, level.clone())?;
        match verdict.fault {
            Some(fault) => Err(Error::new(format!("the replay does not hold: {fault}"))),
            None => Ok(verdict.outcome.map(|outcome| outcome.seconds)),
        }
    }
}
