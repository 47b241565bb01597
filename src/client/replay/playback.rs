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
    /// For a run that is not simulated: the count up to each frame.
    turns: Vec<TurnCount>,
}

#[derive(Clone, Copy, Default)]
struct TurnCount {
    /// The frames that turned in the air.
    turning: u32,
    /// Those of them that were in sync with the strafe keys.
    synced: u32,
}

/// The game and the HUD's meters after one tick.
#[derive(Clone)]
pub struct Moment {
    pub simulation: Simulation,
    pub meters: Meters,
}

/// A replay that has been simulated again, with moments kept along the way so that seeking is quick.
struct Rerun {
    /// The rules that the run was made under, with the changes that the map makes as it starts.
    rules: Rules,
    /// One for every `spacing` frames, from the first.
    kept: Vec<Moment>,
    spacing: usize,
    /// The frame last sought.
    frame: usize,
    /// The game at `frame`.
    now: Moment,
}

impl Moment {
    /// Runs the replay's next tick.
    fn step(&mut self, replay: &Replay) {
        self.simulation.step(replay.commands[self.simulation.tick() as usize]);
        self.meters.observe(&self.simulation);
    }
}

impl Rerun {
    /// `None` if the simulation does not repeat the replay's positions.
    fn of(replay: &Replay, level: &Arc<Level>) -> Option<Self> {
        let rules = replay.header.rules().ok()?;
        let simulation = Simulation::starting(level.clone(), rules, replay.header.start());
        let mut moment = Moment { simulation, meters: default() };
        let spacing = replay.frames.len().div_ceil(moment.simulation.copies_allowed()).max(TICKS_BETWEEN_KEPT_MOMENTS);
        // The first commands may have no frames.
        let ticks_before_frames = replay.commands.len().saturating_sub(replay.frames.len());
        for _ in 0..ticks_before_frames {
            moment.step(replay);
        }
        let mut kept = Vec::new();
        for (index, frame) in replay.frames.iter().enumerate() {
            moment.step(replay);
            if moment.simulation.player().origin != frame.origin {
                return None;
            }
            if index % spacing == 0 {
                kept.push(moment.clone());
            }
        }
        let now = kept.first()?.clone();
        Some(Self { rules: level.rules_at_start(rules), kept, spacing, frame: 0, now })
    }

    fn seek(&mut self, frame: usize, replay: &Replay) {
        let kept_index = frame / self.spacing;
        let kept_frame = kept_index * self.spacing;
        let is_on_the_way = (kept_frame..=frame).contains(&self.frame);
        if !is_on_the_way {
            self.frame = kept_frame;
            self.now = self.kept[kept_index].clone();
        }
        while self.frame < frame {
            self.now.step(replay);
            self.frame += 1;
        }
    }
}

impl Playback {
    /// Quick to make, and enough to start watching.
    pub(crate) fn of_positions(run: Arc<GhostRun>) -> Self {
        Self { run, splits: Splits::default(), rerun: None, turns: Vec::new() }
    }

    /// Simulates the whole run, so it is for a task.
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
        self.rerun.as_ref().map(|rerun| &rerun.now)
    }

    /// Strafe sync from the start of the clock to `frame`, which is the one last sought.
    pub(crate) fn sync(&self, frame: usize) -> Option<f32> {
        if let Some(moment) = self.moment() {
            return moment.meters.sync();
        }
        let count = self.turns.get(frame)?;
        if count.turning == 0 { None } else { Some(count.synced as f32 / count.turning as f32) }
    }

    /// The run's place at a time on its clock, as a position for a player who has these rules on this level.
    pub(crate) fn position_at(&mut self, seconds: f64, level: &Arc<Level>, rules: Rules) -> Position {
        let frame = self.run.frame_at(seconds).round() as usize;
        self.seek(frame);
        let Some(rerun) = &self.rerun else { return self.state_from_positions(frame).into() };
        let mut simulation = rerun.now.simulation.clone();
        let rules = level.rules_at_start(rules);
        // The clock and the map's delays are counted in ticks, and its entities belong to one loading of it. So the
        // whole game can be handed over only if both are the same.
        let has_same_ticks = rules.movement.tick_interval == rerun.rules.movement.tick_interval;
        let has_same_level = Arc::ptr_eq(simulation.level(), level);
        if !has_same_ticks || !has_same_level {
            return simulation.saved_state().into();
        }
        simulation.change_rules(&rerun.rules, &rules);
        simulation.into()
    }

    fn state_from_positions(&self, index: usize) -> SavedState {
        let ghost = &self.run.ghost;
        let seconds = self.run.seconds_at(index as f64);
        let frame = ghost.frames.get(index).copied().unwrap_or_default();
        // A ghost's velocity is the mean over a tick. At a frame, it is halfway between the ticks around it.
        let half_tick = 0.5 * ghost.tick_interval;
        let (_, before) = ghost.at(seconds - half_tick);
        let (_, after) = ghost.at(seconds + half_tick);
        let velocity = if before == Vec3::ZERO || after == Vec3::ZERO { after } else { before.midpoint(after) };
        let stage = self.splits.stages.iter().rfind(|split| split.seconds <= seconds);
        let checkpoint = self.splits.checkpoints.iter().rfind(|split| split.seconds <= seconds);
        let stage_start = stage.map_or(0.0, |split| split.seconds);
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
            stage_seconds: is_running.then_some(seconds - stage_start),
            identity: None,
            base_velocity: [0.0; 3],
            pushed: false,
            touches: None,
        }
    }
}

/// Without a simulation, a turn in the air is in sync if the one strafe key that is held is on the side of the turn.
fn count_turns(run: &GhostRun) -> Vec<TurnCount> {
    let mut count = TurnCount::default();
    let mut counts = vec![count];
    for (index, [before, after]) in run.ghost.frames.array_windows::<2>().enumerate() {
        let turn = turn_between(before.view.yaw, after.view.yaw);
        let is_timed = index as f64 >= run.ghost.clock_start;
        let is_in_the_air = before.origin.z != after.origin.z && !before.teleports_to(after);
        if is_timed && is_in_the_air && turn != 0.0 {
            count.turning += 1;
            let held = after.buttons;
            if held.has(Buttons::LEFT) == (turn > 0.0) && held.has(Buttons::RIGHT) == (turn < 0.0) {
                count.synced += 1;
            }
        }
        counts.push(count);
    }
    counts
}
