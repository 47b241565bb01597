//! The part of a simulation that is kept between launches: the player, their clock and name, and the triggers on them.
//!
//! It refers to nothing of the map by index, so it also fits a later version of the map, and other rules.

use super::entities::SavedTouch;
use super::program::Symbol;
use super::{Level, Phase, Simulation, Start};
use crate::files::limits;
use crate::map::Track;
use crate::movement::{Player, View};
use crate::settings::Rules;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedState {
    pub origin: [f32; 3],
    pub velocity: [f32; 3],
    pub pitch: f32,
    pub yaw: f32,
    pub ducked: bool,
    pub gravity_scale: f32,
    pub track: Track,
    pub stage: u32,
    pub checkpoint: u32,
    /// Whether the run began at the track's start and has missed no stage.
    pub complete: bool,
    /// `None` while that clock is not running.
    pub run_seconds: Option<f64>,
    pub stage_seconds: Option<f64>,
    /// The name and class that the map's filters test. `None` for those that the track starts with.
    pub identity: Option<(String, String)>,
    /// What a push or a booster is giving the player.
    #[serde(default)]
    pub base_velocity: [f32; 3],
    /// Whether a push gave it, and so will again.
    #[serde(default)]
    pub pushed: bool,
    /// `None` if they are not known.
    #[serde(default)]
    pub touches: Option<Vec<SavedTouch>>,
}

impl SavedState {
    /// Whether a game could have been in this state. A stored one is checked before it is used.
    pub fn is_in_range(&self) -> bool {
        /// A player who falls out of a map goes on far past its edge.
        const LARGEST: f32 = 100.0 * limits::COORDINATE;
        let others = [self.yaw, self.gravity_scale];
        let mut numbers = self.origin.iter().chain(&self.velocity).chain(&self.base_velocity).chain(&others);
        let touches = self.touches.as_deref().unwrap_or_default();
        let mut clocks = self.run_seconds.iter().chain(&self.stage_seconds);
        numbers.all(|number| number.abs() <= LARGEST)
            && clocks.all(|seconds| seconds.abs() <= f64::from(LARGEST))
            && self.pitch.abs() <= View::MAX_PITCH
            && touches.len() <= SavedTouch::MOST
            && touches.iter().all(SavedTouch::is_in_range)
    }
}

#[doc(hidden)]
impl Simulation {
    pub fn saved_state(&self) -> SavedState {
        let player = self.player();
        let timer = self.timer();
        let identity = self.state.entities.player_entity;
        let text = |symbol| self.level().program.symbols.text(symbol).to_owned();
        SavedState {
            origin: player.origin.into(),
            velocity: player.velocity.into(),
            pitch: player.view.pitch,
            yaw: player.view.yaw,
            ducked: player.ducked,
            gravity_scale: player.gravity_scale,
            track: timer.track,
            stage: timer.stage,
            checkpoint: timer.checkpoint,
            complete: timer.complete,
            run_seconds: if timer.is_running() { Some(self.run_seconds()) } else { None },
            stage_seconds: self.stage_seconds(),
            identity: Some((text(identity.name), text(identity.class))),
            base_velocity: player.base_velocity.into(),
            pushed: player.pushed,
            touches: Some(self.saved_touches()),
        }
    }

    /// A game with the player as saved, lifted out of any solid. The map's entities start afresh, but for the
    /// triggers that the player was in.
    pub fn resumed(level: Arc<Level>, rules: Rules, saved: &SavedState) -> Self {
        let first_stage = if saved.complete { 1 } else { saved.stage };
        let mut fresh =
            Self::starting(level.clone(), rules, Start { track: saved.track, stage: first_stage, ..Start::default() });
        let state = &mut fresh.state;
        let ticks_ago = |seconds: f64| -seconds / f64::from(state.avatar.rules.movement.tick_interval);
        state.timer = super::Timer::new(saved.track, first_stage);
        state.timer.phase =
            saved.run_seconds.map_or(Phase::Idle, |seconds| Phase::Running { since: ticks_ago(seconds) });
        state.timer.left_stage = saved.stage_seconds.map(ticks_ago);
        state.timer.stage = saved.stage;
        state.timer.checkpoint = saved.checkpoint;
        let view = View { pitch: saved.pitch, yaw: saved.yaw };
        let mut player = Player::new(saved.origin.into(), view, state.avatar.rules.movement.size);
        player.velocity = saved.velocity.into();
        player.gravity_scale = saved.gravity_scale;
        player.ducked = saved.ducked;
        player.duck_progress = f32::from(saved.ducked);
        player.base_velocity = saved.base_velocity.into();
        player.pushed = saved.pushed;
        state.avatar.player = player;

        let mut resumed = fresh.moved_to(level.clone(), rules);
        if let Some((name, class)) = &saved.identity {
            let symbols = &level.program.symbols;
            let identity = &mut resumed.state.entities.player_entity;
            identity.name = symbols.find(name).unwrap_or(Symbol::NONE);
            identity.class = symbols.find(class).unwrap_or(Symbol::PLAYER);
        }
        match &saved.touches {
            Some(touches) => resumed.game().run_logic(|logic| logic.restore_touches(touches)),
            None => resumed.game().run_logic(|logic| logic.assume_touches()),
        }
        resumed
    }

    /// How many clones of it fit in the memory that is allowed for copies. At least one.
    pub fn copies_allowed(&self) -> usize {
        /// A generous figure for an entity's state, its body and the counts of its outputs.
        const BYTES_AN_ENTITY: usize = 256;
        let bytes = size_of::<Self>() + self.level().map().entities.len() * BYTES_AN_ENTITY;
        (limits::SIMULATION_COPIES_BYTES / bytes).max(1)
    }
}
