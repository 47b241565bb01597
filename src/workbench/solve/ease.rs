//! Makes a run into a lesson that people can follow. Riders try it, and where they fall, a cautious beam looks for
//! another way from where one of them was a little earlier, back to the line.

use super::budget::{Budget, Portion};
use super::leg::Goal;
use super::memory::Memory;
use super::rejoin::Rejoin;
use super::route::Route;
use super::sampling::{log_uniform, one_in};
use super::search::{FIRST_IDLE_LAYERS, Search};
use super::weights::Weights;
use crate::game::{Random, Simulation};
use crate::workbench::rider::{Lesson, Patch, Skill, Trials};
use std::ops::Range;

const RIDERS_A_WAVE: usize = 12;
const MOST_WAVES: usize = 2;
/// Each round goes over the course with new riders, and mends the sections with more hazard than this.
const HAZARDS_TO_MEND: [f32; 5] = [1.0, 0.6, 0.35, 0.25, 0.2];
/// The patches to try for each unit of a section's hazard.
const PATCHES_PER_HAZARD: f32 = 8.0;
/// A patch leaves the line up to so many sections before the trouble, and is given up after so many seconds.
const MOST_SECTIONS_BACK: f32 = 7.0;
const LONGEST_PATCH_SECONDS: f32 = 20.0;
const BEAM_WIDTH: usize = 128;
/// A patch makes a difference within so many sections of its two ends.
const SECTIONS_AROUND_A_PATCH: usize = 3;
/// A few riders measure a hazard only roughly, so a patch must lower it by this much.
const LEAST_GAIN: f32 = 0.1;

/// A lesson, and how riders have fared on it so far.
struct Tried {
    lesson: Lesson,
    trials: Trials,
}

impl Tried {
    /// The hazard of some sections, which are ridden if they have not been.
    fn hazard(&mut self, sections: Range<usize>, random: &mut Random, budget: &mut Budget) -> f32 {
        let end = sections.end.min(self.lesson.sections.len());
        while self.trials.crossings.len() < end {
            budget.ticks_spent += self.trials.cross_next(&self.lesson, random).ticks_simulated;
        }
        self.trials.crossings[sections.start..end].iter().map(|crossing| crossing.hazard()).sum()
    }
}

impl Search<'_> {
    pub fn ease(&mut self, mut lesson: Lesson, portion: &Portion, budget: &mut Budget) -> Lesson {
        for (round, worst_allowed) in HAZARDS_TO_MEND.into_iter().enumerate() {
            let mut tried = Tried { lesson, trials: Trials::new(Skill::CASUAL, RIDERS_A_WAVE, MOST_WAVES) };
            let mut section = 0;
            let mut patches_tried = 0.0;
            while section < tried.lesson.sections.len()
                && let Some(share_spent) = portion.share_spent(budget)
            {
                budget.job.report(share_spent.max(round as f32 / HAZARDS_TO_MEND.len() as f32));
                let hazard = tried.hazard(section..section + 1, &mut self.random, budget);
                if hazard <= worst_allowed || patches_tried >= hazard * PATCHES_PER_HAZARD {
                    section += 1;
                    patches_tried = 0.0;
                    continue;
                }
                patches_tried += 1.0;
                if let Some((better, branch)) = self.try_a_patch(&mut tried, section, budget) {
                    tried = better;
                    section = branch;
                    patches_tried = 0.0;
                }
            }
            lesson = tried.lesson;
        }
        lesson
    }

    /// The lesson with another way past a section, if riders do better on it, and the section at which that begins.
    fn try_a_patch(&mut self, tried: &mut Tried, trouble: usize, budget: &mut Budget) -> Option<(Tried, usize)> {
        // A fall shows long after the error, so the way back is counted from the last foothold.
        let foothold = tried.trials.crossings[trouble].falls.iter().map(|fall| fall.index).max()?;
        let sections_back = log_uniform(&mut self.random, 1.0, MOST_SECTIONS_BACK + 1.0) as usize;
        let branch = tried.lesson.section_of(foothold).min(trouble).saturating_sub(sections_back);
        let rider = tried.trials.rider_at(branch, &tried.lesson, &mut self.random);
        let sections_on = if one_in(&mut self.random, 4) { 4 } else { 1 };
        let rejoin = Rejoin::new(&tried.lesson.line, tried.lesson.start_of(trouble + sections_on));
        let route = self.way_back(&rider.simulation, &rejoin, budget)?;
        let patch = Patch {
            lesson: Lesson::of(&rider.simulation, &route.commands())?,
            leaves_at: rider.index(),
            rejoins_at: rejoin.point_met_by(&route),
        };

        let mut patched = Tried { lesson: tried.lesson.patched(&patch), trials: tried.trials.clone() };
        let old_end = tried.lesson.section_of(patch.rejoins_at.unwrap_or(usize::MAX)) + SECTIONS_AROUND_A_PATCH;
        let last_of_the_patch = patch.leaves_at + patch.lesson.line.points.len();
        let new_end = patched.lesson.section_of(last_of_the_patch) + SECTIONS_AROUND_A_PATCH;
        // The first riders may be lucky, and come to the patch without knowing of it. So others try it from earlier on.
        for first in [branch, branch.saturating_sub(SECTIONS_AROUND_A_PATCH)] {
            patched.trials.crossings.truncate(first);
            let hazard_to_beat = tried.hazard(first..old_end, &mut self.random, budget) - LEAST_GAIN;
            for end in first + 1..=new_end {
                if patched.hazard(first..end, &mut self.random, budget) > hazard_to_beat {
                    return None;
                }
            }
        }
        Some((patched, branch))
    }

    /// A cautious route from a state that rejoins the line, or else finishes.
    fn way_back(&mut self, from: &Simulation, rejoin: &Rejoin, budget: &mut Budget) -> Option<Route> {
        let timer = from.timer();
        let mut routes = vec![Route::new(from.clone())];
        let max_age = routes[0].clock_ticks() + self.ticks_of(LONGEST_PATCH_SECONDS) as u32;
        for (index, leg) in self.legs.iter().enumerate() {
            let is_ahead = match leg.goal {
                Goal::LeaveTheStart => !timer.is_running(),
                Goal::Waypoint(_) => false,
                Goal::EndOfStage => leg.stage.number >= timer.stage,
            };
            if !is_ahead {
                continue;
            }
            let weights = self.weights_for_a_patch(index);
            let mut beam = self.beam(index, weights, BEAM_WIDTH, FIRST_IDLE_LAYERS);
            beam.rejoin = Some(rejoin);
            beam.max_age = max_age;
            let mut memory = Memory::new(leg, routes.first()?);
            routes = beam.search(&routes, &mut memory, &mut self.random, budget);
            if routes.iter().any(|route| rejoin.point_met_by(route).is_some()) {
                routes.retain(|route| rejoin.point_met_by(route).is_some());
                break;
            }
        }
        routes.into_iter().min_by(|a, b| a.progress.risk_cost.total_cmp(&b.progress.risk_cost))
    }

    fn weights_for_a_patch(&mut self, leg: usize) -> Weights {
        const LEAST_CAUTION: f32 = 0.08;
        const MOST_CAUTION: f32 = 0.9;
        let needs = self.weights_to_improve[leg];
        let random = &mut self.random;
        let drawn = if one_in(random, 5) { Weights::at_random(random) } else { needs.varied(random) };
        Weights {
            caution: log_uniform(random, LEAST_CAUTION, MOST_CAUTION),
            presses_buttons: needs.presses_buttons,
            avoids_slams: needs.avoids_slams || one_in(random, 2),
            ..drawn
        }
    }
}
