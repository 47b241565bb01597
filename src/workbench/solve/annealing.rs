//! Polishes a line by simulated annealing: changes it a little, follows it, and keeps the change unless it is much worse.

use super::budget::{Budget, Portion};
use super::follower::Follower;
use super::mutation::{mutate, mutate_footwork};
use super::route::Route;
use super::sampling::{one_in, pick};
use super::trial::{Objective, SAVE_INTERVAL, Task, Trial};
use crate::game::Random;
use crate::workbench::rider::Line;
use rayon::prelude::*;
use std::ops::Range;

/// The temperature is about how many seconds a change may cost and still be kept.
const FIRST_TEMPERATURE: f32 = 0.018;
const LAST_TEMPERATURE: f32 = 0.001;
/// At least this many lines are polished side by side.
const MIN_CHAINS: usize = 4;
/// Each is polished for this many ticks before they are compared.
const TICKS_PER_ROUND: u64 = 20_000;
/// The worst chain is dropped this many times in all.
const CULLS: f32 = 12.0;
/// A trial is given up once it is this many seconds behind, or has this much less energy and has won little time.
const HOPELESS_LAG: f64 = 0.3;
const HOPELESS_ENERGY_LOSS: f32 = 160.0;
/// How many earlier versions of a line are kept, and how many accepted changes apart they are.
const HISTORY_LENGTH: usize = 12;
const HISTORY_INTERVAL: usize = 5;

/// A line that succeeds, with its trial and the run that it gives.
pub struct Polished {
    pub line: Line,
    pub trial: Trial,
    pub route: Route,
}

#[derive(Clone)]
struct ScoredLine {
    line: Line,
    cost: f64,
}

/// One line as it goes through a series of changes.
#[derive(Clone)]
struct Chain {
    line: Line,
    trial: Trial,
    /// Earlier versions of the line, the newest first. All have as many points as it has.
    history: Vec<Line>,
    accepted_changes: usize,
    /// The best version so far. The present one may be worse.
    best: ScoredLine,
}

/// The best that can be made of some lines within a portion of the budget. `None` if none succeeds.
pub fn polish(
    task: &Task,
    lines: &[Line],
    portion: &Portion,
    random: &mut Random,
    budget: &mut Budget,
) -> Option<Polished> {
    let chain_count = MIN_CHAINS.max(lines.len());
    let mut chains: Vec<Chain> = lines.iter().cycle().take(chain_count).map(|line| Chain::new(task, line)).collect();
    let mut best = chains.first()?.best.clone();
    let mut culls_done = 0.0;
    // A cost of 0 cannot be bettered: the line was to come near the goal, and it arrives.
    while best.cost > 0.0 {
        let Some(share_spent) = portion.share_spent(budget) else { break };
        let temperature = FIRST_TEMPERATURE * libm::powf(LAST_TEMPERATURE / FIRST_TEMPERATURE, share_spent);
        budget.ticks_spent += anneal_all(&mut chains, task, temperature, random);
        for chain in &chains {
            if chain.best.cost < best.cost {
                best = chain.best.clone();
            }
        }
        if share_spent * CULLS >= culls_done + 1.0 {
            cull(&mut chains);
            culls_done += 1.0;
        }
    }
    make_run(task, best.line)
}

/// Runs one round of every chain, in parallel. Returns the ticks that they simulated.
fn anneal_all(chains: &mut [Chain], task: &Task, temperature: f32, random: &mut Random) -> u64 {
    // Each chain has a seed of its own, so that the number of cores changes no result.
    let seeds: Vec<u64> = chains.iter().map(|_| random.bits()).collect();
    chains.par_iter_mut().zip(seeds).map(|(chain, seed)| chain.anneal(task, temperature, &mut Random::new(seed))).sum()
}

/// Drops the worst chain. If that leaves too few, a copy of the best takes its place.
fn cull(chains: &mut Vec<Chain>) {
    chains.sort_by(|a, b| a.trial.cost.total_cmp(&b.trial.cost));
    chains.pop();
    if chains.len() < MIN_CHAINS {
        chains.push(chains[0].clone());
    }
}

/// Follows a line once more, this time keeping the inputs. `None` if it does not succeed.
fn make_run(task: &Task, line: Line) -> Option<Polished> {
    let mut state = task.first_state();
    let mut commands = Vec::new();
    let trial = task.follow(&line, &mut state, |_| false, |command| commands.push(command));
    if !trial.succeeded() {
        return None;
    }
    let mut route = state.follower.route;
    route.append_inputs(commands);
    Some(Polished { line, trial, route })
}

impl Chain {
    fn new(task: &Task, line: &Line) -> Self {
        let trial = task.follow(line, &mut task.first_state(), |_| false, |_| {});
        let best = ScoredLine { line: line.clone(), cost: trial.cost };
        Self { line: line.clone(), trial, history: Vec::new(), accepted_changes: 0, best }
    }

    /// Tries changes for one round. Returns the ticks that it simulated.
    fn anneal(&mut self, task: &Task, temperature: f32, random: &mut Random) -> u64 {
        let mut ticks = 0;
        while ticks < TICKS_PER_ROUND {
            ticks += self.try_a_change(task, temperature, random);
        }
        ticks
    }

    /// Returns the ticks that it simulated.
    fn try_a_change(&mut self, task: &Task, temperature: f32, random: &mut Random) -> u64 {
        let (line, changed) = self.mutated_line(task.start.index(), random);
        // The Metropolis rule. The limit is drawn before the trial, so that a trial which is past it can stop early.
        let cost_limit = self.trial.cost - f64::from(temperature * libm::logf(random.between(1e-9, 1.0)));
        let is_comparable = self.trial.succeeded() && line.points.len() == self.line.points.len();
        let is_hopeless = |follower: &Follower| {
            let seconds = follower.route.simulation.run_seconds();
            let is_too_late = task.objective == Objective::Soonest && seconds > cost_limit;
            is_too_late || (is_comparable && follower.index() >= changed.end && self.is_far_ahead_of(follower))
        };

        let resumed_state = self.last_state_unaffected_by(changed.start);
        let mut state = self.trial.states[resumed_state].clone();
        let mut trial = task.follow(&line, &mut state, is_hopeless, |_| {});
        let ticks = trial.ticks_simulated;
        if trial.cost < cost_limit {
            self.move_beginning_into(&mut trial, resumed_state);
            self.accept(line, trial);
        }
        ticks
    }

    /// The index of the last saved state that is the same after a change from the point `first_changed` on.
    fn last_state_unaffected_by(&self, first_changed: usize) -> usize {
        /// A follower steers by this many points after the one that it last passed.
        const LOOKAHEAD: usize = 2;
        let unaffected = self.trial.states.partition_point(|state| state.follower.index() + LOOKAHEAD < first_changed);
        unaffected.saturating_sub(1)
    }

    /// Completes a trial that went on from one of this chain's saved states, with what came before that state.
    fn move_beginning_into(&mut self, trial: &mut Trial, resumed_state: usize) {
        let resumed_point = trial.states[0].follower.index();
        let earlier_floor_points = self.trial.floor_points.iter().copied().filter(|&index| index < resumed_point);
        trial.floor_points.splice(..0, earlier_floor_points);
        trial.states.splice(..0, self.trial.states.drain(..resumed_state));
    }

    /// The line with a random change or two from the point `first` on, and the indices of the points that differ.
    fn mutated_line(&self, first: usize, random: &mut Random) -> (Line, Range<usize>) {
        /// One change in so many is of the footwork.
        const FOOTWORK_ODDS: usize = 12;
        /// One change in so many has a second, fewer than `MAX_PAIR_GAP` points after it.
        const PAIR_ODDS: usize = 4;
        const MAX_PAIR_GAP: usize = 24;

        let mut line = self.line.clone();
        let mut middle = first + random.below(self.points_reached() - first);
        let mut changed = if !self.trial.floor_points.is_empty() && one_in(random, FOOTWORK_ODDS) {
            middle = *pick(random, &self.trial.floor_points);
            mutate_footwork(&mut line, middle, random)
        } else {
            mutate(&mut line, middle, &self.history, random)
        };
        if line.points.len() == self.line.points.len() && one_in(random, PAIR_ODDS) {
            let second_middle = (middle + random.below(MAX_PAIR_GAP)).min(line.points.len() - 1);
            let also_changed = mutate(&mut line, second_middle, &self.history, random);
            changed = changed.start.min(also_changed.start)..changed.end.max(also_changed.end);
        }
        (line, changed)
    }

    /// How many of the line's points the follower gets to. A change beyond them would make no difference.
    fn points_reached(&self) -> usize {
        let point_count = self.line.points.len();
        match self.trial.states.last() {
            Some(last) if !self.trial.succeeded() => point_count.min(last.follower.index() + SAVE_INTERVAL),
            _ => point_count,
        }
    }

    /// Whether the chain's own run was far better off than `follower` at the same point.
    fn is_far_ahead_of(&self, follower: &Follower) -> bool {
        let states = &self.trial.states;
        let same_point = states.partition_point(|state| state.follower.index() < follower.index());
        let Some(own_state) = states.get(same_point) else { return false };
        let own_route = &own_state.follower.route;
        let lag = follower.route.simulation.run_seconds() - own_route.simulation.run_seconds();
        let energy_loss = own_route.total_energy() - follower.route.total_energy();
        let has_won_little_time = lag > -HOPELESS_LAG / 3.0;
        lag > HOPELESS_LAG || (energy_loss > HOPELESS_ENERGY_LOSS && has_won_little_time)
    }

    fn accept(&mut self, line: Line, trial: Trial) {
        if trial.cost < self.best.cost {
            self.best = ScoredLine { line: line.clone(), cost: trial.cost };
        }
        let old_line = std::mem::replace(&mut self.line, line);
        self.trial = trial;
        self.accepted_changes += 1;
        if old_line.points.len() != self.line.points.len() {
            self.history.clear();
        } else if self.accepted_changes.is_multiple_of(HISTORY_INTERVAL) {
            self.history.insert(0, old_line);
            self.history.truncate(HISTORY_LENGTH);
        }
    }
}
