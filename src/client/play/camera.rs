//! Whom the camera follows and where it is: the newest view angles, at a position between the last two ticks.

use super::controls::Controls;
use super::session::Session;
use super::tick::{Clock, tick_share};
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::collision::{Hull, Neighbourhood};
use crate::game::Simulation;
use crate::movement::{Buttons, View};
use crate::runs::Frame;
use bevy::prelude::*;

const CHASE_DISTANCE: f32 = 170.0;
/// Keeps a wall behind the camera from cutting through the picture.
const CAMERA_HULL: Hull = Hull { centre: Vec3::ZERO, reach: Vec3::splat(6.0) };

pub(super) fn plugin(app: &mut App) {
    let follow = follow_player.run_if(in_state(Activity::Surfing));
    app.init_resource::<Surfer>()
        .init_resource::<Viewpoint>()
        .add_systems(Update, follow.in_set(FrameSet::Camera).in_set(InAMap));
}

/// A surfer as this frame shows them. As a resource, the one whom the camera, HUD and sound follow.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Surfer {
    pub origin: Vec3,
    pub eye_height: f32,
    pub view: View,
    pub velocity: Vec3,
    pub buttons: Buttons,
    /// False while time stands still.
    pub is_moving: bool,
}

impl Surfer {
    /// A surfer in motion, from a recorded run or from another player.
    pub fn of_frame(frame: Frame, velocity: Vec3) -> Self {
        let Frame { origin, eye_height, view, buttons } = frame;
        Self { origin, eye_height, view, velocity, buttons, is_moving: true }
    }

    pub fn eyes(&self) -> Vec3 {
        self.origin + Vec3::Z * self.eye_height
    }
}

/// The camera, in Source's axes.
#[derive(Resource, Default)]
pub struct Viewpoint {
    pub position: Vec3,
    pub view: View,
    /// Whether it looks at the surfer, and not through their eyes.
    pub(crate) is_outside: bool,
}

impl Viewpoint {
    /// First person.
    pub(crate) fn of(surfer: &Surfer) -> Self {
        Self { position: surfer.eyes(), view: surfer.view, is_outside: false }
    }

    /// Third person.
    pub(crate) fn behind(surfer: &Surfer, simulation: &Simulation) -> Self {
        let wanted = surfer.eyes() - surfer.view.forward() * CHASE_DISTANCE;
        let trace = simulation.scene(&mut Neighbourhood::default()).trace(CAMERA_HULL, surfer.eyes(), wanted);
        let position = if trace.start_solid { wanted } else { trace.end };
        Self { position, view: surfer.view, is_outside: true }
    }

    /// First or third person, as `debug_thirdperson` asks.
    pub(crate) fn following(surfer: &Surfer, simulation: &Simulation, config: &Config) -> Self {
        if config.debug_thirdperson { Self::behind(surfer, simulation) } else { Self::of(surfer) }
    }
}

fn follow_player(
    mut surfer: ResMut<Surfer>,
    mut viewpoint: ResMut<Viewpoint>,
    session: Res<Session>,
    controls: Res<Controls>,
    config: Res<Config>,
    clock: Res<Clock>,
    fixed: Res<Time<Fixed>>,
) {
    let before = &session.before;
    let now = session.simulation().player();
    let share = tick_share(&clock, &fixed);
    let seconds_since_tick = if clock.is_running { fixed.overstep().as_secs_f32() } else { 0.0 };
    let last_ticks_buttons = if clock.is_running { now.held } else { Buttons::NONE };
    *surfer = Surfer {
        origin: before.origin.lerp(now.origin, share),
        eye_height: before.eye_height().lerp(now.eye_height(), share),
        view: controls.view(seconds_since_tick, &config),
        velocity: now.velocity,
        buttons: controls.buttons() | last_ticks_buttons,
        is_moving: clock.is_running,
    };
    *viewpoint = Viewpoint::following(&surfer, session.simulation(), &config);
}
