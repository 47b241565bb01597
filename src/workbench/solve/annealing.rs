//! Polishes a line by simulated annealing: changes it a little, follows it, and keeps the change unless it is much worse.

use super::budget::{Budget, Portion};
use super::follower::Follower;
use super::line::Line;
use super::route::Route;
use super::trial::{Aim, SAVE_EVERY, Task, Trial};
use crate::game::Random;
use rayon::prelude::*;
use std::ops::Range;

/// Changes that cost about this many seconds are kept, at first and at last.
const TEMPERATURES: (f32, f32) = (0.018, 0.001);
/// How many lines are polished side by side, and for how many ticks before they are compared.
const CHAINS: usize = 4;
const TICKS_A_ROUND: u64 = 20_000;
/// The worst line is replaced by a copy of the best this many times in all.
const CULLS: f32 = 12.0;
/// A trial is given up once it is this many seconds behind, or this much poorer in height and speed with no time won.
const HOPELESS_LAG: f64 = 0.3;
const HOPELESS_LOSS: f32 = 160.0;
/// How many earlier versions of a line are kept, and one in how many.
const VERSIONS: usize = 12;
const VERSION_EVERY: usize = 5;

/// A line that arrives, with the states along it and the run that it gives.
pub struct Polished {
    pub line: Line,
    pub trial: Trial,
    pub route: Route,
}

#[derive(Clone)]
struct Chain {
    line: Line,
    trial: Trial,
    versions: Vec<Line>,
    changes: usize,
    best: (f64, Line),
}

/// The best that can be made of some lines within a portion of the budget. `None` if none arrives.
pub fn polish(
    task: &Task,
    lines: &[Line],
    portion: &Portion,
    random: &mut Random,
    budget: &mut Budget,
) -> Option<Polished> {
    let chain = |line: &Line| {
        let trial = task.follow(line, &mut task.first_state(), |_| false, |_| {});
        Chain { line: line.clone(), best: (trial.cost, line.clone()), trial, versions: Vec::new(), changes: 0 }
    };
    let mut chains: Vec<Chain> = lines.iter().cycle().take(CHAINS.max(lines.len())).map(chain).collect();
    let (mut best, mut culls) = (chains.first()?.best.clone(), 0.0);
    while let Some(share) = portion.spent(budget).filter(|_| best.0 > 0.0) {
        let (hot, cold) = TEMPERATURES;
        let temperature = hot * libm::powf(cold / hot, share);
        let seeds: Vec<u64> = chains.iter().map(|_| random.bits()).collect();
        let round = |(chain, seed): (&mut Chain, u64)| chain.anneal(task, temperature, &mut Random::new(seed));
        budget.ticks += chains.par_iter_mut().zip(seeds).map(round).sum::<u64>();
        for chain in &chains {
            if chain.best.0 < best.0 {
                best = chain.best.clone();
            }
        }
        if share * CULLS >= culls + 1.0 {
            chains.sort_by(|a, b| a.trial.cost.total_cmp(&b.trial.cost));
            chains.pop();
            if chains.len() < CHAINS {
                chains.push(chains[0].clone());
            }
            culls += 1.0;
        }
    }
    let (line, mut state, mut commands) = (best.1, task.first_state(), Vec::new());
    let trial = task.follow(&line, &mut state, |_| false, |command| commands.push(command));
    state.follower.route.keep(commands);
    trial.arrives().then_some(Polished { line, trial, route: state.follower.route })
}

impl Chain {
    /// Returns the ticks that it took.
    fn anneal(&mut self, task: &Task, temperature: f32, random: &mut Random) -> u64 {
        let mut ticks = 0;
        while ticks < TICKS_A_ROUND {
            let (line, changed) = self.varied(task.start.index, random);
            // A follower looks two points ahead.
            let from = self.trial.states.partition_point(|it| it.follower.index + 2 < changed.start).saturating_sub(1);
            let limit = self.trial.cost - f64::from(temperature * libm::logf(random.between(1e-9, 1.0)));
            let is_comparable = self.trial.arrives() && line.0.len() == self.line.0.len();
            let is_hopeless = |follower: &Follower| {
                matches!(task.aim, Aim::Soonest) && follower.route.simulation.run_seconds() > limit
                    || is_comparable && follower.index >= changed.end && self.outruns(follower)
            };
            let mut trial = task.follow(&line, &mut self.trial.states[from].clone(), is_hopeless, |_| {});
            ticks += trial.ticks;
            if trial.cost < limit {
                let first = trial.states[0].follower.index;
                trial.states.splice(..0, self.trial.states.drain(..from));
                trial.floors.splice(..0, self.trial.floors.iter().copied().filter(|&index| index < first));
                self.accept(line, trial);
            }
        }
        ticks
    }

    /// The line with a random change or two from its point `first` on, and the points that differ.
    fn varied(&self, first: usize, random: &mut Random) -> (Line, Range<usize>) {
        /// One change in so many is of the footwork, and one in so many has a second soon after it.
        const FOOTWORK_ODDS: usize = 12;
        const PAIR_ODDS: usize = 4;
        const FARTHEST_PAIR: usize = 24;
        let (mut line, floors) = (self.line.clone(), &self.trial.floors);
        let reached = match self.trial.states.last() {
            Some(last) if !self.trial.arrives() => line.0.len().min(last.follower.index + SAVE_EVERY),
            _ => line.0.len(),
        };
        let mut middle = first + random.below(reached - first);
        let mut changed = if !floors.is_empty() && random.below(FOOTWORK_ODDS) == 0 {
            middle = floors[random.below(floors.len())];
            line.vary_footwork(middle, random)
        } else {
            line.vary(middle, &self.versions, random)
        };
        if line.0.len() == self.line.0.len() && random.below(PAIR_ODDS) == 0 {
            let also = line.vary((middle + random.below(FARTHEST_PAIR)).min(line.0.len() - 1), &self.versions, random);
            changed = changed.start.min(also.start)..changed.end.max(also.end);
        }
        (line, changed)
    }

    /// Whether the chain's own run was far better off at the same point.
    fn outruns(&self, Follower { route, index, .. }: &Follower) -> bool {
        let states = &self.trial.states;
        states.get(states.partition_point(|own| own.follower.index < *index)).is_some_and(|own| {
            let lag = route.simulation.run_seconds() - own.follower.route.simulation.run_seconds();
            let loss = own.follower.route.energy(1.0) - route.energy(1.0);
            lag > HOPELESS_LAG || loss > HOPELESS_LOSS && lag > -HOPELESS_LAG / 3.0
        })
    }

    fn accept(&mut self, line: Line, trial: Trial) {
        if trial.cost < self.best.0 {
            self.best = (trial.cost, line.clone());
        }
        let old = std::mem::replace(&mut self.line, line);
        (self.trial, self.changes) = (trial, self.changes + 1);
        if old.0.len() != self.line.0.len() {
            self.versions.clear();
        } else if self.changes.is_multiple_of(VERSION_EVERY) {
            self.versions.insert(0, old);
            self.versions.truncate(VERSIONS);
        }
    }
}
