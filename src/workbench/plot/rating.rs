//! A rating: where riders fall, how many are left along the line, and the speed that each gap needs.

use super::charts::{Axis, LABEL_FONT, LINE_COLOUR, draw_chart, draw_legend, line_symbol, range_of, strokes};
use super::from_above::{FromAbove, VIEW_WIDTH, on_chart};
use super::sample::{Sample, time_range};
use super::{DrawResult, Plot, save};
use crate::files::Result;
use crate::game::Level;
use crate::movement::Parameters;
use crate::workbench::Rating;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

const DANGER_COLOUR: RGBColor = RGBColor(200, 30, 30);
/// In the order of a rating's skills.
const SKILL_COLOURS: [RGBColor; 4] = [DANGER_COLOUR, RGBColor(225, 140, 0), RGBColor(20, 150, 80), LINE_COLOUR];

struct RatingPlot<'a> {
    /// The line that was rated, with a sample for each point.
    run: FromAbove<'a>,
    rating: &'a Rating,
}

pub fn plot_rating(level: &Level, parameters: &Parameters, rating: &Rating, path: &Path) -> Result<()> {
    let mut samples = Vec::new();
    for point in &rating.line.points {
        samples.push(Sample {
            seconds: point.seconds,
            origin: point.traced_origin(),
            speed: point.velocity.truncate().length(),
            teleported: point.follows_a_teleport,
            boosted: false,
        });
    }
    let run = FromAbove { level, parameters, samples: &samples };
    save(&RatingPlot { run, rating }, path)
}

impl Plot for RatingPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        let (left, right) = area.split_horizontally(VIEW_WIDTH);
        self.draw_hard_spots(&left)?;
        let panels = right.split_evenly((2, 1));
        self.draw_survivors(&panels[0])?;
        self.draw_speeds(&panels[1])
    }
}

impl RatingPlot<'_> {
    /// Draws the line from above, with a ring where riders fall. The more of them fall, the larger the ring.
    fn draw_hard_spots<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<Backend, Shift>,
    ) -> DrawResult {
        let map_name = &self.run.level.map().name;
        let title = match self.rating.difficulty {
            Some(tier) => format!("{map_name}: tier {tier:.1}, estimated by simulated riders"),
            None => format!("{map_name}: no simulated rider finished"),
        };
        let mut chart = self.run.draw(area, &title)?;
        let marks = self.rating.hard_spots.iter().map(|spot| {
            // These sizes are in pixels, from the spot.
            let radius = (8.0 + 24.0 * spot.share.sqrt()) as i32;
            let above_ring = (-radius, -radius - 18);
            let label = format!("{:.0}% fall", spot.share * 100.0);
            EmptyElement::at(on_chart(spot.position))
                + Circle::new((0, 0), radius, DANGER_COLOUR.stroke_width(2))
                + Text::new(label, above_ring, LABEL_FONT.into_font().color(&DANGER_COLOUR))
        });
        chart.draw_series(marks)?;
        Ok(())
    }

    fn draw_survivors<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<Backend, Shift>,
    ) -> DrawResult {
        let percent_axis = Axis { name: "percent", range: -3.0_f32..103.0 };
        let mut chart = draw_chart(area, "Riders who have not fallen", self.time_axis(), percent_axis)?;
        for (result, colour) in self.rating.skills.iter().zip(SKILL_COLOURS) {
            let mut points: Vec<(f32, f32)> = vec![(0.0, 100.0)];
            points.extend(result.survivors.iter().map(|&(seconds, share)| (seconds, share * 100.0)));
            let series = chart.draw_series(strokes(points.into_iter(), colour.stroke_width(2)))?;
            series.label(result.skill.name).legend(move |start| line_symbol(start, colour));
        }
        draw_legend(&mut chart, SeriesLabelPosition::LowerLeft)
    }

    fn draw_speeds<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<Backend, Shift>,
    ) -> DrawResult {
        let samples = self.run.samples;
        let speeds_from_zero = range_of(samples.iter().map(|sample| sample.speed).chain([0.0]));
        let speed_axis = Axis { name: "units a second", range: speeds_from_zero };
        let mut chart = draw_chart(area, "The line's speed, and the least for each gap", self.time_axis(), speed_axis)?;

        let points = samples.iter().map(|sample| (sample.seconds, sample.speed));
        chart.draw_series(strokes(points, LINE_COLOUR.stroke_width(2)))?;
        let gaps = self.rating.gaps.iter().map(|gap| (gap.seconds, gap.least_speed));
        chart.draw_series(gaps.map(|point| Circle::new(point, 5, DANGER_COLOUR.filled())))?;
        Ok(())
    }

    fn time_axis(&self) -> Axis<'static> {
        Axis { name: "seconds along the line", range: time_range(self.run.samples) }
    }
}
