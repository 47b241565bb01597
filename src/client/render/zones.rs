//! The timer's zones in the world: a bright line round each, and a glow that rises from it.

use super::sketch::{Sketch, Sketches, box_edges, ring};
use crate::client::play::session::Session;
use crate::client::schedule::InAMap;
use crate::client::shell::config::Config;
use crate::collision::{Bounds, Contents, Hull, Neighbourhood};
use crate::game::Level;
use crate::map::{Zone, ZoneKind};
use bevy::prelude::*;

const GLOW_HEIGHT: f32 = 24.0;
/// Keeps the line clear of the floor, and the glow clear of walls that the zone is flush with.
const CLEARANCE: f32 = 1.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ZonePreview>().add_systems(Update, draw.in_set(InAMap));
}

/// Zones that are being edited, to be drawn as boxes in place of the map's own.
#[derive(Resource, Default)]
pub(crate) struct ZonePreview(pub Option<Vec<Zone>>);

pub(crate) fn zone_colour(zone: &Zone) -> Color {
    match (zone.kind, zone.track) {
        (ZoneKind::Start, 0) => Color::srgb(0.2, 1.0, 0.45),
        (ZoneKind::End, 0) => Color::srgb(1.0, 0.25, 0.25),
        (ZoneKind::Start, _) => Color::srgb(0.3, 1.0, 0.9),
        (ZoneKind::End, _) => Color::srgb(1.0, 0.35, 0.9),
        (ZoneKind::Stage, _) => Color::srgb(1.0, 0.8, 0.2),
        (ZoneKind::Checkpoint, _) => Color::srgb(1.0, 0.95, 0.6),
        (ZoneKind::Teleport | ZoneKind::Respawn, _) => Color::srgb(0.7, 0.45, 1.0),
        _ => Color::srgb(0.45, 0.65, 1.0),
    }
}

#[derive(Default, PartialEq)]
struct Drawn {
    level: u32,
    is_shown: bool,
    draft: Option<Vec<Zone>>,
}

fn draw(
    (session, config, preview): (Res<Session>, Res<Config>, Res<ZonePreview>),
    mut sketches: Sketches,
    mut drawn: Local<Drawn>,
    mut shown: Local<Option<Entity>>,
) {
    let wanted = Drawn { level: session.load_number, is_shown: config.cl_showzones, draft: preview.0.clone() };
    if *drawn == wanted {
        return;
    }
    let mut sketch = Sketch::default();
    if let Some(draft) = &wanted.draft {
        for zone in draft {
            box_edges(zone.bounds).for_each(|edge| sketch.path(edge.map(|end| (end, zone_colour(zone)))));
        }
    } else if wanted.is_shown {
        session.level().zones().iter().for_each(|zone| sketch_zone(&mut sketch, session.level(), zone));
    }
    sketches.show(&mut shown, sketch, 3.0);
    *drawn = wanted;
}

fn sketch_zone(sketch: &mut Sketch, level: &Level, zone: &Zone) {
    let (bounds, colour) =
        (zone.bounds.grown(Vec3::splat(-CLEARANCE).max(zone.bounds.size() * -0.25)), zone_colour(zone));
    match zone.kind {
        // A checkpoint is flown through, so it is a faint gate and not a pad.
        ZoneKind::Checkpoint => {
            box_edges(bounds).for_each(|edge| sketch.path(edge.map(|end| (end, colour.with_alpha(0.3)))));
        }
        // These span whole pits, and would clutter the view.
        ZoneKind::Teleport | ZoneKind::Respawn | ZoneKind::Slay | ZoneKind::BackToStart | ZoneKind::Checker => {}
        // These mean nothing to the eye.
        ZoneKind::CustomSpawn | ZoneKind::Output | ZoneKind::Validator => {}
        _ => {
            let foot = ring(bounds, floor_of(level, bounds) + CLEARANCE);
            sketch.outline(&foot, colour);
            for side in 0..4 {
                let [a, b] = [foot[side], foot[(side + 1) % 4]].map(|corner| (corner, colour.with_alpha(0.2)));
                let [c, d] = [b, a].map(|(corner, _)| (corner + Vec3::Z * GLOW_HEIGHT, colour.with_alpha(0.0)));
                sketch.face(&[a, b, c, d]);
                sketch.face(&[d, c, b, a]);
            }
        }
    }
}

/// Zones are often sunk into the floor, where a line round their bottom would not be seen.
fn floor_of(level: &Level, bounds: Bounds) -> f32 {
    let near = &mut Neighbourhood::default();
    let trace =
        level.scene_at_start(near).trace_contents(Hull::POINT, bounds.centre(), bounds.floor_centre(), Contents::SOLID);
    if trace.start_solid { bounds.min.z } else { trace.end.z }
}
