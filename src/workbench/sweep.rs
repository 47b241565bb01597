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
/// A run that is this far from where the sweep's first run was at the same time has left its path.
const OFF_THE_PATH: f32 = 1.0;
/// A range that is given without a step is cut into this many.
const DEFAULT_STEP_COUNT: f64 = 10.0;
/// The share of a step by which a range may fall short through rounding, and still take in its last value.
const STEP_TOLERANCE: f64 = 1e-6;

/// A cvar and the values to try.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    pub cvar: &'static str,
    pub values: Vec<f32>,
    /// Each value as it is typed. For a cvar that takes words, this is the word and not its number.
    texts: Vec<String>,
}

impl Variation {
    /// Reads values split by commas. Each may be a range, `FROM..TO:STEP`, or `FROM..TO` for eleven values.
    pub fn parse(name: &str, list: &str) -> Result<Self> {
        let mut changes = Vec::new();
        for entry in list.split(',').map(str::trim) {
            let words: Vec<&str> = entry.split("..").flat_map(|word| word.split(':')).collect();
            let texts = if words.len() == 1 { vec![entry.to_owned()] } else { expand_range(entry, &words)? };
            for text in &texts {
                changes.push(RuleChange::parse(name, text)?);
            }
        }
        Ok(Self {
            cvar: changes[0].name(),
            values: changes.iter().map(RuleChange::number).collect(),
            texts: changes.iter().map(|change| change.value().to_string()).collect(),
        })
    }

    /// One of its values as it is typed.
    pub fn text_of(&self, value: f32) -> &str {
        match self.values.iter().position(|known| *known == value) {
            Some(index) => &self.texts[index],
            None => "",
        }
    }
}

/// The text of each value in a range. `words` are the range's two or three numbers, and `entry` is all of it.
fn expand_range(entry: &str, words: &[&str]) -> Result<Vec<String>> {
    let range_error = |cause: &str| {
        Error::new(format!("the range `{entry}` {cause}")).hint("write FROM..TO:STEP, such as 100..1000:50".to_owned())
    };
    let numbers: Option<Vec<f64>> = words.iter().copied().map(parse_finite).collect();
    let (from, to, step) = match numbers.as_deref() {
        Some(&[from, to]) => (from, to, (to - from) / DEFAULT_STEP_COUNT),
        Some(&[from, to, step]) => (from, to, step.abs().copysign(to - from)),
        _ => return Err(range_error("is not two or three numbers")),
    };
    let step_count = if from == to { 0.0 } else { ((to - from) / step + STEP_TOLERANCE).floor() };
    if step_count >= MOST_RUNS as f64 {
        return Err(range_error(&format!("has more than the limit of {MOST_RUNS} values")));
    }
    let mut texts = Vec::new();
    for index in 0..=step_count as u32 {
        let value = (from + step * f64::from(index)) as f32;
        texts.push(value.to_string());
    }
    Ok(texts)
}

fn parse_finite(word: &str) -> Option<f64> {
    let number: f64 = word.trim().parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}

/// Where each run's inputs come from.
pub enum Source {
    Inputs(Script, Start),
    Bot(SolveOptions),
}

/// How one run of a sweep went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SweepRow {
    /// The value of each variation's cvar in this run.
    pub values: Vec<f32>,
    pub finished: bool,
    /// The run's time if it finished, or else how long the inputs lasted.
    pub seconds: f64,
    pub top_speed: f32,
    pub final_speed: f32,
    /// Along the path, teleports left out.
    pub distance: f64,
    /// The tick at which it parted from the sweep's first run.
    pub left_path_at: Option<u64>,
}

/// Where a run was at its start and after each tick.
#[derive(Default)]
struct Path {
    origins: Vec<Vec3>,
    tick_interval: f32,
}

impl Path {
    /// Where this run was at the time of another run's tick. That run's ticks may be longer or shorter.
    fn origin_at(&self, other_tick: u64, other_tick_interval: f32) -> Option<Vec3> {
        let own_tick = other_tick as f64 * (f64::from(other_tick_interval) / f64::from(self.tick_interval));
        let before = self.origins.get(own_tick.floor() as usize)?;
        let after = self.origins.get(own_tick.ceil() as usize)?;
        Some(before.lerp(*after, own_tick.fract() as f32))
    }
}

struct MeasuredRun {
    row: SweepRow,
    path: Path,
}

/// A row for each combination of values, in order. A stopped job returns the rows that it has.
pub fn sweep(
    level: &Arc<Level>,
    rules: Rules,
    source: &Source,
    variations: &[Variation],
    job: &Job,
) -> Result<Vec<SweepRow>> {
    let run_count: usize = variations.iter().map(|variation| variation.values.len()).product();
    if run_count > MOST_RUNS {
        return Err(Error::new(format!("the sweep has more than the limit of {MOST_RUNS} runs")));
    }
    let combinations = combinations_of(variations);
    let runner = Runner { level, rules, source, variations, job, run_count, runs_done: AtomicUsize::new(0) };

    // The first run is made alone, because the others are compared with its path.
    let Some(first) = runner.run(&combinations[0], &Path::default())? else { return Ok(Vec::new()) };
    let row_for = |values: &Vec<f32>| -> Result<Option<SweepRow>> {
        if job.is_stopped() {
            return Ok(None);
        }
        let run = runner.run(values, &first.path)?;
        Ok(run.map(|run| run.row))
    };
    let later_rows: Result<Vec<Option<SweepRow>>> = match source {
        Source::Inputs(..) => combinations[1..].par_iter().map(row_for).collect(),
        // The bot already uses every core, and its time limit would mean less if it shared them.
        Source::Bot(_) => combinations[1..].iter().map(row_for).collect(),
    };
    let mut rows = vec![first.row];
    rows.extend(later_rows?.into_iter().flatten());
    Ok(rows)
}

/// Every way to pick one value from each variation. The last variation changes fastest.
fn combinations_of(variations: &[Variation]) -> Vec<Vec<f32>> {
    let mut combinations: Vec<Vec<f32>> = vec![Vec::new()];
    for variation in variations {
        let mut extended = Vec::new();
        for earlier_values in &combinations {
            for &value in &variation.values {
                let mut values = earlier_values.clone();
                values.push(value);
                extended.push(values);
            }
        }
        combinations = extended;
    }
    combinations
}

/// What the runs of one sweep share.
struct Runner<'a> {
    level: &'a Arc<Level>,
    rules: Rules,
    source: &'a Source,
    variations: &'a [Variation],
    job: &'a Job,
    run_count: usize,
    runs_done: AtomicUsize,
}

impl Runner<'_> {
    /// Makes the run for one combination of values. `None` if the job was stopped, which may have cut the run short.
    fn run(&self, values: &[f32], first_path: &Path) -> Result<Option<MeasuredRun>> {
        let mut rules = self.rules;
        for (variation, &value) in self.variations.iter().zip(values) {
            rules.set(variation.cvar, variation.text_of(value))?;
        }
        let mut run = match self.source {
            Source::Inputs(script, start) => {
                let simulation = Simulation::starting(self.level.clone(), rules, *start);
                measure(simulation, script, first_path, self.job)
            }
            Source::Bot(options) => self.run_bot(rules, options, first_path)?,
        };
        run.row.values = values.to_vec();

        let done = self.runs_done.fetch_add(1, Relaxed) + 1;
        self.job.report(done as f32 / self.run_count as f32);
        if self.job.is_stopped() { Ok(None) } else { Ok(Some(run)) }
    }

    /// Has the bot solve the map, and measures its replay.
    fn run_bot(&self, rules: Rules, options: &SolveOptions, first_path: &Path) -> Result<MeasuredRun> {
        let replay = solve(self.level, rules, options, &self.job.part())?.replay;
        let simulation = Simulation::starting(self.level.clone(), rules, replay.header.start());
        let mut run = measure(simulation, &Script::of_commands(&replay.commands), first_path, self.job);
        run.row.finished = replay.header.outcome.is_some();
        if let Some(outcome) = replay.header.outcome {
            run.row.seconds = outcome.seconds;
        }
        Ok(run)
    }
}

/// Runs the inputs until they end or the run finishes.
fn measure(mut simulation: Simulation, script: &Script, first_path: &Path, job: &Job) -> MeasuredRun {
    let tick_interval = simulation.rules().movement.tick_interval;
    let mut row = SweepRow::default();
    let mut path = Path { origins: vec![simulation.player().origin], tick_interval };
    for command_for_view in script.ticks_by(TickCounter::new(tick_interval)) {
        if job.is_stopped() {
            break;
        }
        let origin_before = simulation.player().origin;
        simulation.step(command_for_view(simulation.view()));

        let player = simulation.player();
        let tick = simulation.tick();
        row.top_speed = row.top_speed.max(player.speed());
        row.final_speed = player.speed();
        row.seconds = tick as f64 * f64::from(simulation.rules().movement.tick_interval);
        if !simulation.teleported() {
            row.distance += f64::from(origin_before.distance(player.origin));
        }
        if row.left_path_at.is_none()
            && let Some(first_origin) = first_path.origin_at(tick, tick_interval)
            && first_origin.distance(player.origin) > OFF_THE_PATH
        {
            row.left_path_at = Some(tick);
        }
        path.origins.push(player.origin);

        if simulation.events().iter().any(|event| matches!(event, Event::Finish { complete: true, .. })) {
            row.finished = true;
            row.seconds = simulation.run_seconds();
            break;
        }
    }
    MeasuredRun { row, path }
}
