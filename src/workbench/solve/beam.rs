//! One leg's beam search. Every state in the beam is as old as the others, so the first to arrive is the fastest.

use super::manoeuvre::{self, Manoeuvre};
use super::{Budget, Solution, SolveOptions};
use crate::collision::Vec3;
use crate::game::{Event, Random, Simulation};
use crate::movement::{Command, Player, Surface};
use crate::runs::Recorder;
use crate::workbench::space::Field;
use crate::workbench::steering::heading;
use bevy::math::IVec3;
use bevy::platform::collections::HashMap;
use rayon::prelude::*;
use std::sync::Arc;

/// States in one cell of this size, moving the same way, are rivals: only one with more energy is worth following.
const RIVAL_CELL: f32 = 72.0;
const HEADINGS: f32 = 16.0;
const CLIMB_BAND: f32 = 250.0;
/// How much more energy, as height, a latecomer needs.
const BETTER_ENERGY: f32 = 3.0;
/// The beam is shared out among cells of this size, so that one tempting dead end cannot take it all.
const SHARING_CELL: f32 = 288.0;
/// How many units of distance a unit of height is worth, by attempt: hurried first, then more and more careful.
const ENERGY_WORTH: [f32; 4] = [2.0, 5.0, 1.0, 10.0];
/// What each better state in its cell adds to a state's distance.
const CROWDING_COST: f32 = 60.0;
/// Only part of a fall's speed can be won back on a ramp.
const FALL_WORTH: f32 = 0.6;
/// After the first arrival the search goes on this many manoeuvres, to give the next leg a choice of starts.
const EXTRA_LAYERS: usize = 6;
const MOST_ARRIVALS: usize = 64;
/// A search that has come no nearer for this many manoeuvres is going round in circles.
const PATIENCE: usize = 120;
/// A teleport must leave the player this much nearer than they have ever been, or it was a fall.
const TELEPORT_GAIN: f32 = -256.0;

/// The manoeuvres of a route, newest first. Routes share their beginnings.
struct Trail {
    manoeuvre: Manoeuvre,
    ticks: u32,
    earlier: Option<Arc<Trail>>,
}

impl Drop for Trail {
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
    trail: Option<Arc<Trail>>,
    /// The distance to the goal where this leg began, and the least since.
    first_distance: f32,
    least_distance: f32,
    last_foothold: Vec3,
    arrived: bool,
}

pub struct Leg<'a> {
    pub stage: u32,
    pub field: Field<'a>,
    pub options: &'a SolveOptions,
    /// Where this leg begins within the whole job, and its size.
    pub shares: (f32, f32),
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    GoesOn,
    Arrives,
    Fails,
}

/// How a manoeuvre would turn out. Only the chosen ones are simulated again and kept whole.
struct Candidate {
    parent: usize,
    manoeuvre: Manoeuvre,
    ending: Ending,
    origin: Vec3,
    rivalry: (IVec3, i8, i8),
    energy: f32,
    distance: f32,
}

impl Route {
    pub fn new(simulation: Simulation) -> Self {
        let last_foothold = simulation.player().origin;
        Self {
            simulation,
            trail: None,
            first_distance: f32::MAX,
            least_distance: f32::MAX,
            last_foothold,
            arrived: false,
        }
    }

    pub fn beginning_a_leg(self) -> Self {
        Self { first_distance: f32::MAX, least_distance: f32::MAX, arrived: false, ..self }
    }

    pub fn is_faster_than(&self, other: &Self) -> bool {
        self.arrived && (!other.arrived || self.simulation.run_seconds() < other.simulation.run_seconds())
    }

    fn share_covered(&self) -> f32 {
        if self.arrived { 1.0 } else { (1.0 - self.least_distance / self.first_distance.max(1.0)).max(0.0) }
    }

    /// Plays the route from `first`, into a replay.
    pub fn into_solution(
        self,
        mut recorder: Recorder,
        first: Self,
        options: &SolveOptions,
        ticks_simulated: u64,
    ) -> Solution {
        let trail: Vec<&Trail> =
            std::iter::successors(self.trail.as_deref(), |trail| trail.earlier.as_deref()).collect();
        let mut simulation = first.simulation;
        let stage = self.simulation.timer().stage;
        for Trail { manoeuvre, ticks, .. } in trail.into_iter().rev() {
            for tick in 0..*ticks {
                let command = command_at(manoeuvre, tick, &simulation, options);
                simulation.step(command);
                recorder.record(command, &simulation);
            }
        }
        // A linear track's only stage is the whole track, and has no outcome of its own.
        let outcomes =
            || simulation.events().iter().filter(|_| self.arrived).filter_map(|event| recorder.outcome_of(event));
        let outcome = outcomes().find(|outcome| outcome.course == options.course).or_else(|| outcomes().next());
        let (reached, last_foothold, share_of_stage) =
            (simulation.player().origin, self.last_foothold, self.share_covered());
        Solution { replay: recorder.replay(outcome), stage, reached, last_foothold, share_of_stage, ticks_simulated }
    }
}

fn ticks_a_manoeuvre(simulation: &Simulation) -> u32 {
    ((manoeuvre::SECONDS / simulation.rules().movement.tick_interval).round() as u32).max(2)
}

fn command_at(manoeuvre: &Manoeuvre, tick: u32, simulation: &Simulation, options: &SolveOptions) -> Command {
    manoeuvre.command(simulation, tick as f32 / ticks_a_manoeuvre(simulation) as f32, options.turn_rate)
}

impl Leg<'_> {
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
            Route { first_distance: distance, least_distance: distance, ..route.clone().beginning_a_leg() }
        };
        let mut beam: Vec<Route> = starts.iter().map(begin).collect();
        let mut random = Random::new(self.options.seed ^ (width as u64) << 32 ^ (attempt as u64) << 56);
        let mut best_energy = HashMap::new();
        let mut arrivals = Vec::new();
        let (mut nearest, mut layers_left) = (f32::MAX, PATIENCE);
        while !beam.is_empty() && layers_left > 0 && !budget.is_spent() {
            layers_left -= 1;
            let candidates = self.try_manoeuvres(&beam, random.bits());
            budget.ticks += candidates.len() as u64 * u64::from(ticks_a_manoeuvre(&beam[0].simulation));
            let (arriving, others): (Vec<_>, Vec<_>) =
                candidates.into_iter().partition(|candidate| candidate.ending == Ending::Arrives);
            if arrivals.is_empty() && !arriving.is_empty() {
                layers_left = EXTRA_LAYERS;
            }
            let mut arrived = self.follow(&beam, &arriving);
            arrived.sort_by(|a, b| a.simulation.run_seconds().total_cmp(&b.simulation.run_seconds()));
            arrivals.extend(arrived.into_iter().take(MOST_ARRIVALS / EXTRA_LAYERS));

            beam = self
                .follow(&beam, &choose(others, width, ENERGY_WORTH[attempt % ENERGY_WORTH.len()], &mut best_energy));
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

    fn try_manoeuvres(&self, beam: &[Route], seed: u64) -> Vec<Candidate> {
        let each = beam.par_iter().enumerate().flat_map_iter(|(parent, route)| {
            Manoeuvre::choices(&mut Random::new(seed.wrapping_add(parent as u64))).map(|manoeuvre| {
                let mut next = Route { trail: None, simulation: route.simulation.clone(), ..*route };
                let (ending, _) = self.perform(&mut next, manoeuvre);
                let player = next.simulation.player();
                let climb = if player.on_ground() { i8::MIN } else { (player.velocity.z / CLIMB_BAND).round() as i8 };
                let course = (heading(player.velocity).rem_euclid(360.0) * HEADINGS / 360.0) as i8;
                let rivalry = ((player.origin / RIVAL_CELL).floor().as_ivec3(), course, climb);
                let energy = energy(player, next.simulation.rules().movement.gravity);
                Candidate {
                    parent,
                    manoeuvre,
                    ending,
                    origin: player.origin,
                    rivalry,
                    energy,
                    distance: self.distance(player),
                }
            })
        });
        each.collect()
    }

    fn follow(&self, beam: &[Route], chosen: &[Candidate]) -> Vec<Route> {
        let each = chosen.par_iter().map(|&Candidate { parent, manoeuvre, distance, .. }| {
            let mut route = beam[parent].clone();
            let (ending, ticks) = self.perform(&mut route, manoeuvre);
            let trail = Some(Arc::new(Trail { manoeuvre, ticks, earlier: route.trail.take() }));
            Route {
                trail,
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
            if !route.simulation.events().is_empty() && self.judge(route) != Ending::GoesOn {
                return (self.judge(route), tick + 1);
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
                Event::Teleport { .. } if route.least_distance - self.distance(simulation.player()) < TELEPORT_GAIN => {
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

/// The height that the player could reach.
fn energy(player: &Player, gravity: f32) -> f32 {
    let rise = player.velocity.z;
    let speed_squared =
        player.velocity.truncate().length_squared() + rise * rise * if rise < 0.0 { FALL_WORTH } else { 1.0 };
    player.origin.z + speed_squared / (2.0 * gravity.max(100.0))
}

/// The `width` candidates most worth following.
fn choose(
    mut candidates: Vec<Candidate>,
    width: usize,
    energy_worth: f32,
    best_energy: &mut HashMap<(IVec3, i8, i8), f32>,
) -> Vec<Candidate> {
    let cost = |candidate: &Candidate| candidate.distance - candidate.energy * energy_worth;
    candidates.retain(|candidate| {
        candidate.ending == Ending::GoesOn
            && best_energy.get(&candidate.rivalry).is_none_or(|best| candidate.energy > best + BETTER_ENERGY)
    });
    candidates.par_sort_by(|a, b| cost(a).total_cmp(&cost(b)));

    let (mut rivals, mut crowds) = (HashMap::new(), HashMap::new());
    let mut ranked: Vec<(f32, Candidate)> = (candidates.into_iter())
        .map(|candidate| {
            let ahead = |count: &mut u32| std::mem::replace(count, *count + 1) as f32;
            let rivals_ahead = ahead(rivals.entry(candidate.rivalry).or_default());
            // Close rivals come in only once every distinct state has a place.
            let crowd = if rivals_ahead > 0.0 {
                1e3 * rivals_ahead
            } else {
                ahead(crowds.entry((candidate.origin / SHARING_CELL).floor().as_ivec3()).or_default())
            };
            (cost(&candidate) + crowd * CROWDING_COST * energy_worth, candidate)
        })
        .collect();
    ranked.par_sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.truncate(width);
    for (_, candidate) in &ranked {
        let best = best_energy.entry(candidate.rivalry).or_insert(f32::MIN);
        *best = best.max(candidate.energy);
    }
    ranked.into_iter().map(|(_, candidate)| candidate).collect()
}
