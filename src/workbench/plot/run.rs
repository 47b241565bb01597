//! A run from above, with its speed and height over time.

use super::charts::{Axis, LINE_COLOUR, draw_chart, range_of, strokes};
use super::from_above::{BOOST_COLOUR, FromAbove, TELEPORT_COLOUR, VIEW_WIDTH};
use super::sample::{Sample, time_range};
use super::{DrawResult, Plot, save};
use crate::files::Result;
use crate::game::Level;
use crate::movement::Parameters;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

/// More points than this add nothing to a picture.
const MOST_POINTS: usize = 20_000;

struct RunPlot<'a> {
    run: FromAbove<'a>,
}

pub fn plot_run(level: &Level, parameters: &Parameters, samples: &[Sample], path: &Path) -> Result<()> {
    let samples = thin_out(samples);
    save(&RunPlot { run: FromAbove { level, parameters, samples: &samples } }, path)
}

/// At most `MOST_POINTS` samples, evenly spaced. Each is marked with the teleports and boosts of those it replaces.
fn thin_out(samples: &[Sample]) -> Vec<Sample> {
    let chunk_size = samples.len().div_ceil(MOST_POINTS).max(1);
    let merge = |chunk: &[Sample]| Sample {
        teleported: chunk.iter().any(|sample| sample.teleported),
        boosted: chunk.iter().any(|sample| sample.boosted),
        ..chunk[chunk.len() - 1]
    };
    samples.chunks(chunk_size).map(merge).collect()
}

impl Plot for RunPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        let (left, right) = area.split_horizontally(VIEW_WIDTH);
        let map_name = &self.run.level.map().name;
        let title = format!("{map_name} from above: blue is still, red is {:.0} u/s", self.run.top_speed());
        self.run.draw(&left, &title)?;

        let panels = right.split_evenly((2, 1));
        self.draw_over_time(&panels[0], "Speed", "units a second", |sample| sample.speed)?;
        self.draw_over_time(&panels[1], "Height", "z", |sample| sample.origin.z)
    }
}

impl RunPlot<'_> {
    /// Draws one value against time, with an upright line at each teleport and boost.
    fn draw_over_time<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<Backend, Shift>,
        title: &str,
        unit: &str,
        value_of: fn(&Sample) -> f32,
    ) -> DrawResult {
        let samples = self.run.samples;
        let values = range_of(samples.iter().map(value_of));
        let x_axis = Axis { name: "seconds", range: time_range(samples) };
        let y_axis = Axis { name: unit, range: values.clone() };
        let mut chart = draw_chart(area, title, x_axis, y_axis)?;

        let upright_line = |sample: &Sample, colour: RGBColor| {
            PathElement::new([(sample.seconds, values.start), (sample.seconds, values.end)], colour.mix(0.6))
        };
        let teleports = samples.iter().filter(|sample| sample.teleported);
        chart.draw_series(teleports.map(|sample| upright_line(sample, TELEPORT_COLOUR)))?;
        let boosts = samples.iter().filter(|sample| sample.boosted);
        chart.draw_series(boosts.map(|sample| upright_line(sample, BOOST_COLOUR)))?;

        let points = samples.iter().map(|sample| (sample.seconds, value_of(sample)));
        chart.draw_series(strokes(points, LINE_COLOUR.stroke_width(2)))?;
        Ok(())
    }
}
