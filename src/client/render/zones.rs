//! The timer's zones in the world: a bright line round each, and a glow that rises from it.

use super::sketch::{Pen, ShownSketch, Sketch, Sketches, ring};
use crate::client::play::session::{LevelChanged, Session};
use crate::client::schedule::InAMap;
use crate::client::shell::config::Config;
use crate::collision::{Bounds, Contents, Hull, Neighbourhood};
use crate::game::Level;
use crate::map::{Track, Zone, ZoneKind};
use bevy::prelude::*;

const LINE_WIDTH: f32 = 3.0;
const GATE_OPACITY: f32 = 0.3;
/// The opacity of the glow at the floor. It fades to nothing at its top.
const GLOW_OPACITY: f32 = 0.2;
const GLOW_HEIGHT: f32 = 24.0;
/// Keeps the line clear of the floor, and the glow clear of walls that the zone is flush with.
const CLEARANCE: f32 = 1.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ZonePreview>()
        .init_resource::<DrawnZones>()
        .add_observer(forget_drawn_zones)
        .add_systems(Update, draw_zones.in_set(InAMap));
}

/// Zones that are being edited, to be drawn as boxes in place of the map's own.
#[derive(Resource, Default)]
pub(crate) struct ZonePreview(pub Option<Vec<Zone>>);

pub(crate) fn zone_colour(zone: &Zone) -> Color {
    match (zone.kind, zone.track) {
        (ZoneKind::Start, Track::MAIN) => Color::srgb(0.2, 1.0, 0.45),
        (ZoneKind::End, Track::MAIN) => Color::srgb(1.0, 0.25, 0.25),
        (ZoneKind::Start, _) => Color::srgb(0.3, 1.0, 0.9),
        (ZoneKind::End, _) => Color::srgb(1.0, 0.35, 0.9),
        (ZoneKind::Stage, _) => Color::srgb(1.0, 0.8, 0.2),
        (ZoneKind::Checkpoint, _) => Color::srgb(1.0, 0.95, 0.6),
        (ZoneKind::Teleport | ZoneKind::Respawn, _) => Color::srgb(0.7, 0.45, 1.0),
        _ => Color::srgb(0.45, 0.65, 1.0),
    }
}

/// What the zones' sketch was made from. It is made again when this changes.
#[derive(PartialEq)]
struct ZoneChoice {
    is_shown: bool,
    draft: Option<Vec<Zone>>,
}

/// Nothing, if the sketch is of another level.
#[derive(Resource, Default)]
struct DrawnZones(Option<ZoneChoice>);

fn forget_drawn_zones(_: On<LevelChanged>, mut drawn: ResMut<DrawnZones>) {
    drawn.0 = None;
}

fn draw_zones(
    session: Res<Session>,
    config: Res<Config>,
    preview: Res<ZonePreview>,
    mut sketches: ResMut<Sketches>,
    mut drawn: ResMut<DrawnZones>,
    mut shown: Local<Option<ShownSketch>>,
) {
    let wanted = ZoneChoice { is_shown: config.cl_showzones, draft: preview.0.clone() };
    if drawn.0.as_ref() == Some(&wanted) {
        return;
    }
    let mut sketch = Sketch::with_pen(Pen { width: LINE_WIDTH, ..default() });
    if let Some(draft) = &wanted.draft {
        for zone in draft {
            sketch.box_edges(zone.bounds, zone_colour(zone));
        }
    } else if wanted.is_shown {
        for zone in session.level().zones() {
            sketch_zone(&mut sketch, session.level(), zone);
        }
    }
    *shown = Some(sketches.show(sketch));
    drawn.0 = Some(wanted);
}

fn sketch_zone(sketch: &mut Sketch, level: &Level, zone: &Zone) {
    // A thin zone is not shrunk by more than a quarter on each side.
    let growth = Vec3::splat(-CLEARANCE).max(zone.bounds.size() * -0.25);
    let bounds = zone.bounds.grown(growth);
    let colour = zone_colour(zone);
    match zone.kind {
        // A checkpoint is flown through, so it is a faint gate and not a pad.
        ZoneKind::Checkpoint => sketch.box_edges(bounds, colour.with_alpha(GATE_OPACITY)),
        // These span whole pits, and would clutter the view.
        ZoneKind::Teleport | ZoneKind::Respawn | ZoneKind::Slay | ZoneKind::BackToStart | ZoneKind::Checker => {}
        // These mean nothing to the eye.
        ZoneKind::CustomSpawn | ZoneKind::Output | ZoneKind::Validator => {}
        _ => sketch_pad(sketch, ring(bounds, floor_of(level, bounds) + CLEARANCE), colour),
    }
}

/// A line through the corners, and a glow that rises from it.
fn sketch_pad(sketch: &mut Sketch, corners: [Vec3; 4], colour: Color) {
    sketch.outline(&corners, colour);
    let bottom = |corner: Vec3| (corner, colour.with_alpha(GLOW_OPACITY));
    let top = |corner: Vec3| (corner + Vec3::Z * GLOW_HEIGHT, colour.with_alpha(0.0));
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % 4];
        sketch.face(&[bottom(from), bottom(to), top(to), top(from)]);
    }
}

/// The height of the floor in a zone. Zones are often sunk into it, where a line round their bottom would not be seen.
fn floor_of(level: &Level, bounds: Bounds) -> f32 {
    let mut neighbourhood = Neighbourhood::default();
    let mut scene = level.scene_at_start(&mut neighbourhood);
    let trace = scene.trace_contents(Hull::POINT, bounds.centre(), bounds.floor_centre(), Contents::SOLID);
    if trace.start_solid { bounds.min.z } else { trace.end.z }
}
