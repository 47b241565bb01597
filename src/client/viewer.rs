//! Watching a replay: its clock, its keys, and the free camera. The player's own run waits meanwhile.

use super::Stage;
use super::background::Job;
use super::camera::Eye;
use super::config::{Config, Order};
use super::ghost::{Rival, Route};
use super::input::Controls;
use super::loading::{Loading, Purpose};
use super::notices::{Notices, Tone};
use super::screen::Screen;
use super::session::Session;
use crate::files::Result;
use crate::movement::Command;
use crate::runs::Ghost;
use crate::settings::Action;
use bevy::prelude::*;
use std::path::Path;
use std::sync::Arc;

const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const SEEK_SECONDS: f64 = 2.0;
/// The free camera flies this many times as fast as a held key asks.
const FLIGHT_SCALE: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let watching = (follow_keys, advance).chain().distributive_run_if(resource_exists::<Viewer>);
    app.add_systems(Update, (follow_orders, watching, free_the_pointer).chain().before(Stage::Camera));
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CameraMode {
    FirstPerson,
    Chase,
    Free,
}

#[derive(Resource)]
pub struct Viewer {
    pub(super) route: Arc<Route>,
    /// On the run's clock.
    pub seconds: f64,
    pub(super) speed: f32,
    pub(super) paused: bool,
    pub(super) is_advancing: bool,
    pub(super) camera: CameraMode,
    pub(super) free_position: Vec3,
}

impl Viewer {
    pub(super) fn new(route: Arc<Route>) -> Self {
        let (seconds, camera) = (route.ghost.span().0, CameraMode::FirstPerson);
        Self { route, seconds, speed: 1.0, paused: false, is_advancing: false, camera, free_position: Vec3::ZERO }
    }

    pub(super) fn seek(&mut self, seconds: f64) {
        let (first, last) = self.route.ghost.span();
        self.seconds = seconds.min(last).max(first);
    }

    /// Playing on from the end starts again.
    pub(super) fn toggle_pause(&mut self) {
        let (first, last) = self.route.ghost.span();
        self.paused ^= true;
        if !self.paused && self.seconds >= last {
            self.seconds = first;
        }
    }

    pub(super) fn change_speed(&mut self, steps: isize) {
        let now = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or_default();
        self.speed = SPEEDS[now.saturating_add_signed(steps).min(SPEEDS.len() - 1)];
    }

    pub(super) fn next_camera(&mut self) {
        self.camera = match self.camera {
            CameraMode::FirstPerson => CameraMode::Chase,
            CameraMode::Chase => CameraMode::Free,
            CameraMode::Free => CameraMode::FirstPerson,
        };
    }
}

/// Reads a replay, ours or a shavit timer's.
pub fn open_replay(path: &Path) -> Result<Arc<Route>> {
    Ok(Route::new(Ghost::load(path)?, "Replay"))
}

fn follow_orders(
    mut orders: MessageReader<Order>,
    mut opening: Local<Job<Arc<Route>>>,
    (rival, session, config): (Res<Rival>, Option<Res<Session>>, Res<Config>),
    (mut loading, mut notices, mut screen): (ResMut<Loading>, ResMut<Notices>, ResMut<Screen>),
    mut commands: Commands,
) {
    let mut route = None;
    for order in orders.read() {
        match (**order).clone() {
            Action::Watch(Some(file)) => *opening = Job::start(move || open_replay(Path::new(&file))),
            Action::Watch(None) if rival.route.is_none() => {
                notices.show("There is no run to watch yet: finish the map first")
            }
            Action::Watch(None) => route = rival.route.clone(),
            _ => {}
        }
    }
    match opening.take() {
        Some(Ok(opened)) if session.is_some_and(|session| opened.is_on(session.level())) => route = Some(opened),
        Some(Ok(opened)) => loading.begin(opened.ghost.map_source.clone(), Purpose::Watch(opened), &config),
        Some(Err(error)) => notices.error(&error),
        None => {}
    }
    if let Some(route) = route {
        (screen.menu, screen.console) = (None, false);
        notices.print(Tone::Plain, &format!("Watching: {}", route.title));
        commands.insert_resource(Viewer::new(route));
    }
}

fn follow_keys(
    mut viewer: ResMut<Viewer>,
    keys: Res<ButtonInput<KeyCode>>,
    screen: Res<Screen>,
    mut commands: Commands,
) {
    for key in keys.get_just_pressed().filter(|_| screen.is_playing()) {
        let now = viewer.seconds;
        match key {
            KeyCode::Space => viewer.toggle_pause(),
            KeyCode::ArrowLeft => viewer.seek(now - SEEK_SECONDS),
            KeyCode::ArrowRight => viewer.seek(now + SEEK_SECONDS),
            KeyCode::ArrowUp => viewer.change_speed(1),
            KeyCode::ArrowDown => viewer.change_speed(-1),
            KeyCode::KeyC => viewer.next_camera(),
            KeyCode::Backspace => commands.remove_resource::<Viewer>(),
            _ => {}
        }
    }
}

fn advance(
    (mut viewer, mut controls): (ResMut<Viewer>, ResMut<Controls>),
    (time, screen, config, eye): (Res<Time<Real>>, Res<Screen>, Res<Config>, Res<Eye>),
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
    if viewer.camera == CameraMode::Free {
        let Command { view, forward_move, side_move, .. } = controls.take_command(elapsed, &config);
        viewer.free_position +=
            (view.forward() * forward_move + view.flat_axes().1 * side_move) * FLIGHT_SCALE * elapsed;
    } else {
        viewer.free_position = eye.position;
        controls.snap(eye.view);
    }
}

/// The pointer is free for the viewer's buttons, except while it steers the free camera.
fn free_the_pointer(
    (viewer, session): (Option<Res<Viewer>>, Option<Res<Session>>),
    (mut screen, mut controls): (ResMut<Screen>, ResMut<Controls>),
    mut was_watching: Local<bool>,
) {
    screen.pointing = viewer.as_ref().is_some_and(|viewer| viewer.camera != CameraMode::Free);
    let has_left = std::mem::replace(&mut *was_watching, viewer.is_some()) && viewer.is_none();
    if let Some(session) = session.filter(|_| has_left) {
        controls.snap(session.simulation().view());
        controls.forget_taps();
    }
}
