//! Watching a replay: its clock, its controls, and the free camera. The player's own run waits meanwhile.

use super::ghost_run::GhostRun;
use super::playback::Playback;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::positions::PracticeFile;
use crate::client::play::practice::Teleporter;
use crate::client::play::session::{LevelChanged, Session};
use crate::client::schedule::FrameSet;
use crate::client::screen::{Activity, Page, Screen, StateSwitch, ViewerCamera};
use crate::client::shell::config::Config;
use crate::movement::Command;
use crate::settings::ViewerAction;
use bevy::prelude::*;
use std::ops::Range;
use std::sync::Arc;

const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// The free camera flies this many times as fast as a held key asks.
const FLIGHT_SCALE: f32 = 4.0;
/// Going back a stage within this long of its start goes to the one before, as skipping back a song does.
const STAGE_BACK_GRACE: f64 = 1.0;
/// A time that is this near a whole frame is that frame, whatever rounding did to it.
const FRAME_ROUNDING: f64 = 1e-6;

pub(super) fn plugin(app: &mut App) {
    let before_camera = (simulate, advance).chain().before(FrameSet::Camera);
    let watching = (before_camera, follow_replay.in_set(FrameSet::Camera));
    app.add_systems(Update, watching.run_if(in_state(Activity::Watching)))
        .add_systems(OnExit(Activity::Watching), close)
        .add_observer(simulate_again);
}

/// Exists while the activity is `Watching`.
#[derive(Resource)]
pub struct Viewer {
    pub playback: Playback,
    /// On the run's clock.
    pub seconds: f64,
    pub(crate) speed: f32,
    pub(crate) paused: bool,
    /// Whether leaving goes back to the review, from which it was opened.
    returns_to_review: bool,
    /// On the run's clock: where it closes by itself.
    closes_at: Option<f64>,
    is_advancing: bool,
    free_position: Vec3,
    simulating: Task,
}

impl Viewer {
    pub(crate) fn new(run: Arc<GhostRun>) -> Self {
        let (first, _) = run.ghost.span();
        Self {
            seconds: first,
            playback: Playback::of_positions(run),
            speed: 1.0,
            paused: false,
            returns_to_review: false,
            closes_at: None,
            is_advancing: false,
            free_position: Vec3::ZERO,
            simulating: default(),
        }
    }

    /// A viewer that starts at a place of the review.
    pub(crate) fn from_review(run: Arc<GhostRun>, seconds: f64) -> Self {
        let mut viewer = Self { returns_to_review: true, ..Self::new(run) };
        viewer.seek(seconds);
        viewer
    }

    /// A viewer that shows a stretch of the run's clock, and then closes.
    pub(crate) fn of_a_part(run: Arc<GhostRun>, part: Range<f64>) -> Self {
        let mut viewer = Self { closes_at: Some(part.end), ..Self::new(run) };
        viewer.seek(part.start);
        viewer
    }

    /// Opens it. Its run must be of the open map.
    pub(crate) fn open(self, screen: &mut Screen, commands: &mut Commands) {
        commands.insert_resource(self);
        screen.activity.set(Activity::Watching);
    }

    /// Whether the splits, doors and meters are there yet.
    pub fn is_ready(&self) -> bool {
        self.simulating.has_started() && !self.simulating.is_running()
    }

    /// The frame that the picture leads up to.
    pub(crate) fn frame(&self) -> usize {
        (self.playback.run.frame_at(self.seconds) - FRAME_ROUNDING).ceil() as usize
    }

    /// How far the picture is from the frame before to that one, from 0 to 1.
    pub(crate) fn tick_share(&self) -> f32 {
        (self.playback.run.frame_at(self.seconds) + 1.0 - self.frame() as f64).min(1.0) as f32
    }

    fn seek(&mut self, seconds: f64) {
        let (first, last) = self.playback.run.ghost.span();
        self.seconds = seconds.min(last).max(first);
    }

    /// Playing on from the end starts again.
    fn toggle_pause(&mut self) {
        let (first, last) = self.playback.run.ghost.span();
        self.paused = !self.paused;
        if !self.paused && self.seconds >= last {
            self.seconds = first;
        }
    }

    fn step_ticks(&mut self, ticks: i32) {
        self.paused = true;
        let frame = self.playback.run.frame_at(self.seconds).round() + f64::from(ticks);
        self.seek(self.playback.run.seconds_at(frame));
    }

    /// Goes to the next stage or checkpoint, or the one before. The run's start and end count as such.
    fn step_stage(&mut self, steps: isize) {
        let (first, last) = self.playback.run.ghost.span();
        let splits = &self.playback.splits;
        let marks = splits.stages.iter().chain(&splits.checkpoints).map(|split| split.seconds);
        let seconds = if steps > 0 {
            marks.filter(|&mark| mark > self.seconds).fold(last, f64::min)
        } else {
            marks.filter(|&mark| mark < self.seconds - STAGE_BACK_GRACE).fold(first, f64::max)
        };
        self.seek(seconds);
    }

    fn change_speed(&mut self, steps: isize) {
        let now = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or_default();
        self.speed = SPEEDS[now.saturating_add_signed(steps).min(SPEEDS.len() - 1)];
    }
}

pub(crate) fn control(
    In(action): In<ViewerAction>,
    mut viewer: ResMut<Viewer>,
    mut camera: StateSwitch<ViewerCamera>,
    mut player: Teleporter,
    file: PracticeFile,
    config: Res<Config>,
) {
    let now = viewer.seconds;
    match action {
        ViewerAction::TogglePause => viewer.toggle_pause(),
        ViewerAction::Seek { seconds } => viewer.seek(now + seconds),
        ViewerAction::StepTicks(ticks) => viewer.step_ticks(ticks),
        ViewerAction::StepStage(steps) => viewer.step_stage(steps),
        ViewerAction::ChangeSpeed(steps) => viewer.change_speed(steps),
        ViewerAction::NextCamera => camera.set(camera_after(camera.get())),
        ViewerAction::SavePosition => {
            let position = viewer.playback.position_at(now, player.session.level(), config.rules);
            file.save(position, &mut player.session, &mut player.notices);
        }
        ViewerAction::Practise => {
            let position = viewer.playback.position_at(now, player.session.level(), config.rules);
            file.practise(position, &mut player);
        }
        ViewerAction::Leave => {
            player.screen.activity.set(Activity::Surfing);
            if viewer.returns_to_review {
                player.screen.open(Page::Review);
            }
        }
    }
}

fn camera_after(camera: ViewerCamera) -> ViewerCamera {
    match camera {
        ViewerCamera::FirstPerson => ViewerCamera::Chase,
        ViewerCamera::Chase => ViewerCamera::Free,
        ViewerCamera::Free => ViewerCamera::FirstPerson,
    }
}

fn simulate(mut viewer: ResMut<Viewer>, session: Res<Session>, tasks: Res<Tasks>) {
    if !viewer.simulating.has_started() {
        let run = viewer.playback.run.clone();
        let level = session.level().clone();
        viewer.simulating = tasks.start(move |_| Ok(Playback::new(run, &level)), take_playback);
    }
}

fn take_playback(In(playback): In<Playback>, mut viewer: ResMut<Viewer>) {
    viewer.playback = playback;
}

fn simulate_again(_: On<LevelChanged>, viewer: Option<ResMut<Viewer>>) {
    if let Some(mut viewer) = viewer {
        viewer.playback = Playback::of_positions(viewer.playback.run.clone());
        viewer.simulating = Task::default();
    }
}

fn advance(
    mut viewer: ResMut<Viewer>,
    mut controls: ResMut<Controls>,
    time: Res<Time<Real>>,
    config: Res<Config>,
    viewpoint: Res<Viewpoint>,
    mut screen: Screen,
    camera: Res<State<ViewerCamera>>,
) {
    /// A stall, or the load of the map, does not skip part of the replay.
    const LONGEST_FRAME: f32 = 0.25;
    let elapsed = time.delta_secs().min(LONGEST_FRAME);
    viewer.is_advancing = !viewer.paused && screen.is_playing();
    if viewer.is_advancing {
        let wanted = viewer.seconds + f64::from(elapsed * viewer.speed);
        viewer.seek(wanted);
        // Seeking stops short only at the end of the run.
        viewer.paused = viewer.seconds < wanted;
    }
    if viewer.closes_at.is_some_and(|end| viewer.seconds >= end) {
        screen.activity.set(Activity::Surfing);
    }
    let frame = viewer.frame();
    viewer.playback.seek(frame);
    if *camera == ViewerCamera::Free {
        let Command { view, forward_move, side_move, .. } = controls.take_command(elapsed, 0.0, &config);
        let (_, right) = view.flat_axes();
        let wished_velocity = view.forward() * forward_move + right * side_move;
        viewer.free_position += wished_velocity * FLIGHT_SCALE * elapsed;
    } else {
        // The free camera starts from wherever the last one was.
        viewer.free_position = viewpoint.position;
        controls.snap(viewpoint.view);
    }
}

fn follow_replay(
    mut surfer: ResMut<Surfer>,
    mut viewpoint: ResMut<Viewpoint>,
    viewer: Res<Viewer>,
    camera: Res<State<ViewerCamera>>,
    session: Res<Session>,
    controls: Res<Controls>,
    config: Res<Config>,
) {
    *surfer = Surfer { is_moving: viewer.is_advancing, ..viewer.playback.run.at(viewer.seconds) };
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
