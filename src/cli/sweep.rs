//! `wishdir sweep`: runs inputs or the bot under each value of one or two cvars.

use super::Context;
use super::options::{InputOptions, MapOptions, assignment, check_writable};
use super::output;
use super::progress::with_progress;
use super::solve::BotOptions;
use crate::files::{Error, Result};
use crate::workbench::{Source, SweepRow, Variation, check_plot_path, plot_sweep, sweep};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("input", |input| input.required(false).required_unless_present("solve")))]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    input: InputOptions,
    /// A cvar and its values: NAME=A,B,C or NAME=FROM..TO:STEP; give it twice for two cvars
    #[arg(long, required = true, value_name = "NAME=A,B,C", value_parser = assignment)]
    vary: Vec<(String, String)>,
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
    let variations = parse_variations(&arguments.vary)?;
    if let Some(path) = &arguments.plot {
        check_plot_path(path)?;
    }
    if arguments.log
        && let Some(value) = variations[0].values.iter().find(|value| **value <= 0.0)
    {
        return Err(Error::new(format!("--log needs values above 0, and `{}` has {value}", variations[0].cvar)).into());
    }
    let (level, rules, source) = if arguments.solve {
        (arguments.map.load(context)?, context.settings.rules(), Source::Bot(arguments.bot.options()))
    } else {
        if arguments.input.is_standard_input() {
            return Err(Error::new("`sweep` runs its input many times, so it takes a file and not `-`").into());
        }
        let setup = arguments.input.set_up(&arguments.map, context)?;
        (setup.level, setup.rules, Source::Inputs(setup.inputs.script(), setup.start))
    };
    if let Some(path) = &arguments.plot {
        check_writable(path, &arguments.input.files_read(&level))?;
    }
    let varies_the_tick = variations.iter().any(|variation| variation.cvar == "sv_tick_interval");
    if varies_the_tick && matches!(&source, Source::Inputs(script, _) if script.counts_in_ticks()) {
        output::warn(
            "the inputs count in ticks, so each tick interval gets another run: \
             a table with `seconds` for `ticks` and `turn_rate` for `turn` gives them all the same one",
        );
    }
    let (rows, stopped) = with_progress("sweeping", |job| sweep(&level, rules, &source, &variations, job));
    let rows = rows?;
    let printed = output::print(|out| write_table(out, &variations, &rows));
    if let Some(path) = &arguments.plot {
        plot_sweep(&variations, &rows, arguments.log, path)?;
    }
    output::conclude(printed, !stopped)
}

fn parse_variations(assignments: &[(String, String)]) -> Result<Vec<Variation>> {
    let mut variations = Vec::new();
    for (name, values) in assignments {
        variations.push(Variation::parse(name, values)?);
    }
    let repeats_a_cvar = matches!(&variations[..], [first, second] if first.cvar == second.cvar);
    if variations.len() > 2 || repeats_a_cvar {
        return Err(Error::new("--vary takes one cvar, or two different ones"));
    }
    Ok(variations)
}

fn write_table(out: &mut impl Write, variations: &[Variation], rows: &[SweepRow]) -> io::Result<()> {
    for variation in variations {
        write!(out, "{},", variation.cvar)?;
    }
    writeln!(out, "time,top_speed,final_speed,distance,finished,left_path_at")?;
    for row in rows {
        for (variation, &value) in variations.iter().zip(&row.values) {
            write!(out, "{},", variation.text_of(value))?;
        }
        write!(
            out,
            "{:.4},{},{},{:.2},{},",
            row.seconds,
            row.top_speed,
            row.final_speed,
            row.distance,
            u8::from(row.finished)
        )?;
        writeln!(out, "{}", row.left_path_at.map_or(String::new(), |tick| tick.to_string()))?;
    }
    Ok(())
}
