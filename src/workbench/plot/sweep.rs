//! A sweep's figures against its first cvar, with a line for each value of the second.

use super::{Chart, DrawResult, Plot, chart, legend, range_of, save, strokes};
use crate::files::Result;
use crate::workbench::{SweepRow, Variation};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

type Figure = (&'static str, &'static str, fn(&SweepRow) -> f32);

const FIGURES: [Figure; 4] = [
    ("Time (hollow: did not finish)", "seconds", |row| row.seconds as f32),
    ("Top speed", "units a second", |row| row.top_speed),
    ("Final speed", "units a second", |row| row.final_speed),
    ("Distance", "units", |row| row.distance as f32),
];

struct SweepPlot<'a> {
    variations: &'a [Variation],
    rows: &'a [SweepRow],
    is_logarithmic: bool,
}

/// With `is_logarithmic` the first cvar's values must be above 0.
pub fn plot_sweep(variations: &[Variation], rows: &[SweepRow], is_logarithmic: bool, path: &Path) -> Result<()> {
    save(&SweepPlot { variations, rows, is_logarithmic }, path)
}

impl Plot for SweepPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        area.fill(&WHITE)?;
        let (cvar, values) = (self.variations[0].cvar, || self.rows.iter().map(|row| row.values[0]));
        for (index, (panel, (title, unit, figure))) in area.split_evenly((2, 2)).iter().zip(FIGURES).enumerate() {
            let y = (unit, range_of(self.rows.iter().map(figure)));
            if self.is_logarithmic {
                let powers = range_of(values().map(f32::ln));
                let x = (powers.start.exp()..powers.end.exp()).log_scale();
                self.draw_lines(&mut chart(panel, title, (cvar, x), y)?, figure, index == 0)?;
            } else {
                self.draw_lines(&mut chart(panel, title, (cvar, range_of(values())), y)?, figure, index == 0)?;
            }
        }
        Ok(area.present()?)
    }
}

impl SweepPlot<'_> {
    fn draw_lines<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a, X: Ranged<ValueType = f32>>(
        &self,
        chart: &mut Chart<'a, Backend, X>,
        figure: fn(&SweepRow) -> f32,
        has_legend: bool,
    ) -> DrawResult {
        let second = self.variations.get(1);
        let lines: Vec<Option<f32>> =
            second.map_or(vec![None], |second| second.values.iter().copied().map(Some).collect());
        for (index, &line) in lines.iter().enumerate() {
            let colour = HSLColor(0.62 * (1.0 - index as f64 / (lines.len() - 1).max(1) as f64), 0.8, 0.42);
            let mut rows: Vec<&SweepRow> = self.rows.iter().filter(|row| row.values.get(1).copied() == line).collect();
            rows.sort_by(|a, b| a.values[0].total_cmp(&b.values[0]));
            let point = |row: &SweepRow| (row.values[0], figure(row));
            let series = chart.draw_series(strokes(rows.iter().map(|row| point(row)), colour.stroke_width(2)))?;
            if let Some((second, value)) = second.zip(line) {
                series
                    .label(format!("{} {}", second.cvar, second.text_of(value)))
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
            }
            chart.draw_series(rows.iter().map(|row| Circle::new(point(row), 5, colour.filled())))?;
            chart.draw_series(
                rows.iter().filter(|row| !row.finished).map(|row| Circle::new(point(row), 3, WHITE.filled())),
            )?;
        }
        if second.is_some() && has_legend { legend(chart, SeriesLabelPosition::UpperLeft) } else { Ok(()) }
    }
}
