//! The fixed loop: the one place where the window's player is moved.

use super::controls::Controls;
use super::session::Session;
use crate::client::schedule::{AfterTick, FrameSet, Tick};
use crate::client::screen::{Activity, MapLoad, Screen};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::game::Event;
use crate::movement::Buttons;
use crate::runs::{FinishedRun, Practice};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Clock>()
        .init_resource::<Finished>()
        .configure_sets(FixedUpdate, Tick.run_if(is_due))
        .add_systems(RunFixedMainLoop, plan_ticks.in_set(FrameSet::Plan).run_if(resource_exists::<Session>))
        .add_systems(FixedUpdate, (step.in_set(Tick).before(AfterTick), print_events.in_set(AfterTick)));
}

#[derive(Resource, Default)]
pub(crate) struct Clock {
    /// Whether the game's time passes this frame.
    pub is_running: bool,
}

/// The stages and runs that the last tick finished, and that count.
#[derive(Resource, Default)]
pub(crate) struct Finished(pub Vec<FinishedRun>);

/// How far this frame is from the last tick to the next, from 0 to 1.
pub(crate) fn tick_share(clock: &Clock, fixed: &Time<Fixed>) -> f32 {
    if clock.is_running { fixed.overstep_fraction().min(1.0) } else { 1.0 }
}

fn is_due(clock: Res<Clock>, session: Option<Res<Session>>) -> bool {
    session.is_some_and(|session| clock.is_running || session.ticks_owed > 0)
}

pub(super) fn plan_ticks(
    controls: Res<Controls>,
    mut clock: ResMut<Clock>,
    mut fixed: ResMut<Time<Fixed>>,
    mut game_time: ResMut<Time<Virtual>>,
    mut session: ResMut<Session>,
    config: Res<Config>,
    map_load: Res<State<MapLoad>>,
    screen: Screen,
) {
    if controls.buttons() != Buttons::NONE {
        session.awaits_key = false;
    }
    // Only a run that is practice already may be frozen, so a key that failed to load stops no clock.
    let is_frozen = controls.holds_a_load_key && session.is_practice();
    let is_held = session.paused || session.awaits_key || is_frozen;
    let is_surfing = screen.activity.get() == Activity::Surfing;
    clock.is_running = !screen.stops_time() && !is_held && is_surfing && *map_load == MapLoad::Idle;
    game_time.set_relative_speed(config.host_timescale);
    fixed.set_timestep_seconds(session.simulation().rules().movement.tick_interval.into());
}

/// During a tick: the share of this frame's time that comes after the tick's end.
fn frame_left(fixed: &Time<Fixed>, game_time: &Time<Virtual>) -> f32 {
    if game_time.delta().is_zero() { 0.0 } else { fixed.overstep().div_duration_f32(game_time.delta()).min(1.0) }
}

fn step(
    mut session: ResMut<Session>,
    mut controls: ResMut<Controls>,
    mut finished: ResMut<Finished>,
    config: Res<Config>,
    clock: Res<Clock>,
    fixed: Res<Time<Fixed>>,
    game_time: Res<Time<Virtual>>,
) {
    if session.paused || config.host_timescale != 1.0 {
        session.attempt.mark_practice(Practice::SlowedTime);
    }
    session.ticks_owed = session.ticks_owed.saturating_sub(1);
    session.before = *session.simulation().player();
    // A single tick that is run while time stands still gets the whole turn.
    let frame_left = if clock.is_running { frame_left(&fixed, &game_time) } else { 0.0 };
    let tick_interval = session.simulation().rules().movement.tick_interval;
    let command = controls.take_command(tick_interval, frame_left, &config);
    finished.0 = session.attempt.step(command);
    if session.simulation().teleported() {
        // The camera must not glide through the teleport.
        session.before = *session.simulation().player();
    }
    for event in session.simulation().events() {
        if let Event::Teleport { view: Some(view) } = event {
            controls.snap(*view);
        }
    }
}

fn print_events(
    session: Res<Session>,
    config: Res<Config>,
    mut notices: ResMut<Notices>,
    mut last_events: Local<Vec<Event>>,
) {
    let simulation = session.simulation();
    // An event that lasts, such as touching a ramp, is printed once.
    for event in simulation.events().iter().filter(|event| !last_events.contains(event)) {
        if *event == Event::OutputLoop {
            notices.show("The map's outputs loop without a delay, and were cut off");
        } else if config.developer > 0
            && let Some(word) = event.word()
        {
            let [x, y, z] = simulation.origin();
            notices.print(LineKind::Plain, &format!("tick {}: {word} at {x:.1} {y:.1} {z:.1}", simulation.tick()));
        }
    }
    simulation.events().clone_into(&mut last_events);
}
