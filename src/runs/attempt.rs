//! A player's time on a map: the simulation, its recording, and the ways to practise.

use super::positions::Positions;
use super::{Outcome, Position, RecordKey, Recorder, Replay};
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::game::{Event, Level, Phase, Placement, SavedState, Simulation, Start};
use crate::map::{Track, ZoneKind};
use crate::movement::{Buttons, Command, Mode};
use crate::settings::Rules;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// Rewinding goes back to a copy of the simulation. One is kept this often, for this long.
const SECONDS_BETWEEN_SNAPSHOTS: f32 = 0.25;
const SNAPSHOTS: usize = 240;
/// A run that is given up sooner than this is not worth a replay.
const SHORTEST_KEPT_SECONDS: f64 = 2.0;
/// A recording this long begins again once the player rests in a start zone, so that replays stay short.
const LONG_STAY_SECONDS: f64 = 15.0 * 60.0;
/// After this long it does so as soon as they stand there, well before a server would refuse its length.
const LONGEST_STAY_SECONDS: f64 = 2.0 * 3600.0;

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
    /// A menu, the console, another window or `pause`, anywhere but at rest on the ground.
    StoppedTime,
    /// `setang`.
    SetView,
    /// Keys or turns that followed a `wait`.
    TimedInput,
    /// The recording has reached the limit on a replay's length.
    TooLong,
}

impl Practice {
    /// Whether coming to rest in a start zone ends it. The other kinds last until a restart.
    fn ends_at_rest_in_the_start(self) -> bool {
        matches!(self, Self::Noclip | Self::ChangedCvar | Self::ChangedMap | Self::StoppedTime | Self::TooLong)
    }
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
    own_starts: BTreeMap<Track, Placement>,
    positions: Positions,
    snapshots: VecDeque<Simulation>,
    /// The game as it was when the last run in progress was given up for a start.
    before_restart: Option<Simulation>,
    restarts: u64,
    recorded_run: Option<RunInProgress>,
    ended_run: Option<Replay>,
}

/// The run that is being recorded.
struct RunInProgress {
    /// The tick, with its fraction, at which its clock started.
    clock_start: f64,
    /// How long it has lasted.
    seconds: f64,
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
            positions: Positions::default(),
            snapshots: VecDeque::new(),
            before_restart: None,
            restarts: 0,
            recorded_run: None,
            ended_run: None,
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
        self.end_a_long_stay_in_the_start();
        self.take_snapshot();
        if self.recorder.is_full() {
            self.mark_practice(Practice::TooLong);
        }
        if self.practice.is_some() {
            self.simulation.step(command);
            return Vec::new();
        }
        let outcomes = self.recorder.step(&mut self.simulation, command);
        let finished: Vec<_> = outcomes
            .into_iter()
            .map(|outcome| FinishedRun {
                key: self.key.clone(),
                replay: self.recorder.replay(Some(outcome.clone())),
                outcome,
            })
            .collect();
        self.follow_run(&finished);
        finished
    }

    /// The replay of the run that last ended, finished or not, once.
    pub fn take_ended_run(&mut self) -> Option<Replay> {
        self.ended_run.take()
    }

    /// Ends the run being recorded short of its finish, as leaving the map does.
    pub fn abandon_run(&mut self) {
        let Some(run) = self.recorded_run.take() else { return };
        if run.seconds < SHORTEST_KEPT_SECONDS {
            return;
        }
        let mut replay = self.recorder.replay(None);
        replay.frames.drain(..(run.clock_start as usize).saturating_sub(1));
        replay.header.clock_start = run.clock_start;
        replay.header.frames = replay.frames.len();
        self.ended_run = Some(replay);
    }

    fn follow_run(&mut self, finished: &[FinishedRun]) {
        let timer = *self.simulation.timer();
        // A run that began at a later stage is for that stage.
        if let Some(run) = finished.iter().find(|run| run.outcome.course.stage.is_none() || !timer.complete) {
            self.recorded_run = None;
            self.ended_run = Some(run.replay.clone());
            return;
        }
        let has_started = self.simulation.events().contains(&Event::Start);
        if has_started || !timer.is_running() {
            self.abandon_run();
        }
        if timer.is_running() && (has_started || self.recorded_run.is_some()) {
            let seconds = self.simulation.run_seconds();
            let ticks = seconds / f64::from(self.simulation.rules().movement.tick_interval);
            self.recorded_run = Some(RunInProgress { clock_start: self.simulation.tick() as f64 - ticks, seconds });
        }
    }

    pub fn mark_practice(&mut self, reason: Practice) {
        self.abandon_run();
        if self.practice != Some(Practice::LoadedPosition) {
            self.practice = Some(reason);
        }
    }

    /// Starts the current track afresh: the map's entities, the player's gravity and name, and any queued outputs.
    pub fn restart(&mut self) {
        let track = self.simulation.timer().track;
        self.start_at(if self.level().start_of(track, 1).is_some() { track } else { Track::MAIN }, 1, None);
    }

    /// Starts afresh at a stage of a track. Track 0 is the main one, and a track's start is its stage 1.
    pub fn go_to(&mut self, track: Track, stage: u32) -> Result<()> {
        self.level().check_has_start(track, stage)?;
        self.start_at(track, stage, None);
        Ok(())
    }

    /// Stands the player in the track's end zone, with the clock stopped.
    pub fn go_to_end(&mut self) -> Result<()> {
        let level = self.level().clone();
        let track = self.simulation.timer().track;
        let end = level.zones().iter().find(|zone| zone.kind == ZoneKind::End && zone.track == track);
        let origin = end.ok_or_else(|| Error::new("this track has no end zone"))?.bounds.floor_centre();
        let placement = Placement { origin, view: self.simulation.view() };
        self.start_at(track, 1, Some(placement));
        self.set_position(placement);
        Ok(())
    }

    /// Makes restarts of this track begin where the player stands now.
    pub fn set_own_start(&mut self) -> Result<Placement> {
        if !stands_in_a_start(&self.simulation) {
            return Err(Error::new("stand in a start zone to set your start position"));
        }
        let placement = Placement { origin: self.simulation.player().origin, view: self.simulation.view() };
        self.own_starts.insert(self.simulation.timer().track, placement);
        Ok(placement)
    }

    /// Takes up a start position from an earlier launch, unless a player can no longer stand there in the start zone.
    pub fn restore_own_start(&mut self, track: Track, placement: Placement) -> bool {
        let start = Start { track, placement: Some(placement), ..Start::default() };
        let mut trial = Simulation::starting(self.level().clone(), self.rules, start);
        trial.step(Command::new(placement.view, Buttons::NONE));
        let fits = stands_in_a_start(&trial) && trial.timer().track == track;
        if fits {
            self.own_starts.insert(track, placement);
        }
        fits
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
        self.drop_in(placement, Vec3::ZERO);
    }

    pub fn drop_in(&mut self, placement: Placement, velocity: Vec3) {
        self.simulation.place(placement, velocity);
        self.mark_practice(Practice::LoadedPosition);
    }

    /// Saves the whole state of the game. Returns its number, from 1.
    pub fn save_position(&mut self) -> usize {
        self.add_position(self.simulation.clone().into())
    }

    /// Adds a position from an earlier launch or from a replay. Returns its number.
    pub fn add_position(&mut self, position: Position) -> usize {
        self.positions.add(position)
    }

    pub fn delete_position(&mut self, number: Option<usize>) -> Result<Position> {
        self.positions.delete(number)
    }

    /// The oldest first.
    pub fn position_states(&self) -> impl ExactSizeIterator<Item = &SavedState> {
        self.positions.states()
    }

    /// The run goes on as practice, since its clock has stood still.
    pub fn undo_restart(&mut self) -> Result<()> {
        self.simulation = self.before_restart.clone().ok_or_else(|| Error::new("no run has been restarted"))?;
        self.snapshots.clear();
        self.mark_practice(Practice::LoadedPosition);
        Ok(())
    }

    pub fn clear_positions(&mut self) {
        self.positions = Positions::default();
    }

    /// The number of the selected saved position, and how many there are.
    pub fn saved_positions(&self) -> (usize, usize) {
        self.positions.selected_and_count()
    }

    /// Loads a saved position by number, or else the selected one.
    pub fn load_position(&mut self, number: Option<usize>) -> Result<()> {
        self.simulation = self.positions.load(number, self.simulation.level(), self.rules)?;
        self.snapshots.clear();
        self.mark_practice(Practice::LoadedPosition);
        Ok(())
    }

    /// Loads the saved position `steps` after the selected one, or before it, as far as there are any.
    pub fn step_through_positions(&mut self, steps: isize) -> Result<()> {
        let (selected, count) = self.saved_positions();
        self.load_position(Some(selected.saturating_add_signed(steps).min(count).max(1)))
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
        if key == self.key {
            return;
        }
        self.key = key;
        self.mark_practice(Practice::ChangedCvar);
        let old_at_start = self.level().rules_at_start(old);
        let new_at_start = self.level().rules_at_start(rules);
        for simulation in self
            .positions
            .whole_games()
            .chain(&mut self.snapshots)
            .chain(&mut self.before_restart)
            .chain([&mut self.simulation])
        {
            simulation.change_rules(&old_at_start, &new_at_start);
        }
    }

    /// Carries the player and their saved positions over to a new version of the map.
    pub fn reload(&mut self, level: Arc<Level>) {
        self.key = RecordKey::new(&level, self.rules);
        self.simulation = self.simulation.moved_to(level, self.rules);
        self.positions.forget_whole_games();
        self.before_restart = None;
        self.snapshots.clear();
        for (track, placement) in std::mem::take(&mut self.own_starts) {
            self.restore_own_start(track, placement);
        }
        self.mark_practice(Practice::ChangedMap);
    }

    fn level(&self) -> &Arc<Level> {
        self.simulation.level()
    }

    fn start_at(&mut self, track: Track, stage: u32, placement: Option<Placement>) {
        self.abandon_run();
        if self.simulation.timer().is_running() {
            self.before_restart = Some(self.simulation.clone());
        }
        self.restarts += 1;
        let own_start = if stage == 1 { self.own_starts.get(&track).copied() } else { None };
        let placement = placement.or(own_start);
        let start = Start { track, stage, placement, seed: self.restarts, ..Start::default() };
        self.recorder = Recorder::new(self.level(), self.rules, start);
        self.simulation = Simulation::starting(self.level().clone(), self.rules, start);
        self.snapshots.clear();
        self.practice = None;
    }

    /// Standing still in a start zone is as good as a restart, so a changed cvar or a look around costs no key press.
    fn end_practice_at_rest_in_the_start(&mut self) {
        let player = self.simulation.player();
        let timer = self.simulation.timer();
        let is_ready = timer.phase == Phase::Waiting && timer.stage == 1 && player.is_at_rest();
        if is_ready && self.practice.is_some_and(Practice::ends_at_rest_in_the_start) {
            self.start_at(timer.track, 1, Some(Placement { origin: player.origin, view: player.view }));
        }
    }

    fn end_a_long_stay_in_the_start(&mut self) {
        let player = self.simulation.player();
        let longest = if player.is_at_rest() { LONG_STAY_SECONDS } else { LONGEST_STAY_SECONDS };
        if self.practice.is_none() && self.recorder.recorded_seconds() >= longest && stands_in_a_start(&self.simulation)
        {
            let placement = Placement { origin: player.origin, view: player.view };
            self.start_at(self.simulation.timer().track, 1, Some(placement));
        }
    }

    fn take_snapshot(&mut self) {
        let every = (SECONDS_BETWEEN_SNAPSHOTS / self.simulation.rules().movement.tick_interval) as u64;
        if self.simulation.tick().is_multiple_of(every.max(1)) {
            if self.snapshots.len() >= SNAPSHOTS.min(self.simulation.copies_allowed()) {
                self.snapshots.pop_front();
            }
            self.snapshots.push_back(self.simulation.clone());
        }
    }
}

fn stands_in_a_start(simulation: &Simulation) -> bool {
    let player = simulation.player();
    let timer = simulation.timer();
    timer.phase == Phase::Waiting && timer.stage == 1 && player.on_ground() && !player.ducked
}
