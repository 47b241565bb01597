//! `wishdir sim`: runs inputs without a window.

use super::Context;
use super::options::{InputOptions, MapOptions, Setup, check_writable};
use super::output::{self, Failure};
use crate::files::{check_count, limits};
use crate::game::{Event, Simulation};
use crate::runs::{Inputs, Recorder, Script, TickCounter};
use crate::workbench::{Sample, check_plot_path, plot_run};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    input: InputOptions,
    /// Also save the run as a replay
    #[arg(long, value_name = "REPLAY")]
    record: Option<PathBuf>,
    /// Also draw the run from above, with its speed and height over time, as PNG or SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let Setup { inputs, level, rules, start } = arguments.input.set_up(&arguments.map, context)?;
    arguments.plot.iter().try_for_each(|path| check_plot_path(path))?;
    let read = arguments.input.files_read(&level);
    arguments.record.iter().chain(&arguments.plot).try_for_each(|path| check_writable(path, &read))?;
    let mut recorder = arguments.record.is_some().then(|| Recorder::new(&level, rules, start));
    if let (Some(recorder), Inputs::Replay(replay)) = (&mut recorder, &inputs)
        && replay.header.by_bot
    {
        recorder.mark_as_bots();
    }
    let mut simulation = Simulation::starting(level, rules, start);
    let mut looped = simulation.events().contains(&Event::OutputLoop);
    let mut samples = arguments.plot.is_some().then(|| vec![Sample::of(&simulation)]);

    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut printed = writeln!(out, "tick,x,y,z,vx,vy,vz,speed,yaw,pitch,on_ground,ducked,events");
    printed = printed.and_then(|()| out.flush());
    let mut counter = TickCounter::new(simulation.rules().movement.tick_interval);
    // Gives whether there is any use in going on: files are still written when the reader of the rows has gone.
    let mut answer = |script: &Script| {
        for command in script.ticks_by(&mut counter) {
            if printed.is_err() && recorder.is_none() && samples.is_none() {
                return Ok(false);
            }
            let command = command(simulation.view());
            match &mut recorder {
                Some(recorder) => _ = recorder.step(&mut simulation, command),
                None => simulation.step(command),
            }
            looped |= simulation.events().contains(&Event::OutputLoop);
            if printed.is_ok() {
                printed = write_row(&mut out, &simulation);
            }
            if recorder.is_some() || samples.is_some() {
                check_count(simulation.tick() as usize, limits::REPLAY_TICKS, "ticks to record or plot")?;
            }
            if let Some(samples) = &mut samples {
                samples.push(Sample::of(&simulation));
            }
        }
        if printed.is_ok() {
            printed = out.flush();
        }
        Ok(true)
    };
    if arguments.input.is_standard_input() {
        let warn_and_answer = |script: &Script| {
            script.warnings().iter().for_each(output::warn);
            answer(script)
        };
        Script::stream(io::stdin().lock(), warn_and_answer).map_err(|error| error.in_file("standard input"))?;
    } else {
        answer(&inputs.script())?;
    }
    if looped {
        output::warn(format_args!(
            "the map's outputs loop, and were cut off at {} events in a tick",
            limits::EVENTS_PER_TICK
        ));
    }
    if let Some((recorder, path)) = recorder.zip(arguments.record) {
        recorder.replay_of_last_run().save(&path)?;
    }
    if let Some((samples, path)) = samples.zip(arguments.plot) {
        plot_run(simulation.level(), &simulation.rules().movement, &samples, &path)?;
    }
    printed.map_err(Failure::from)
}

fn write_row(out: &mut impl Write, simulation: &Simulation) -> io::Result<()> {
    let player = simulation.player();
    write!(out, "{},", simulation.tick())?;
    let angles = [player.speed(), player.view.yaw, player.view.pitch];
    // Adding zero turns -0 into 0.
    [simulation.origin(), simulation.velocity(), angles]
        .as_flattened()
        .iter()
        .try_for_each(|number| write!(out, "{},", number + 0.0))?;
    write!(out, "{},{},", u8::from(player.on_ground()), u8::from(player.ducked))?;
    for (index, word) in simulation.events().iter().filter_map(Event::word).enumerate() {
        write!(out, "{}{word}", if index == 0 { "" } else { " " })?;
    }
    writeln!(out)
}
