//! Whom the camera follows and where it is: the newest view angles, at a position between the last two ticks.

use super::Stage;
use super::config::Config;
use super::input::Controls;
use super::session::Session;
use super::tick::Clock;
use super::viewer::{CameraMode, Viewer};
use crate::collision::{Hull, Neighbourhood};
use crate::game::Simulation;
use crate::movement::{Buttons, View};
use bevy::prelude::*;

const CHASE_DISTANCE: f32 = 170.0;
/// Keeps a wall behind the camera from cutting through the picture.
const CAMERA_HULL: Hull = Hull { centre: Vec3::ZERO, reach: Vec3::splat(6.0) };

pub(super) fn plugin(app: &mut App) {
    let follow =
        (follow_player.run_if(not(resource_exists::<Viewer>)), follow_replay.run_if(resource_exists::<Viewer>));
    app.init_resource::<Subject>()
        .init_resource::<Eye>()
        .add_systems(Update, follow.in_set(Stage::Camera).run_if(resource_exists::<Session>));
}

/// A surfer as this frame shows them. As a resource, the one whom the camera, HUD and sound follow.
#[derive(Resource, Clone, Copy, Default)]
pub(super) struct Subject {
    pub origin: Vec3,
    pub eye_height: f32,
    pub view: View,
    pub velocity: Vec3,
    pub buttons: Buttons,
    /// False while time stands still.
    pub is_moving: bool,
}

impl Subject {
    pub fn eyes(&self) -> Vec3 {
        self.origin + Vec3::Z * self.eye_height
    }
}

/// The camera, in Source's axes.
#[derive(Resource, Default)]
pub struct Eye {
    pub position: Vec3,
    pub view: View,
    /// Whether it looks at the subject, and not through their eyes.
    pub(super) is_outside: bool,
}

impl Eye {
    fn of(subject: &Subject) -> Self {
        Self { position: subject.eyes(), view: subject.view, is_outside: false }
    }

    fn behind(subject: &Subject, simulation: &Simulation) -> Self {
        let wanted = subject.eyes() - subject.view.forward() * CHASE_DISTANCE;
        let trace = simulation.scene(&mut Neighbourhood::default()).trace(CAMERA_HULL, subject.eyes(), wanted);
        Self { position: if trace.start_solid { wanted } else { trace.end }, view: subject.view, is_outside: true }
    }
}

/// How far this frame is from the last tick to the next, from 0 to 1.
pub(super) fn tick_share(clock: &Clock, fixed: &Time<Fixed>) -> f32 {
    if clock.is_running { fixed.overstep_fraction().min(1.0) } else { 1.0 }
}

fn follow_player(
    (mut subject, mut eye): (ResMut<Subject>, ResMut<Eye>),
    (session, controls, config): (Res<Session>, Res<Controls>, Res<Config>),
    (clock, fixed): (Res<Clock>, Res<Time<Fixed>>),
) {
    let (before, now, share) = (&session.before, session.simulation().player(), tick_share(&clock, &fixed));
    *subject = Subject {
        origin: before.origin.lerp(now.origin, share),
        eye_height: before.eye_height().lerp(now.eye_height(), share),
        view: controls.view(if clock.is_running { fixed.overstep().as_secs_f32() } else { 0.0 }, &config),
        velocity: now.velocity,
        buttons: controls.buttons() | if clock.is_running { now.held } else { Buttons::NONE },
        is_moving: clock.is_running,
    };
    *eye = if config.debug_thirdperson { Eye::behind(&subject, session.simulation()) } else { Eye::of(&subject) };
}

fn follow_replay(
    (mut subject, mut eye): (ResMut<Subject>, ResMut<Eye>),
    (viewer, session, controls, config): (Res<Viewer>, Res<Session>, Res<Controls>, Res<Config>),
) {
    *subject = Subject { is_moving: viewer.is_advancing, ..viewer.route.at(viewer.seconds) };
    *eye = match viewer.camera {
        CameraMode::FirstPerson => Eye::of(&subject),
        CameraMode::Chase => Eye::behind(&subject, session.simulation()),
        CameraMode::Free => Eye { position: viewer.free_position, view: controls.view(0.0, &config), is_outside: true },
    };
}
