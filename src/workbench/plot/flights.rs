//! Riders' flights: from the side, with the course unrolled along its length, and from above.

use super::charts::{Axis, Chart, LABEL_FONT, LINE_COLOUR, draw_chart, draw_legend, line_symbol, range_of, strokes};
use super::from_above::{FromAbove, on_chart};
use super::{DrawResult, Plot, save};
use crate::collision::{Bounds, Vec3};
use crate::files::Result;
use crate::game::Level;
use crate::movement::Parameters;
use crate::workbench::flights::{Flight, Pace, RiddenFlights};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

/// In pixels.
const SIDE_VIEW_HEIGHT: i32 = 520;
const SLOW_COLOUR: RGBColor = RGBColor(225, 110, 0);
/// A face that the ride passes no nearer than this is not in the side view.
const NEAR_THE_RIDE: Vec3 = Vec3::new(96.0, 96.0, 320.0);
/// The space left for a teleport.
const TELEPORT_GAP: f32 = 512.0;

struct FlightsPlot<'a> {
    from_above: FromAbove<'a>,
    flights: &'a [Flight],
    track: Vec<TrackPoint>,
}

/// A tick of the ride.
struct TrackPoint {
    origin: Vec3,
    /// Level, and of length 1 unless the rider stands still.
    heading: Vec3,
    distance: f32,
}

pub fn plot_flights(level: &Level, parameters: &Parameters, ridden: &RiddenFlights, path: &Path) -> Result<()> {
    let mut track: Vec<TrackPoint> = Vec::new();
    for sample in &ridden.ride {
        let (step, covered) =
            track.last().map_or((Vec3::ZERO, 0.0), |last| (sample.origin - last.origin, last.distance));
        let (heading, length) =
            if sample.teleported { (Vec3::ZERO, TELEPORT_GAP) } else { step.with_z(0.0).normalize_and_length() };
        track.push(TrackPoint { origin: sample.origin, heading, distance: covered + length });
    }
    let from_above = FromAbove { level, parameters, samples: &ridden.ride };
    save(&FlightsPlot { from_above, flights: &ridden.flights, track }, path)
}

fn colour_of(pace: Pace) -> RGBColor {
    if pace == Pace::Slow { SLOW_COLOUR } else { LINE_COLOUR }
}

impl Plot for FlightsPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        let (top, bottom) = area.split_vertically(SIDE_VIEW_HEIGHT);
        self.draw_side_view(&top)?;
        let mut chart = self.from_above.draw(&bottom, "From above")?;
        let landing = |flight: &Flight| Circle::new(on_chart(flight.to()), 4, colour_of(flight.pace).filled());
        chart.draw_series(self.flights.iter().map(landing))?;
        Ok(())
    }
}

impl FlightsPlot<'_> {
    fn draw_side_view<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<Backend, Shift>,
    ) -> DrawResult {
        let faces = self.faces_from_the_side();
        let arcs: Vec<Vec<(f32, f32)>> = self.flights.iter().map(|flight| self.arc_of(flight)).collect();
        let ride: Vec<(f32, f32)> = self.track.iter().map(|point| (point.distance, point.origin.z)).collect();
        let shown = || faces.iter().map(|(outline, _)| outline).chain(&arcs).chain([&ride]).flatten();
        let along = Axis { name: "units along the course", range: range_of(shown().map(|point| point.0)) };
        let up = Axis { name: "z", range: range_of(shown().map(|point| point.1)) };
        let title = format!("{}: flights from the side, with their take-off speeds", self.from_above.level.map().name);
        let mut chart = draw_chart(area, &title, along, up)?;
        for (outline, colour) in faces {
            chart.draw_series([Polygon::new(outline.clone(), colour.filled())])?;
            chart.draw_series([PathElement::new(outline, BLACK.mix(0.15))])?;
        }
        chart.draw_series([PathElement::new(ride, BLACK.mix(0.35))])?;
        for pace in Pace::BOTH {
            self.draw_arcs(&mut chart, pace, &arcs)?;
        }
        draw_legend(&mut chart, SeriesLabelPosition::UpperRight)
    }

    fn draw_arcs<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a>(
        &self,
        chart: &mut Chart<'a, Backend>,
        pace: Pace,
        arcs: &[Vec<(f32, f32)>],
    ) -> DrawResult {
        let colour = colour_of(pace);
        let own = || self.flights.iter().zip(arcs).filter(|(flight, _)| flight.pace == pace);
        let lines = own().flat_map(|(_, arc)| strokes(arc.iter().copied(), colour.stroke_width(2)));
        chart.draw_series(lines)?.label(pace.skill().name).legend(move |start| line_symbol(start, colour));
        chart.draw_series(own().map(|(_, arc)| Circle::new(arc[arc.len() - 1], 4, colour.filled())))?;
        // In pixels, so that the two riders' figures lie one above the other.
        let beside = if pace == Pace::Slow { (-16, -26) } else { (-16, -44) };
        let speeds = own().map(|(flight, arc)| {
            let speed = Text::new(format!("{:.0}", flight.speed()), beside, LABEL_FONT.into_font().color(&colour));
            EmptyElement::at(arc[0]) + speed
        });
        chart.draw_series(speeds)?;
        Ok(())
    }

    fn faces_from_the_side(&self) -> Vec<(Vec<(f32, f32)>, RGBColor)> {
        let mut faces = Vec::new();
        for face in self.from_above.faces_along_the_run() {
            let bounds = Bounds::around(face.corners.iter().copied());
            let around = bounds.grown(NEAR_THE_RIDE);
            let passing: Vec<&TrackPoint> = self.track.iter().filter(|point| around.contains(point.origin)).collect();
            let outline = face.corners.iter().map(|&corner| unrolled(corner, passing.iter().copied()));
            if let Some(outline) = outline.collect::<Option<Vec<_>>>() {
                faces.push((outline, face.colour));
            }
        }
        faces
    }

    fn arc_of(&self, flight: &Flight) -> Vec<(f32, f32)> {
        let (mut distance, _) = unrolled(flight.from(), self.track.iter()).unwrap_or_default();
        let mut last = flight.from();
        let mut arc = Vec::new();
        for &point in &flight.path {
            distance += point.truncate().distance(last.truncate());
            last = point;
            arc.push((distance, point.z));
        }
        arc
    }
}

/// A place's distance along the ride and its height, by the nearest of these points.
fn unrolled<'a>(place: Vec3, track: impl Iterator<Item = &'a TrackPoint>) -> Option<(f32, f32)> {
    let nearest = track.min_by(|a, b| a.origin.distance_squared(place).total_cmp(&b.origin.distance_squared(place)))?;
    Some((nearest.distance + nearest.heading.dot(place - nearest.origin), place.z))
}
