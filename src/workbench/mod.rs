//! Tools for map authors and tuners: the checker, the bot, sweeps, plots, the editor's model and the generator.
//!
//! Work is spread over every core, and gathered in a fixed order, so that the number of cores changes no result.

mod check;
pub mod coach;
pub mod editing;
mod export;
mod faces;
pub mod flights;
pub mod generate;
mod inputs;
mod navigation;
mod plot;
mod rate;
mod restyle;
mod rider;
mod solve;
mod steering;
mod sweep;

pub use crate::files::Job;
pub use check::check;
pub(crate) use check::{CheckOptions, CheckReport, Finding, Severity, accept_line, check_with};
pub(crate) use export::export;
pub(crate) use faces::faces_of;
pub(crate) use plot::{Sample, check_plot_path, plot_comparison, plot_flights, plot_rating, plot_run, plot_sweep};
#[cfg(feature = "client")]
pub(crate) use rate::runs_by_skill;
pub(crate) use rate::{Rating, rate};
pub(crate) use rider::Skill;
pub use solve::solve;
pub(crate) use solve::{Guidance, Solution, SolveOptions, solve_with};
pub(crate) use sweep::{Source, Subject, SweepRow, Variation, sweep};

use crate::collision::Vec3;

/// A place as `--origin` and `setpos` take it, to the nearest unit.
pub fn format_place(place: Vec3) -> String {
    let place = place.round() + 0.0;
    format!("{},{},{}", place.x, place.y, place.z)
}
