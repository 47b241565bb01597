//! The debug view: what the movement code sees, drawn over the world.

use crate::client::play::camera::Viewpoint;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::collision::{Contents, Hull, Neighbourhood, Trace};
use crate::game::Simulation;
use crate::movement::Surface;
use bevy::prelude::*;

/// Across the largest Source map.
const AIM_RANGE: f32 = 56_000.0;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(Update, DebugView.after(FrameSet::Camera).in_set(InAMap));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct DebugView;

pub(super) fn is_on(config: Res<Config>, activity: Res<State<Activity>>) -> bool {
    config.debug_view && *activity == Activity::Surfing
}

/// The trace along the crosshair to whatever stops a player.
pub(crate) fn aim(simulation: &Simulation, viewpoint: &Viewpoint) -> Trace {
    let end = viewpoint.position + viewpoint.view.forward() * AIM_RANGE;
    simulation.scene(&mut Neighbourhood::default()).trace_contents(
        Hull::POINT,
        viewpoint.position,
        end,
        Contents::SOLID,
    )
}

pub(crate) fn surface_colour(surface: Surface) -> Color {
    match surface {
        Surface::Ramp => Color::srgb(0.25, 1.0, 0.35),
        Surface::Floor => Color::srgb(0.4, 0.65, 1.0),
        Surface::Wall | Surface::Ceiling => Color::srgb(1.0, 0.3, 0.3),
    }
}
