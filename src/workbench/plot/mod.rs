//! Pictures of runs and sweeps, as PNG or SVG by the file's extension.

mod comparison;
mod rating;
mod run;
mod sweep;

pub use comparison::plot_comparison;
pub use rating::plot_rating;
pub use run::{Sample, plot_run};
pub use sweep::plot_sweep;

use crate::files::{Error, Result, write_atomic};
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::coord::types::RangedCoordf32;
use plotters::prelude::*;
use std::ops::Range;
use std::path::Path;

const SIZE: (u32, u32) = (1400, 900);
const FONT: &str = "sans-serif";
const LINE: RGBColor = RGBColor(30, 90, 200);

type DrawResult<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Chart<'a, Backend, X = RangedCoordf32> = ChartContext<'a, Backend, Cartesian2d<X, RangedCoordf32>>;

trait Plot {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult;
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn check_plot_path(path: &Path) -> Result<()> {
    if has_extension(path, "png") || has_extension(path, "svg") {
        Ok(())
    } else {
        Err(Error::new("a plot's file must end in .png or .svg").in_file(path))
    }
}

fn save(picture: &impl Plot, path: &Path) -> Result<()> {
    check_plot_path(path)?;
    let bytes = render(picture, has_extension(path, "svg"))
        .map_err(|cause| Error::new(format!("cannot draw the plot: {cause}")).in_file(path))?;
    write_atomic(path, &bytes)
}

fn render(picture: &impl Plot, as_svg: bool) -> DrawResult<Vec<u8>> {
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
        .map_err(|_| "the built-in font is damaged")?;
    if as_svg {
        let mut text = String::new();
        picture.draw(&SVGBackend::with_string(&mut text, SIZE).into_drawing_area())?;
        return Ok(text.into_bytes());
    }
    let mut pixels = vec![0; (SIZE.0 * SIZE.1 * 3) as usize];
    picture.draw(&BitMapBackend::with_buffer(&mut pixels, SIZE).into_drawing_area())?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIZE.0, SIZE.1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

/// A range that holds every value with a little room, and is never too narrow to label.
fn range_of(values: impl Iterator<Item = f32>) -> Range<f32> {
    let (low, high) = values
        .filter(|value| value.is_finite())
        .fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
    let room = ((high - low) * 0.05).max(high.abs().max(low.abs()) * 0.002).max(if high == 0.0 && low == 0.0 {
        1.0
    } else {
        1e-6
    });
    low - room..high + room
}

/// `x` is a plain range or a logarithmic one.
fn chart<
    'a,
    Backend: DrawingBackend<ErrorType: 'static>,
    X: AsRangedCoord<Value = f32, CoordDescType: ValueFormatter<f32>>,
>(
    area: &'a DrawingArea<Backend, Shift>,
    title: &str,
    (x_name, x): (&str, X),
    (y_name, y): (&str, Range<f32>),
) -> DrawResult<Chart<'a, Backend, X::CoordDescType>> {
    let mut builder = ChartBuilder::on(area);
    let mut chart = builder
        .caption(title, (FONT, 24))
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(76)
        .build_cartesian_2d(x, y)?;
    let plain = |number: &f32| (((f64::from(*number) * 1e4).round() / 1e4) as f32 + 0.0).to_string();
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x_name).y_desc(y_name).label_style((FONT, 17)).x_label_formatter(&plain).y_label_formatter(&plain);
    mesh.x_labels(8).y_labels(8).light_line_style(TRANSPARENT).bold_line_style(BLACK.mix(0.1)).draw()?;
    Ok(chart)
}

fn legend<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a, X: Ranged>(
    chart: &mut Chart<'a, Backend, X>,
    position: SeriesLabelPosition,
) -> DrawResult {
    let mut labels = chart.configure_series_labels();
    labels.position(position).label_font((FONT, 17)).background_style(WHITE.mix(0.85)).border_style(BLACK.mix(0.3));
    Ok(labels.draw()?)
}

/// A line as separate strokes. Joined, a thick line throws a long spike at each sharp corner.
fn strokes(
    points: impl Iterator<Item = (f32, f32)> + Clone,
    style: ShapeStyle,
) -> impl Iterator<Item = PathElement<(f32, f32)>> {
    points.clone().zip(points.skip(1)).map(move |(from, to)| PathElement::new([from, to], style))
}
