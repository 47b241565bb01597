//! The search for a faster run: beams find lines for each leg, and annealing polishes the best of them.

use super::annealing::{Polished, polish};
use super::budget::Budget;
use super::follower::Follower;
use super::line::Line;
use super::pace::Pace;
use super::route::Route;
use super::search::{FIRST_PATIENCE, FIRST_WIDTH, Search};
use super::selection::Weights;
use super::trial::{Aim, Task};

/// For each pass over the course, how many times a leg may be run over. The first is quick, in case of Ctrl-C.
const EFFORTS: [u64; 3] = [2500, 60_000, 200_000];
/// The share of a leg's work that goes to beams, and the most of them.
const BEAM_SHARE: f32 = 0.2;
const MOST_BEAMS: usize = 6;
/// A beam is given up when its leg has taken this many times as long as in the best run.
const LATEST_BEAM: f32 = 1.3;
/// How a leg begins depends on how the one before ended, so this much of that is polished with it.
const OVERLAP_SECONDS: f32 = 2.5;

impl<'a> Search<'a> {
    /// Runs every leg again and again, each from the best end of the one before.
    pub fn improve(&mut self, budget: &mut Budget) {
        // Drawing a run's line anew loses the fine points of it, so each leg's is kept.
        let mut polished: Vec<Option<Polished>> = self.legs.iter().map(|_| None).collect();
        for effort in EFFORTS {
            let Some(best) = self.finish() else { return };
            let ends = self.ends_of_legs(best);
            let lengths: Vec<u64> =
                ends.windows(2).map(|it| it[1].simulation.tick() - it[0].simulation.tick()).collect();
            // The first leg takes no time on the clock. It is polished as the beginning of the second.
            for (leg, &length) in (1..).zip(&lengths) {
                if budget.is_spent() {
                    return;
                }
                // A longer leg has more to change, and each change takes longer to try.
                let weight = |length: &u64| ((length + self.ticks_of(OVERLAP_SECONDS)) as f32).powi(2);
                let share = weight(&length) / lengths[leg - 1..].iter().map(weight).sum::<f32>();
                let portion = budget.portion(share, length * effort);
                let mut runs = vec![ends[leg].clone()];
                for attempt in 0..MOST_BEAMS {
                    if portion.spent(budget).is_some_and(|spent| spent < BEAM_SHARE) {
                        runs.extend(self.run_again(leg, (attempt % 3 == 0).then_some(&ends[leg]), length, budget));
                    }
                }
                let (task, lines) = self.task_for(leg, &runs, polished[leg - 1].as_ref(), polished[leg].as_ref());
                let result = polish(&task, &lines, &portion.rest(budget), &mut self.random, budget);
                if let Some(result) = result {
                    self.arrive(leg, vec![result.route.clone()]);
                    polished[leg] = Some(result);
                }
            }
        }
    }

    /// Searches a leg of `length` ticks with a beam, paced by a run of it or else for a new line. Returns its best run.
    fn run_again(&mut self, leg: usize, pace: Option<&Route>, length: u64, budget: &mut Budget) -> Option<Route> {
        let usual = Weights { presses_buttons: self.presses_buttons[leg], ..Weights::FIRST };
        let weights = if pace.is_some() { usual.paced() } else { usual }.varied(&mut self.random);
        let mut beam = self.beam(leg, weights, FIRST_WIDTH, if pace.is_some() { usize::MAX } else { FIRST_PATIENCE });
        beam.oldest = self.starts[leg][0].age() + (length as f32 * LATEST_BEAM) as u32;
        beam.pace = pace.and_then(|run| Pace::new(&self.starts[0][0], run, self.legs[leg].stage.number));
        let arrivals = self.search_afresh(&beam, leg, budget);
        let fastest = arrivals.iter().min_by_key(|route| route.age())?.clone();
        self.arrive(leg, arrivals);
        Some(fastest)
    }

    /// The task of ending a leg soon, and lines for it: those of `runs`, and the one polished in an earlier pass.
    fn task_for(
        &self,
        leg: usize,
        runs: &[Route],
        before: Option<&Polished>,
        earlier: Option<&Polished>,
    ) -> (Task<'a>, Vec<Line>) {
        let task =
            |start| Task { legs: &self.legs[leg - 1..=leg], start, aim: Aim::Soonest, turn_rate: self.turn_rate };
        let first = &self.starts[0][0];
        if leg == 1 {
            // Each run has a run-up of its own.
            let drawn = runs.iter().filter_map(|run| Line::drawn(first, run));
            return (
                task(Follower::new(first.clone())),
                earlier.map(|it| it.line.clone()).into_iter().chain(drawn).collect(),
            );
        }
        let (start, approach) = self.approach_to(leg, before);
        let kept = earlier.map(|it| Line(it.line.0[it.trial.last_leg_begins..].to_vec()));
        let drawn = runs.iter().filter_map(|run| Line::drawn(&self.ends_of_legs(run)[leg - 1], run));
        let lines = kept.into_iter().chain(drawn).map(|own| Line([&approach.0[..], &own.0].concat()));
        (task(start), lines.collect())
    }

    /// A state shortly before the best end of the leg before, and the line from there to that end.
    fn approach_to(&self, leg: usize, before: Option<&Polished>) -> (Follower, Line) {
        let (first, best) = (&self.starts[0][0], &self.starts[leg][0]);
        let earliest = self.ends_of_legs(best)[leg - 2].simulation.tick();
        let tick = best.simulation.tick().saturating_sub(self.ticks_of(OVERLAP_SECONDS)).max(earliest);
        if let Some(Polished { line, trial, .. }) = before.filter(|it| it.route.commands() == best.commands())
            && let Some(state) = trial.states.iter().find(|it| it.follower.route.simulation.tick() >= tick)
        {
            let mut start = state.follower.clone();
            start.route = best.as_it_was(first, start.route.simulation.tick());
            // The direction at a point depends on the one before.
            let from = start.index.saturating_sub(1);
            start.index -= from;
            return (start, Line(line.0[from..].to_vec()));
        }
        let start = best.as_it_was(first, tick);
        let line = Line::drawn(&start, best).unwrap_or_default();
        (Follower::new(start), line)
    }
}
