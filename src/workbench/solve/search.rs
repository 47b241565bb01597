//! The order of the bot's searches for a first run: each leg until it is done.

use super::Budget;
use super::annealing::polish;
use super::beam::Beam;
use super::follower::Follower;
use super::leg::{Ending, Goal, Leg};
use super::line::{Line, drawn_within};
use super::manoeuvre;
use super::memory::Memory;
use super::route::Route;
use super::selection::Weights;
use super::trial::{Aim, Task};
use crate::collision::Neighbourhood;
use crate::game::Random;
use crate::movement::Command;

pub const FIRST_WIDTH: usize = 192;
const WIDEST: usize = 4096;
/// The beam doubles after this many searches in a row that got no farther.
const STALLS_A_DOUBLING: f32 = 6.0;
/// In layers. A stuck search is given longer, to find a way that first leads away from the goal.
pub const FIRST_PATIENCE: usize = 40;
const PATIENCE_A_STALL: usize = 4;
/// A stuck search is taken up again at a distance before its farthest foothold that is drawn from this range,
/// and that grows with each search that gets no farther.
const STEP_BACK: (f32, f32) = (512.0, 12_000.0);
/// A search got farther if a foothold is this much nearer.
const FARTHER: f32 = 128.0;
/// A leg that is stuck this often within this share of its way may have begun badly, so the leg before is run again.
const STALLS_AT_THE_START: usize = 8;
const THE_START: f32 = 0.1;
/// The guides that the searches of a leg take in turn after its first, and how many fail before each polish.
const GUIDES_WHEN_STUCK: [usize; 5] = [2, 1, 0, 2, 1];
const FAILURES_A_POLISH: usize = 3;
/// How many routes are kept at the end of each leg.
const MOST_ARRIVALS: usize = 96;

pub struct Search<'a> {
    pub legs: &'a [Leg<'a>],
    pub turn_rate: f32,
    pub random: Random,
    /// The best routes to the start of each leg, and last to the finish, the youngest first.
    pub starts: Vec<Vec<Route>>,
    /// For each leg, whether its first run pressed a button.
    pub presses_buttons: Vec<bool>,
    /// Of the first leg that is not yet done.
    memory: Memory,
}

impl<'a> Search<'a> {
    pub fn new(legs: &'a [Leg<'a>], first: Route, turn_rate: f32, seed: u64) -> Self {
        let memory = Memory::new(&legs[0], &first);
        let presses_buttons = vec![false; legs.len()];
        Self { legs, turn_rate, random: Random::new(seed), starts: vec![vec![first]], presses_buttons, memory }
    }

    /// Takes over as much of a run as works, from a state in the first leg that is not yet done.
    pub fn follow(&mut self, start: &Route, commands: &[Command]) {
        let near = &mut Neighbourhood::default();
        let mut route = self.legs[self.starts.len() - 1].adopt(start, 0);
        for &command in commands {
            let Some(leg) = self.legs.get(self.starts.len() - 1) else { return };
            route.step(command);
            route.keep(vec![command]);
            match leg.judge(&mut route, 0, near) {
                Ending::Fails => return,
                Ending::Arrives => {
                    self.arrive(self.starts.len() - 1, vec![route.clone()]);
                    route = self.legs.get(self.starts.len() - 1).map_or(route.clone(), |next| next.adopt(&route, 0));
                }
                Ending::GoesOn if route.age().is_multiple_of(manoeuvre::ticks(&route.simulation)) => {
                    leg.measure(&mut route, 0, near);
                    self.memory.note(leg, std::slice::from_ref(&route));
                }
                Ending::GoesOn => {}
            }
        }
    }

    pub fn finish(&self) -> Option<&Route> {
        self.starts.get(self.legs.len())?.first()
    }

    /// The route that got farthest, and the share of its leg that it covered.
    pub fn farthest(&self) -> (&Route, f32) {
        self.finish().map_or((&self.memory.farthest.0, self.memory.share_covered()), |route| (route, 1.0))
    }

    /// Searches until a run is found or the budget is spent.
    pub fn find(&mut self, draws_weights: bool, budget: &mut Budget) {
        let (mut stalls, mut failures) = (0, 0);
        while self.finish().is_none() && !budget.is_spent() {
            let (leg, before) = (self.starts.len() - 1, self.memory.frontier());
            let is_first = before[0] == f32::MAX && stalls == 0 && !draws_weights;
            let mut weights = if is_first { Weights::FIRST } else { Weights::drawn(&mut self.random) };
            if failures > 0 {
                weights.guide = GUIDES_WHEN_STUCK[(failures - 1) % GUIDES_WHEN_STUCK.len()];
            }
            let width = FIRST_WIDTH as f32 * libm::exp2f(stalls as f32 / STALLS_A_DOUBLING);
            let beam = self.beam(leg, weights, width as usize, FIRST_PATIENCE + stalls * PATIENCE_A_STALL);
            if stalls % STALLS_AT_THE_START == STALLS_AT_THE_START - 1 && self.memory.share_covered() < THE_START {
                self.run_the_leg_before(leg, beam.width, budget);
            }
            let back = drawn_within(&mut self.random, STEP_BACK.0, STEP_BACK.1);
            let seeds = self.memory.seeds(weights.guide, back * (1 + stalls) as f32, &mut self.random);
            let seeds = if seeds.is_empty() { &self.starts[leg] } else { &seeds };
            budget.leg = (leg, self.legs.len());
            let arrivals = beam.search(seeds, &mut self.memory, &mut self.random, budget);
            if arrivals.is_empty() {
                let got_farther = self.memory.frontier().iter().zip(before).any(|(now, before)| now + FARTHER < before);
                self.memory.end_search(got_farther);
                stalls = if got_farther { stalls / 2 } else { stalls + 1 };
                failures += 1;
                if failures % FAILURES_A_POLISH == 0 {
                    self.polish_the_best_try(leg, beam.width, budget);
                }
            } else {
                self.presses_buttons[leg] = arrivals[0].progress.pressed != 0;
                self.arrive(leg, arrivals);
            }
            if self.starts.len() > leg + 1 {
                (stalls, failures) = (0, 0);
            }
        }
    }

    fn run_the_leg_before(&mut self, leg: usize, width: usize, budget: &mut Budget) {
        let Some(before) = leg.checked_sub(1) else { return };
        let weights = Weights::drawn(&mut self.random);
        let arrivals = self.search_afresh(&self.beam(before, weights, width, FIRST_PATIENCE), before, budget);
        if !arrivals.is_empty() {
            self.starts[leg].clear();
            self.arrive(before, arrivals);
        }
    }

    /// Polishes the try that got farthest, which may have fallen short only for want of a little speed.
    fn polish_the_best_try(&mut self, leg: usize, width: usize, budget: &mut Budget) {
        /// How much of its end is polished, and the work for each state of the beam.
        const SECONDS: (f32, f32) = (6.0, 24.0);
        const TICKS_A_STATE: u64 = 12_000;
        let (seconds, best) = (drawn_within(&mut self.random, SECONDS.0, SECONDS.1), &self.memory.farthest.0);
        let earliest = self.ends_of_legs(best).last().map_or(0, |end| end.simulation.tick());
        let tick = best.simulation.tick().saturating_sub(self.ticks_of(seconds)).max(earliest);
        let mut start = best.as_it_was(&self.starts[0][0], tick);
        start.progress = best.progress;
        let lines = Vec::from_iter(Line::drawn(&start, best));
        let (legs, turn_rate) = (&self.legs[leg..=leg], self.turn_rate);
        let task = Task { legs, start: Follower::new(start.clone()), aim: Aim::Nearest, turn_rate };
        let portion = budget.portion(1.0, width as u64 * TICKS_A_STATE);
        if let Some(polished) = polish(&task, &lines, &portion, &mut self.random, budget) {
            self.follow(&start, &polished.route.commands()[tick as usize..]);
        }
    }

    /// A route as it was at the end of each leg that it has done.
    pub fn ends_of_legs(&self, run: &Route) -> Vec<Route> {
        let (mut route, mut ends, near) = (self.starts[0][0].clone(), Vec::new(), &mut Neighbourhood::default());
        let mut since = Vec::new();
        for command in run.commands() {
            route.step(command);
            since.push(command);
            if self.legs.get(ends.len()).is_some_and(|leg| leg.judge(&mut route, 0, near) == Ending::Arrives) {
                route.keep(std::mem::take(&mut since));
                ends.push(route.clone());
            }
        }
        ends
    }

    pub fn ticks_of(&self, seconds: f32) -> u64 {
        (seconds / self.starts[0][0].simulation.rules().movement.tick_interval) as u64
    }

    pub fn search_afresh(&mut self, beam: &Beam, leg: usize, budget: &mut Budget) -> Vec<Route> {
        let mut memory = Memory::new(beam.leg, &self.starts[leg][0]);
        beam.search(&self.starts[leg], &mut memory, &mut self.random, budget)
    }

    pub fn beam(&self, leg: usize, weights: Weights, width: usize, patience: usize) -> Beam<'a> {
        let (next, width) = (self.legs.get(leg + 1), width.min(WIDEST));
        Beam {
            leg: &self.legs[leg],
            next,
            pace: None,
            weights,
            width,
            patience,
            oldest: u32::MAX,
            turn_rate: self.turn_rate,
        }
    }

    pub fn arrive(&mut self, leg: usize, mut arrivals: Vec<Route>) {
        arrivals.iter_mut().for_each(|route| route.progress = Default::default());
        if self.starts.len() == leg + 1 {
            self.starts.push(Vec::new());
            if let Some(next) = self.legs.get(leg + 1) {
                self.memory = Memory::new(next, &arrivals[0]);
            }
        }
        let routes = &mut self.starts[leg + 1];
        if self.legs[leg].goal == Goal::LeaveTheStart {
            *routes = arrivals;
            return;
        }
        routes.append(&mut arrivals);
        routes.sort_by(|a, b| a.simulation.run_seconds().total_cmp(&b.simulation.run_seconds()));
        routes.truncate(MOST_ARRIVALS);
    }
}
