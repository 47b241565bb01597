//! Two runs' speeds and the gap between them, along the course.

use super::{DrawResult, FONT, Plot, chart, range_of, save, strokes};
use crate::files::Result;
use crate::runs::{Comparison, CurvePoint, SectionKind, format_time};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

const RUNS: [(&str, RGBColor); 2] = [("mine", RGBColor(30, 90, 200)), ("theirs", RGBColor(220, 130, 0))];
const RAMP: RGBColor = RGBColor(226, 238, 245);
const WORST: RGBColor = RGBColor(200, 40, 40);
const ALONG: &str = "units along my line (ramps are shaded)";

struct ComparisonPlot<'a>(&'a Comparison);

pub fn plot_comparison(comparison: &Comparison, path: &Path) -> Result<()> {
    save(&ComparisonPlot(comparison), path)
}

impl Plot for ComparisonPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        area.fill(&WHITE)?;
        let Comparison { times, sections, curve } = self.0;
        let (top, bottom) = area.split_vertically(area.dim_in_pixel().1 / 2);
        let along = range_of(curve.iter().map(|point| point.distance));
        let ramps = |heights: &std::ops::Range<f32>| {
            let (low, high) = (heights.start, heights.end);
            let ramps = sections.iter().filter(|section| section.kind == SectionKind::Ramp);
            ramps.map(move |ramp| {
                Rectangle::new([(ramp.distance[0], low), (ramp.distance[1], high)], RAMP.mix(0.7).filled())
            })
        };

        let speeds = range_of(curve.iter().flat_map(|point| point.speeds));
        let mut speed = chart(&top, "Speed", (ALONG, along.clone()), ("units a second", speeds.clone()))?;
        speed.draw_series(ramps(&speeds))?;
        for (run, (name, colour)) in RUNS.into_iter().enumerate().rev() {
            let points = curve.iter().map(|point| (point.distance, point.speeds[run]));
            speed
                .draw_series(strokes(points, colour.stroke_width(2)))?
                .label(format!("{name}, {}", format_time(times[run])))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
        }
        let mut legend = speed.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperLeft).label_font((FONT, 17));
        legend.background_style(WHITE.mix(0.85)).border_style(BLACK.mix(0.3)).draw()?;

        let gap_at = |point: &CurvePoint| (point.distance, point.gap() as f32);
        let gaps = range_of(curve.iter().map(|point| gap_at(point).1));
        let mut gap = chart(&bottom, "Gap: it rises where I lose time", (ALONG, along), ("seconds", gaps.clone()))?;
        gap.draw_series(ramps(&gaps))?;
        gap.draw_series(strokes(curve.iter().map(gap_at), BLACK.stroke_width(2)))?;
        for (place, section) in (1..).zip(self.0.worst()) {
            let [from, to] = section.distance;
            let mark = [
                Rectangle::new([(from, gaps.start), (to, gaps.end)], WORST.mix(0.12).filled()),
                Rectangle::new([(from, gaps.start), (to, gaps.end)], WORST.mix(0.5).stroke_width(1)),
            ];
            let label = format!("{place}. {}: {} ({:+.2} s)", section.name, section.cause.title(), section.lost);
            gap.draw_series(mark)?.label(label);
            gap.draw_series([Text::new(format!(" {place}"), (from, gaps.end), (FONT, 24).into_font().color(&WORST))])?;
        }
        if !self.0.worst().is_empty() {
            let mut legend = gap.configure_series_labels();
            let corner =
                if self.0.gap() < 0.0 { SeriesLabelPosition::LowerLeft } else { SeriesLabelPosition::LowerRight };
            legend.position(corner).label_font((FONT, 17)).legend_area_size(4);
            legend.background_style(WHITE.mix(0.85)).border_style(BLACK.mix(0.3)).draw()?;
        }
        Ok(area.present()?)
    }
}
