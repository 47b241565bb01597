//! A run's line on the map, seen from above.

use super::DrawResult;
use super::charts::{Axis, Chart, draw_chart, draw_legend};
use super::sample::Sample;
use crate::collision::{Bounds, Contents, Plane, Vec3};
use crate::game::Level;
use crate::map::ZoneKind;
use crate::movement::{Parameters, Surface};
use crate::workbench::faces::faces_of;
use plotters::coord::Shift;
use plotters::prelude::*;

/// In pixels, axes included.
pub const VIEW_WIDTH: i32 = 860;
/// The pixels of a chart that its title, margins and axes take.
const AROUND_THE_AXES: (u32, u32) = (108, 114);
/// How much of the map around and below the run is drawn.
const SURROUNDINGS: Vec3 = Vec3::new(400.0, 400.0, 200.0);

pub const TELEPORT_COLOUR: RGBColor = RGBColor(150, 40, 190);
pub const BOOST_COLOUR: RGBColor = RGBColor(255, 130, 0);
const RAMP_COLOUR: RGBColor = RGBColor(178, 214, 232);
const FLOOR_COLOUR: RGBColor = RGBColor(226, 223, 214);
const START_COLOUR: RGBColor = RGBColor(20, 160, 70);
const END_COLOUR: RGBColor = RGBColor(210, 40, 40);
const STAGE_COLOUR: RGBColor = RGBColor(220, 150, 0);
/// Blue. The line's hue goes from this to 0, red, at the top speed.
const HUE_AT_REST: f64 = 0.66;

pub struct FromAbove<'a> {
    pub level: &'a Level,
    pub parameters: &'a Parameters,
    pub samples: &'a [Sample],
}

/// A floor or a ramp to draw.
pub struct ShownFace {
    pub corners: Vec<Vec3>,
    pub colour: RGBColor,
    /// A face with a higher layer is drawn over one with a lower.
    layer: f32,
}

impl FromAbove<'_> {
    /// At least 1, so that speeds can be divided by it.
    pub fn top_speed(&self) -> f32 {
        self.samples.iter().map(|sample| sample.speed).fold(1.0, f32::max)
    }

    /// Returns the chart, for the caller to draw more on.
    pub fn draw<'a, Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &'a DrawingArea<Backend, Shift>,
        title: &str,
    ) -> DrawResult<Chart<'a, Backend>> {
        let (width, height) = area.dim_in_pixel();
        let shown = self.shown_bounds((width - AROUND_THE_AXES.0) as f32 / (height - AROUND_THE_AXES.1) as f32);
        let x_axis = Axis { name: "x", range: shown.min.x..shown.max.x };
        let y_axis = Axis { name: "y", range: shown.min.y..shown.max.y };
        let mut chart = draw_chart(area, title, x_axis, y_axis)?;
        self.draw_faces(&mut chart, shown)?;
        self.draw_zones(&mut chart, shown)?;
        self.draw_line(&mut chart)?;
        self.mark_teleports_and_boosts(&mut chart)?;
        Ok(chart)
    }

    /// The run and its surroundings.
    fn surroundings(&self) -> Bounds {
        Bounds::around(self.samples.iter().map(|sample| sample.origin)).grown(SURROUNDINGS)
    }

    /// Widened to the chart's width over its height, so that a unit is as long either way.
    fn shown_bounds(&self, aspect: f32) -> Bounds {
        let run = self.surroundings();
        let size = run.size();
        let half_y = (size.x / aspect).max(size.y) / 2.0;
        Bounds::around([run.centre()]).grown(Vec3::new(half_y * aspect, half_y, size.z / 2.0))
    }

    pub fn faces_along_the_run(&self) -> Vec<ShownFace> {
        self.faces_in(self.surroundings())
    }

    fn draw_faces<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a>(
        &self,
        chart: &mut Chart<'a, Backend>,
        shown: Bounds,
    ) -> DrawResult {
        for face in self.faces_in(shown) {
            let outline: Vec<_> = clip_to_sides(face.corners, shown).into_iter().map(on_chart).collect();
            let closed_outline: Vec<_> = outline.iter().chain(outline.first()).copied().collect();
            chart.draw_series([Polygon::new(outline, face.colour.filled())])?;
            chart.draw_series([PathElement::new(closed_outline, BLACK.mix(0.12))])?;
        }
        Ok(())
    }

    fn draw_zones<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a>(
        &self,
        chart: &mut Chart<'a, Backend>,
        shown: Bounds,
    ) -> DrawResult {
        for zone in self.level.zones().iter().filter(|zone| zone.bounds.overlaps(&shown)) {
            let colour = match zone.kind {
                ZoneKind::Start => START_COLOUR,
                ZoneKind::End => END_COLOUR,
                ZoneKind::Stage | ZoneKind::Checkpoint => STAGE_COLOUR,
                _ => continue,
            };
            let corners = [on_chart(zone.bounds.min), on_chart(zone.bounds.max)];
            chart.draw_series([Rectangle::new(corners, colour.stroke_width(2))])?;
        }
        Ok(())
    }

    /// Draws the run's line, coloured by speed, with a dot at its start.
    fn draw_line<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a>(
        &self,
        chart: &mut Chart<'a, Backend>,
    ) -> DrawResult {
        let top_speed = self.top_speed();
        let mut strokes = Vec::new();
        for (before, after) in self.samples.iter().zip(self.samples.iter().skip(1)) {
            if !after.teleported {
                let hue = HUE_AT_REST * (1.0 - f64::from(after.speed / top_speed));
                let ends = [on_chart(before.origin), on_chart(after.origin)];
                strokes.push(PathElement::new(ends, HSLColor(hue, 0.9, 0.42).stroke_width(3)));
            }
        }
        chart.draw_series(strokes)?;
        if let Some(first) = self.samples.first() {
            chart.draw_series([Circle::new(on_chart(first.origin), 5, BLACK.filled())])?;
        }
        Ok(())
    }

    fn mark_teleports_and_boosts<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a>(
        &self,
        chart: &mut Chart<'a, Backend>,
    ) -> DrawResult {
        let mut teleports = Vec::new();
        for (before, after) in self.samples.iter().zip(self.samples.iter().skip(1)) {
            if after.teleported {
                teleports.push([on_chart(before.origin), on_chart(after.origin)]);
            }
        }
        if !teleports.is_empty() {
            chart.draw_series(teleports.iter().map(|&ends| PathElement::new(ends, TELEPORT_COLOUR.mix(0.35))))?;
            let style = TELEPORT_COLOUR.stroke_width(2);
            let rings = teleports.as_flattened().iter().map(|&end| Circle::new(end, 6, style));
            chart.draw_series(rings)?.label("teleport").legend(move |(x, y)| Circle::new((x + 8, y), 6, style));
        }

        let boosts: Vec<&Sample> = self.samples.iter().filter(|sample| sample.boosted).collect();
        if !boosts.is_empty() {
            let style = BOOST_COLOUR.filled();
            let markers = boosts.iter().map(|sample| TriangleMarker::new(on_chart(sample.origin), 9, style));
            chart.draw_series(markers)?.label("boost").legend(move |(x, y)| TriangleMarker::new((x + 8, y), 9, style));
        }

        if !teleports.is_empty() || !boosts.is_empty() {
            draw_legend(chart, SeriesLabelPosition::UpperRight)?;
        }
        Ok(())
    }

    /// The floors and ramps to draw, in order: the floors, and then the ramps from the lowest up.
    fn faces_in(&self, shown: Bounds) -> Vec<ShownFace> {
        let mut faces = Vec::new();
        for part in self.level.world().parts() {
            if !part.contents.intersects(Contents::SOLID) || !part.shape.bounds().overlaps(&shown) {
                continue;
            }
            for face in faces_of(part) {
                let bounds = face.bounds();
                let (colour, layer) = match self.parameters.surface(face.plane.normal) {
                    Surface::Ramp => (RAMP_COLOUR, bounds.max.z),
                    Surface::Floor if !part.contents.intersects(Contents::CLIP) => (FLOOR_COLOUR, f32::MIN),
                    _ => continue,
                };
                if bounds.overlaps(&shown) && self.passes_over_or_beside(bounds) {
                    faces.push(ShownFace { corners: face.corners.into_owned(), colour, layer });
                }
            }
        }
        faces.sort_by(|a, b| a.layer.total_cmp(&b.layer));
        faces
    }

    /// Whether the run comes near a face without being under it. This leaves out roofs, which would hide the course.
    fn passes_over_or_beside(&self, face: Bounds) -> bool {
        const NEAR: Vec3 = Vec3::splat(1024.0);
        const HEAD_HEIGHT: f32 = 64.0;
        /// A run moves little in this many samples, compared with `NEAR`.
        const SAMPLE_STRIDE: usize = 16;
        let around_face = face.grown(NEAR);
        let mut origins = self.samples.iter().step_by(SAMPLE_STRIDE).map(|sample| sample.origin);
        origins.any(|origin| origin.z + HEAD_HEIGHT > face.min.z && around_face.contains(origin))
    }
}

/// Where a point of the map is on the chart.
pub fn on_chart(point: Vec3) -> (f32, f32) {
    (point.x, point.y)
}

/// The part of a polygon within `bounds`, as seen from above.
fn clip_to_sides(mut polygon: Vec<Vec3>, bounds: Bounds) -> Vec<Vec3> {
    // The last two planes are the box's top and bottom.
    for &side in &bounds.planes()[..4] {
        polygon = clip_to_plane(&polygon, side);
    }
    polygon
}

/// The part of a polygon behind a plane.
fn clip_to_plane(polygon: &[Vec3], plane: Plane) -> Vec<Vec3> {
    let mut kept = Vec::new();
    let next_corners = polygon.iter().cycle().skip(1);
    for (&start, &end) in polygon.iter().zip(next_corners) {
        let start_distance = plane.normal.dot(start) - plane.dist;
        let end_distance = plane.normal.dot(end) - plane.dist;
        let starts_inside = start_distance <= 0.0;
        let ends_inside = end_distance <= 0.0;
        if starts_inside {
            kept.push(start);
        }
        if starts_inside != ends_inside {
            kept.push(start.lerp(end, start_distance / (start_distance - end_distance)));
        }
    }
    kept
}
