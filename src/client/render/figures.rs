//! The little surfer that stands for the ghost, and for whoever the camera looks at from outside.

use super::axes::to_bevy;
use super::sketch::{Sketch, Sketches, speed_colour};
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::session::Session;
use crate::client::replay::ghost::RacedGhost;
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::viewer::Viewer;
use crate::client::schedule::FrameSet;
use crate::client::shell::config::Config;
use crate::movement::STANDING_EYES;
use bevy::prelude::*;
use std::f32::consts::TAU;

/// Nearer than this, the ghost would fill the view.
const GHOST_TOO_CLOSE: f32 = 72.0;
/// The figure is made of eggs, facing +X: each one's centre, its radii, and how dark it is.
const PARTS: [([f32; 3], [f32; 3], f32); 7] = [
    ([0.0, 0.0, 1.5], [26.0, 9.0, 1.5], 0.0),   // board
    ([3.0, 4.5, 16.0], [4.0, 4.0, 15.0], 0.45), // legs
    ([-3.0, -4.5, 16.0], [4.0, 4.0, 15.0], 0.45),
    ([0.0, 0.0, 38.0], [6.0, 9.0, 13.5], 0.0),   // body
    ([0.0, 11.5, 36.0], [2.8, 2.8, 11.0], 0.25), // arms
    ([0.0, -11.5, 36.0], [2.8, 2.8, 11.0], 0.25),
    ([0.0, 0.0, 56.0], [6.0, 6.0, 6.0], 0.0), // head
];
const SIDES: u8 = 16;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (pose, draw_line).after(FrameSet::Camera).run_if(resource_exists::<Session>));
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Figure {
    Surfer,
    Ghost,
}

fn spawn(mut sketches: Sketches) {
    for (figure, colour) in
        [(Figure::Surfer, Color::srgb(1.0, 0.62, 0.2)), (Figure::Ghost, Color::srgba(0.55, 0.95, 1.0, 0.7))]
    {
        let mut shown = None;
        sketches.show(&mut shown, figure_sketch(colour), 1.0);
        sketches.mark(shown, (figure, Visibility::Hidden));
    }
}

fn figure_sketch(colour: Color) -> Sketch {
    let mut sketch = Sketch::default();
    for (centre, radii, darkness) in PARTS {
        let corner = |(side, ring): (u8, u8)| {
            let [around, up] = [side, ring].map(|step| Vec2::from_angle(f32::from(step) / f32::from(SIDES) * TAU));
            let outward = (around * up.y).extend(-up.x);
            // Nothing lights it, so its shading is painted on.
            let light = (1.0 - darkness) * (0.75 + 0.25 * outward.dot(Vec3::new(0.0, 0.6, 0.8)));
            (
                Vec3::from(centre) + outward * Vec3::from(radii),
                Color::srgba(0.0, 0.0, 0.0, colour.alpha()).mix(&colour, light),
            )
        };
        for (side, ring) in (0..SIDES).flat_map(|side| (0..SIDES / 2).map(move |ring| (side, ring))) {
            sketch.face(&[(side, ring), (side + 1, ring), (side + 1, ring + 1), (side, ring + 1)].map(corner));
        }
    }
    sketch
}

fn pose(
    mut figures: Query<(&Figure, &mut Transform, &mut Visibility)>,
    (surfer, viewpoint, raced): (Res<Surfer>, Res<Viewpoint>, Res<RacedGhost>),
) {
    for (figure, mut transform, mut visibility) in &mut figures {
        let body = match figure {
            Figure::Surfer => viewpoint.is_outside.then_some(*surfer),
            Figure::Ghost => raced.now.filter(|ghost| ghost.eyes().distance(viewpoint.position) > GHOST_TOO_CLOSE),
        };
        visibility.set_if_neq(if body.is_some() { Visibility::Visible } else { Visibility::Hidden });
        if let Some(body) = body {
            *transform = Transform::from_translation(to_bevy(body.origin))
                .with_rotation(Quat::from_rotation_y(body.view.yaw.to_radians()))
                .with_scale(Vec3::new(1.0, body.eye_height / STANDING_EYES, 1.0));
        }
    }
}

/// The line of the replay being watched, or else of the ghost.
fn draw_line(
    (raced, viewer, config): (Res<RacedGhost>, Option<Res<Viewer>>, Res<Config>),
    mut sketches: Sketches,
    mut drawn: Local<Option<std::sync::Arc<GhostRun>>>,
    mut shown: Local<Option<Entity>>,
) {
    let raced = raced.run.as_ref().filter(|_| config.cl_ghost);
    let run = viewer.as_ref().map(|viewer| &viewer.run).or(raced).filter(|_| config.cl_ghost_line);
    if run.map(std::sync::Arc::as_ptr) != drawn.as_ref().map(std::sync::Arc::as_ptr) {
        let mut sketch = Sketch::default();
        for stretch in run.iter().flat_map(|run| &run.line) {
            sketch.path(
                stretch.iter().map(|&(point, speed)| (point + Vec3::Z * 8.0, speed_colour(speed).with_alpha(0.8))),
            );
        }
        sketches.show(&mut shown, sketch, 2.5);
        *drawn = run.cloned();
    }
}
