//! The axes, legends and lines that all plots share.

use super::{DrawResult, FONT};
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::coord::types::RangedCoordf32;
use plotters::prelude::*;
use std::ops::Range;

pub const TITLE_FONT: (&str, i32) = (FONT, 24);
pub const LABEL_FONT: (&str, i32) = (FONT, 17);
pub const LINE_COLOUR: RGBColor = RGBColor(30, 90, 200);

pub type Chart<'a, Backend, X = RangedCoordf32> = ChartContext<'a, Backend, Cartesian2d<X, RangedCoordf32>>;

/// An axis of a chart. That along X may have a logarithmic range.
pub struct Axis<'a, Values = Range<f32>> {
    pub name: &'a str,
    pub range: Values,
}

/// A range that holds every value with a little padding, and is never too narrow to label.
pub fn range_of(values: impl Iterator<Item = f32>) -> Range<f32> {
    const SHARE_OF_SPAN: f32 = 0.05;
    /// For values that are all about the same.
    const SHARE_OF_MAGNITUDE: f32 = 0.002;
    let mut low = f32::MAX;
    let mut high = f32::MIN;
    for value in values.filter(|value| value.is_finite()) {
        low = low.min(value);
        high = high.max(value);
    }
    let has_no_values = low > high;
    if has_no_values {
        low = 0.0;
        high = 1.0;
    }
    let magnitude = high.abs().max(low.abs());
    let least_padding = if magnitude == 0.0 { 1.0 } else { 1e-6 };
    let padding = ((high - low) * SHARE_OF_SPAN).max(magnitude * SHARE_OF_MAGNITUDE).max(least_padding);
    low - padding..high + padding
}

/// Draws a title, axes and a grid, and returns the chart to draw the data on.
pub fn draw_chart<'a, Backend, X>(
    area: &'a DrawingArea<Backend, Shift>,
    title: &str,
    x: Axis<'_, X>,
    y: Axis<'_>,
) -> DrawResult<Chart<'a, Backend, X::CoordDescType>>
where
    Backend: DrawingBackend<ErrorType: 'static>,
    X: AsRangedCoord<Value = f32, CoordDescType: ValueFormatter<f32>>,
{
    let mut builder = ChartBuilder::on(area);
    builder.caption(title, TITLE_FONT).margin(16).x_label_area_size(48).y_label_area_size(76);
    let mut chart = builder.build_cartesian_2d(x.range, y.range)?;
    let format_label = |number: &f32| label_text(*number);
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x.name).y_desc(y.name).label_style(LABEL_FONT);
    mesh.x_label_formatter(&format_label).y_label_formatter(&format_label).x_labels(8).y_labels(8);
    mesh.light_line_style(TRANSPARENT).bold_line_style(BLACK.mix(0.1));
    mesh.draw()?;
    Ok(chart)
}

/// A number with at most four decimals. Adding zero turns -0 into 0.
fn label_text(number: f32) -> String {
    let rounded = (f64::from(number) * 1e4).round() / 1e4;
    (rounded as f32 + 0.0).to_string()
}

/// Lists the chart's labelled series, each with its symbol.
pub fn draw_legend<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a, X: Ranged>(
    chart: &mut Chart<'a, Backend, X>,
    position: SeriesLabelPosition,
) -> DrawResult {
    /// The default of `plotters`.
    const SYMBOL_WIDTH: i32 = 30;
    draw_legend_with_symbol_width(chart, position, SYMBOL_WIDTH)
}

pub fn draw_legend_with_symbol_width<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a, X: Ranged>(
    chart: &mut Chart<'a, Backend, X>,
    position: SeriesLabelPosition,
    symbol_width: i32,
) -> DrawResult {
    let mut legend = chart.configure_series_labels();
    legend.position(position).label_font(LABEL_FONT).legend_area_size(symbol_width);
    legend.background_style(WHITE.mix(0.85)).border_style(BLACK.mix(0.3));
    legend.draw()?;
    Ok(())
}

/// The short stroke that stands for a line in a legend. `start` is in pixels.
pub fn line_symbol(start: (i32, i32), colour: impl Color) -> PathElement<(i32, i32)> {
    let (x, y) = start;
    PathElement::new([start, (x + 18, y)], colour.stroke_width(3))
}

/// A line as separate strokes. Joined, a thick line throws a long spike at each sharp corner.
pub fn strokes(
    points: impl Iterator<Item = (f32, f32)> + Clone,
    style: ShapeStyle,
) -> impl Iterator<Item = PathElement<(f32, f32)>> {
    let starts = points.clone();
    let ends = points.skip(1);
    starts.zip(ends).map(move |(start, end)| PathElement::new([start, end], style))
}
