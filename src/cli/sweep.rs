//! `wishdir sweep`: runs inputs, a rider or the bot under each value of one or two cvars or configs.

use super::Context;
use super::options::{InputOptions, MapOptions, assignment, check_writable};
use super::output;
use super::progress::with_progress;
use super::solve::BotOptions;
use crate::files::{Error, Result};
use crate::runs::Inputs;
use crate::settings::Layer;
use crate::workbench::{Skill, Source, Subject, SweepRow, Variation, check_plot_path, plot_sweep, sweep};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// In place of a cvar's name, this varies whole configs.
const CONFIG: &str = "config";

#[derive(clap::Args)]
#[command(mut_arg("input", |input| input.required(false).required_unless_present("solve")))]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    /// Further maps to run in the same way
    #[arg(value_name = "MAP", conflicts_with = "zones")]
    more_maps: Vec<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    /// A cvar and its values: NAME=A,B,C or NAME=FROM..TO:STEP, or config=FILE,FILE; give it twice for two
    #[arg(long, required = true, value_name = "NAME=A,B,C", value_parser = assignment)]
    vary: Vec<(String, String)>,
    /// Make each row the mean of this many runs, each with the next seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    /// Play a replay's own inputs, and do not have riders follow its line
    #[arg(long, conflicts_with_all = ["solve", "skill"])]
    raw: bool,
    /// Also draw the figures, as PNG or SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Give the plot a logarithmic axis for the first cvar
    #[arg(long, requires = "plot")]
    log: bool,
    /// Have the bot find a run for each value, in place of the inputs
    #[arg(long)]
    solve: bool,
    #[command(flatten)]
    bot: BotOptions,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let variations = parse_variations(&arguments.vary, context)?;
    if let Some(path) = &arguments.plot {
        check_plot_path(path)?;
    }
    if arguments.log
        && let Some(choice) = variations[0].choices.iter().find(|choice| choice.number <= 0.0)
    {
        let name = &variations[0].name;
        return Err(Error::new(format!("--log needs values above 0, and `{name}` has {}", choice.text)).into());
    }
    let mut subjects = Vec::new();
    for map in std::iter::once(&arguments.map.map).chain(&arguments.more_maps) {
        let subject = subject(&arguments, &arguments.map.for_another(map), context)?;
        if let Some(path) = &arguments.plot {
            check_writable(path, &arguments.input.files_read(&subject.level))?;
        }
        subjects.push(subject);
    }
    let varies_the_tick = variations.iter().any(|variation| variation.cvar == Some("sv_tick_interval"));
    if varies_the_tick && matches!(&subjects[0].source, Source::Inputs(script, _) if script.counts_in_ticks()) {
        output::warn(
            "the inputs count in ticks, so each tick interval gets another run: \
             a table with `seconds` for `ticks` and `turn_rate` for `turn` gives them all the same one",
        );
    }
    let (rows, stopped) = with_progress("sweeping", |job| sweep(&subjects, &variations, arguments.seeds, job));
    let rows = rows?;
    let printed = output::print(|out| write_table(out, &variations, &rows, subjects.len() > 1));
    if let Some(path) = &arguments.plot {
        plot_sweep(&variations, &rows, arguments.log, path)?;
    }
    output::conclude(printed, !stopped)
}

fn subject(arguments: &Arguments, map: &MapOptions, context: &Context) -> Result<Subject> {
    let options = arguments.bot.options();
    if arguments.solve {
        return Ok(Subject {
            level: map.load(context)?,
            rules: context.settings.rules(),
            source: Source::Bot(options),
        });
    }
    if arguments.input.is_standard_input() {
        return Err(Error::new("`sweep` runs its input many times, so it takes a file and not `-`"));
    }
    let setup = arguments.input.set_up(map, context)?;
    let mut line = None;
    if let Inputs::Replay(replay) = &setup.inputs {
        if !arguments.more_maps.is_empty() {
            return Err(Error::new("a replay is of one map").hint("use --solve for several".to_owned()));
        }
        if !arguments.raw {
            let skill = options.skill.unwrap_or(Skill::EXPERT);
            line = Source::line_of(replay, &setup.level, setup.start, skill, options.seed)?;
        }
    }
    let source = line.unwrap_or_else(|| Source::Inputs(setup.inputs.script(), setup.start));
    Ok(Subject { level: setup.level, rules: setup.rules, source })
}

fn parse_variations(assignments: &[(String, String)], context: &Context) -> Result<Vec<Variation>> {
    let mut variations = Vec::new();
    for (name, values) in assignments {
        let is_of_configs = name.eq_ignore_ascii_case(CONFIG);
        variations.push(if is_of_configs {
            configs(name, values, context)?
        } else {
            Variation::of_cvar(name, values)?
        });
    }
    let repeats_a_cvar = matches!(&variations[..], [first, second] if first.cvar == second.cvar);
    if variations.len() > 2 || repeats_a_cvar {
        return Err(Error::new("--vary takes one cvar, or two different ones"));
    }
    Ok(variations)
}

/// Each is applied as one more `--config`.
fn configs(name: &str, list: &str, context: &Context) -> Result<Variation> {
    let mut configs = Vec::new();
    for file in list.split(',').map(str::trim) {
        let mut settings = context.settings.clone();
        output::tell_all(&settings.apply_config(Layer::ConfigFlag, Path::new(file))?);
        configs.push((file.to_owned(), settings.rules()));
    }
    Ok(Variation::of_configs(name, configs))
}

fn write_table(out: &mut impl Write, variations: &[Variation], rows: &[SweepRow], names_maps: bool) -> io::Result<()> {
    const COLUMNS: [&str; 8] =
        ["time", "top_speed", "final_speed", "distance", "finished", "left_path_at", "time_spread", "finish_share"];
    let mut table = csv::Writer::from_writer(out);
    let names = variations.iter().map(|variation| variation.name.as_str());
    table.write_record(names_maps.then_some("map").into_iter().chain(names).chain(COLUMNS))?;
    for row in rows {
        let figures = row.figures;
        let cells = [
            format!("{:.4}", figures.seconds),
            figures.top_speed.to_string(),
            figures.final_speed.to_string(),
            format!("{:.2}", figures.distance),
            u8::from(figures.finished).to_string(),
            figures.left_path_at.map_or(String::new(), |tick| tick.to_string()),
            format!("{:.4}", row.time_spread),
            format!("{:.3}", row.finish_share),
        ];
        let choices = row.choices.iter().map(|choice| choice.text.as_str());
        let labels = names_maps.then_some(row.map).into_iter().chain(choices);
        table.write_record(labels.chain(cells.iter().map(String::as_str)))?;
    }
    table.flush()
}
