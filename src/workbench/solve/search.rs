//! The search for a first run: it searches each leg again and again until that leg is done, and then goes on to the next.

use super::annealing::polish;
use super::beam::Beam;
use super::budget::{Budget, Portion};
use super::follower::{Follower, line_between};
use super::leg::{Goal, Guide, Leg, Verdict};
use super::manoeuvre;
use super::memory::Memory;
use super::route::{Progress, Route};
use super::sampling::{log_uniform, one_in};
use super::trial::{Objective, Task};
use super::weights::Weights;
use crate::collision::Neighbourhood;
use crate::game::Random;
use crate::movement::Command;

pub const FIRST_WIDTH: usize = 192;
const MAX_WIDTH: usize = 4096;
/// A stall is a search that got no farther than those before it. The beam's width doubles with every so many.
const STALLS_PER_DOUBLING: f32 = 6.0;
/// How long a beam may come no nearer. Each stall gives it longer, to find a way that first leads away from the goal.
pub const FIRST_IDLE_LAYERS: usize = 40;
const IDLE_LAYERS_PER_STALL: usize = 4;
/// A search restarts some way before the foothold nearest the goal. That way is drawn from this range, and grows with
/// each stall.
const MIN_STEP_BACK: f32 = 512.0;
const MAX_STEP_BACK: f32 = 12_000.0;
/// A search got farther if it found a foothold this much nearer to the goal.
const MIN_GAIN: f32 = 128.0;
/// A leg that stalls this often within this share of its way may have begun badly, so the leg before is run again.
const STALLS_PER_RERUN: usize = 8;
const BAD_START_SHARE: f32 = 0.1;
/// The guides that the searches of a leg take in turn after its first.
const GUIDES_AFTER_FAILURE: [Guide; 5] =
    [Guide::AtSpeed, Guide::AlongRamps, Guide::Direct, Guide::AtSpeed, Guide::AlongRamps];
/// Some maps are meant to stop the player at a wall, so after this many stalls half of the searches may slam into one.
const STALLS_BEFORE_SLAMS: usize = 3;
/// More caution would cost many searches, and easing adds it where it is needed.
const FIRST_CAUTION: f32 = 0.25;
const CAUTION_LOST_PER_STALL: f32 = 0.25;
const FAILURES_PER_POLISH: usize = 3;
/// How many routes are kept at the end of each leg.
const MAX_ARRIVALS: usize = 96;

pub struct Search<'a> {
    pub legs: &'a [Leg<'a>],
    pub turn_rate: f32,
    /// While any of this part of the budget is left, each leg is first searched with caution.
    pub cautious_portion: Option<Portion>,
    pub random: Random,
    /// The best routes to the start of each leg that has been reached, and after the last leg to the finish.
    /// Each list has the fastest first.
    pub starts: Vec<Vec<Route>>,
    /// For each leg, the weights with which to search it again: they allow what its first run needed.
    pub weights_to_improve: Vec<Weights>,
    /// What has been learnt about the first leg that is not yet done.
    memory: Memory,
}

impl<'a> Search<'a> {
    pub fn new(legs: &'a [Leg<'a>], initial: Route, turn_rate: f32, seed: u64) -> Self {
        let memory = Memory::new(&legs[0], &initial);
        let weights_to_improve = vec![Weights::FIRST; legs.len()];
        let random = Random::new(seed);
        Self {
            legs,
            turn_rate,
            cautious_portion: None,
            random,
            starts: vec![vec![initial]],
            weights_to_improve,
            memory,
        }
    }

    /// The state before the first tick, with which every route begins.
    pub fn initial_route(&self) -> &Route {
        &self.starts[0][0]
    }

    /// The index of the first leg that is not yet done. It is past the last leg once there is a run.
    fn current_leg(&self) -> usize {
        self.starts.len() - 1
    }

    /// The fastest route to the finish so far.
    pub fn finish(&self) -> Option<&Route> {
        self.starts.get(self.legs.len())?.first()
    }

    /// The route that got farthest, and the share of its leg that it covered.
    pub fn farthest(&self) -> (&Route, f32) {
        match self.finish() {
            Some(run) => (run, 1.0),
            None => (&self.memory.best_try, self.memory.share_covered()),
        }
    }

    /// Plays commands from a state in the current leg for as long as they work, and keeps what they achieve.
    pub fn take_over(&mut self, start: &Route, commands: &[Command]) {
        let legs = self.legs;
        let near = &mut Neighbourhood::default();
        let mut route = legs[self.current_leg()].adopt(start, Guide::Direct);
        for &command in commands {
            let leg = &legs[self.current_leg()];
            route.step(command);
            route.append_inputs(vec![command]);
            match leg.judge(&mut route, Guide::Direct, near) {
                Verdict::Fails => return,
                Verdict::Arrives => {
                    self.add_arrivals(self.current_leg(), vec![route.clone()]);
                    let Some(next_leg) = legs.get(self.current_leg()) else { return };
                    route = next_leg.adopt(&route, Guide::Direct);
                }
                // It is noted as often as a beam's routes are.
                Verdict::GoesOn if route.clock_ticks().is_multiple_of(manoeuvre::ticks(&route.simulation)) => {
                    leg.measure(&mut route, Guide::Direct, near);
                    self.memory.note_layer(leg, std::slice::from_ref(&route));
                }
                Verdict::GoesOn => {}
            }
        }
    }

    /// Searches until a run is found or the budget is spent.
    pub fn find_run(&mut self, budget: &mut Budget) {
        while self.finish().is_none() && !budget.is_spent() {
            self.solve_current_leg(budget);
        }
    }

    /// Searches the current leg until it is done or the budget is spent.
    fn solve_current_leg(&mut self, budget: &mut Budget) {
        let leg = self.current_leg();
        budget.current_leg = leg;
        budget.leg_count = self.legs.len();
        let mut stalls: usize = 0;
        let mut failures: usize = 0;
        while self.current_leg() == leg && !budget.is_spent() {
            let frontiers_before = Guide::ALL.map(|guide| self.memory.frontier(guide));
            let mut weights = self.next_weights(stalls, failures);
            if failures == 1 && self.legs[leg].knows_the_maps_order {
                // The first search may have gone for a short cut that fails, and whose footholds lead nowhere.
                self.memory = Memory::new(&self.legs[leg], &self.starts[leg][0]);
                weights = Weights { guide: Guide::AtSpeed, ..Weights::FIRST };
            }
            if self.cautious_portion.as_ref().is_some_and(|portion| portion.share_spent(budget).is_some()) {
                weights.caution = (FIRST_CAUTION - stalls as f32 * CAUTION_LOST_PER_STALL).max(0.0);
            }
            let width = FIRST_WIDTH as f32 * libm::exp2f(stalls as f32 / STALLS_PER_DOUBLING);
            let beam = self.beam(leg, weights, width as usize, FIRST_IDLE_LAYERS + stalls * IDLE_LAYERS_PER_STALL);
            if (stalls + 1).is_multiple_of(STALLS_PER_RERUN) && self.memory.share_covered() < BAD_START_SHARE {
                self.rerun_the_leg_before(leg, beam.width, budget);
            }

            let arrivals = self.search_from_a_step_back(&beam, leg, stalls, budget);
            if let Some(first) = arrivals.first() {
                self.weights_to_improve[leg].presses_buttons = first.progress.pressed_buttons != 0;
                self.weights_to_improve[leg].avoids_slams = weights.avoids_slams;
                self.add_arrivals(leg, arrivals);
                return;
            }

            let got_farther = Guide::ALL
                .into_iter()
                .any(|guide| self.memory.frontier(guide) + MIN_GAIN < frontiers_before[guide.index()]);
            self.memory.end_search(got_farther);
            stalls = if got_farther { stalls / 2 } else { stalls + 1 };
            failures += 1;
            // Polishing knows no caution.
            if failures.is_multiple_of(FAILURES_PER_POLISH) && weights.caution == 0.0 {
                self.polish_the_best_try(leg, beam.width, budget);
            }
        }
    }

    fn next_weights(&mut self, stalls: usize, failures: usize) -> Weights {
        let has_no_foothold = self.memory.frontier(Guide::Direct) == f32::MAX;
        let is_first_search = has_no_foothold && stalls == 0;
        let mut weights = if is_first_search { Weights::FIRST } else { Weights::at_random(&mut self.random) };
        if failures > 0 {
            weights.guide = GUIDES_AFTER_FAILURE[(failures - 1) % GUIDES_AFTER_FAILURE.len()];
        }
        weights.avoids_slams = stalls < STALLS_BEFORE_SLAMS || one_in(&mut self.random, 2);
        weights
    }

    /// Runs a beam from footholds some way before the farthest, or from the start of the leg if there are none.
    fn search_from_a_step_back(&mut self, beam: &Beam, leg: usize, stalls: usize, budget: &mut Budget) -> Vec<Route> {
        let step_back = log_uniform(&mut self.random, MIN_STEP_BACK, MAX_STEP_BACK) * (1 + stalls) as f32;
        let restarts = self.memory.restarts(beam.weights.guide, step_back, &mut self.random);
        let starts = if restarts.is_empty() { &self.starts[leg] } else { &restarts };
        beam.search(starts, &mut self.memory, &mut self.random, budget)
    }

    /// Replaces the starts of a leg with those that another search of the leg before finds, if it finds any.
    fn rerun_the_leg_before(&mut self, leg: usize, width: usize, budget: &mut Budget) {
        let Some(leg_before) = leg.checked_sub(1) else { return };
        let weights = Weights::at_random(&mut self.random);
        let beam = self.beam(leg_before, weights, width, FIRST_IDLE_LAYERS);
        let arrivals = self.search_afresh(&beam, leg_before, budget);
        if !arrivals.is_empty() {
            self.starts[leg].clear();
            self.add_arrivals(leg_before, arrivals);
        }
    }

    /// Polishes the try that got farthest, which may have fallen short only for want of a little speed.
    fn polish_the_best_try(&mut self, leg: usize, width: usize, budget: &mut Budget) {
        /// How much of the try's end is polished.
        const MIN_SECONDS: f32 = 6.0;
        const MAX_SECONDS: f32 = 24.0;
        /// The work grows with the beam: this many ticks for each route of its width.
        const TICKS_PER_ROUTE: u64 = 12_000;

        let seconds = log_uniform(&mut self.random, MIN_SECONDS, MAX_SECONDS);
        let best_try = &self.memory.best_try;
        let leg_start_tick = self.ends_of_legs(best_try).last().map_or(0, |end| end.simulation.tick());
        let start_tick = best_try.simulation.tick().saturating_sub(self.ticks_of(seconds)).max(leg_start_tick);
        let mut start = best_try.rewound(self.initial_route(), start_tick);
        start.progress = best_try.progress;
        let Some(line) = line_between(&start, best_try) else { return };

        let task = Task {
            legs: &self.legs[leg..=leg],
            start: Follower::new(start.clone(), self.turn_rate),
            objective: Objective::Nearest,
        };
        let portion = budget.portion(1.0, width as u64 * TICKS_PER_ROUTE);
        if let Some(polished) = polish(&task, &[line], &portion, &mut self.random, budget) {
            let commands = polished.route.commands();
            self.take_over(&start, &commands[start_tick as usize..]);
        }
    }

    /// A route as it was at the end of each leg that it has done.
    pub fn ends_of_legs(&self, run: &Route) -> Vec<Route> {
        let near = &mut Neighbourhood::default();
        let mut route = self.initial_route().clone();
        let mut ends = Vec::new();
        let mut leg_commands = Vec::new();
        for command in run.commands() {
            let Some(leg) = self.legs.get(ends.len()) else { break };
            route.step(command);
            leg_commands.push(command);
            if leg.judge(&mut route, Guide::Direct, near) == Verdict::Arrives {
                route.append_inputs(std::mem::take(&mut leg_commands));
                ends.push(route.clone());
            }
        }
        ends
    }

    pub fn ticks_of(&self, seconds: f32) -> u64 {
        (seconds / self.initial_route().tick_interval()) as u64
    }

    /// Runs a beam from the start of a leg, with no memory of earlier searches.
    pub fn search_afresh(&mut self, beam: &Beam, leg: usize, budget: &mut Budget) -> Vec<Route> {
        let mut memory = Memory::new(beam.leg, &self.starts[leg][0]);
        beam.search(&self.starts[leg], &mut memory, &mut self.random, budget)
    }

    pub fn beam(&self, leg: usize, weights: Weights, width: usize, max_idle_layers: usize) -> Beam<'a> {
        Beam {
            leg: &self.legs[leg],
            next_leg: self.legs.get(leg + 1),
            pace: None,
            rejoin: None,
            weights,
            width: width.min(MAX_WIDTH),
            max_idle_layers,
            max_age: u32::MAX,
            turn_rate: self.turn_rate,
        }
    }

    /// Adds routes that have done a leg to the starts of the next. There must be at least one.
    pub fn add_arrivals(&mut self, leg: usize, mut arrivals: Vec<Route>) {
        for route in &mut arrivals {
            route.progress = Progress::default();
        }
        if leg == self.current_leg() {
            self.starts.push(Vec::new());
            if let Some(next_leg) = self.legs.get(leg + 1) {
                self.memory = Memory::new(next_leg, &arrivals[0]);
            }
        }
        let next_starts = &mut self.starts[leg + 1];
        if self.legs[leg].goal == Goal::LeaveTheStart {
            // The clock has only just started, so there are no times to rank them by.
            *next_starts = arrivals;
            return;
        }
        next_starts.append(&mut arrivals);
        next_starts.sort_by(|a, b| a.simulation.run_seconds().total_cmp(&b.simulation.run_seconds()));
        next_starts.truncate(MAX_ARRIVALS);
    }
}
