//! Puts a rider where the ghost and the other players are, and where the player is when seen from outside.

use super::rider::Rider;
use super::sketch::{Pen, ShownSketch, Sketch, Sketches, speed_colour};
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::replay::ghost::RacedGhost;
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::on_screen::OnScreen;
use crate::client::replay::viewer::Viewer;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::shell::config::Config;
use crate::collision::Neighbourhood;
use crate::game::Simulation;
use crate::movement::{Buttons, STANDING_HULL};
use bevy::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// A ghost fades in between these distances from the camera, so that it never fills the view.
const FIGURE_FADE: Range<f32> = 56.0..288.0;
/// The same for its line, which would otherwise run through the eyes of whoever follows it.
const LINE_FADE: Range<f32> = 160.0..480.0;
const LINE_OPACITY: f32 = 0.8;
/// Keeps the line out of the floors and ramps on which the feet were.
const LINE_LIFT: Vec3 = Vec3::new(0.0, 0.0, 8.0);
const SURFER_COLOUR: Color = Color::srgb(1.0, 0.5, 0.12);
const GHOST_COLOUR: Color = Color::srgba(0.3, 0.85, 1.0, 0.8);
const OTHER_COLOUR: Color = Color::srgba(0.75, 0.42, 1.0, 0.95);
/// A surface that is this near under the hull tilts the board.
const BOARD_REACH: f32 = 24.0;
/// The share of the way to a new lean or strafe that is left after a second.
const LEFT_AFTER_A_SECOND: f32 = 1.0e-5;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<OtherSurfers>()
        .add_systems(Update, (draw_figures, draw_line).after(FrameSet::Camera).in_set(InAMap));
}

/// Players to be drawn beside the ghost, each with their name.
#[derive(Resource, Default)]
pub struct OtherSurfers(pub Vec<(String, Surfer)>);

/// What a figure keeps from frame to frame, so that it moves smoothly.
struct Stance {
    surface_normal: Vec3,
    strafe: f32,
}

impl Default for Stance {
    fn default() -> Self {
        Self { surface_normal: Vec3::Z, strafe: 0.0 }
    }
}

impl Stance {
    /// Goes `share` of the way to the stance of a surfer.
    fn follow(&mut self, surfer: &Surfer, simulation: &Simulation, share: f32) {
        // A recorded place can be a hair inside its ramp.
        let above = surfer.origin + Vec3::Z;
        let near = &mut Neighbourhood::default();
        let trace = simulation.scene(near).trace(STANDING_HULL, above, above - Vec3::Z * BOARD_REACH);
        let normal = trace.hit.map_or(Vec3::Z, |hit| hit.normal);
        self.surface_normal = self.surface_normal.lerp(normal, share).normalize_or(Vec3::Z);
        let strafe = f32::from(surfer.buttons.has(Buttons::LEFT)) - f32::from(surfer.buttons.has(Buttons::RIGHT));
        self.strafe = self.strafe.lerp(strafe, share);
    }
}

fn draw_figures(
    mut sketches: ResMut<Sketches>,
    surfer: Res<Surfer>,
    viewpoint: Res<Viewpoint>,
    raced: Res<RacedGhost>,
    others: Res<OtherSurfers>,
    on_screen: OnScreen,
    time: Res<Time<Real>>,
    mut stances: Local<Vec<Stance>>,
) {
    let faded = |surfer: &Surfer, colour: Color| {
        let distance = surfer.eyes().distance(viewpoint.position);
        let opacity = f32::inverse_lerp(FIGURE_FADE.start, FIGURE_FADE.end, distance).clamp(0.0, 1.0);
        (*surfer, colour.with_alpha(colour.alpha() * opacity))
    };
    let own = if viewpoint.is_outside { Some((*surfer, SURFER_COLOUR)) } else { None };
    let ghost = raced.now.map(|ghost| faded(&ghost, GHOST_COLOUR));
    let others = others.0.iter().map(|(_, other)| Some(faded(other, OTHER_COLOUR)));
    let figures: Vec<Option<(Surfer, Color)>> = [own, ghost].into_iter().chain(others).collect();
    stances.resize_with(figures.len(), default);

    let share = 1.0 - LEFT_AFTER_A_SECOND.powf(time.delta_secs());
    for (figure, stance) in figures.into_iter().zip(stances.iter_mut()) {
        let Some((surfer, colour)) = figure else { continue };
        stance.follow(&surfer, on_screen.simulation(), share);
        if colour.alpha() > 0.0 {
            let Surfer { origin, eye_height, view, velocity, .. } = surfer;
            let Stance { surface_normal, strafe } = *stance;
            Rider { origin, eye_height, view, velocity, surface_normal, strafe, colour }
                .sketch(&mut sketches.this_frame);
        }
    }
}

struct ShownLine {
    run: Arc<GhostRun>,
    _sketch: ShownSketch,
}

/// Draws the line of the replay being watched, or else of the ghost.
fn draw_line(
    raced: Res<RacedGhost>,
    viewer: Option<Res<Viewer>>,
    config: Res<Config>,
    mut sketches: ResMut<Sketches>,
    mut shown: Local<Option<ShownLine>>,
) {
    let run = match (&viewer, &raced.run) {
        (Some(viewer), _) if config.cl_ghost_line => &viewer.playback.run,
        (None, Some(run)) if config.cl_ghost_line && config.cl_ghost => run,
        _ => {
            *shown = None;
            return;
        }
    };
    if shown.as_ref().is_none_or(|line| !Arc::ptr_eq(&line.run, run)) {
        *shown = Some(ShownLine { run: run.clone(), _sketch: sketches.show(line_of(run)) });
    }
}

fn line_of(run: &GhostRun) -> Sketch {
    let mut sketch = Sketch::with_pen(Pen { fade_in: LINE_FADE, ..default() });
    let point = |&(origin, speed): &(Vec3, f32)| (origin + LINE_LIFT, speed_colour(speed).with_alpha(LINE_OPACITY));
    for stretch in &run.line {
        sketch.path(stretch.iter().map(point));
    }
    sketch
}
