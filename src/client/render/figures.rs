//! The little surfer that stands for the ghost, and for whoever the camera looks at from outside.

use super::axes::to_bevy;
use super::sketch::{Sketch, Sketches, speed_colour};
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::replay::ghost::RacedGhost;
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::viewer::Viewer;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::shell::config::Config;
use crate::movement::STANDING_EYES;
use bevy::prelude::*;
use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

/// A ghost fades in between these distances from the camera, so that it never fills the view.
const FIGURE_FADE: Range<f32> = 56.0..288.0;
/// The same for its line, which would otherwise run through the eyes of whoever follows it.
const LINE_FADE: Range<f32> = 160.0..480.0;
const LINE_OPACITY: f32 = 0.8;
/// Keeps the line out of the floors and ramps on which the feet were.
const LINE_LIFT: Vec3 = Vec3::new(0.0, 0.0, 8.0);
const SURFER_COLOUR: Color = Color::srgb(1.0, 0.62, 0.2);
const GHOST_COLOUR: Color = Color::srgba(0.55, 0.95, 1.0, 0.7);
const OTHER_COLOUR: Color = Color::srgba(0.85, 0.6, 1.0, 0.85);

/// One of the ellipsoids that a figure is made of.
struct BodyPart {
    centre: Vec3,
    radii: Vec3,
    darkness: f32,
}

/// The figure faces +X.
const BODY: [BodyPart; 7] = [
    // The board.
    BodyPart { centre: Vec3::new(0.0, 0.0, 1.5), radii: Vec3::new(26.0, 9.0, 1.5), darkness: 0.0 },
    // The legs.
    BodyPart { centre: Vec3::new(3.0, 4.5, 16.0), radii: Vec3::new(4.0, 4.0, 15.0), darkness: 0.45 },
    BodyPart { centre: Vec3::new(-3.0, -4.5, 16.0), radii: Vec3::new(4.0, 4.0, 15.0), darkness: 0.45 },
    // The trunk.
    BodyPart { centre: Vec3::new(0.0, 0.0, 38.0), radii: Vec3::new(6.0, 9.0, 13.5), darkness: 0.0 },
    // The arms.
    BodyPart { centre: Vec3::new(0.0, 11.5, 36.0), radii: Vec3::new(2.8, 2.8, 11.0), darkness: 0.25 },
    BodyPart { centre: Vec3::new(0.0, -11.5, 36.0), radii: Vec3::new(2.8, 2.8, 11.0), darkness: 0.25 },
    // The head.
    BodyPart { centre: Vec3::new(0.0, 0.0, 56.0), radii: Vec3::new(6.0, 6.0, 6.0), darkness: 0.0 },
];
/// The faces round an ellipsoid. It has half as many rings from bottom to top.
const SIDES: u8 = 16;
/// Nothing lights a figure, so it is painted as if lit from this direction.
const TOWARDS_LIGHT: Vec3 = Vec3::new(0.0, 0.6, 0.8);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<OtherSurfers>()
        .add_systems(Update, ((spawn_figures, pose_figures).chain(), draw_line).after(FrameSet::Camera).in_set(InAMap));
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Figure {
    Surfer,
    Ghost,
    /// One of `OtherSurfers`, by index.
    Other(usize),
}

/// Players to be drawn beside the ghost, each with their name.
#[derive(Resource, Default)]
pub struct OtherSurfers(pub Vec<(String, Surfer)>);

/// Makes as many figures as have ever been needed at once. Those not in use are hidden.
fn spawn_figures(mut sketches: Sketches, others: Res<OtherSurfers>, mut spawned: Local<usize>) {
    let OtherSurfers(others) = &*others;
    let own_figures = [(Figure::Surfer, SURFER_COLOUR), (Figure::Ghost, GHOST_COLOUR)];
    let other_figures = (0..others.len()).map(|index| (Figure::Other(index), OTHER_COLOUR));
    for (figure, colour) in own_figures.into_iter().chain(other_figures).skip(*spawned) {
        *spawned += 1;
        let own_material = sketches.material_to_fade();
        sketches.spawn(figure_sketch(colour), 1.0).insert((figure, own_material, Visibility::Hidden));
    }
}

/// 0 up to the start of `fade`, and 1 from its end on.
fn opacity_at(distance: f32, fade: Range<f32>) -> f32 {
    f32::inverse_lerp(fade.start, fade.end, distance).clamp(0.0, 1.0)
}

fn figure_sketch(colour: Color) -> Sketch {
    let mut sketch = Sketch::default();
    for part in &BODY {
        for side in 0..SIDES {
            for ring in 0..SIDES / 2 {
                let corners = [(side, ring), (side + 1, ring), (side + 1, ring + 1), (side, ring + 1)];
                sketch.face(&corners.map(|(side, ring)| part.corner(side, ring, colour)));
            }
        }
    }
    sketch
}

impl BodyPart {
    /// The position and shaded colour of a corner, so many sides round and so many rings up.
    fn corner(&self, side: u8, ring: u8, colour: Color) -> (Vec3, Color) {
        let turned = |steps: u8| Vec2::from_angle(f32::from(steps) / f32::from(SIDES) * TAU);
        let around = turned(side);
        let up = turned(ring);
        let outward = (around * up.y).extend(-up.x);
        let light = (1.0 - self.darkness) * (0.75 + 0.25 * outward.dot(TOWARDS_LIGHT));
        let black = Color::srgba(0.0, 0.0, 0.0, colour.alpha());
        (self.centre + outward * self.radii, black.mix(&colour, light))
    }
}

/// Moves each figure to its surfer, and fades it near the camera.
fn pose_figures(
    mut figures: Query<(&Figure, &MeshMaterial3d<StandardMaterial>, &mut Transform, &mut Visibility)>,
    surfer: Res<Surfer>,
    viewpoint: Res<Viewpoint>,
    raced: Res<RacedGhost>,
    others: Res<OtherSurfers>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let OtherSurfers(others) = &*others;
    for (figure, material, mut transform, mut visibility) in &mut figures {
        let body = match figure {
            Figure::Surfer if viewpoint.is_outside => Some(*surfer),
            Figure::Surfer => None,
            Figure::Ghost => raced.now,
            Figure::Other(index) => others.get(*index).map(|(_, body)| *body),
        };
        let Some(body) = body else {
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        };
        let distance = body.eyes().distance(viewpoint.position);
        let opacity = if *figure == Figure::Surfer { 1.0 } else { opacity_at(distance, FIGURE_FADE) };
        let is_visible = opacity > 0.0;
        visibility.set_if_neq(if is_visible { Visibility::Visible } else { Visibility::Hidden });
        if !is_visible {
            continue;
        }
        *transform = Transform::from_translation(to_bevy(body.origin))
            .with_rotation(Quat::from_rotation_y(body.view.yaw.to_radians()))
            .with_scale(Vec3::new(1.0, body.eye_height / STANDING_EYES, 1.0));
        // A material that is written to is sent to the GPU again, so look before writing.
        if materials.get(material).is_some_and(|material| material.base_color.alpha() != opacity)
            && let Some(mut material) = materials.get_mut(material)
        {
            material.base_color.set_alpha(opacity);
        }
    }
}

/// Draws the line of the replay being watched, or else of the ghost.
fn draw_line(
    raced: Res<RacedGhost>,
    viewer: Option<Res<Viewer>>,
    config: Res<Config>,
    viewpoint: Res<Viewpoint>,
    mut gizmos: Gizmos,
    mut line: Local<Line>,
) {
    if !config.cl_ghost_line {
        return;
    }
    let run = match (&viewer, &raced.run) {
        (Some(viewer), _) => &viewer.playback.run,
        (None, Some(run)) if config.cl_ghost => run,
        _ => return,
    };
    if line.run.as_ref().is_none_or(|drawn| !Arc::ptr_eq(drawn, run)) {
        *line = Line::of(run);
    }
    let eyes = to_bevy(viewpoint.position);
    let faded = |&(point, colour): &(Vec3, LinearRgba)| {
        let opacity = LINE_OPACITY * opacity_at(point.distance(eyes), LINE_FADE);
        (point, colour.with_alpha(opacity))
    };
    for stretch in &line.stretches {
        gizmos.linestrip_gradient(stretch.iter().map(faded));
    }
}

/// A run's line in Bevy's axes, with its colours worked out once.
#[derive(Default)]
struct Line {
    run: Option<Arc<GhostRun>>,
    stretches: Vec<Vec<(Vec3, LinearRgba)>>,
}

impl Line {
    fn of(run: &Arc<GhostRun>) -> Self {
        let point = |&(origin, speed): &(Vec3, f32)| (to_bevy(origin + LINE_LIFT), speed_colour(speed).to_linear());
        let stretches = run.line.iter().map(|stretch| stretch.iter().map(point).collect()).collect();
        Self { run: Some(run.clone()), stretches }
    }
}
