//! The order in which the parts of a frame run.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let before_ticks = (FrameSet::Input, FrameSet::Rules, FrameSet::Orders, FrameSet::Plan).chain();
    app.configure_sets(RunFixedMainLoop, before_ticks.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .configure_sets(FixedUpdate, (AfterTick, BetweenTicks).chain().in_set(Tick));
}

/// The parts of a frame, in order. All but the last come before the frame's ticks.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FrameSet {
    /// Reads the keyboard and mouse, and runs binds.
    Input,
    /// Hands changed cvars to the simulation, so that a cvar set on the same line as a restart belongs to the new run.
    Rules,
    /// Runs the handler of each order.
    Orders,
    /// Decides how many ticks this frame has.
    Plan,
    /// In `Update`: places the camera.
    Camera,
}

/// All of `Update` that runs only while a map is open.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InAMap;

/// All of `FixedUpdate` that runs only while the game's time passes.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tick;

/// Systems that see each tick's state and events, once.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfterTick;

/// Systems that give orders or move the player once every other has seen the tick.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BetweenTicks;
