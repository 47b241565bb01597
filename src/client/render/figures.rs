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

/// From the nearer distance to the farther, a ghost fades in, so that it never fills the view.
const FIGURE_FADE: Range<f32> = 56.0..288.0;
/// The same for its line, which would otherwise run through the eyes of whoever follows it.
const LINE_FADE: Range<f32> = 160.0..480.0;
const LINE_OPACITY: f32 = 0.8;
/// Keeps the line out of the floors and ramps on which the feet were.
const LINE_LIFT: Vec3 = Vec3::new(0.0, 0.0, 8.0);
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
    app.init_resource::<OtherSurfers>()
        .add_systems(Update, ((spawn, pose).chain(), draw_line).after(FrameSet::Camera).in_set(InAMap));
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

/// Makes as many figures as have ever been needed at once.
fn spawn(mut sketches: Sketches, others: Res<OtherSurfers>, mut spawned: Local<usize>) {
    let own = [(Figure::Surfer, Color::srgb(1.0, 0.62, 0.2)), (Figure::Ghost, Color::srgba(0.55, 0.95, 1.0, 0.7))];
    let others = (0..others.0.len()).map(|index| (Figure::Other(index), Color::srgba(0.85, 0.6, 1.0, 0.85)));
    for (figure, colour) in own.into_iter().chain(others).skip(*spawned) {
        *spawned += 1;
        let (mut shown, own_material) = (None, sketches.material_to_fade());
        sketches.show(&mut shown, figure_sketch(colour), 1.0);
        sketches.mark(shown, (figure, own_material, Visibility::Hidden));
    }
}

fn opacity(distance: f32, fade: Range<f32>) -> f32 {
    f32::inverse_lerp(fade.start, fade.end, distance).clamp(0.0, 1.0)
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
    mut figures: Query<(&Figure, &MeshMaterial3d<StandardMaterial>, &mut Transform, &mut Visibility)>,
    (surfer, viewpoint, raced): (Res<Surfer>, Res<Viewpoint>, Res<RacedGhost>),
    others: Res<OtherSurfers>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let faded = |body: Surfer| (body, opacity(body.eyes().distance(viewpoint.position), FIGURE_FADE));
    for (figure, material, mut transform, mut visibility) in &mut figures {
        let body = match figure {
            Figure::Surfer => viewpoint.is_outside.then_some((*surfer, 1.0)),
            Figure::Ghost => raced.now.map(faded),
            Figure::Other(index) => others.0.get(*index).map(|(_, body)| faded(*body)),
        };
        let body = body.filter(|(_, opacity)| *opacity > 0.0);
        visibility.set_if_neq(if body.is_some() { Visibility::Visible } else { Visibility::Hidden });
        let Some((body, opacity)) = body else { continue };
        *transform = Transform::from_translation(to_bevy(body.origin))
            .with_rotation(Quat::from_rotation_y(body.view.yaw.to_radians()))
            .with_scale(Vec3::new(1.0, body.eye_height / STANDING_EYES, 1.0));
        // A material that is touched is sent to the GPU again.
        if materials.get(material).is_some_and(|material| material.base_color.alpha() != opacity)
            && let Some(mut material) = materials.get_mut(material)
        {
            material.base_color.set_alpha(opacity);
        }
    }
}

/// The line of the replay being watched, or else of the ghost.
fn draw_line(
    (raced, viewer, config, viewpoint): (Res<RacedGhost>, Option<Res<Viewer>>, Res<Config>, Res<Viewpoint>),
    mut gizmos: Gizmos,
    mut line: Local<Line>,
) {
    let raced = raced.run.as_ref().filter(|_| config.cl_ghost);
    let Some(run) = viewer.as_ref().map(|viewer| &viewer.playback.run).or(raced).filter(|_| config.cl_ghost_line)
    else {
        return;
    };
    if line.run.as_ref().is_none_or(|drawn| !Arc::ptr_eq(drawn, run)) {
        let point = |&(origin, speed): &(Vec3, f32)| (to_bevy(origin + LINE_LIFT), speed_colour(speed).to_linear());
        *line = Line {
            run: Some(run.clone()),
            stretches: run.line.iter().map(|stretch| stretch.iter().map(point).collect()).collect(),
        };
    }
    let eyes = to_bevy(viewpoint.position);
    for stretch in &line.stretches {
        let faded = |&(point, colour): &(Vec3, LinearRgba)| {
            (point, colour.with_alpha(LINE_OPACITY * opacity(point.distance(eyes), LINE_FADE)))
        };
        gizmos.linestrip_gradient(stretch.iter().map(faded));
    }
}

/// A run's line in Bevy's axes, with its colours worked out once.
#[derive(Default)]
struct Line {
    run: Option<Arc<GhostRun>>,
    stretches: Vec<Vec<(Vec3, LinearRgba)>>,
}
