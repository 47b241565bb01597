//! A sweep's figures against its first cvar, with a line for each value of the second.

use super::{DrawResult, FONT, Plot, chart, range_of, save, strokes};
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
}

pub fn plot_sweep(variations: &[Variation], rows: &[SweepRow], path: &Path) -> Result<()> {
    save(&SweepPlot { variations, rows }, path)
}

impl Plot for SweepPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        area.fill(&WHITE)?;
        let second = self.variations.get(1);
        let lines: Vec<Option<f32>> =
            second.map_or(vec![None], |second| second.values.iter().copied().map(Some).collect());
        for (panel, (title, unit, figure)) in area.split_evenly((2, 2)).iter().zip(FIGURES) {
            let values = range_of(self.rows.iter().map(|row| row.values[0]));
            let mut chart =
                chart(panel, title, (self.variations[0].cvar, values), (unit, range_of(self.rows.iter().map(figure))))?;
            for (index, &line) in lines.iter().enumerate() {
                let colour = HSLColor(0.62 * (1.0 - index as f64 / (lines.len() - 1).max(1) as f64), 0.8, 0.42);
                let mut rows: Vec<&SweepRow> =
                    self.rows.iter().filter(|row| row.values.get(1).copied() == line).collect();
                rows.sort_by(|a, b| a.values[0].total_cmp(&b.values[0]));
                let point = |row: &SweepRow| (row.values[0], figure(row));
                let series = chart.draw_series(strokes(rows.iter().map(|row| point(row)), colour.stroke_width(2)))?;
                if let Some((second, value)) = second.zip(line) {
                    series
                        .label(format!("{} {value}", second.cvar))
                        .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
                }
                chart.draw_series(rows.iter().map(|row| Circle::new(point(row), 5, colour.filled())))?;
                chart.draw_series(
                    rows.iter().filter(|row| !row.finished).map(|row| Circle::new(point(row), 3, WHITE.filled())),
                )?;
            }
            if second.is_some() && title == FIGURES[0].0 {
                chart
                    .configure_series_labels()
                    .position(SeriesLabelPosition::UpperLeft)
                    .label_font((FONT, 17))
                    .background_style(WHITE.mix(0.85))
                    .border_style(BLACK.mix(0.3))
                    .draw()?;
            }
        }
        Ok(area.present()?)
    }
}
