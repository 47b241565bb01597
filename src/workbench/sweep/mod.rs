//! Runs the same inputs, a rider or the bot under each value of one or two cvars or configs.

mod measure;
mod variation;

pub use variation::Variation;

use super::rider::{Lesson, Skill, Trials};
use super::{Job, SolveOptions, solve};
use crate::files::{Error, Result};
use crate::game::{Level, Random, Simulation, Start};
use crate::runs::{Replay, Script};
use crate::settings::Rules;
use measure::{Figures, Measured, Path, measure};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use variation::{Choice, combinations_of, rules_under};

const MOST_RUNS: usize = 10_000;
const RIDERS_A_WAVE: usize = 16;
const MOST_WAVES: usize = 16;

/// Where each run's inputs come from.
pub enum Source {
    Inputs(Script, Start),
    /// People who follow a run's line.
    Line(Box<Followed>),
    Bot(SolveOptions),
}

pub struct Followed {
    lesson: Lesson,
    start: Start,
    /// Those under which the line was traced.
    rules: Rules,
    skill: Skill,
    seed: u64,
}

impl Source {
    /// Nothing if the replay has no finish to ride to.
    pub fn line_of(replay: &Replay, level: &Arc<Level>, start: Start, skill: Skill, seed: u64) -> Result<Option<Self>> {
        let Some(outcome) = &replay.header.outcome else { return Ok(None) };
        let rules = replay.header.rules()?;
        let recorded = Simulation::starting(level.clone(), rules, replay.header.start());
        let Some(mut lesson) = Lesson::of(&recorded, &replay.commands) else { return Ok(None) };
        lesson.line.only_stage = outcome.course.stage;
        Ok(Some(Self::Line(Box::new(Followed { lesson, start, rules, skill, seed }))))
    }
}

/// A map, and how it is run.
pub struct Subject {
    pub level: Arc<Level>,
    pub rules: Rules,
    pub source: Source,
}

/// How the runs under one combination of values went.
pub struct SweepRow<'a> {
    pub map: &'a str,
    /// One for each variation.
    pub choices: Vec<&'a Choice>,
    /// The means of the runs that finished, or else of all. `left_path_at` is the first seed's.
    pub figures: Figures,
    /// The standard deviation of those runs' times.
    pub time_spread: f64,
    /// The share of the tries that finish.
    pub finish_share: f32,
}

/// A row for each map and combination of values, in order. A stopped job returns the rows that it has.
pub fn sweep<'a>(
    subjects: &'a [Subject],
    variations: &'a [Variation],
    seeds: u32,
    job: &Job,
) -> Result<Vec<SweepRow<'a>>> {
    let counts = variations.iter().map(|variation| variation.choices.len()).chain([subjects.len(), seeds as usize]);
    let run_count = counts.fold(1, usize::saturating_mul);
    if run_count > MOST_RUNS {
        return Err(Error::new(format!("the sweep has more than the limit of {MOST_RUNS} runs")));
    }
    let combinations = combinations_of(variations);
    let runner = Runner { variations, seeds, job, run_count, runs_done: AtomicUsize::new(0) };
    let mut rows = Vec::new();
    for subject in subjects {
        // The first row is made alone, because the others are compared with its path.
        let Some((first_row, first_path)) = runner.row(subject, &combinations[0], &Path::default())? else { break };
        let row_for = |choices: &Vec<&'a Choice>| Ok(runner.row(subject, choices, &first_path)?.map(|(row, _)| row));
        let later_rows: Result<Vec<Option<SweepRow>>> = match subject.source {
            Source::Inputs(..) | Source::Line(_) => combinations[1..].par_iter().map(row_for).collect(),
            // The bot already uses every core, and its time limit would mean less if it shared them.
            Source::Bot(_) => combinations[1..].iter().map(row_for).collect(),
        };
        rows.push(first_row);
        rows.extend(later_rows?.into_iter().flatten());
    }
    Ok(rows)
}

/// What the runs of one sweep share.
struct Runner<'a> {
    variations: &'a [Variation],
    seeds: u32,
    job: &'a Job,
    run_count: usize,
    runs_done: AtomicUsize,
}

/// One seed's run, and the share of the tries with that seed that finish.
struct Try {
    run: Measured,
    finish_share: f32,
}

impl Runner<'_> {
    /// The row for one combination of values, and its first run's path. `None` if the job was stopped.
    fn row<'a>(
        &self,
        subject: &'a Subject,
        choices: &[&'a Choice],
        first_path: &Path,
    ) -> Result<Option<(SweepRow<'a>, Path)>> {
        let rules = rules_under(subject.rules, self.variations, choices)?;
        let mut runs = Vec::new();
        let mut path = None;
        let mut finish_share = 0.0;
        for seed in 0..self.seeds {
            if self.job.is_stopped() {
                break;
            }
            let attempt = self.try_once(subject, rules, seed.into(), first_path)?;
            runs.push(attempt.run.figures);
            path.get_or_insert(attempt.run.path);
            finish_share += attempt.finish_share / self.seeds as f32;
            let done = self.runs_done.fetch_add(1, Relaxed) + 1;
            self.job.report(done as f32 / self.run_count as f32);
        }
        // A stop may have cut a run short.
        let Some(path) = path.filter(|_| !self.job.is_stopped()) else { return Ok(None) };
        let (figures, time_spread) = mean_and_spread(runs);
        let row = SweepRow { map: subject.level.name(), choices: choices.to_vec(), figures, time_spread, finish_share };
        Ok(Some((row, path)))
    }

    /// `seed` is added to the source's own.
    fn try_once(&self, subject: &Subject, rules: Rules, seed: u64, first_path: &Path) -> Result<Try> {
        let level = &subject.level;
        let run_from = |start: Start, script: &Script| {
            measure(Simulation::starting(level.clone(), rules, start), script, first_path, self.job)
        };
        let (mut run, finish, finish_share) = match &subject.source {
            Source::Inputs(script, start) => {
                let run = run_from(Start { seed: start.seed.wrapping_add(seed), ..*start }, script);
                return Ok(Try { finish_share: run.figures.finished.into(), run });
            }
            Source::Line(followed) => {
                let trials = followed.ride(level, rules, seed, &self.job.part());
                let (commands, finish) = match trials.usual_run() {
                    Some(run) => (run.commands, Some(run.seconds)),
                    None => (trials.farthest_try().0, None),
                };
                (run_from(followed.start, &Script::of_commands(&commands)), finish, trials.share_finishing())
            }
            Source::Bot(options) => {
                let options = SolveOptions { seed: options.seed.wrapping_add(seed), ..*options };
                let solution = solve(level, rules, &options, &self.job.part())?;
                let Replay { header, commands, .. } = &solution.replay;
                let finish = header.outcome.as_ref().map(|outcome| outcome.seconds);
                (run_from(header.start(), &Script::of_commands(commands)), finish, solution.finish_share)
            }
        };
        // The end of a single stage is a finish too.
        run.figures.finished = finish.is_some();
        run.figures.seconds = finish.unwrap_or(run.figures.seconds);
        Ok(Try { run, finish_share })
    }
}

impl Followed {
    fn ride(&self, level: &Arc<Level>, rules: Rules, seed: u64, job: &Job) -> Trials {
        let mut lesson = self.lesson.clone();
        let [traced_under, ridden_under] = [self.rules, rules].map(|rules| level.rules_at_start(rules));
        for section in &mut lesson.sections {
            section.state.change_rules(&traced_under, &ridden_under);
        }
        lesson.sections[0].state = Simulation::starting(level.clone(), rules, self.start);
        let mut trials = Trials::new(self.skill, RIDERS_A_WAVE, MOST_WAVES);
        trials.ride_all(&lesson, &mut Random::new(self.seed.wrapping_add(seed)), job);
        trials
    }
}

/// As in a [`SweepRow`]. There must be at least one run.
fn mean_and_spread(mut runs: Vec<Figures>) -> (Figures, f64) {
    let left_path_at = runs[0].left_path_at;
    let finished = runs.iter().any(|run| run.finished);
    runs.retain(|run| run.finished == finished);
    let mean = |figure: fn(&Figures) -> f64| runs.iter().map(figure).sum::<f64>() / runs.len() as f64;
    let seconds = mean(|run| run.seconds);
    let squares: f64 = runs.iter().map(|run| (run.seconds - seconds).powi(2)).sum();
    let figures = Figures {
        finished,
        seconds,
        top_speed: mean(|run| run.top_speed.into()) as f32,
        final_speed: mean(|run| run.final_speed.into()) as f32,
        distance: mean(|run| run.distance),
        left_path_at,
    };
    (figures, (squares / (runs.len() - 1).max(1) as f64).sqrt())
}
