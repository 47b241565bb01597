//! The order of the bot's searches: each leg until it is done, and then all of them again for a better time.

use super::Budget;
use super::beam::Beam;
use super::leg::{Ending, Goal, Leg};
use super::manoeuvre;
use super::memory::Memory;
use super::pace::Pace;
use super::route::Route;
use super::selection::Weights;
use crate::collision::Neighbourhood;
use crate::game::Random;
use crate::movement::Command;

const FIRST_WIDTH: usize = 192;
const WIDEST: usize = 4096;
/// The beam doubles after this many searches in a row that got no farther.
const STALLS_A_DOUBLING: f32 = 6.0;
/// In layers. A stuck search is given longer, to find a way that first leads away from the goal.
const FIRST_PATIENCE: usize = 40;
const PATIENCE_A_STALL: usize = 4;
/// A stuck search is taken up again at a distance before its farthest foothold that is drawn from this range,
/// and that grows with each search that gets no farther.
const STEP_BACK: (f32, f32) = (512.0, 12_000.0);
/// A search got farther if a foothold is this much nearer.
const FARTHER: f32 = 128.0;
/// A leg that is stuck this often within this share of its way may have begun badly, so the leg before is run again.
const STALLS_AT_THE_START: usize = 8;
const THE_START: f32 = 0.1;
/// How many routes are kept at the end of each leg.
const MOST_ARRIVALS: usize = 96;

pub struct Search<'a> {
    legs: &'a [Leg<'a>],
    turn_rate: f32,
    random: Random,
    /// The best routes to the start of each leg, and last to the finish, the youngest first.
    starts: Vec<Vec<Route>>,
    /// For each leg, the weights that have run it fastest, and in how many ticks.
    best_weights: Vec<(Weights, u32)>,
    /// Of the first leg that is not yet done.
    memory: Memory,
}

impl<'a> Search<'a> {
    pub fn new(legs: &'a [Leg<'a>], first: Route, turn_rate: f32, seed: u64) -> Self {
        let memory = Memory::new(&legs[0], &first);
        let best_weights = vec![(Weights::FIRST, u32::MAX); legs.len()];
        Self { legs, turn_rate, random: Random::new(seed), starts: vec![vec![first]], best_weights, memory }
    }

    /// Takes over as much of a run as still works.
    pub fn follow(&mut self, commands: &[Command]) {
        let near = &mut Neighbourhood::default();
        let mut route = self.legs[0].adopt(&self.starts[0][0], 0);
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
        let mut stalls = 0;
        while self.finish().is_none() && !budget.is_spent() {
            let (leg, before) = (self.starts.len() - 1, self.memory.frontier());
            let is_first = before[0] == f32::MAX && stalls == 0 && !draws_weights;
            let weights = if is_first { Weights::FIRST } else { Weights::drawn(&mut self.random) };
            let width = FIRST_WIDTH as f32 * libm::exp2f(stalls as f32 / STALLS_A_DOUBLING);
            let beam = self.beam(leg, weights, width as usize, FIRST_PATIENCE + stalls * PATIENCE_A_STALL);
            if stalls % STALLS_AT_THE_START == STALLS_AT_THE_START - 1 && self.memory.share_covered() < THE_START {
                self.run_the_leg_before(leg, beam.width, budget);
            }
            let back = STEP_BACK.0 * libm::powf(STEP_BACK.1 / STEP_BACK.0, self.random.between(0.0, 1.0));
            let back = back * (1 + stalls) as f32;
            let seeds = self.memory.seeds(weights.guide, back, &mut self.random);
            let seeds = if seeds.is_empty() { &self.starts[leg] } else { &seeds };
            budget.leg = (leg, self.legs.len());
            let arrivals = beam.search(seeds, &mut self.memory, &mut self.random, budget);
            if arrivals.is_empty() {
                let got_farther = self.memory.frontier().iter().zip(before).any(|(now, before)| now + FARTHER < before);
                self.memory.end_search(got_farther);
                stalls = if got_farther { stalls / 2 } else { stalls + 1 };
            } else {
                self.best_weights[leg].0.presses_buttons = arrivals[0].progress.pressed != 0;
                self.arrive(leg, arrivals);
                stalls = 0;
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

    /// Runs every leg again and again with other weights and wider beams, each from the best ends of the one before.
    /// Most rounds polish the best run. Every few, one looks for another line altogether.
    pub fn improve(&mut self, budget: &mut Budget) {
        /// The beam grows by this much with each round, up to `WIDEST`; after so many rounds nothing more is found.
        const GROWTH: f32 = 1.15;
        const ROUNDS: usize = 60;
        const ROUNDS_A_NEW_LINE: usize = 4;
        for round in 0..ROUNDS {
            let width = (FIRST_WIDTH as f32 * libm::powf(GROWTH, round as f32)) as usize;
            for leg in 0..self.legs.len() {
                if budget.is_spent() || self.finish().is_none() {
                    return;
                }
                self.improve_leg(leg, width, round % ROUNDS_A_NEW_LINE == ROUNDS_A_NEW_LINE - 1, budget);
            }
        }
    }

    fn improve_leg(&mut self, leg: usize, width: usize, seeks_a_new_line: bool, budget: &mut Budget) {
        /// A search that is this many layers behind the best run of its leg is given up.
        const GRACE: u32 = 2;
        let (best, best_ticks) = self.best_weights[leg];
        let is_paced = !seeks_a_new_line && self.legs[leg].goal != Goal::LeaveTheStart;
        let weights = match (is_paced, best_ticks) {
            (false, _) => Weights { presses_buttons: best.presses_buttons, ..Weights::FIRST }.varied(&mut self.random),
            (true, u32::MAX) => best.paced(),
            (true, _) => best.varied(&mut self.random),
        };
        let mut beam = self.beam(leg, weights, width, if is_paced { usize::MAX } else { FIRST_PATIENCE });
        let record = &self.starts[leg + 1][0];
        if self.legs[leg].goal != Goal::LeaveTheStart {
            beam.oldest = record.age() + GRACE * manoeuvre::ticks(&record.simulation);
        }
        if is_paced {
            beam.pace = Pace::new(&self.starts[0][0], record, self.legs[leg].stage.number);
        }
        let arrivals = self.search_afresh(&beam, leg, budget);
        let ticks = arrivals.iter().map(|route| route.age().saturating_sub(self.starts[leg][0].age())).min();
        match ticks {
            Some(ticks) if is_paced && ticks <= best_ticks => self.best_weights[leg] = (weights, ticks),
            // Weights that found nothing are not tried as they are again.
            None if is_paced && best_ticks == u32::MAX => self.best_weights[leg] = (weights, u32::MAX - 1),
            _ => {}
        }
        if !arrivals.is_empty() {
            self.arrive(leg, arrivals);
        }
    }

    fn search_afresh(&mut self, beam: &Beam, leg: usize, budget: &mut Budget) -> Vec<Route> {
        let mut memory = Memory::new(beam.leg, &self.starts[leg][0]);
        beam.search(&self.starts[leg], &mut memory, &mut self.random, budget)
    }

    fn beam(&self, leg: usize, weights: Weights, width: usize, patience: usize) -> Beam<'a> {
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

    fn arrive(&mut self, leg: usize, mut arrivals: Vec<Route>) {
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
