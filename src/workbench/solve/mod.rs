//! The bot: a search for a run, with a player's inputs and no knowledge of any particular map.
//!
//! A course is cut into legs. Each is a beam search over short manoeuvres, drawn on by the distance to its goal.
//! A search that dies out is taken up again from an earlier ramp, with other weights and a wider beam.
//! Annealing then polishes the line of a run: for a better time, or to get over a gap that it just missed.
//! For people, the search is cautious, and its line is then eased where riders fall.

mod annealing;
mod beam;
mod budget;
mod course;
mod ease;
mod follower;
mod improve;
mod leg;
mod manoeuvre;
mod memory;
mod mutation;
mod pace;
mod rejoin;
mod risk;
mod route;
mod sampling;
mod search;
mod selection;
mod skipped;
mod solution;
mod trial;
mod weights;

pub use solution::Solution;
#[cfg(feature = "client")]
pub(super) use solution::record_run;

use super::Job;
use super::navigation::{Links, Stage, StageMap};
use super::restyle::with_free_keys;
use super::rider::{Lesson, Skill};
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::game::{Level, Simulation, Start};
use crate::movement::Command;
use crate::runs::Course;
use crate::settings::Rules;
use budget::Budget;
use rayon::prelude::*;
use route::Route;
use search::Search;
use solution::{BestTry, Found};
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
    /// The run is to be that of a person with this skill, and not the perfect rider's.
    pub skill: Option<Skill>,
}

impl SolveOptions {
    /// Fast, but within what a hand does.
    pub const TURN_RATE: f32 = 480.0;

    /// A search for a line that people can follow, with the work that takes two cores about `seconds`.
    pub(super) fn for_people(course: Course, seconds: f32, seed: u64) -> Self {
        const TICKS_A_SECOND: f32 = 2.5e6;
        /// No faster than most people can turn.
        const TURN_RATE: f32 = 360.0;
        Self {
            course,
            seed,
            turn_rate: TURN_RATE,
            time_limit: None,
            tick_limit: Some((seconds * TICKS_A_SECOND) as u64),
            improve: false,
            skill: Some(Skill::PRACTISED),
        }
    }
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
            skill: None,
        }
    }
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
    let mut found = find(level, rules, options, guidance, job)?;
    if let (Some(skill), Some(lesson)) = (options.skill, found.lesson.take()) {
        found.take_a_persons_run(&lesson, skill, options, job);
    }
    Ok(found.solution(level, rules, options.course))
}

/// The bot's run as a lesson for people. If it finds none, the error says how far it got.
pub(super) fn find_lesson(level: &Arc<Level>, rules: Rules, options: &SolveOptions, job: &Job) -> Result<Lesson> {
    let mut found = find(level, rules, options, &Guidance::default(), job)?;
    found.lesson.take().ok_or_else(|| Error::new(found.solution(level, rules, options.course).how_far_it_got()))
}

/// As `find_lesson`, but if the bot finds no run, the lesson is its best try.
pub(super) fn find_lesson_or_try(
    level: &Arc<Level>,
    rules: Rules,
    options: &SolveOptions,
    job: &Job,
) -> Result<Lesson> {
    let mut found = find(level, rules, options, &Guidance::default(), job)?;
    let start = Simulation::starting(level.clone(), with_free_keys(rules), found.start);
    let lesson = found.lesson.take().or_else(|| Lesson::of(&start, &found.best_try.commands));
    lesson.ok_or_else(|| Error::new(found.solution(level, rules, options.course).how_far_it_got()))
}

/// The space and distances of each stage of a course.
fn map_stages(level: &Arc<Level>, rules: Rules, course: Course, job: &Job) -> Result<Vec<Stage>> {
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

fn find(level: &Arc<Level>, rules: Rules, options: &SolveOptions, guidance: &Guidance, job: &Job) -> Result<Found> {
    /// So much of the budget may go on a cautious search, before any run will do.
    const CAUTIOUS_SHARE: f32 = 0.2;
    /// Riders' ticks cost more than the bot's, so easing gets no more than this share of them.
    const MOST_EASING_SHARE: f64 = 0.6;
    const SEARCH_SHARE_OF_PROGRESS: f32 = 0.3;
    let rules = with_free_keys(rules);
    let deadline = options.time_limit.map(|limit| Instant::now() + limit);
    let tick_limit = options.tick_limit.unwrap_or(u64::MAX);
    let stages = map_stages(level, rules, options.course, job)?;
    let search_share = if options.skill.is_some() { SEARCH_SHARE_OF_PROGRESS } else { 1.0 };
    let [searching, easing] = [0.0..search_share, search_share..1.0].map(|span| job.step(span));
    let mut budget = Budget { job: &searching, deadline, tick_limit, ticks_spent: 0, current_leg: 0, leg_count: 0 };
    let (start, given_commands) = start_and_commands(options, stages[0].number, guidance);

    let guided_fields = course::guided_fields(level, &stages, &guidance.waypoints, &guidance.line)?;
    let legs = course::legs(&stages, &guided_fields, start.track);
    let initial = Route::new(Simulation::starting(level.clone(), rules, start));
    let mut search = Search::new(&legs, initial.clone(), options.turn_rate, options.seed);
    search.cautious_portion = options.skill.map(|_| budget.portion(CAUTIOUS_SHARE, u64::MAX));
    search.take_over(&initial, given_commands);
    search.find_run(&mut budget);

    let mut lesson = None;
    if options.skill.is_some() {
        if let Some(mut first) = search.finish().and_then(|run| Lesson::of(&initial.simulation, &run.commands())) {
            first.line.only_stage = options.course.stage;
            let portion = budget.portion(1.0, (tick_limit as f64 * MOST_EASING_SHARE) as u64);
            budget.current_leg = 0;
            budget.job = &easing;
            lesson = Some(search.ease(first, &portion, &mut budget));
        }
    } else if options.improve {
        search.improve(&mut budget);
    }
    let (route, share_of_stage) = search.farthest();
    let best_try =
        BestTry { commands: route.commands(), finish_share: search.finish().is_some().into(), share_of_stage };
    Ok(Found { stages, start, best_try, lesson, ticks_simulated: budget.ticks_spent })
}

/// How the run starts, and the commands to take over: the user's if they begin on the same stage, and otherwise none.
fn start_and_commands<'a>(options: &SolveOptions, stage: u32, guidance: &'a Guidance) -> (Start, &'a [Command]) {
    let track = options.course.track;
    if let Some((start, commands)) = &guidance.inputs
        && start.track == track
        && start.stage == stage
    {
        // The map's start may have moved since.
        return (Start { track, stage, seed: start.seed, ..Start::default() }, commands.as_slice());
    }
    (Start { track, stage, seed: options.seed, ..Start::default() }, &[])
}
