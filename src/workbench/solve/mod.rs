//! The bot: a search for a run, with a player's inputs and no knowledge of any particular map.
//!
//! Each stage is a beam search over short manoeuvres, drawn on by the distance to the next zone
//! through open space. A search that dies out is tried again with a wider beam.

mod beam;
mod manoeuvre;
mod selection;

use super::Job;
use super::grid::{Climb, Grid, Shortcut};
use crate::collision::{Bounds, Vec3};
use crate::files::{Error, Result};
use crate::game::{Level, Simulation, Start};
use crate::map::ZoneKind;
use crate::movement::STANDING_HULL;
use crate::runs::{Course, Recorder, Replay};
use crate::settings::Rules;
use beam::{Route, StageSearch};
use std::sync::Arc;
use std::time::{Duration, Instant};

const FIRST_BEAM: usize = 256;
const WIDEST_BEAM: usize = 16_384;
/// How many manoeuvres back a near miss is taken up again.
const REWINDS: [usize; 2] = [40, 20];
const NEAR_THE_START: f32 = 384.0;
/// The flood runs from the goal backwards, so its way up is the player's way down, which is nearly free.
const TOWARDS_THE_GOAL: Climb = Climb { up: Some(1), down: Some(15) };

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
}

/// What is left to spend on a search.
struct Budget<'a> {
    job: &'a Job,
    deadline: Option<Instant>,
    tick_limit: u64,
    ticks: u64,
}

impl Budget<'_> {
    fn is_spent(&self) -> bool {
        self.job.is_stopped()
            || self.ticks >= self.tick_limit
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

pub fn solve(level: &Arc<Level>, rules: Rules, options: &SolveOptions, job: &Job) -> Result<Solution> {
    let deadline = options.time_limit.map(|limit| Instant::now() + limit);
    let mut budget = Budget { job, deadline, tick_limit: options.tick_limit.unwrap_or(u64::MAX), ticks: 0 };
    let stages = stages_to_run(level, options.course)?;
    let start = Start { track: options.course.track, stage: stages[0], seed: options.seed, ..Start::default() };
    let first = Route::new(Simulation::starting(level.clone(), rules, start));

    let grid = Grid::new(level, true);
    let searches: Vec<StageSearch> = (stages.iter().enumerate())
        .map(|(index, &stage)| {
            // A teleport back to the stage's start is a fall, and no way on.
            let home = level.start_of(start.track, stage).map(|home| home.origin);
            let onward = teleports(level).filter(|(_, to)| home.is_none_or(|home| home.distance(*to) > NEAR_THE_START));
            let widened = |bounds: Bounds| bounds.grown(STANDING_HULL.reach);
            let backwards: Vec<Shortcut> =
                onward.map(|(from, to)| Shortcut { from: STANDING_HULL.at(to), to: widened(from) }).collect();
            let field = grid.flood(
                goal_zones(level, start.track, stage).into_iter().map(widened),
                &backwards,
                TOWARDS_THE_GOAL,
            );
            let shares = (index as f32 / stages.len() as f32, 1.0 / stages.len() as f32);
            StageSearch { stage, field, options, shares }
        })
        .collect();

    let mut best = run_stages(&searches, &first, FIRST_BEAM, &mut budget);
    let mut width = FIRST_BEAM;
    while options.improve && width < WIDEST_BEAM && !budget.is_spent() {
        width *= 2;
        let other = run_stages(&searches, &first, width, &mut budget);
        if other.is_faster_than(&best) {
            best = other;
        }
    }
    Ok(best.into_solution(Recorder::new(level, rules, start), &first, options, budget.ticks))
}

/// Returns the finishing route, or the one that got farthest on the first stage that failed.
fn run_stages(searches: &[StageSearch], first: &Route, narrowest: usize, budget: &mut Budget) -> Route {
    let mut routes = vec![first.clone()];
    for search in searches {
        routes = routes.into_iter().map(Route::beginning_a_stage).collect();
        let mut farthest = routes[0].clone();
        let mut attempt = 0;
        routes = loop {
            let width = narrowest.saturating_mul(1 << (attempt / 4).min(16)).min(WIDEST_BEAM);
            let mut arrivals = search.search(&routes, width, attempt, budget, &mut farthest);
            // A near miss often needs only a better last few seconds, on which the whole beam can then be spent.
            for manoeuvres in REWINDS {
                if let Some(earlier) =
                    farthest.rewound(manoeuvres, first, search.options).filter(|_| arrivals.is_empty() && attempt > 0)
                {
                    arrivals = search.search(&[earlier], width, attempt, budget, &mut farthest);
                }
            }
            if !arrivals.is_empty() {
                break arrivals;
            }
            if budget.is_spent() {
                return farthest;
            }
            attempt += 1;
        };
    }
    routes.swap_remove(0)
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
        Some(&last) if goal_zones(level, track, last).is_empty() => {
            Err(Error::new("the map has no end zone, so there is no run to find").hint(hint()))
        }
        Some(_) => Ok(stages),
    }
}

/// The zones that end a stage: the next stage's, or else the track's end.
fn goal_zones(level: &Level, track: u32, stage: u32) -> Vec<Bounds> {
    let next = level.stages(track).find(|&later| later > stage);
    let ends_it = |kind, number| next.map_or(kind == ZoneKind::End, |next| kind == ZoneKind::Stage && number == next);
    level
        .zones()
        .iter()
        .filter(|zone| zone.track == track && ends_it(zone.kind, zone.number))
        .map(|zone| zone.bounds)
        .collect()
}

/// Each teleport trigger and teleport zone, and where it leads.
pub(super) fn teleports(level: &Level) -> impl Iterator<Item = (Bounds, Vec3)> + '_ {
    let zones =
        level.zones().iter().filter(|zone| zone.kind == ZoneKind::Teleport).map(|zone| (zone.bounds, zone.destination));
    let links = level.teleport_links().map(|link| (link.bounds, link.destination)).chain(zones);
    links.filter(|(from, _)| !from.is_empty()).filter_map(|(from, to)| Some((from, to?)))
}
