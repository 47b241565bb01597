//! The bot: a search for a run, with a player's inputs and no knowledge of any particular map.
//!
//! A course is cut into legs. Each is a beam search over short manoeuvres, drawn on by the distance to its goal.
//! A search that dies out is taken up again from an earlier ramp, with other weights and a wider beam.
//! Annealing then polishes the line of a run: for a better time, or to get over a gap that it just missed.

mod annealing;
mod beam;
mod budget;
mod follower;
mod improve;
mod leg;
mod line;
mod manoeuvre;
mod memory;
mod pace;
mod route;
mod search;
mod selection;
mod skipped;
mod trial;

pub use skipped::Skipped;

use super::navigation::{Field, Links, Stage, StageMap, Volume, goal_zones};
use super::{Job, format_place};
use crate::collision::{Bounds, Neighbourhood, Vec3};
use crate::files::{Error, Result};
use crate::game::{Level, Simulation, Start};
use crate::map::ZoneKind;
use crate::movement::Command;
use crate::runs::{Course, Recorder, Replay};
use crate::settings::Rules;
use budget::Budget;
use leg::{Goal, Leg};
use rayon::prelude::*;
use route::Route;
use search::Search;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A waypoint is passed by coming this near it along each axis.
const WAYPOINT_REACH: f32 = 192.0;

#[derive(Clone, Copy, Debug)]
pub struct SolveOptions {
    pub course: Course,
    pub seed: u64,
    /// The fastest that the view turns, in degrees a second.
    pub turn_rate: f32,
    /// The search ends at this much time or this many simulated ticks. Only the second gives the same result anywhere.
    pub time_limit: Option<Duration>,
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
        let time_limit = Some(Duration::from_secs(60));
        Self {
            course: Course::default(),
            seed: 0,
            turn_rate: Self::TURN_RATE,
            time_limit,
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

pub fn solve(level: &Arc<Level>, rules: Rules, options: &SolveOptions, job: &Job) -> Result<Solution> {
    solve_with(level, rules, options, &Guidance::default(), job)
}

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
    let numbers = stages_to_run(level, course)?;
    let links = Arc::new(Links::new(level, rules, course.track));
    let stage = |number| {
        let stage = Stage::new(StageMap::new(&links, rules.movement, course.track, number, job), number);
        rayon::join(|| stage.direct(), || stage.at_speed());
        stage
    };
    Ok(numbers.into_par_iter().map(stage).collect())
}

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
    let mut budget = Budget { job, deadline, tick_limit, ticks: 0, leg: (0, 0) };
    let own_start =
        Start { track: options.course.track, stage: stages[0].number, seed: options.seed, ..Start::default() };
    let inputs =
        guidance.inputs.as_ref().filter(|(start, _)| (start.track, start.stage) == (own_start.track, own_start.stage));
    let start = inputs.map_or(own_start, |(start, _)| *start);

    let guides = guided_fields(stages, guidance)?;
    let legs = legs(stages, &guides, start.track);
    let first = Route::new(Simulation::starting(level.clone(), rules, start));
    let mut search = Search::new(&legs, first.clone(), options.turn_rate, options.seed);
    inputs.into_iter().for_each(|(_, commands)| search.follow(&first, commands));
    search.find(guidance.draws_weights, &mut budget);
    if options.improve {
        search.improve(&mut budget);
    }

    let (route, share_of_stage) = search.farthest();
    let mut recorder = Recorder::new(level, rules, start);
    let (mut simulation, mut touched) = (Simulation::starting(level.clone(), rules, start), BTreeSet::new());
    for command in route.commands() {
        simulation.step(command);
        recorder.record(command, &simulation);
        touched.extend(simulation.report().contacts.iter().map(|contact| contact.solid));
    }
    // A linear track's only stage is the whole track, and has no outcome of its own.
    let outcomes =
        || search.finish().into_iter().flat_map(|_| simulation.events()).filter_map(|it| recorder.outcome_of(it));
    let outcome = outcomes().find(|outcome| outcome.course == options.course).or_else(|| outcomes().next());
    let skipped = outcome.as_ref().map(|outcome| skipped::find(level, &rules.movement, stages, outcome, &touched));
    let mut replay = recorder.replay(outcome);
    replay.header.by_bot = true;
    Ok(Solution {
        replay,
        stage: simulation.timer().stage,
        reached: simulation.player().origin,
        last_foothold: route.last_foothold,
        share_of_stage,
        ticks_simulated: budget.ticks,
        skipped: skipped.unwrap_or_default(),
    })
}

/// The fields that guidance adds to a stage's own.
#[derive(Default)]
struct GuidedFields {
    waypoints: Vec<(Bounds, [Field; leg::GUIDES])>,
    along_the_line: Option<Field>,
}

fn guided_fields(stages: &[Stage], guidance: &Guidance) -> Result<Vec<GuidedFields>> {
    let near = &mut Neighbourhood::default();
    let mut guides: Vec<GuidedFields> = stages.iter().map(|_| GuidedFields::default()).collect();
    let lift = stages[0].map.grid.links.hull.centre;
    for (Stage { map, prices, .. }, guide) in stages.iter().zip(&mut guides) {
        let line: Vec<usize> =
            guidance.line.iter().filter_map(|&origin| map.grid.locate(near, origin + lift)).collect();
        guide.along_the_line = (!line.is_empty()).then(|| Field::to_goal(map, &map.goals, &map.along(line, prices)));
    }
    let mut earliest = 0;
    for &waypoint in &guidance.waypoints {
        let bounds = Bounds::around([waypoint]).grown(Vec3::splat(WAYPOINT_REACH));
        // Stages may share their space, so the waypoint goes to the one that it takes least out of its way.
        let detour = |index: usize| Some((stages[index].detour_through(&Volume::of_bounds(bounds))?, index));
        let Some((_, index)) = (earliest..stages.len()).filter_map(detour).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Err(Error::new(format!("a player cannot get to the waypoint {}", format_place(waypoint)))
                .hint("give places in open air, in the order of the run".to_owned()));
        };
        let Stage { map, prices, .. } = &stages[index];
        let prices = [prices, &map.along_ramps(prices), &stages[index].prices_at_speed()];
        let fields = prices.map(|it| Field::to_goal(map, &[Volume::of_bounds(bounds)], it));
        guides[index].waypoints.push((bounds, fields));
        earliest = index;
    }
    Ok(guides)
}

fn legs<'a>(stages: &'a [Stage], guides: &'a [GuidedFields], track: u32) -> Vec<Leg<'a>> {
    let mut legs = Vec::new();
    for (stage, guide) in stages.iter().zip(guides) {
        let leg = |goal, fields| Leg { stage, track, goal, fields };
        legs.extend(guide.waypoints.iter().map(|(bounds, fields)| leg(Goal::Waypoint(*bounds), fields.each_ref())));
        let along = guide.along_the_line.as_ref().unwrap_or(&stage.by_ramps);
        legs.push(leg(Goal::EndOfStage, [stage.direct(), along, stage.at_speed()]));
    }
    legs.insert(0, Leg { goal: Goal::LeaveTheStart, ..legs[0] });
    legs
}

fn stages_to_run(level: &Level, Course { track, stage }: Course) -> Result<Vec<u32>> {
    let hint = || "add zones to the map, or name a zone file with --zones".to_owned();
    if !level.has_zone(ZoneKind::Start, track) {
        let name = if track == 0 { "the map".to_owned() } else { format!("bonus {track}") };
        return Err(Error::new(format!("{name} has no start zone, so there is no run to find")).hint(hint()));
    }
    let stages: Vec<u32> = level.stages(track).filter(|&known| stage.is_none_or(|stage| stage == known)).collect();
    match stages.last() {
        None => Err(Error::new(format!(
            "there is no stage {}: the last is {}",
            stage.unwrap_or(0),
            level.stages(track).last().unwrap_or(1)
        ))),
        Some(&last) if goal_zones(level, track, last).next().is_none() => {
            Err(Error::new("the map has no end zone, so there is no run to find").hint(hint()))
        }
        Some(_) => Ok(stages),
    }
}
