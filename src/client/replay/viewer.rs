//! Watching a replay: its clock, its keys, and the free camera. The player's own run waits meanwhile.

use super::ghost_run::GhostRun;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::session::Session;
use crate::client::schedule::FrameSet;
use crate::client::screen::{Activity, Screen, StateSwitch, ViewerCamera};
use crate::client::shell::config::Config;
use crate::movement::Command;
use bevy::prelude::*;
use std::sync::Arc;

const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const SEEK_SECONDS: f64 = 2.0;
/// The free camera flies this many times as fast as a held key asks.
const FLIGHT_SCALE: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let watching = ((follow_keys, advance).chain().before(FrameSet::Camera), follow_replay.in_set(FrameSet::Camera));
    app.add_systems(Update, watching.run_if(in_state(Activity::Watching)))
        .add_systems(OnExit(Activity::Watching), close);
}

/// Exists while the activity is `Watching`.
#[derive(Resource)]
pub struct Viewer {
    pub(crate) run: Arc<GhostRun>,
    /// On the run's clock.
    pub seconds: f64,
    pub(crate) speed: f32,
    pub(crate) paused: bool,
    pub(crate) is_advancing: bool,
    pub(crate) free_position: Vec3,
}

impl Viewer {
    pub(crate) fn new(run: Arc<GhostRun>) -> Self {
        let seconds = run.ghost.span().0;
        Self { run, seconds, speed: 1.0, paused: false, is_advancing: false, free_position: Vec3::ZERO }
    }

    pub(crate) fn seek(&mut self, seconds: f64) {
        let (first, last) = self.run.ghost.span();
        self.seconds = seconds.min(last).max(first);
    }

    /// Playing on from the end starts again.
    pub(crate) fn toggle_pause(&mut self) {
        let (first, last) = self.run.ghost.span();
        self.paused ^= true;
        if !self.paused && self.seconds >= last {
            self.seconds = first;
        }
    }

    pub(crate) fn change_speed(&mut self, steps: isize) {
        let now = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or_default();
        self.speed = SPEEDS[now.saturating_add_signed(steps).min(SPEEDS.len() - 1)];
    }
}

/// Opens the viewer on a run of the open map.
pub(crate) fn start_watching(run: Arc<GhostRun>, screen: &mut Screen, commands: &mut Commands) {
    commands.insert_resource(Viewer::new(run));
    screen.activity.set(Activity::Watching);
}

pub(crate) fn next_camera(camera: &mut StateSwitch<ViewerCamera>) {
    camera.set(match camera.get() {
        ViewerCamera::FirstPerson => ViewerCamera::Chase,
        ViewerCamera::Chase => ViewerCamera::Free,
        ViewerCamera::Free => ViewerCamera::FirstPerson,
    });
}

fn follow_keys(
    mut viewer: ResMut<Viewer>,
    keys: Res<ButtonInput<KeyCode>>,
    mut screen: Screen,
    mut camera: StateSwitch<ViewerCamera>,
) {
    if !screen.is_playing() {
        return;
    }
    for key in keys.get_just_pressed() {
        let now = viewer.seconds;
        match key {
            KeyCode::Space => viewer.toggle_pause(),
            KeyCode::ArrowLeft => viewer.seek(now - SEEK_SECONDS),
            KeyCode::ArrowRight => viewer.seek(now + SEEK_SECONDS),
            KeyCode::ArrowUp => viewer.change_speed(1),
            KeyCode::ArrowDown => viewer.change_speed(-1),
            KeyCode::KeyC => next_camera(&mut camera),
            KeyCode::Backspace => screen.activity.set(Activity::Surfing),
            _ => {}
        }
    }
}

fn advance(
    (mut viewer, mut controls): (ResMut<Viewer>, ResMut<Controls>),
    (time, config, viewpoint): (Res<Time<Real>>, Res<Config>, Res<Viewpoint>),
    (screen, camera): (Screen, Res<State<ViewerCamera>>),
) {
    /// A stall, or the load of the map, does not skip part of the replay.
    const LONGEST_FRAME: f32 = 0.25;
    let elapsed = time.delta_secs().min(LONGEST_FRAME);
    viewer.is_advancing = !viewer.paused && screen.is_playing();
    if viewer.is_advancing {
        let wanted = viewer.seconds + f64::from(elapsed * viewer.speed);
        viewer.seek(wanted);
        viewer.paused = viewer.seconds < wanted;
    }
    if *camera == ViewerCamera::Free {
        let Command { view, forward_move, side_move, .. } = controls.take_command(elapsed, &config);
        viewer.free_position +=
            (view.forward() * forward_move + view.flat_axes().1 * side_move) * FLIGHT_SCALE * elapsed;
    } else {
        viewer.free_position = viewpoint.position;
        controls.snap(viewpoint.view);
    }
}

fn follow_replay(
    (mut surfer, mut viewpoint): (ResMut<Surfer>, ResMut<Viewpoint>),
    (viewer, camera): (Res<Viewer>, Res<State<ViewerCamera>>),
    (session, controls, config): (Res<Session>, Res<Controls>, Res<Config>),
) {
    *surfer = Surfer { is_moving: viewer.is_advancing, ..viewer.run.at(viewer.seconds) };
    *viewpoint = match **camera {
        ViewerCamera::FirstPerson => Viewpoint::of(&surfer),
        ViewerCamera::Chase => Viewpoint::behind(&surfer, session.simulation()),
        ViewerCamera::Free => {
            Viewpoint { position: viewer.free_position, view: controls.view(0.0, &config), is_outside: true }
        }
    };
}

/// Gives the player their own view back, without the keys that were pressed for the viewer.
fn close(session: Res<Session>, mut controls: ResMut<Controls>, mut commands: Commands) {
    commands.remove_resource::<Viewer>();
    controls.snap(session.simulation().view());
    controls.forget_taps();
}
