//! A sweep's figures against its first cvar, with a line for each value of the second.

use super::charts::{Axis, Chart, draw_chart, draw_legend, line_symbol, range_of, strokes};
use super::{DrawResult, Plot, save};
use crate::files::Result;
use crate::workbench::{SweepRow, Variation};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

/// Blue. The lines' hues go from this for the first to 0, red, for the last.
const FIRST_HUE: f64 = 0.62;

/// One figure of each run, which gets a chart of its own.
struct Figure {
    title: &'static str,
    unit: &'static str,
    value_of: fn(&SweepRow) -> f32,
    has_legend: bool,
}

const FIGURES: [Figure; 4] = [
    Figure {
        title: "Time (hollow: did not finish)",
        unit: "seconds",
        value_of: |row| row.figures.seconds as f32,
        has_legend: true,
    },
    Figure { title: "Top speed", unit: "units a second", value_of: |row| row.figures.top_speed, has_legend: false },
    Figure { title: "Final speed", unit: "units a second", value_of: |row| row.figures.final_speed, has_legend: false },
    Figure { title: "Distance", unit: "units", value_of: |row| row.figures.distance as f32, has_legend: false },
];

struct SweepPlot<'a> {
    variations: &'a [Variation],
    rows: &'a [SweepRow<'a>],
    is_logarithmic: bool,
}

/// The runs that share a map, and a value of the second cvar.
struct Line<'a> {
    /// `None` in a sweep of one cvar on one map, which has one line.
    label: Option<String>,
    /// By the value of the first cvar.
    rows: Vec<&'a SweepRow<'a>>,
}

/// With `is_logarithmic` the first cvar's values must be above 0.
pub fn plot_sweep(variations: &[Variation], rows: &[SweepRow], is_logarithmic: bool, path: &Path) -> Result<()> {
    save(&SweepPlot { variations, rows, is_logarithmic }, path)
}

impl Plot for SweepPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        let cvar = self.variations[0].name.as_str();
        let lines = self.lines();
        let panels = area.split_evenly((2, 2));
        for (panel, figure) in panels.iter().zip(FIGURES) {
            let cvar_values = self.rows.iter().map(|row| row.choices[0].number);
            let y_axis = Axis { name: figure.unit, range: range_of(self.rows.iter().map(figure.value_of)) };
            // The two kinds of axis make charts of different types, so each branch draws its own.
            if self.is_logarithmic {
                let logarithms = range_of(cvar_values.map(f32::ln));
                let x_axis = Axis { name: cvar, range: (logarithms.start.exp()..logarithms.end.exp()).log_scale() };
                let mut chart = draw_chart(panel, figure.title, x_axis, y_axis)?;
                draw_lines(&mut chart, &lines, &figure)?;
            } else {
                let x_axis = Axis { name: cvar, range: range_of(cvar_values) };
                let mut chart = draw_chart(panel, figure.title, x_axis, y_axis)?;
                draw_lines(&mut chart, &lines, &figure)?;
            }
        }
        Ok(())
    }
}

impl SweepPlot<'_> {
    fn lines(&self) -> Vec<Line<'_>> {
        let mut sorted_rows: Vec<&SweepRow> = self.rows.iter().collect();
        sorted_rows.sort_by(|a, b| a.choices[0].number.total_cmp(&b.choices[0].number));
        let has_several_maps = self.rows.iter().any(|row| row.map != self.rows[0].map);
        let mut lines: Vec<Line> = Vec::new();
        for row in sorted_rows {
            let second = self.variations.get(1).map(|second| format!("{} {}", second.name, row.choices[1].text));
            let words: Vec<String> = has_several_maps.then(|| row.map.to_owned()).into_iter().chain(second).collect();
            let label = (!words.is_empty()).then(|| words.join(", "));
            match lines.iter_mut().find(|line| line.label == label) {
                Some(line) => line.rows.push(row),
                None => lines.push(Line { label, rows: vec![row] }),
            }
        }
        lines
    }
}

fn draw_lines<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a, X: Ranged<ValueType = f32>>(
    chart: &mut Chart<'a, Backend, X>,
    lines: &[Line],
    figure: &Figure,
) -> DrawResult {
    let point_of = |row: &SweepRow| (row.choices[0].number, (figure.value_of)(row));
    for (index, line) in lines.iter().enumerate() {
        let share = index as f64 / (lines.len() - 1).max(1) as f64;
        let colour = HSLColor(FIRST_HUE * (1.0 - share), 0.8, 0.42);
        let points: Vec<(f32, f32)> = line.rows.iter().map(|&row| point_of(row)).collect();
        let series = chart.draw_series(strokes(points.iter().copied(), colour.stroke_width(2)))?;
        if let Some(label) = &line.label {
            series.label(label.as_str()).legend(move |start| line_symbol(start, colour));
        }
        chart.draw_series(points.iter().map(|&point| Circle::new(point, 5, colour.filled())))?;
        // A smaller white dot on top makes a dot look hollow.
        let unfinished = line.rows.iter().filter(|row| !row.figures.finished);
        chart.draw_series(unfinished.map(|&row| Circle::new(point_of(row), 3, WHITE.filled())))?;
    }
    if figure.has_legend && lines.iter().any(|line| line.label.is_some()) {
        draw_legend(chart, SeriesLabelPosition::UpperLeft)?;
    }
    Ok(())
}
