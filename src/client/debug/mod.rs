//! The debug view: what the movement code sees, drawn over the world.

mod player;
mod surroundings;

use super::Stage;
use super::camera::Eye;
use super::config::Config;
use super::session::Session;
use super::viewer::Viewer;
use crate::collision::{Contents, Hull, Neighbourhood, Trace};
use crate::game::Simulation;
use crate::movement::Surface;
use bevy::prelude::*;

/// Across the largest Source map.
const AIM_RANGE: f32 = 56_000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((player::plugin, surroundings::plugin))
        .configure_sets(Update, DebugView.after(Stage::Camera).run_if(resource_exists::<Session>));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct DebugView;

fn is_on(config: Res<Config>, viewer: Option<Res<Viewer>>) -> bool {
    config.debug_view && viewer.is_none()
}

/// The trace along the crosshair to whatever stops a player.
pub(super) fn aim(simulation: &Simulation, eye: &Eye) -> Trace {
    let end = eye.position + eye.view.forward() * AIM_RANGE;
    simulation.scene(&mut Neighbourhood::default()).trace_contents(Hull::POINT, eye.position, end, Contents::SOLID)
}

pub(super) fn surface_colour(surface: Surface) -> Color {
    match surface {
        Surface::Ramp => Color::srgb(0.25, 1.0, 0.35),
        Surface::Floor => Color::srgb(0.4, 0.65, 1.0),
        Surface::Wall | Surface::Ceiling => Color::srgb(1.0, 0.3, 0.3),
    }
}
