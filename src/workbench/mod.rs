//! Tools for map authors and tuners: the checker, the bot, sweeps and plots. All drive the game's own simulation.
//!
//! Work is spread over every core, and gathered in a fixed order, so that the number of cores changes no result.

mod check;
mod faces;
mod grid;
mod plot;
mod solve;
mod steering;
mod sweep;

pub use crate::files::Job;
pub use check::check;
pub(crate) use check::{Finding, Severity};
pub(crate) use plot::{Sample, check_plot_path, plot_comparison, plot_run, plot_sweep};
pub(crate) use solve::SolveOptions;
pub use solve::solve;
pub use sweep::{Source, sweep};
pub(crate) use sweep::{SweepRow, Variation};

use crate::collision::Vec3;

/// A place as `--origin` and `setpos` take it, to the nearest unit.
pub fn format_place(place: Vec3) -> String {
    let place = place.round() + 0.0;
    format!("{},{},{}", place.x, place.y, place.z)
}
