//! The debug view of what is near the player: outlines of colliders, triggers and clips.

use super::debug_view::DebugView;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::Session;
use crate::client::render::sketch::{Sketch, Sketches};
use crate::client::shell::config::Config;
use crate::collision::{Bounds, Contents, Pose};
use crate::game::Simulation;
use crate::workbench::faces_of;
use bevy::prelude::*;
use std::time::{Duration, Instant};

const REACH: f32 = 4_096.0;
/// The nearest are drawn first, until there are this many faces.
const MOST_FACES: usize = 20_000;
/// Often enough to follow the player, and doors.
const REDRAW: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Outlines>().add_systems(Update, keep_outlines_fresh.in_set(DebugView));
}

#[derive(Resource, Default)]
struct Outlines {
    surveying: Task,
    last_survey: Option<Instant>,
    shown: Option<Entity>,
}

fn keep_outlines_fresh(
    session: Res<Session>,
    config: Res<Config>,
    tasks: Res<Tasks>,
    mut sketches: Sketches,
    mut outlines: ResMut<Outlines>,
) {
    if !(config.debug_view && config.debug_colliders) {
        return sketches.hide(&mut outlines.shown);
    }
    if !outlines.surveying.is_running() && outlines.last_survey.is_none_or(|last| last.elapsed() >= REDRAW) {
        let simulation = session.simulation().clone();
        outlines.surveying = tasks.start(move |_| Ok(survey(&simulation)), show_outlines);
        outlines.last_survey = Some(Instant::now());
    }
}

fn show_outlines(In(sketch): In<Sketch>, mut sketches: Sketches, mut outlines: ResMut<Outlines>) {
    sketches.show(&mut outlines.shown, sketch, 1.5);
}

fn survey(simulation: &Simulation) -> Sketch {
    let origin = simulation.player().origin;
    let distance = |bounds: Bounds| origin.clamp(bounds.min, bounds.max.max(bounds.min)).distance(origin);
    let posed = simulation.level().world().parts().iter().filter_map(|part| {
        // Triggers and clips are never drawn, and so may have no pose.
        let pose = part.entity.and_then(|entity| simulation.entity_pose(entity)).unwrap_or(Pose::HOME);
        Some((distance(pose.apply_to_bounds(part.shape.bounds())), part, pose))
            .filter(|(distance, ..)| *distance < REACH)
    });
    let mut near: Vec<_> = posed.collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let faces = near.iter().flat_map(|&(_, part, pose)| {
        faces_of(part)
            .into_iter()
            .map(move |face| (part, face.corners.iter().map(|&corner| pose.apply(corner)).collect::<Vec<_>>()))
    });
    let mut sketch = Sketch::default();
    for (part, corners) in faces.take(MOST_FACES) {
        if let Some(colour) = outline_colour(part.contents) {
            sketch.outline(&corners, colour);
        }
    }
    sketch
}

fn outline_colour(contents: Contents) -> Option<Color> {
    let colours = [
        (Contents::TRIGGER, Color::srgb(1.0, 0.55, 0.1)),
        (Contents::CLIP, Color::srgb(1.0, 0.3, 0.9)),
        (Contents::LADDER, Color::srgb(1.0, 1.0, 0.2)),
        (Contents::LIQUID, Color::srgb(0.1, 0.8, 0.75)),
        (Contents::SOLID, Color::srgba(1.0, 1.0, 1.0, 0.7)),
    ];
    colours.into_iter().find(|(kind, _)| contents.intersects(*kind)).map(|(_, colour)| colour)
}
