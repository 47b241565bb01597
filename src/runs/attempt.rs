//! A player's time on a map: the simulation, its recording, and the ways to practise.

use super::{Outcome, RecordKey, Recorder, Replay};
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::game::{Level, Phase, Placement, Simulation, Start};
use crate::movement::{Command, Mode};
use crate::settings::Rules;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// Rewinding goes back to a copy of the simulation. One is kept this often, for this long.
const SECONDS_BETWEEN_SNAPSHOTS: f32 = 0.25;
const SNAPSHOTS: usize = 240;
const MOST_SAVED_POSITIONS: usize = 1000;

/// Why a run sets no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Practice {
    Noclip,
    /// A saved position, a rewind or `setpos`.
    LoadedPosition,
    ChangedCvar,
    ChangedMap,
    /// Slow motion, or single ticks.
    SlowedTime,
    /// The recording has reached the limit on a replay's length.
    TooLong,
}

/// A run or a stage that counts.
#[derive(Clone, Debug)]
pub struct FinishedRun {
    pub key: RecordKey,
    pub outcome: Outcome,
    pub replay: Replay,
}

pub struct Attempt {
    simulation: Simulation,
    /// The player's rules, before the map lays its own over them.
    rules: Rules,
    key: RecordKey,
    recorder: Recorder,
    practice: Option<Practice>,
    /// The player's own start position on each track.
    own_starts: BTreeMap<u32, Placement>,
    saved: Vec<Simulation>,
    selected: usize,
    snapshots: VecDeque<Simulation>,
    restarts: u64,
}

impl Attempt {
    pub fn new(level: Arc<Level>, rules: Rules) -> Self {
        Self {
            key: RecordKey::new(&level, rules),
            recorder: Recorder::new(&level, rules, Start::default()),
            simulation: Simulation::new(level, rules),
            rules,
            practice: None,
            own_starts: BTreeMap::new(),
            saved: Vec::new(),
            selected: 0,
            snapshots: VecDeque::new(),
            restarts: 0,
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Which records this attempt competes with.
    pub fn key(&self) -> &RecordKey {
        &self.key
    }

    pub fn practice(&self) -> Option<Practice> {
        self.practice
    }

    /// Runs one tick. Returns what it finished that counts: a stage, the track, both or neither.
    pub fn step(&mut self, command: Command) -> Vec<FinishedRun> {
        self.end_practice_at_rest_in_the_start();
        self.take_snapshot();
        self.simulation.step(command);
        if self.recorder.is_full() {
            self.mark_practice(Practice::TooLong);
        }
        if self.practice.is_some() {
            return Vec::new();
        }
        self.recorder.record(command, &self.simulation);
        let outcomes = self.simulation.events().iter().filter_map(|event| self.recorder.outcome_of(event));
        outcomes
            .map(|outcome| FinishedRun {
                key: self.key.clone(),
                replay: self.recorder.replay(Some(outcome.clone())),
                outcome,
            })
            .collect()
    }

    pub fn mark_practice(&mut self, reason: Practice) {
        if self.practice != Some(Practice::LoadedPosition) {
            self.practice = Some(reason);
        }
    }

    /// Starts the current track afresh: the map's entities, the player's gravity and name, and any queued outputs.
    pub fn restart(&mut self) {
        let track = self.simulation.timer().track;
        self.start_at(if self.level().start_of(track, 1).is_some() { track } else { 0 }, 1, None);
    }

    /// Starts afresh at a stage of a track. Track 0 is the main one, and a track's start is its stage 1.
    pub fn go_to(&mut self, track: u32, stage: u32) -> Result<()> {
        match self.level().start_of(track, stage) {
            Some(_) => self.start_at(track, stage, None),
            None if self.level().start_of(track, 1).is_some() => {
                return Err(Error::new(format!("there is no stage {stage}")));
            }
            None => return Err(Error::new(format!("there is no bonus {track}"))),
        }
        Ok(())
    }

    /// Makes restarts of this track begin where the player stands now.
    pub fn set_own_start(&mut self) -> Result<()> {
        let (player, timer) = (self.simulation.player(), self.simulation.timer());
        if timer.phase != Phase::Waiting || timer.stage != 1 || !player.on_ground() || player.ducked {
            return Err(Error::new("stand in a start zone to set your start position"));
        }
        self.own_starts.insert(timer.track, Placement { origin: player.origin, view: player.view });
        Ok(())
    }

    pub fn clear_own_start(&mut self) {
        self.own_starts.remove(&self.simulation.timer().track);
    }

    /// Returns whether noclip is now on.
    pub fn toggle_noclip(&mut self) -> bool {
        let noclip = self.simulation.player().mode != Mode::Noclip;
        self.simulation.set_noclip(noclip);
        self.mark_practice(Practice::Noclip);
        noclip
    }

    pub fn set_position(&mut self, placement: Placement) {
        self.simulation.place(placement, Vec3::ZERO);
        self.mark_practice(Practice::LoadedPosition);
    }

    /// Saves the whole state of the game. Returns its number, from 1.
    pub fn save_position(&mut self) -> usize {
        if self.saved.len() == MOST_SAVED_POSITIONS {
            self.saved.remove(0);
        }
        self.saved.push(self.simulation.clone());
        self.selected = self.saved.len();
        self.selected
    }

    /// The number of the selected saved position, and how many there are.
    pub fn saved_positions(&self) -> (usize, usize) {
        (self.selected, self.saved.len())
    }

    /// Loads a saved position by number, or else the selected one.
    pub fn load_position(&mut self, number: Option<usize>) -> Result<()> {
        let number = number.unwrap_or(self.selected);
        let Some(saved) = number.checked_sub(1).and_then(|index| self.saved.get(index)) else {
            let message = if self.saved.is_empty() {
                "no position is saved".to_owned()
            } else {
                format!("there is no saved position {number}")
            };
            return Err(Error::new(message));
        };
        self.simulation.clone_from(saved);
        self.selected = number;
        self.snapshots.clear();
        self.mark_practice(Practice::LoadedPosition);
        Ok(())
    }

    /// Loads the saved position `steps` after the selected one, or before it, as far as there are any.
    pub fn step_through_positions(&mut self, steps: isize) -> Result<()> {
        self.load_position(Some(self.selected.saturating_add_signed(steps).min(self.saved.len()).max(1)))
    }

    pub fn rewind(&mut self, seconds: f32) {
        let ticks = (seconds / self.simulation.rules().movement.tick_interval) as u64;
        let goal = self.simulation.tick().saturating_sub(ticks);
        while let Some(snapshot) = self.snapshots.pop_back() {
            if snapshot.tick() <= goal || self.snapshots.is_empty() {
                self.simulation = snapshot;
                return self.mark_practice(Practice::LoadedPosition);
            }
        }
    }

    /// Takes the player's new rules. The run becomes practice if they change how it goes.
    pub fn set_rules(&mut self, rules: Rules) {
        let old = std::mem::replace(&mut self.rules, rules);
        if old == rules {
            return;
        }
        let key = RecordKey::new(self.level(), rules);
        if std::mem::replace(&mut self.key, key) != self.key {
            self.mark_practice(Practice::ChangedCvar);
            let level = self.level().clone();
            let (old, new) = (level.rules_at_start(old), level.rules_at_start(rules));
            let all = self.saved.iter_mut().chain(&mut self.snapshots).chain([&mut self.simulation]);
            all.for_each(|simulation| simulation.change_rules(&old, &new));
        }
    }

    /// Carries the player and their saved positions over to a new version of the map.
    pub fn reload(&mut self, level: Arc<Level>) {
        self.key = RecordKey::new(&level, self.rules);
        for simulation in self.saved.iter_mut().chain([&mut self.simulation]) {
            *simulation = simulation.moved_to(level.clone(), self.rules);
        }
        self.snapshots.clear();
        self.own_starts.clear();
        self.mark_practice(Practice::ChangedMap);
    }

    fn level(&self) -> &Arc<Level> {
        self.simulation.level()
    }

    fn start_at(&mut self, track: u32, stage: u32, placement: Option<Placement>) {
        self.restarts += 1;
        let placement = placement.or(self.own_starts.get(&track).copied().filter(|_| stage == 1));
        let start = Start { track, stage, placement, seed: self.restarts, ..Start::default() };
        self.recorder = Recorder::new(self.level(), self.rules, start);
        self.simulation = Simulation::starting(self.level().clone(), self.rules, start);
        self.snapshots.clear();
        self.practice = None;
    }

    /// Standing still in a start zone is as good as a restart, so a changed cvar or a look around costs no key press.
    fn end_practice_at_rest_in_the_start(&mut self) {
        let (player, timer) = (self.simulation.player(), self.simulation.timer());
        let is_ready = timer.phase == Phase::Waiting && timer.stage == 1 && player.is_at_rest();
        if is_ready
            && matches!(
                self.practice,
                Some(Practice::Noclip | Practice::ChangedCvar | Practice::ChangedMap | Practice::TooLong)
            )
        {
            self.start_at(timer.track, 1, Some(Placement { origin: player.origin, view: player.view }));
        }
    }

    fn take_snapshot(&mut self) {
        let every = (SECONDS_BETWEEN_SNAPSHOTS / self.simulation.rules().movement.tick_interval) as u64;
        if self.simulation.tick().is_multiple_of(every.max(1)) {
            if self.snapshots.len() == SNAPSHOTS {
                self.snapshots.pop_front();
            }
            self.snapshots.push_back(self.simulation.clone());
        }
    }
}
