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
        Self { position: if trace.start_solid { wanted } else { trace.end }, view: surfer.view, is_outside: true }
    }
}

fn follow_player(
    (mut surfer, mut viewpoint): (ResMut<Surfer>, ResMut<Viewpoint>),
    (session, controls, config): (Res<Session>, Res<Controls>, Res<Config>),
    (clock, fixed): (Res<Clock>, Res<Time<Fixed>>),
) {
    let (before, now, share) = (&session.before, session.simulation().player(), tick_share(&clock, &fixed));
    *surfer = Surfer {
        origin: before.origin.lerp(now.origin, share),
        eye_height: before.eye_height().lerp(now.eye_height(), share),
        view: controls.view(if clock.is_running { fixed.overstep().as_secs_f32() } else { 0.0 }, &config),
        velocity: now.velocity,
        buttons: controls.buttons() | if clock.is_running { now.held } else { Buttons::NONE },
        is_moving: clock.is_running,
    };
    *viewpoint = if config.debug_thirdperson {
        Viewpoint::behind(&surfer, session.simulation())
    } else {
        Viewpoint::of(&surfer)
    };
}
