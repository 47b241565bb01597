//! Two runs' speeds and the gap between them, along the course.

use super::charts::{
    Axis, TITLE_FONT, draw_chart, draw_legend, draw_legend_with_symbol_width, line_symbol, range_of, strokes,
};
use super::{DrawResult, Plot, save};
use crate::files::Result;
use crate::runs::{Comparison, Section, SectionKind, format_time};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::ops::Range;
use std::path::Path;

/// The name and colour of each run, in the order that a `Comparison` has them.
const RUNS: [(&str, RGBColor); 2] = [("mine", RGBColor(30, 90, 200)), ("theirs", RGBColor(220, 130, 0))];
const RAMP_COLOUR: RGBColor = RGBColor(226, 238, 245);
const LOSS_COLOUR: RGBColor = RGBColor(200, 40, 40);
/// In pixels. The legend of losses has no symbols, so it needs only a margin in their place.
const NO_SYMBOL_WIDTH: i32 = 4;

struct ComparisonPlot<'a> {
    comparison: &'a Comparison,
}

pub fn plot_comparison(comparison: &Comparison, path: &Path) -> Result<()> {
    save(&ComparisonPlot { comparison }, path)
}

impl Plot for ComparisonPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        let (_, height) = area.dim_in_pixel();
        let (top, bottom) = area.split_vertically(height / 2);
        self.draw_speeds(&top)?;
        self.draw_gap(&bottom)
    }
}

impl ComparisonPlot<'_> {
    fn draw_speeds<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<Backend, Shift>,
    ) -> DrawResult {
        let Comparison { times, curve, .. } = self.comparison;
        let speeds = range_of(curve.iter().flat_map(|point| point.speeds));
        let speed_axis = Axis { name: "units a second", range: speeds.clone() };
        let mut chart = draw_chart(area, "Speed", self.distance_axis(), speed_axis)?;
        chart.draw_series(self.ramp_bands(&speeds))?;
        // My run is drawn last, so that it lies on top.
        for (run, (name, colour)) in RUNS.into_iter().enumerate().rev() {
            let points = curve.iter().map(|point| (point.distance, point.speeds[run]));
            let series = chart.draw_series(strokes(points, colour.stroke_width(2)))?;
            series.label(format!("{name}, {}", format_time(times[run])));
            series.legend(move |start| line_symbol(start, colour));
        }
        draw_legend(&mut chart, SeriesLabelPosition::UpperLeft)
    }

    /// Draws how far my run is behind, and numbers the sections that lost the most.
    fn draw_gap<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        let curve = &self.comparison.curve;
        let gaps = range_of(curve.iter().map(|point| point.gap() as f32));
        let gap_axis = Axis { name: "seconds", range: gaps.clone() };
        let mut chart = draw_chart(area, "Gap: it rises where I lose time", self.distance_axis(), gap_axis)?;
        chart.draw_series(self.ramp_bands(&gaps))?;
        let points = curve.iter().map(|point| (point.distance, point.gap() as f32));
        chart.draw_series(strokes(points, BLACK.stroke_width(2)))?;

        let worst_sections = self.comparison.worst();
        if worst_sections.is_empty() {
            return Ok(());
        }
        for (rank, section) in (1..).zip(worst_sections) {
            let fill = band(section, &gaps, LOSS_COLOUR.mix(0.12).filled());
            let border = band(section, &gaps, LOSS_COLOUR.mix(0.5).stroke_width(1));
            let label = format!("{rank}. {}: {} ({:+.2} s)", section.name, section.cause.title(), section.lost);
            chart.draw_series([fill, border])?.label(label);
            let top_left = (section.distance[0], gaps.end);
            chart.draw_series([Text::new(format!(" {rank}"), top_left, TITLE_FONT.into_font().color(&LOSS_COLOUR))])?;
        }
        // The line of a run that wins ends low on the right, so the legend keeps away from there.
        let is_mine_faster = self.comparison.gap() < 0.0;
        let corner = if is_mine_faster { SeriesLabelPosition::LowerLeft } else { SeriesLabelPosition::LowerRight };
        draw_legend_with_symbol_width(&mut chart, corner, NO_SYMBOL_WIDTH)
    }

    fn distance_axis(&self) -> Axis<'static> {
        let range = range_of(self.comparison.curve.iter().map(|point| point.distance));
        Axis { name: "units along my line (ramps are shaded)", range }
    }

    fn ramp_bands(&self, y_range: &Range<f32>) -> Vec<Rectangle<(f32, f32)>> {
        let ramps = self.comparison.sections.iter().filter(|section| section.kind == SectionKind::Ramp);
        ramps.map(|ramp| band(ramp, y_range, RAMP_COLOUR.mix(0.7).filled())).collect()
    }
}

/// A rectangle as wide as a section and as high as the chart.
fn band(section: &Section, y_range: &Range<f32>, style: ShapeStyle) -> Rectangle<(f32, f32)> {
    let [from, to] = section.distance;
    Rectangle::new([(from, y_range.start), (to, y_range.end)], style)
}
