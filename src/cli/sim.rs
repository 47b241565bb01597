//! `wishdir sim`: runs inputs without a window.

use super::Context;
use super::options::{InputOptions, MapOptions, Setup, check_writable};
use super::output::{self, Failure};
use crate::files::{Result, check_count, limits};
use crate::game::{Event, Simulation};
use crate::map::Track;
use crate::movement::Command;
use crate::runs::{Course, Inputs, OUTPUT_HEADER, Recorder, Replay, Script, TickCounter};
use crate::workbench::{Sample, check_plot_path, plot_run};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    input: InputOptions,
    /// Start at this stage
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    /// Start on this bonus, and not on the main track
    #[arg(long, value_name = "N")]
    bonus: Option<u32>,
    /// Also save the run as a replay
    #[arg(long, value_name = "REPLAY")]
    record: Option<PathBuf>,
    /// Also draw the run from above, with its speed and height over time, as PNG or SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl Arguments {
    /// The course that the flags name, if they name one.
    fn course(&self) -> Option<Course> {
        if self.stage.is_none() && self.bonus.is_none() {
            return None;
        }
        Some(Course { track: Track(self.bonus.unwrap_or(0)), stage: self.stage })
    }
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let Setup { inputs, level, rules, start } =
        arguments.input.set_up_on(arguments.course(), &arguments.map, context)?;
    if let Some(path) = &arguments.plot {
        check_plot_path(path)?;
    }
    let files_read = arguments.input.files_read(&level);
    for path in arguments.record.iter().chain(&arguments.plot) {
        check_writable(path, &files_read)?;
    }

    let recording = if arguments.record.is_some() {
        let mut recorder = Recorder::new(&level, rules, start);
        if matches!(&inputs, Inputs::Replay(replay) if replay.header.by_bot) {
            recorder.mark_as_bots();
        }
        Some(Recording::new(recorder, arguments.course()))
    } else {
        None
    };
    let simulation = Simulation::starting(level, rules, start);
    let samples = if arguments.plot.is_some() { Some(vec![Sample::of(&simulation)]) } else { None };
    let mut tick_counter = TickCounter::new(simulation.rules().movement.tick_interval);
    let outputs_looped = simulation.events().contains(&Event::OutputLoop);
    let mut runner = Runner { simulation, recording, ticks: 0, samples, outputs_looped, table: Table::begin() };

    if arguments.input.is_standard_input() {
        let run_line = |script: &Script| {
            output::warn_all(script.warnings());
            runner.run_script(script, &mut tick_counter)
        };
        Script::stream(io::stdin().lock(), run_line).map_err(|error| error.in_file("standard input"))?;
    } else {
        runner.run_script(&inputs.script(), &mut tick_counter)?;
    }
    runner.finish(&arguments)
}

/// The simulation, and everything that is made of its ticks.
struct Runner {
    simulation: Simulation,
    /// Unlike the simulation's own count, this goes on over a restart.
    ticks: u64,
    /// With `--record`.
    recording: Option<Recording>,
    /// With `--plot`: the ticks since the last restart.
    samples: Option<Vec<Sample>>,
    /// Whether the map's outputs have had to be cut off in any tick.
    outputs_looped: bool,
    table: Table,
}

impl Runner {
    /// Gives whether there is any use in going on. Files are still written when the reader of the rows has gone.
    fn run_script(&mut self, script: &Script, tick_counter: &mut TickCounter) -> Result<bool> {
        for row in script.rows() {
            if row.restarts {
                self.restart();
            }
            let ticks = row.ticks_by(tick_counter);
            // A program that steers through a pipe waits for an answer to every row. No event is told twice.
            if ticks.len() == 0 {
                self.table.add_row(self.ticks, &self.simulation, &[]);
            }
            for command_for_view in ticks {
                if self.table.written.is_err() && !self.writes_a_file() {
                    return Ok(false);
                }
                self.step(command_for_view(self.simulation.view()))?;
            }
        }
        self.table.flush();
        Ok(self.table.written.is_ok() || self.writes_a_file())
    }

    fn restart(&mut self) {
        self.simulation.restart();
        if let Some(recording) = &mut self.recording {
            recording.restart();
        }
        if let Some(samples) = &mut self.samples {
            *samples = vec![Sample::of(&self.simulation)];
        }
    }

    fn step(&mut self, command: Command) -> Result<()> {
        if let Some(recording) = &mut self.recording {
            recording.step(&mut self.simulation, command);
        } else {
            self.simulation.step(command);
        }
        self.outputs_looped |= self.simulation.events().contains(&Event::OutputLoop);
        self.ticks += 1;
        self.table.add_row(self.ticks, &self.simulation, self.simulation.events());
        if self.writes_a_file() {
            check_count(self.simulation.tick() as usize, limits::REPLAY_TICKS, "ticks to record or plot")?;
        }
        if let Some(samples) = &mut self.samples {
            samples.push(Sample::of(&self.simulation));
        }
        Ok(())
    }

    fn writes_a_file(&self) -> bool {
        self.recording.is_some() || self.samples.is_some()
    }

    /// Saves the replay and the plot, and only then reports a failure to print.
    fn finish(self, arguments: &Arguments) -> output::Result {
        if self.outputs_looped {
            output::warn(format_args!(
                "the map's outputs loop, and were cut off at {} events in a tick",
                limits::EVENTS_PER_TICK
            ));
        }
        if let (Some(recording), Some(path)) = (self.recording, &arguments.record) {
            recording.into_replay().save(path)?;
        }
        if let (Some(samples), Some(path)) = (&self.samples, &arguments.plot) {
            plot_run(self.simulation.level(), &self.simulation.rules().movement, samples, path)?;
        }
        self.table.written.map_err(Failure::from)
    }
}

/// What `--record` keeps. A replay cannot hold a restart, so each try is recorded by itself.
struct Recording {
    /// The present try.
    recorder: Recorder,
    /// What each try begins with.
    blank_recorder: Recorder,
    /// The stage that `--stage` names, whose end counts as a finish.
    stage: Option<Course>,
    /// The last finish of that stage, or of an earlier try.
    finished: Option<Replay>,
}

impl Recording {
    fn new(recorder: Recorder, course: Option<Course>) -> Self {
        let stage = course.filter(|course| course.stage.is_some());
        Self { blank_recorder: recorder.clone(), recorder, stage, finished: None }
    }

    fn step(&mut self, simulation: &mut Simulation, command: Command) {
        for outcome in self.recorder.step(simulation, command) {
            if Some(outcome.course) == self.stage {
                self.finished = Some(self.recorder.replay(Some(outcome)));
            }
        }
    }

    fn restart(&mut self) {
        let replay = self.recorder.replay_of_last_run();
        if replay.header.outcome.is_some() {
            self.finished = Some(replay);
        }
        self.recorder = self.blank_recorder.clone();
    }

    /// The last try that finished, or else the last try.
    fn into_replay(self) -> Replay {
        let last_try = self.recorder.replay_of_last_run();
        match self.finished {
            Some(finished) if last_try.header.outcome.is_none() => finished,
            _ => last_try,
        }
    }
}

/// The CSV table on standard output. After a write has failed, it writes no more.
struct Table {
    out: BufWriter<StdoutLock<'static>>,
    /// Holds the first failure.
    written: io::Result<()>,
}

impl Table {
    /// Prints the header at once, for a program that waits for it before it sends any input.
    fn begin() -> Self {
        let mut out = BufWriter::new(io::stdout().lock());
        let written = writeln!(out, "{OUTPUT_HEADER}");
        let mut table = Self { out, written };
        table.flush();
        table
    }

    fn add_row(&mut self, tick: u64, simulation: &Simulation, events: &[Event]) {
        if self.written.is_ok() {
            self.written = write_row(&mut self.out, tick, simulation, events);
        }
    }

    fn flush(&mut self) {
        if self.written.is_ok() {
            self.written = self.out.flush();
        }
    }
}

fn write_row(out: &mut impl Write, tick: u64, simulation: &Simulation, events: &[Event]) -> io::Result<()> {
    let player = simulation.player();
    write!(out, "{tick},")?;
    let speed_and_view = [player.speed(), player.view.yaw, player.view.pitch];
    for number in [simulation.origin(), simulation.velocity(), speed_and_view].as_flattened() {
        // Adding zero turns -0 into 0.
        write!(out, "{},", number + 0.0)?;
    }
    write!(out, "{},{},", u8::from(player.on_ground()), u8::from(player.ducked))?;
    for (index, word) in events.iter().filter_map(Event::word).enumerate() {
        write!(out, "{}{word}", if index == 0 { "" } else { " " })?;
    }
    writeln!(out, ",{},{}", simulation.run_seconds() as f32, simulation.timer().stage)
}
