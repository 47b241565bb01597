//! A run that can be entered at any moment. One of this game's is simulated again, which gives its doors and meters.

use super::ghost_run::GhostRun;
use crate::client::play::meters::Meters;
use crate::game::{Level, SavedState, Simulation};
use crate::movement::{Buttons, DUCKED_EYES, View, turn_between};
use crate::runs::{Position, Replay, Splits};
use crate::settings::Rules;
use bevy::prelude::*;
use std::sync::Arc;

/// Seeking runs at most this many ticks from a kept moment, unless the run is so long that memory allows fewer.
const TICKS_BETWEEN_KEPT_MOMENTS: usize = 128;

pub struct Playback {
    pub run: Arc<GhostRun>,
    pub splits: Splits,
    /// Missing for another game's run, and for one that the map or the physics of today no longer repeat.
    rerun: Option<Rerun>,
    /// For a run that is not simulated: up to each frame, how many turned in the air, and how many of those in sync.
    turns: Vec<(u32, u32)>,
}

/// The game and the HUD's meters after one tick.
#[derive(Clone)]
pub struct Moment {
    pub simulation: Simulation,
    pub meters: Meters,
}

struct Rerun {
    /// The run's own, once the map has started.
    rules: Rules,
    /// One for every `spacing` frames, from the first.
    kept: Vec<Moment>,
    spacing: usize,
    /// The frame last sought.
    now: (usize, Moment),
}

impl Moment {
    /// Runs the replay's next tick.
    fn step(&mut self, replay: &Replay) {
        self.simulation.step(replay.commands[self.simulation.tick() as usize]);
        self.meters.observe(&self.simulation);
    }
}

impl Rerun {
    fn of(replay: &Replay, level: &Arc<Level>) -> Option<Self> {
        let rules = replay.header.rules().ok()?;
        let mut moment =
            Moment { simulation: Simulation::starting(level.clone(), rules, replay.header.start()), meters: default() };
        let spacing = replay.frames.len().div_ceil(moment.simulation.copies_allowed()).max(TICKS_BETWEEN_KEPT_MOMENTS);
        (replay.frames.len()..replay.commands.len()).for_each(|_| moment.step(replay));
        let mut kept = Vec::new();
        for (index, frame) in replay.frames.iter().enumerate() {
            moment.step(replay);
            if moment.simulation.player().origin != frame.origin {
                return None;
            }
            kept.extend((index % spacing == 0).then(|| moment.clone()));
        }
        Some(Self { rules: level.rules_at_start(rules), now: (0, kept.first()?.clone()), kept, spacing })
    }

    fn seek(&mut self, frame: usize, replay: &Replay) {
        let nearest = frame / self.spacing;
        if !(nearest * self.spacing..=frame).contains(&self.now.0) {
            self.now = (nearest * self.spacing, self.kept[nearest].clone());
        }
        (self.now.0..frame).for_each(|_| self.now.1.step(replay));
        self.now.0 = frame;
    }
}

impl Playback {
    /// Quick to make, and enough to start watching.
    pub(crate) fn of_positions(run: Arc<GhostRun>) -> Self {
        Self { run, splits: Splits::default(), rerun: None, turns: Vec::new() }
    }

    /// Simulates the whole run, so it is for a job.
    pub(crate) fn new(run: Arc<GhostRun>, level: &Arc<Level>) -> Self {
        let rerun = run.replay.as_ref().and_then(|replay| Rerun::of(replay, level));
        let turns = if rerun.is_none() { count_turns(&run) } else { Vec::new() };
        Self { splits: run.splits(level), run, rerun, turns }
    }

    pub(crate) fn seek(&mut self, frame: usize) {
        if let (Some(rerun), Some(replay)) = (&mut self.rerun, &self.run.replay) {
            rerun.seek(frame, replay);
        }
    }

    /// The game at the frame last sought, if the run is simulated.
    pub fn moment(&self) -> Option<&Moment> {
        self.rerun.as_ref().map(|rerun| &rerun.now.1)
    }

    /// Strafe sync from the start of the clock to `frame`, which is the one last sought.
    pub(crate) fn sync(&self, frame: usize) -> Option<f32> {
        match self.moment() {
            Some(moment) => moment.meters.sync(),
            None => self.turns.get(frame).filter(|(all, _)| *all > 0).map(|&(all, synced)| synced as f32 / all as f32),
        }
    }

    /// The run's place at a time on its clock, as a position for a player who has these rules on this level.
    pub(crate) fn position_at(&mut self, seconds: f64, level: &Arc<Level>, rules: Rules) -> Position {
        let frame = self.run.frame_at(seconds).round() as usize;
        self.seek(frame);
        let Some(rerun) = &self.rerun else { return self.state_from_positions(frame).into() };
        let (mut simulation, rules) = (rerun.now.1.simulation.clone(), level.rules_at_start(rules));
        // The clock and the map's delays are counted in ticks, and its entities belong to one loading of it.
        if rules.movement.tick_interval != rerun.rules.movement.tick_interval || !Arc::ptr_eq(simulation.level(), level)
        {
            return simulation.saved_state().into();
        }
        simulation.change_rules(&rerun.rules, &rules);
        simulation.into()
    }

    fn state_from_positions(&self, index: usize) -> SavedState {
        let (ghost, seconds) = (&self.run.ghost, self.run.seconds_at(index as f64));
        let frame = ghost.frames.get(index).copied().unwrap_or_default();
        // Each is the mean over a tick, so the velocity between the two ticks lies halfway.
        let [before, after] = [-0.5, 0.5].map(|ticks| ghost.at(seconds + ticks * ghost.tick_interval).1);
        let velocity = if before == Vec3::ZERO || after == Vec3::ZERO { after } else { before.midpoint(after) };
        let [stage, checkpoint] = [&self.splits.stages, &self.splits.checkpoints]
            .map(|all| all.iter().rfind(|split| split.seconds <= seconds));
        let is_running = seconds > 0.0 && ghost.seconds.is_none_or(|total| seconds < total);
        SavedState {
            origin: frame.origin.into(),
            velocity: velocity.into(),
            pitch: frame.view.pitch.clamp(-View::MAX_PITCH, View::MAX_PITCH),
            yaw: frame.view.yaw,
            ducked: frame.eye_height <= DUCKED_EYES,
            gravity_scale: 1.0,
            track: ghost.course.track,
            stage: stage.map_or(ghost.course.stage.unwrap_or(1), |split| split.number),
            checkpoint: checkpoint.map_or(0, |split| split.number),
            complete: ghost.course.stage.is_none_or(|stage| stage == 1),
            run_seconds: is_running.then_some(seconds),
            stage_seconds: is_running.then(|| seconds - stage.map_or(0.0, |split| split.seconds)),
            identity: None,
            base_velocity: [0.0; 3],
            pushed: false,
            touches: None,
        }
    }
}

/// Without a simulation, a turn in the air is in sync if the one strafe key that is held is on the side of the turn.
fn count_turns(run: &GhostRun) -> Vec<(u32, u32)> {
    let (mut counts, mut all, mut synced) = (vec![(0, 0)], 0, 0);
    for (index, pair) in run.ghost.frames.windows(2).enumerate() {
        let (turn, held) = (turn_between(pair[0].view.yaw, pair[1].view.yaw), pair[1].buttons);
        let is_in_the_air = pair[0].origin.z != pair[1].origin.z && !pair[0].teleports_to(&pair[1]);
        if index as f64 >= run.ghost.clock_start && is_in_the_air && turn != 0.0 {
            all += 1;
            synced += u32::from(held.has(Buttons::LEFT) == (turn > 0.0) && held.has(Buttons::RIGHT) == (turn < 0.0));
        }
        counts.push((all, synced));
    }
    counts
}
