//! Pictures of runs, comparisons, ratings and sweeps, as PNG or SVG by the file's extension.

mod charts;
mod comparison;
mod flights;
mod from_above;
mod rating;
mod run;
mod sample;
mod sweep;

pub use comparison::plot_comparison;
pub use flights::plot_flights;
pub use rating::plot_rating;
pub use run::plot_run;
pub use sample::Sample;
pub use sweep::plot_sweep;

use crate::files::{Error, Result, write_atomic};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

// The picture's size in pixels.
const WIDTH: u32 = 1400;
const HEIGHT: u32 = 900;
const BYTES_PER_PIXEL: u32 = 3;
/// The name under which the built-in font is registered.
const FONT: &str = "sans-serif";

type DrawResult<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A picture that can be drawn in either format.
trait Plot {
    /// `area` is the whole picture, and is already white.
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

fn save(plot: &impl Plot, path: &Path) -> Result<()> {
    check_plot_path(path)?;
    let rendered = if has_extension(path, "svg") { render_svg(plot) } else { render_png(plot) };
    let bytes = rendered.map_err(|cause| Error::new(format!("cannot draw the plot: {cause}")).in_file(path))?;
    write_atomic(path, &bytes)
}

fn render_svg(plot: &impl Plot) -> DrawResult<Vec<u8>> {
    let mut text = String::new();
    render(plot, &SVGBackend::with_string(&mut text, (WIDTH, HEIGHT)).into_drawing_area())?;
    Ok(text.into_bytes())
}

fn render_png(plot: &impl Plot) -> DrawResult<Vec<u8>> {
    let mut pixels = vec![0; (WIDTH * HEIGHT * BYTES_PER_PIXEL) as usize];
    render(plot, &BitMapBackend::with_buffer(&mut pixels, (WIDTH, HEIGHT)).into_drawing_area())?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

fn render<Backend: DrawingBackend<ErrorType: 'static>>(
    plot: &impl Plot,
    area: &DrawingArea<Backend, Shift>,
) -> DrawResult {
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
        .map_err(|_| "the built-in font is damaged")?;
    area.fill(&WHITE)?;
    plot.draw(area)?;
    area.present()?;
    Ok(())
}
