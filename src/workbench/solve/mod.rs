//! The bot: a search for a run, with a player's inputs and no knowledge of any particular map.
//!
//! A course is cut into legs. Each is a beam search over short manoeuvres, drawn on by the distance to its goal.
//! A search that dies out is taken up again from an earlier ramp, with other weights and a wider beam.
//! Annealing then polishes the line of a run: for a better time, or to get over a gap that it just missed.

mod annealing;
mod beam;
mod budget;
mod course;
mod follower;
mod improve;
mod leg;
mod line;
mod manoeuvre;
mod memory;
mod mutation;
mod pace;
mod route;
mod sampling;
mod search;
mod selection;
mod skipped;
mod trial;
mod weights;

pub use skipped::Skipped;

use super::Job;
use super::navigation::{Links, Stage, StageMap};
use crate::collision::Vec3;
use crate::files::Result;
use crate::game::{Level, Simulation, Start};
use crate::movement::Command;
use crate::runs::{Course, Recorder, Replay};
use crate::settings::Rules;
use budget::Budget;
use rayon::prelude::*;
use route::Route;
use search::Search;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct SolveOptions {
    pub course: Course,
    pub seed: u64,
    /// The fastest that the view turns, in degrees a second.
    pub turn_rate: f32,
    /// The search ends after this much time, so its result depends on the machine.
    pub time_limit: Option<Duration>,
    /// The search ends after this many simulated ticks, which gives the same result on any machine.
    pub tick_limit: Option<u64>,
    /// Go on looking for a faster run until a limit is reached.
    pub improve: bool,
}

impl SolveOptions {
    /// Fast, but within what a hand does.
    pub const TURN_RATE: f32 = 480.0;
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            course: Course::default(),
            seed: 0,
            turn_rate: Self::TURN_RATE,
            time_limit: Some(Duration::from_secs(60)),
            tick_limit: None,
            improve: false,
        }
    }
}

pub struct Solution {
    /// The run, or else the attempt that got farthest, whose header has no outcome.
    pub replay: Replay,
    /// The stage that it ended on, and where.
    pub stage: u32,
    pub reached: Vec3,
    /// The last place where it was on a floor or a ramp.
    pub last_foothold: Vec3,
    /// The share of that stage's way that it covered.
    pub share_of_stage: f32,
    pub ticks_simulated: u64,
    pub skipped: Skipped,
}

/// What the user knows about the way.
#[derive(Clone, Debug, Default)]
pub struct Guidance {
    /// Places to pass, in order.
    pub waypoints: Vec<Vec3>,
    /// The positions of a run to keep near.
    pub line: Vec<Vec3>,
    /// A run's start and inputs, which are taken over for as long as they work.
    pub inputs: Option<(Start, Vec<Command>)>,
    /// Draw even the first search's weights at random, so that each seed finds another line.
    pub draws_weights: bool,
}

/// Searches for a run of a course. If it finds none within the limits, the solution holds its best try.
pub fn solve(level: &Arc<Level>, rules: Rules, options: &SolveOptions, job: &Job) -> Result<Solution> {
    solve_with(level, rules, options, &Guidance::default(), job)
}

/// As `solve`, helped by what the user knows about the way.
pub fn solve_with(
    level: &Arc<Level>,
    rules: Rules,
    options: &SolveOptions,
    guidance: &Guidance,
    job: &Job,
) -> Result<Solution> {
    let began = Instant::now();
    let stages = map_stages(level, rules, options.course, job)?;
    let time_limit = options.time_limit.map(|limit| limit.saturating_sub(began.elapsed()));
    solve_stages(level, rules, &stages, &SolveOptions { time_limit, ..*options }, guidance, job)
}

/// The space and distances of each stage of a course.
pub(super) fn map_stages(level: &Arc<Level>, rules: Rules, course: Course, job: &Job) -> Result<Vec<Stage>> {
    let numbers = course::stage_numbers(level, course)?;
    let links = Arc::new(Links::new(level, rules, course.track));
    let map_stage = |number: u32| {
        let map = StageMap::new(&links, rules.movement, course.track, number, job);
        let stage = Stage::new(map, number);
        // A stage works these fields out on first use. Asking now does it on two cores.
        rayon::join(|| stage.direct(), || stage.at_speed());
        stage
    };
    Ok(numbers.into_par_iter().map(map_stage).collect())
}

/// As `solve_with`, for stages that `map_stages` has already mapped.
pub(super) fn solve_stages(
    level: &Arc<Level>,
    rules: Rules,
    stages: &[Stage],
    options: &SolveOptions,
    guidance: &Guidance,
    job: &Job,
) -> Result<Solution> {
    let deadline = options.time_limit.map(|limit| Instant::now() + limit);
    let tick_limit = options.tick_limit.unwrap_or(u64::MAX);
    let mut budget = Budget { job, deadline, tick_limit, ticks_spent: 0, current_leg: 0, leg_count: 0 };
    let (start, given_commands) = start_and_commands(options, stages[0].number, guidance);

    let guided_fields = course::guided_fields(stages, &guidance.waypoints, &guidance.line)?;
    let legs = course::legs(stages, &guided_fields, start.track);
    let initial = Route::new(Simulation::starting(level.clone(), rules, start));
    let mut search = Search::new(&legs, initial.clone(), options.turn_rate, options.seed);
    search.take_over(&initial, given_commands);
    search.find_run(guidance.draws_weights, &mut budget);
    if options.improve {
        search.improve(&mut budget);
    }

    Ok(record_best_try(&search, level, rules, start, stages, options.course, budget.ticks_spent))
}

/// Plays the search's best route again, to record it and to see what it left out.
fn record_best_try(
    search: &Search,
    level: &Arc<Level>,
    rules: Rules,
    start: Start,
    stages: &[Stage],
    course: Course,
    ticks_simulated: u64,
) -> Solution {
    let (route, share_of_stage) = search.farthest();
    let mut recorder = Recorder::new(level, rules, start);
    let mut simulation = Simulation::starting(level.clone(), rules, start);
    let mut touched = BTreeSet::new();
    let mut last_outcomes = Vec::new();
    for command in route.commands() {
        last_outcomes = recorder.step(&mut simulation, command);
        touched.extend(simulation.report().contacts.iter().map(|contact| contact.solid));
    }
    if search.finish().is_none() {
        last_outcomes.clear();
    }
    // A linear track's only stage is the whole track, and has no outcome of its own.
    let wanted = last_outcomes.iter().find(|outcome| outcome.course == course);
    let outcome = wanted.or(last_outcomes.first()).cloned();
    let skipped = outcome.as_ref().map(|outcome| skipped::find(level, &rules.movement, stages, outcome, &touched));
    let mut replay = recorder.replay(outcome);
    replay.header.by_bot = true;
    Solution {
        replay,
        stage: simulation.timer().stage,
        reached: simulation.player().origin,
        last_foothold: route.last_foothold,
        share_of_stage,
        ticks_simulated,
        skipped: skipped.unwrap_or_default(),
    }
}

/// How the run starts, and the commands to take over: the user's if they begin on the same stage, and otherwise none.
fn start_and_commands<'a>(options: &SolveOptions, stage: u32, guidance: &'a Guidance) -> (Start, &'a [Command]) {
    let track = options.course.track;
    if let Some((start, commands)) = &guidance.inputs
        && start.track == track
        && start.stage == stage
    {
        return (*start, commands.as_slice());
    }
    (Start { track, stage, seed: options.seed, ..Start::default() }, &[])
}
