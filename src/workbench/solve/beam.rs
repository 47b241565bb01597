//! One stage's beam search. Every state in the beam is as old as the others, so the first to arrive is the fastest.

use super::manoeuvre::{self, Manoeuvre};
use super::selection::{Candidate, Selection};
use super::{Budget, Solution, SolveOptions};
use crate::collision::Vec3;
use crate::game::{Event, Random, Simulation};
use crate::movement::{Command, Player, Surface};
use crate::runs::Recorder;
use crate::workbench::grid::DistanceField;
use rayon::prelude::*;
use std::sync::Arc;

/// After the first arrival the search goes on this many manoeuvres, to give the next stage a choice of starts.
const EXTRA_LAYERS: usize = 6;
const MOST_ARRIVALS: usize = 64;
/// A search that has come no nearer for this many manoeuvres is going round in circles.
const PATIENCE: usize = 120;
/// A teleport that leaves the player this much farther than they have been, or no nearer than they began, was a fall.
const SETBACK: f32 = 256.0;

/// The manoeuvres of a route, newest first. Routes share their beginnings.
struct Step {
    manoeuvre: Manoeuvre,
    ticks: u32,
    earlier: Option<Arc<Step>>,
}

impl Drop for Step {
    /// Unlinks in a loop, where the default would recurse once for each manoeuvre.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

#[derive(Clone)]
pub struct Route {
    simulation: Simulation,
    last_step: Option<Arc<Step>>,
    /// The distance to the goal where this stage began, and the least since.
    first_distance: f32,
    least_distance: f32,
    last_foothold: Vec3,
    arrived: bool,
}

pub struct StageSearch<'a> {
    pub stage: u32,
    pub field: DistanceField<'a>,
    pub options: &'a SolveOptions,
    /// Where this stage begins within the whole job, and its size.
    pub shares: (f32, f32),
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    GoesOn,
    Arrives,
    Fails,
}

/// A manoeuvre from a route of the beam. Only the chosen ones are simulated again and kept whole.
#[derive(Clone, Copy)]
struct Move {
    parent: usize,
    manoeuvre: Manoeuvre,
    arrives: bool,
}

impl Route {
    pub fn new(simulation: Simulation) -> Self {
        let last_foothold = simulation.player().origin;
        Self {
            simulation,
            last_step: None,
            first_distance: f32::MAX,
            least_distance: f32::MAX,
            last_foothold,
            arrived: false,
        }
    }

    pub fn beginning_a_stage(self) -> Self {
        Self { first_distance: f32::MAX, least_distance: f32::MAX, arrived: false, ..self }
    }

    pub fn is_faster_than(&self, other: &Self) -> bool {
        self.arrived && (!other.arrived || self.simulation.run_seconds() < other.simulation.run_seconds())
    }

    fn share_covered(&self) -> f32 {
        if self.arrived { 1.0 } else { (1.0 - self.least_distance / self.first_distance.max(1.0)).max(0.0) }
    }

    /// The manoeuvres so far, oldest first.
    fn steps(&self) -> Vec<&Arc<Step>> {
        let mut steps: Vec<_> =
            std::iter::successors(self.last_step.as_ref(), |last_step| last_step.earlier.as_ref()).collect();
        steps.reverse();
        steps
    }

    /// The route as it was some manoeuvres ago, played again from `first`, if it was on the same stage then.
    pub fn rewound(&self, manoeuvres: usize, first: &Self, options: &SolveOptions) -> Option<Self> {
        let steps = self.steps();
        let kept = &steps[..steps.len().checked_sub(manoeuvres)?];
        let simulation = play(first, kept, options, |_, _| {});
        let (last_step, last_foothold) = (kept.last().map(|&last_step| last_step.clone()), simulation.player().origin);
        (simulation.timer().stage == self.simulation.timer().stage).then_some(Self {
            simulation,
            last_step,
            last_foothold,
            ..*self
        })
    }

    pub fn into_solution(
        self,
        mut recorder: Recorder,
        first: &Self,
        options: &SolveOptions,
        ticks_simulated: u64,
    ) -> Solution {
        let simulation =
            play(first, &self.steps(), options, |command, simulation| recorder.record(command, simulation));
        let stage = simulation.timer().stage;
        // A linear track's only stage is the whole track, and has no outcome of its own.
        let outcomes =
            || simulation.events().iter().filter(|_| self.arrived).filter_map(|event| recorder.outcome_of(event));
        let outcome = outcomes().find(|outcome| outcome.course == options.course).or_else(|| outcomes().next());
        let (reached, last_foothold, share_of_stage) =
            (simulation.player().origin, self.last_foothold, self.share_covered());
        Solution { replay: recorder.replay(outcome), stage, reached, last_foothold, share_of_stage, ticks_simulated }
    }
}

fn play(
    first: &Route,
    steps: &[&Arc<Step>],
    options: &SolveOptions,
    mut after_tick: impl FnMut(Command, &Simulation),
) -> Simulation {
    let mut simulation = first.simulation.clone();
    for (step, tick) in steps.iter().flat_map(|step| (0..step.ticks).map(move |tick| (step, tick))) {
        let command = command_at(&step.manoeuvre, tick, &simulation, options);
        simulation.step(command);
        after_tick(command, &simulation);
    }
    simulation
}

fn ticks_a_manoeuvre(simulation: &Simulation) -> u32 {
    ((manoeuvre::SECONDS / simulation.rules().movement.tick_interval).round() as u32).max(2)
}

fn command_at(manoeuvre: &Manoeuvre, tick: u32, simulation: &Simulation, options: &SolveOptions) -> Command {
    manoeuvre.command(simulation, tick as f32 / ticks_a_manoeuvre(simulation) as f32, options.turn_rate)
}

impl StageSearch<'_> {
    /// Returns the routes that reach the goal, fastest first. `farthest` keeps the nearest miss.
    pub fn search(
        &self,
        starts: &[Route],
        width: usize,
        attempt: usize,
        budget: &mut Budget,
        farthest: &mut Route,
    ) -> Vec<Route> {
        let begin = |route: &Route| {
            let distance = self.distance(route.simulation.player());
            let first_distance = if route.first_distance == f32::MAX { distance } else { route.first_distance };
            Route { first_distance, least_distance: distance, ..route.clone() }
        };
        let mut beam: Vec<Route> = starts.iter().map(begin).collect();
        let mut random = Random::new(self.options.seed ^ (width as u64) << 32 ^ (attempt as u64) << 56);
        let mut selection = Selection::new(attempt, width);
        let mut arrivals = Vec::new();
        let (mut nearest, mut layers_left) = (f32::MAX, PATIENCE);
        while !beam.is_empty() && layers_left > 0 && !budget.is_spent() {
            layers_left -= 1;
            let candidates = self.try_manoeuvres(&beam, &selection, random.bits());
            budget.ticks +=
                (beam.len() * manoeuvre::CHOICES) as u64 * u64::from(ticks_a_manoeuvre(&beam[0].simulation));
            let (arriving, others): (Vec<_>, Vec<_>) =
                candidates.into_iter().partition(|candidate| candidate.item.arrives);
            if arrivals.is_empty() && !arriving.is_empty() {
                layers_left = EXTRA_LAYERS;
            }
            let mut arrived = self.follow(&beam, &arriving);
            arrived.sort_by(|a, b| a.simulation.run_seconds().total_cmp(&b.simulation.run_seconds()));
            arrivals.extend(arrived.into_iter().take(MOST_ARRIVALS / EXTRA_LAYERS));

            beam = self.follow(&beam, &selection.choose(others));
            let Some(leader) = beam.iter().min_by(|a, b| a.least_distance.total_cmp(&b.least_distance)) else { break };
            if arrivals.is_empty() && leader.least_distance < nearest - 1.0 {
                (nearest, layers_left) = (leader.least_distance, PATIENCE);
            }
            if leader.least_distance < farthest.least_distance {
                *farthest = leader.clone();
                budget.job.report(self.shares.0 + self.shares.1 * leader.share_covered());
            }
        }
        arrivals
    }

    fn try_manoeuvres(&self, beam: &[Route], selection: &Selection, seed: u64) -> Vec<Candidate<Move>> {
        let each = beam.par_iter().enumerate().flat_map_iter(|(parent, route)| {
            let choices = Manoeuvre::choices(&mut Random::new(seed.wrapping_add(parent as u64)));
            choices.into_iter().filter_map(move |manoeuvre| {
                let mut next = Route { last_step: None, simulation: route.simulation.clone(), ..*route };
                let (ending, _) = self.perform(&mut next, manoeuvre);
                let has_foothold = next.last_foothold != route.last_foothold;
                let chosen = Move { parent, manoeuvre, arrives: ending == Ending::Arrives };
                (ending != Ending::Fails).then(|| {
                    selection.candidate(chosen, &next.simulation, self.distance(next.simulation.player()), has_foothold)
                })
            })
        });
        each.collect()
    }

    fn follow(&self, beam: &[Route], chosen: &[Candidate<Move>]) -> Vec<Route> {
        let each = chosen.par_iter().map(|&Candidate { item: Move { parent, manoeuvre, .. }, distance, .. }| {
            let mut route = beam[parent].clone();
            let (ending, ticks) = self.perform(&mut route, manoeuvre);
            let last_step = Some(Arc::new(Step { manoeuvre, ticks, earlier: route.last_step.take() }));
            Route {
                last_step,
                arrived: ending == Ending::Arrives,
                least_distance: route.least_distance.min(distance),
                ..route
            }
        });
        each.collect()
    }

    /// Returns how the manoeuvre ended, and after how many ticks.
    fn perform(&self, route: &mut Route, manoeuvre: Manoeuvre) -> (Ending, u32) {
        let ticks = ticks_a_manoeuvre(&route.simulation);
        for tick in 0..ticks {
            let simulation = &mut route.simulation;
            simulation.step(command_at(&manoeuvre, tick, simulation, self.options));
            if simulation.player().on_ground() || simulation.report().touched(Surface::Ramp) {
                route.last_foothold = simulation.player().origin;
            }
            let ending = self.judge(route);
            if ending != Ending::GoesOn {
                return (ending, tick + 1);
            }
        }
        let timer = route.simulation.timer();
        let has_strayed = timer.track != self.options.course.track || timer.stage != self.stage;
        (if has_strayed { Ending::Fails } else { Ending::GoesOn }, ticks)
    }

    fn judge(&self, route: &Route) -> Ending {
        let simulation = &route.simulation;
        let mut ending = Ending::GoesOn;
        for event in simulation.events() {
            match event {
                Event::StageFinished(split) if split.number == self.stage => return Ending::Arrives,
                Event::Finish { complete: true, .. } => return Ending::Arrives,
                Event::Death | Event::Stage(_) | Event::Finish { .. } => ending = Ending::Fails,
                Event::Teleport { .. }
                    if self.distance(simulation.player())
                        >= (route.least_distance + SETBACK).min(route.first_distance - 16.0) =>
                {
                    ending = Ending::Fails
                }
                _ => {}
            }
        }
        ending
    }

    fn distance(&self, player: &Player) -> f32 {
        /// Where the grid finds no way, the search still spreads out, by energy alone.
        const UNKNOWN: f32 = 1e6;
        self.field.distance(player.origin + player.hull().centre).unwrap_or(UNKNOWN)
    }
}
