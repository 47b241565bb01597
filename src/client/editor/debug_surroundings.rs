//! The debug view of what is near the player: outlines of colliders, triggers and clips.

use super::debug_view::DebugView;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::Session;
use crate::client::render::sketch::{Pen, ShownSketch, Sketch, Sketches};
use crate::client::shell::config::Config;
use crate::collision::{Contents, Part, Pose};
use crate::game::Simulation;
use crate::workbench::faces_of;
use bevy::prelude::*;
use std::time::{Duration, Instant};

/// Only parts that are nearer to the player than this are outlined.
const REACH: f32 = 4_096.0;
const LINE_WIDTH: f32 = 1.5;
/// The nearest are drawn first, until there are this many faces.
const MOST_FACES: usize = 20_000;
/// Often enough to follow the player, and doors.
const REDRAW_INTERVAL: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Outlines>().add_systems(Update, keep_outlines_fresh.in_set(DebugView));
}

#[derive(Resource, Default)]
struct Outlines {
    surveying: Task,
    last_survey: Option<Instant>,
    shown: Option<ShownSketch>,
}

fn keep_outlines_fresh(session: Res<Session>, config: Res<Config>, tasks: Res<Tasks>, mut outlines: ResMut<Outlines>) {
    if !(config.debug_view && config.debug_colliders) {
        outlines.shown = None;
        return;
    }
    if !outlines.surveying.is_running() && outlines.last_survey.is_none_or(|last| last.elapsed() >= REDRAW_INTERVAL) {
        let simulation = session.simulation().clone();
        outlines.surveying = tasks.start(move |_| Ok(survey(&simulation)), show_outlines);
        outlines.last_survey = Some(Instant::now());
    }
}

fn show_outlines(In(sketch): In<Sketch>, mut sketches: ResMut<Sketches>, mut outlines: ResMut<Outlines>) {
    outlines.shown = Some(sketches.show(sketch));
}

struct NearPart<'a> {
    part: &'a Part,
    pose: Pose,
    /// From the player to its bounds.
    distance: f32,
}

/// The parts within reach of the player, the nearest first.
fn near_parts(simulation: &Simulation) -> Vec<NearPart<'_>> {
    let origin = simulation.player().origin;
    let mut near = Vec::new();
    for part in simulation.level().world().parts() {
        // Triggers and clips are never drawn, and so may have no pose.
        let pose = part.entity.and_then(|entity| simulation.entity_pose(entity)).unwrap_or(Pose::HOME);
        let bounds = pose.apply_to_bounds(part.shape.bounds());
        let nearest_point = origin.clamp(bounds.min, bounds.max.max(bounds.min));
        let distance = nearest_point.distance(origin);
        if distance < REACH {
            near.push(NearPart { part, pose, distance });
        }
    }
    near.sort_by(|one, other| one.distance.total_cmp(&other.distance));
    near
}

fn survey(simulation: &Simulation) -> Sketch {
    let mut sketch = Sketch::with_pen(Pen { width: LINE_WIDTH, ..default() });
    let mut face_count = 0;
    for NearPart { part, pose, .. } in near_parts(simulation) {
        for face in faces_of(part) {
            if face_count == MOST_FACES {
                return sketch;
            }
            face_count += 1;
            if let Some(colour) = outline_colour(part.contents) {
                let corners: Vec<Vec3> = face.corners.iter().map(|&corner| pose.apply(corner)).collect();
                sketch.outline(&corners, colour);
            }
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
