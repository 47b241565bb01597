//! What the editor sketches over the map: the selection, what has moved since the last load, triggers, arcs and marks.

use super::state::Editor;
use crate::client::editor::findings::mark;
use crate::client::editor::flights::{ShownFlights, sketch_flight};
use crate::client::play::session::Session;
use crate::client::render::sketch::{Pen, ShownSketch, Sketch, Sketches};
use crate::client::schedule::InAMap;
use crate::client::screen::Activity;
use crate::map::ZoneKind;
use crate::map::native::{LaidRamp, Layout, Role, Volume};
use crate::workbench::editing::Version;
use crate::workbench::flights::Forecast;
use bevy::prelude::*;
use std::ops::Range;
use std::sync::Arc;

const SELECTED: Color = Color::srgb(1.0, 0.85, 0.2);
const MOVED: Color = Color::srgb(1.0, 1.0, 1.0);
const TRIGGER: Color = Color::srgba(0.8, 0.55, 1.0, 0.6);
const FLAW: Color = Color::srgb(1.0, 0.2, 0.2);
const FACE_OPACITY: f32 = 0.3;
/// Each pair of a box's corners that differ in one bit of their index is an edge.
const CORNER_BITS: [usize; 3] = [1, 2, 4];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(InAMap));
}

/// What the sketch on show was made from.
struct Drawn {
    versions: [Arc<Version>; 2],
    selected: Option<usize>,
    has_arcs: bool,
    _sketch: ShownSketch,
}

fn draw(
    editor: Option<ResMut<Editor>>,
    activity: Res<State<Activity>>,
    session: Res<Session>,
    ridden: Res<ShownFlights>,
    mut sketches: ResMut<Sketches>,
    mut drawn: Local<Option<Drawn>>,
) {
    let Some(mut editor) = editor.filter(|_| *activity == Activity::Editing) else {
        *drawn = None;
        return;
    };
    if editor.forecast_version.is_none() {
        *drawn = None;
    }
    editor.update_forecast(&session.simulation().rules().movement, session.level());
    let versions = [editor.document.shown().clone(), editor.loaded.clone()];
    let selected = editor.document.selected;
    let has_arcs = editor.shows_forecast(&ridden);
    let is_up_to_date = drawn.as_ref().is_some_and(|drawn| {
        let has_same_versions = drawn.versions.iter().zip(&versions).all(|(old, new)| Arc::ptr_eq(old, new));
        has_same_versions && drawn.selected == selected && drawn.has_arcs == has_arcs
    });
    if !is_up_to_date {
        let [shown, loaded] = &versions;
        let sketch = sketch(shown, &loaded.layout, selected, has_arcs.then_some(&editor.forecast));
        *drawn = Some(Drawn { _sketch: sketches.show(sketch), versions, selected, has_arcs });
    }
}

impl Editor {
    /// Simulated riders' flights take the forecast's place, as long as they are of the map on screen.
    pub(crate) fn shows_forecast(&self, ridden: &ShownFlights) -> bool {
        ridden.flights.is_empty() || !Arc::ptr_eq(self.document.shown(), &self.loaded)
    }
}

/// `loaded` is the layout of the map in the picture.
pub fn sketch(shown: &Version, loaded: &Layout, selected: Option<usize>, forecast: Option<&Forecast>) -> Sketch {
    let mut sketch = Sketch::with_pen(Pen { shows_through_walls: true, ..default() });
    let selection: Range<usize> = selected.map_or(0..0, |item| shown.items_within(item));
    for (index, ramp) in shown.layout.ramps.iter().enumerate() {
        let has_moved = loaded.ramps.get(index).is_none_or(|old| old.sections != ramp.sections);
        let colour = if selection.contains(&ramp.item) { SELECTED } else { MOVED };
        if has_moved {
            sketch_faces(&mut sketch, ramp, colour.with_alpha(FACE_OPACITY));
        }
        if has_moved || colour == SELECTED {
            sketch_edges(&mut sketch, ramp, colour);
        }
    }
    for (index, volume) in shown.layout.volumes.iter().enumerate() {
        let has_moved = loaded.volumes.get(index).is_none_or(|old| old.corners() != volume.corners());
        match volume.role {
            _ if selection.contains(&volume.item) => sketch_box(&mut sketch, volume, SELECTED),
            Role::Zone(ZoneKind::Respawn) => {}
            Role::Solid | Role::Shape | Role::Zone(_) if has_moved => sketch_box(&mut sketch, volume, MOVED),
            Role::Solid | Role::Shape | Role::Zone(ZoneKind::Start | ZoneKind::End | ZoneKind::Stage) => {}
            _ => sketch_box(&mut sketch, volume, TRIGGER),
        }
    }
    if let Some(forecast) = forecast {
        for (_, flight) in &forecast.flights {
            sketch_flight(&mut sketch, flight);
        }
        for flaw in &forecast.marks {
            mark(&mut sketch, flaw.position, FLAW);
        }
    }
    sketch
}

fn sketch_faces(sketch: &mut Sketch, ramp: &LaidRamp, colour: Color) {
    for [near, far] in ramp.sections.array_windows() {
        for foot in [1, 2] {
            sketch.face(&[near[0], far[0], far[foot], near[foot]].map(|corner| (corner, colour)));
        }
    }
}

fn sketch_edges(sketch: &mut Sketch, ramp: &LaidRamp, colour: Color) {
    for corner in 0..3 {
        sketch.path(ramp.sections.iter().map(|section| (section[corner], colour)));
    }
    for end in [ramp.sections.first(), ramp.sections.last()].into_iter().flatten() {
        sketch.outline(end, colour);
    }
}

fn sketch_box(sketch: &mut Sketch, volume: &Volume, colour: Color) {
    let corners = volume.corners();
    for (index, &corner) in corners.iter().enumerate() {
        for bit in CORNER_BITS.into_iter().filter(|bit| index & bit == 0) {
            sketch.line(corner, corners[index | bit], colour);
        }
    }
}
