//! Runs the same inputs, or the bot, under each value of one or two cvars.

use super::{Job, SolveOptions, solve};
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::game::{Event, Level, Simulation, Start};
use crate::runs::{Script, TickCounter};
use crate::settings::{RuleChange, Rules};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MOST_RUNS: usize = 10_000;
/// A run this far from the first value's, at the same time, has left its path.
const OFF_THE_PATH: f32 = 1.0;

/// A cvar and the values to try.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    pub cvar: &'static str,
    pub values: Vec<f32>,
    /// Each value as it is typed. That of a cvar that takes words is the word.
    texts: Vec<String>,
}

/// Where each run's inputs come from.
pub enum Source {
    Inputs(Script, Start),
    Bot(SolveOptions),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SweepRow {
    /// One for each variation.
    pub values: Vec<f32>,
    pub finished: bool,
    /// The run's time if it finished, or else how long the inputs lasted.
    pub seconds: f64,
    pub top_speed: f32,
    pub final_speed: f32,
    /// Along the path, teleports left out.
    pub distance: f64,
    pub left_path_at: Option<u64>,
}

/// Where a run was at its start and after each tick.
#[derive(Default)]
struct Path {
    origins: Vec<Vec3>,
    tick_interval: f32,
}

impl Path {
    /// Where it was at the time of a tick of another run, whose ticks may be longer or shorter.
    fn at(&self, tick: u64, tick_interval: f32) -> Option<Vec3> {
        let own_tick = tick as f64 * (f64::from(tick_interval) / f64::from(self.tick_interval));
        let [before, after] = [own_tick.floor(), own_tick.ceil()].map(|tick| self.origins.get(tick as usize));
        Some(before?.lerp(*after?, own_tick.fract() as f32))
    }
}

impl Variation {
    /// Reads values split by commas. Each may be a range, `FROM..TO:STEP`, or `FROM..TO` for eleven values.
    pub fn parse(name: &str, list: &str) -> Result<Self> {
        let checked = |text: &str| RuleChange::parse(name, text);
        let mut values = Vec::new();
        for entry in list.split(',').map(str::trim) {
            let words: Vec<&str> = entry.split("..").flat_map(|word| word.split(':')).collect();
            let texts = if words.len() == 1 { vec![entry.to_owned()] } else { range(entry, &words)? };
            values.extend(texts.iter().map(|text| checked(text)).collect::<Result<Vec<_>>>()?);
        }
        Ok(Self {
            cvar: values[0].name(),
            values: values.iter().map(RuleChange::number).collect(),
            texts: values.iter().map(|change| change.value().to_string()).collect(),
        })
    }

    /// One of its values as it is typed.
    pub fn text_of(&self, value: f32) -> &str {
        self.values.iter().position(|known| *known == value).map_or("", |index| &self.texts[index])
    }
}

fn range(entry: &str, words: &[&str]) -> Result<Vec<String>> {
    let wrong = |cause: &str| {
        Error::new(format!("the range `{entry}` {cause}")).hint("write FROM..TO:STEP, such as 100..1000:50".to_owned())
    };
    let numbers: Option<Vec<f64>> =
        words.iter().map(|word| word.trim().parse().ok().filter(|number: &f64| number.is_finite())).collect();
    let (from, to, step) = match numbers.as_deref() {
        Some(&[from, to]) => (from, to, (to - from) / 10.0),
        Some(&[from, to, step]) => (from, to, step.abs().copysign(to - from)),
        _ => return Err(wrong("is not two or three numbers")),
    };
    let steps = if from == to { 0.0 } else { ((to - from) / step + 1e-6).floor() };
    if steps >= MOST_RUNS as f64 {
        return Err(wrong(&format!("has more than the limit of {MOST_RUNS} values")));
    }
    Ok((0..=steps as u32).map(|index| ((from + step * f64::from(index)) as f32).to_string()).collect())
}

/// A row for each combination of values, in order. A stopped job returns the rows that it has.
pub fn sweep(
    level: &Arc<Level>,
    rules: Rules,
    source: &Source,
    variations: &[Variation],
    job: &Job,
) -> Result<Vec<SweepRow>> {
    if variations.iter().map(|variation| variation.values.len()).product::<usize>() > MOST_RUNS {
        return Err(Error::new(format!("the sweep has more than the limit of {MOST_RUNS} runs")));
    }
    let combinations = variations.iter().fold(vec![Vec::new()], |earlier, variation| {
        earlier
            .iter()
            .flat_map(|values| variation.values.iter().map(move |&value| [&values[..], &[value]].concat()))
            .collect()
    });
    let done = AtomicUsize::new(0);
    let run = |values: &Vec<f32>, first_path: &Path| -> Result<Option<(SweepRow, Path)>> {
        let mut rules = rules;
        variations
            .iter()
            .zip(values)
            .try_for_each(|(variation, value)| rules.set(variation.cvar, variation.text_of(*value)))?;
        let (row, path) = match source {
            Source::Inputs(script, start) => {
                measure(Simulation::starting(level.clone(), rules, *start), script, first_path, job)
            }
            Source::Bot(options) => {
                let replay = solve(level, rules, options, &job.part())?.replay;
                let simulation = Simulation::starting(level.clone(), rules, replay.header.start());
                let (row, path) = measure(simulation, &Script::of_commands(&replay.commands), first_path, job);
                let outcome = replay.header.outcome;
                (
                    SweepRow {
                        finished: outcome.is_some(),
                        seconds: outcome.map_or(row.seconds, |outcome| outcome.seconds),
                        ..row
                    },
                    path,
                )
            }
        };
        job.report((done.fetch_add(1, Relaxed) + 1) as f32 / combinations.len() as f32);
        Ok((!job.is_stopped()).then(|| (SweepRow { values: values.clone(), ..row }, path)))
    };
    let Some((first, first_path)) = run(&combinations[0], &Path::default())? else { return Ok(Vec::new()) };
    let row = |values| {
        if job.is_stopped() { None } else { run(values, &first_path).map(|run| run.map(|(row, _)| row)).transpose() }
    };
    // The bot already uses every core, and its time limit would mean less if it shared them.
    let others: Result<Vec<_>> = match source {
        Source::Inputs(..) => combinations[1..].par_iter().filter_map(row).collect(),
        Source::Bot(_) => combinations[1..].iter().filter_map(row).collect(),
    };
    Ok([vec![first], others?].concat())
}

/// Runs the inputs until they end or the run finishes.
fn measure(mut simulation: Simulation, script: &Script, first_path: &Path, job: &Job) -> (SweepRow, Path) {
    let tick_interval = simulation.rules().movement.tick_interval;
    let (mut row, mut path) = (SweepRow::default(), Path { origins: vec![simulation.player().origin], tick_interval });
    for command in script.ticks_by(TickCounter::new(tick_interval)).take_while(|_| !job.is_stopped()) {
        let before = simulation.player().origin;
        simulation.step(command(simulation.view()));
        let player = simulation.player();
        (row.top_speed, row.final_speed) = (row.top_speed.max(player.speed()), player.speed());
        row.seconds = simulation.tick() as f64 * f64::from(simulation.rules().movement.tick_interval);
        if !simulation.teleported() {
            row.distance += f64::from(before.distance(player.origin));
        }
        if first_path
            .at(simulation.tick(), tick_interval)
            .is_some_and(|first| first.distance(player.origin) > OFF_THE_PATH)
        {
            row.left_path_at.get_or_insert(simulation.tick());
        }
        path.origins.push(player.origin);
        if simulation.events().iter().any(|event| matches!(event, Event::Finish { complete: true, .. })) {
            (row.finished, row.seconds) = (true, simulation.run_seconds());
            break;
        }
    }
    (row, path)
}
