//! Words beside things in the picture: the speed of each take-off, what each landing costs, and the flaws.

use crate::client::editor::flights::{ShownFlights, pace_colour};
use crate::client::editor::map_editor::state::Editor;
use crate::client::play::camera::Viewpoint;
use crate::client::render::eye::Eye;
use crate::client::shell::config::Config;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{BAD, colour_of};
use crate::collision::Vec3;
use crate::workbench::flights::{Ending, Flight, Pace};
use bevy::math::{Ray3d, UVec2, Vec2};
use bevy::prelude::Res;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Order, Pos2, Rect, vec2};

/// The flights of other items than the selected one are labelled only this near.
const FARTHEST_LABEL: f32 = 7000.0;
const MOST_MARKS: usize = 24;

/// Between the map and egui's screen.
pub(super) struct Lens {
    eye: Eye,
    screen: Rect,
    pub position: Vec3,
}

impl Lens {
    pub fn new(viewpoint: &Viewpoint, fov: f32, screen: Rect) -> Self {
        let size = UVec2::new(screen.width() as u32, screen.height() as u32).max(UVec2::ONE);
        Self { eye: Eye::new(viewpoint.position, viewpoint.view, fov, size), screen, position: viewpoint.position }
    }

    /// Nothing for a point behind the camera.
    pub fn on_screen(&self, point: Vec3) -> Option<Pos2> {
        Some(self.screen.lerp_inside(self.eye.on_screen(point)?.to_array()))
    }

    pub fn ray_through(&self, pointer: Pos2) -> Ray3d {
        let share = (pointer - self.screen.min) / self.screen.size();
        self.eye.ray_through(Vec2::new(share.x, share.y))
    }
}

pub(crate) fn draw_ridden_flights(
    mut contexts: EguiContexts,
    shown: Res<ShownFlights>,
    viewpoint: Res<Viewpoint>,
    config: Res<Config>,
) {
    if shown.flights.is_empty() || !config.cl_drawhud {
        return;
    }
    let Some(canvas) = Canvas::new(&mut contexts, Order::Background) else { return };
    let lens = Lens::new(&viewpoint, config.fov, canvas.screen);
    for flight in shown.flights.iter().filter(|flight| flight.to().distance(lens.position) < FARTHEST_LABEL) {
        label_flight(&canvas, &lens, flight);
    }
}

pub(super) fn draw_forecast(canvas: &Canvas, lens: &Lens, editor: &Editor, ridden: &ShownFlights) {
    if !editor.shows_forecast(ridden) {
        return;
    }
    let version = editor.document.shown();
    let selected = editor.document.selected;
    let leads_to_the_selection = selected.and_then(|item| version.ramp_of(item)?.follows);
    for (ramp, flight) in &editor.forecast.flights {
        let leaves_the_selection = version.layout.ramps.get(*ramp).is_some_and(|ramp| Some(ramp.item) == selected);
        let is_near = flight.to().distance(lens.position) < FARTHEST_LABEL;
        if is_near || leaves_the_selection || leads_to_the_selection == Some(*ramp) {
            label_flight(canvas, lens, flight);
        }
    }
    let in_view = editor.forecast.marks.iter().filter_map(|mark| Some((mark, lens.on_screen(mark.position)?)));
    for (mark, at) in in_view.filter(|(_, at)| canvas.screen.contains(*at)).take(MOST_MARKS) {
        canvas.tag(at + vec2(0.0, 28.0), Align2::CENTER_TOP, mark.text(), BAD);
    }
}

/// The fast rider's figures stand above the arc, and the slow one's below.
fn label_flight(canvas: &Canvas, lens: &Lens, flight: &Flight) {
    let (offset, align) = match flight.pace {
        Pace::Fast => (vec2(0.0, -4.0), Align2::CENTER_BOTTOM),
        Pace::Slow => (vec2(0.0, 4.0), Align2::CENTER_TOP),
    };
    let label = |point: Vec3, text: String| {
        if let Some(at) = lens.on_screen(point) {
            canvas.tag(at + offset, align, text, colour_of(pace_colour(flight.pace)));
        }
    };
    label(flight.from(), format!("{:.0}", flight.speed()));
    if let Ending::Ramp(cost) = flight.ending {
        label(flight.to(), format!("−{cost:.0} u/s"));
    }
}
