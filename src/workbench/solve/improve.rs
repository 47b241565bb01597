//! The search for a faster run: beams find lines for each leg, and annealing polishes the best of them.

use super::annealing::{Polished, polish};
use super::budget::{Budget, Portion};
use super::follower::{Follower, line_between};
use super::pace::Pace;
use super::route::Route;
use super::sampling::one_in;
use super::search::{FIRST_IDLE_LAYERS, FIRST_WIDTH, Search};
use super::trial::{Objective, Task};
use crate::workbench::rider::Line;

/// For each pass over the course, the most ticks to simulate for each tick of a leg.
/// The first pass is quick, so that there is a better run early in case of Ctrl-C.
const PASS_EFFORTS: [u64; 3] = [2500, 60_000, 200_000];
/// Annealing does most for a short leg, and beams for a long one, which has more routes to choose from.
const SHORT_LEG: Beams = Beams { share_of_work: 0.2, most: 6, width: FIRST_WIDTH };
const LONG_LEG: Beams = Beams { share_of_work: 0.5, most: 16, width: 3 * FIRST_WIDTH };
const LONG_LEG_SECONDS: f32 = 13.0;
/// One beam in so many is paced by the best run. The others look for new lines.
const PACED_BEAM_INTERVAL: usize = 3;
/// A beam is given up when its leg has taken this many times as long as in the best run.
const MAX_BEAM_SLOWDOWN: f32 = 1.3;
/// How a leg begins depends on how the one before ended, so this much of that one is polished with it.
const OVERLAP_SECONDS: f32 = 2.5;

/// The beams that a leg gets in a pass.
struct Beams {
    share_of_work: f32,
    most: usize,
    width: usize,
}

impl Search<'_> {
    /// Runs every leg again and again, each from the best end of the one before.
    pub fn improve(&mut self, budget: &mut Budget) {
        // Each leg's polished line is kept, because tracing it from its run again would lose detail.
        let mut polished: Vec<Option<Polished>> = self.legs.iter().map(|_| None).collect();
        for effort in PASS_EFFORTS {
            let Some(best_run) = self.finish() else { return };
            let ends = self.ends_of_legs(best_run);
            // Leg 0 takes no time on the clock. It is polished as the beginning of leg 1.
            for leg in 1..ends.len() {
                if budget.is_spent() {
                    return;
                }
                let leg_ticks = ticks_in_leg(&ends, leg);
                let portion = budget.portion(self.share_of_work_left(&ends, leg), leg_ticks * effort);
                let runs = self.runs_to_polish(leg, &ends[leg], leg_ticks, &portion, budget);
                let (start, lines) = self.start_and_lines(leg, &runs, &polished);
                let task = Task { legs: &self.legs[leg - 1..=leg], start, objective: Objective::Soonest };
                let remainder = portion.remainder(budget);
                if let Some(result) = polish(&task, &lines, &remainder, &mut self.random, budget) {
                    self.add_arrivals(leg, vec![result.route.clone()]);
                    polished[leg] = Some(result);
                }
            }
        }
    }

    /// The share of the budget that a leg gets, of what is left for it and the legs after it.
    fn share_of_work_left(&self, ends: &[Route], leg: usize) -> f32 {
        // The work grows with the square of the length: there is more to change, and each change takes longer to try.
        let work = |leg: usize| ((ticks_in_leg(ends, leg) + self.ticks_of(OVERLAP_SECONDS)) as f32).powi(2);
        let work_left: f32 = (leg..ends.len()).map(work).sum();
        work(leg) / work_left
    }

    /// The best run up to the end of a leg, and the others that beams find within their share of the portion.
    fn runs_to_polish(
        &mut self,
        leg: usize,
        best_run: &Route,
        leg_ticks: u64,
        portion: &Portion,
        budget: &mut Budget,
    ) -> Vec<Route> {
        let mut runs = vec![best_run.clone()];
        let beams = if leg_ticks < self.ticks_of(LONG_LEG_SECONDS) { SHORT_LEG } else { LONG_LEG };
        for attempt in 0..beams.most {
            let has_time = portion.share_spent(budget).is_some_and(|spent| spent < beams.share_of_work);
            if !has_time {
                break;
            }
            let pacer = if attempt.is_multiple_of(PACED_BEAM_INTERVAL) { Some(best_run) } else { None };
            if let Some(run) = self.run_again(leg, pacer, beams.width, leg_ticks, budget) {
                runs.push(run);
            }
        }
        runs
    }

    /// Searches a leg with one more beam, which `pacer` guides if there is one. Returns the fastest run that it finds.
    fn run_again(
        &mut self,
        leg: usize,
        pacer: Option<&Route>,
        width: usize,
        leg_ticks: u64,
        budget: &mut Budget,
    ) -> Option<Route> {
        let mut weights = self.weights_to_improve[leg];
        let mut max_idle_layers = FIRST_IDLE_LAYERS;
        if pacer.is_some() {
            weights = weights.paced();
            max_idle_layers = usize::MAX;
        }
        // A wall at the end of a stage costs no time.
        weights.avoids_slams &= one_in(&mut self.random, 2);
        let weights = weights.varied(&mut self.random);
        let mut beam = self.beam(leg, weights, width, max_idle_layers);
        beam.max_age = self.starts[leg][0].clock_ticks() + (leg_ticks as f32 * MAX_BEAM_SLOWDOWN) as u32;
        beam.pace = pacer.and_then(|run| Pace::new(self.initial_route(), run, self.legs[leg].stage.number));

        let arrivals = self.search_afresh(&beam, leg, budget);
        let fastest = arrivals.iter().min_by_key(|route| route.clock_ticks())?.clone();
        self.add_arrivals(leg, arrivals);
        Some(fastest)
    }

    /// Where the polishing of a leg starts, and its lines from there: that of an earlier pass, and those of `runs`.
    fn start_and_lines(&self, leg: usize, runs: &[Route], polished: &[Option<Polished>]) -> (Follower, Vec<Line>) {
        let mut lines = Vec::new();
        if leg == 1 {
            // These lines begin at the first tick, since each run has a run-up of its own.
            let initial = self.initial_route();
            if let Some(earlier) = &polished[leg] {
                lines.push(earlier.line.clone());
            }
            lines.extend(runs.iter().filter_map(|run| line_between(initial, run)));
            return (Follower::new(initial.clone(), self.turn_rate), lines);
        }

        let (start, approach) = self.approach_to(leg, polished[leg - 1].as_ref());
        if let Some(earlier) = &polished[leg] {
            let without_its_approach = earlier.line.tail(earlier.trial.last_leg_start);
            lines.push(approach.followed_by(&without_its_approach));
        }
        for run in runs {
            let ends = self.ends_of_legs(run);
            if let Some(line) = line_between(&ends[leg - 1], run) {
                lines.push(approach.followed_by(&line));
            }
        }
        (start, lines)
    }

    /// A state shortly before the best start of a leg, and the line from there to that start.
    fn approach_to(&self, leg: usize, leg_before: Option<&Polished>) -> (Follower, Line) {
        let best = &self.starts[leg][0];
        let leg_before_start_tick = self.ends_of_legs(best)[leg - 2].simulation.tick();
        let tick = best.simulation.tick().saturating_sub(self.ticks_of(OVERLAP_SECONDS)).max(leg_before_start_tick);

        // If the best start came from polishing, that line is more exact than a traced one.
        if let Some(polished) = leg_before
            && polished.route.commands() == best.commands()
            && let Some(state) =
                polished.trial.states.iter().find(|state| state.follower.route.simulation.tick() >= tick)
        {
            let mut start = state.follower.clone();
            // A saved state has no inputs, so its route is played again.
            start.route = best.rewound(self.initial_route(), start.route.simulation.tick());
            // The direction at a point depends on the point before, so that one is kept too.
            let first_point = start.index().saturating_sub(1);
            start.rider.bearings.index -= first_point;
            return (start, polished.line.tail(first_point));
        }
        let start = best.rewound(self.initial_route(), tick);
        let line = line_between(&start, best).unwrap_or_default();
        (Follower::new(start, self.turn_rate), line)
    }
}

/// How long a leg after the first took, in the run whose legs ended in `ends`.
fn ticks_in_leg(ends: &[Route], leg: usize) -> u64 {
    ends[leg].simulation.tick() - ends[leg - 1].simulation.tick()
}
