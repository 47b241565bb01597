//! `wishdir compare`: says where one run loses time to another.

use super::Context;
use super::options::check_writable;
use super::output::{self, json_numbers};
use crate::files::Result;
use crate::game::Level;
use crate::map;
use crate::runs::{Comparison, Ghost, Replay, Section, compare, format_time};
use crate::workbench::{check_plot_path, format_place, plot_comparison};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// The run to explain: a replay of this game's, a shavit timer's, Momentum Mod's, SurfTimer's or KSF's
    mine: PathBuf,
    /// The run to measure it against
    theirs: PathBuf,
    /// The map, if it is not where the replay says; it only serves to name the stages
    #[arg(long)]
    map: Option<PathBuf>,
    /// Also draw the speeds and the gap along the course, as PNG or SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let mine = Ghost::load(&arguments.mine)?;
    let theirs = Ghost::load(&arguments.theirs)?;
    if let Some(plot) = &arguments.plot {
        check_plot_path(plot)?;
        check_writable(plot, &[arguments.mine.clone(), arguments.theirs.clone()])?;
    }
    if !mine.map.eq_ignore_ascii_case(&theirs.map) {
        output::warn(format_args!("the runs name different maps: {:?} and {:?}", mine.map, theirs.map));
    }
    let level = match load_level(&arguments, &mine, context) {
        Err(error) if arguments.map.is_none() => {
            output::warn(format_args!("stages are not named: {}", error.in_one_line()));
            None
        }
        level => Some(level?),
    };
    let comparison = compare(&mine, &theirs, level.as_deref())?;
    let finished = [mine.seconds.is_some(), theirs.seconds.is_some()];
    if finished != [true; 2] {
        output::warn("a run did not finish, so they are compared as far as both got");
    }
    if let Some(path) = &arguments.plot {
        plot_comparison(&comparison, path)?;
    }
    if arguments.json {
        output::print_json(&as_json(&comparison, finished))
    } else {
        output::print(|out| write_report(out, &comparison))
    }
}

/// The map, with the zones of whichever replay holds them.
fn load_level(arguments: &Arguments, mine: &Ghost, context: &Context) -> Result<Arc<Level>> {
    let map = arguments.map.as_deref();
    let options = context.load_options();
    match Replay::load(&arguments.mine).or_else(|_| Replay::load(&arguments.theirs)) {
        Ok(replay) => replay.header.load_level(map, &options),
        Err(_) => Ok(Level::new(map::load(map.unwrap_or(&mine.map_source), &options)?)),
    }
}

fn as_json(comparison: &Comparison, finished: [bool; 2]) -> serde_json::Value {
    let section = |section: &Section| {
        serde_json::json!({
            "name": section.name,
            "kind": section.kind,
            "position": json_numbers(section.position.to_array()),
            "mine": section.mine,
            "theirs": section.theirs,
            "lost": section.lost,
            "lost_within": section.lost_within(),
            "cause": section.cause,
            "explanation": section.cause.sentence(),
        })
    };
    serde_json::json!({
        "times": comparison.times,
        "finished": finished,
        "gap": comparison.gap(),
        "worst": comparison.worst().into_iter().map(section).collect::<Vec<_>>(),
        "sections": comparison.sections.iter().map(section).collect::<Vec<_>>(),
    })
}

fn write_report(out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
    let [mine, theirs] = comparison.times.map(format_time);
    writeln!(out, "mine: {mine}\ntheirs: {theirs}\ngap: {:+.3}", comparison.gap())?;
    for (place, section) in (1..).zip(comparison.worst()) {
        let at = format_time(section.mine[0]);
        let position = format_place(section.position);
        writeln!(out, "\n{place}. {} lost {:.3} s (from {at}, at {position})", section.name, section.lost)?;
        writeln!(out, "   {}", section.cause.sentence())?;
    }
    let width = comparison.sections.iter().map(|section| section.name.len()).max().unwrap_or(0);
    writeln!(out, "\n{:>9}  {:>7}  {:width$}  cause", "from", "lost", "section")?;
    for Section { mine, lost, name, cause, .. } in &comparison.sections {
        writeln!(out, "{:>9}  {lost:>+7.3}  {name:width$}  {}", format_time(mine[0]), cause.sentence())?;
    }
    Ok(())
}
