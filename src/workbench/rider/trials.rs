//! Sends riders along a line a section at a time. Those who fall are replaced by copies of those who did not, so a late
//! section is tried as often as the first, and even a tiny share of finishers is measured.

use super::foresight::{ride_with_foresight, standing};
use super::lesson::Lesson;
use super::ride::{Fate, Foothold, Ride};
use super::skill::Skill;
use crate::game::Random;
use crate::movement::Command;
use crate::workbench::Job;
use crate::workbench::inputs::Inputs;
use rayon::prelude::*;
use std::sync::Arc;

/// A section is tried by further waves of riders until this share of one wave is through.
const FEWEST_THROUGH: f32 = 0.25;
/// If nobody gets through, the true share is unknown but below one rider's. So this many are counted.
const FEWEST_COUNTED: f32 = 0.5;

/// How the riders of one skill have fared so far.
#[derive(Clone)]
pub struct Trials {
    pub skill: Skill,
    riders_a_wave: usize,
    most_waves: usize,
    /// One for each section that has been ridden.
    pub crossings: Vec<Arc<Crossing>>,
}

/// How they fared in one section.
pub struct Crossing {
    through: Vec<Entrant>,
    /// The last foothold of each who fell.
    pub falls: Vec<Foothold>,
    /// Those that they imagined included.
    pub ticks_simulated: u64,
}

#[derive(Clone)]
struct Entrant {
    ride: Ride,
    /// Nothing for one who was put in after the start.
    inputs: Option<Inputs>,
}

/// A run from the start to the finish.
#[derive(Clone)]
pub struct Run {
    pub seconds: f64,
    pub commands: Vec<Command>,
}

impl Crossing {
    pub fn riders(&self) -> usize {
        self.through.len() + self.falls.len()
    }

    pub fn share_through(&self) -> f32 {
        self.through.len() as f32 / self.riders() as f32
    }

    /// Minus the logarithm of the share that gets through. So the hazards of sections add up.
    pub fn hazard(&self) -> f32 {
        libm::logf(self.riders() as f32 / (self.through.len() as f32).max(FEWEST_COUNTED))
    }
}

impl Trials {
    pub fn new(skill: Skill, riders_a_wave: usize, most_waves: usize) -> Self {
        Self { skill, riders_a_wave, most_waves, crossings: Vec::new() }
    }

    /// Rides all that is left of a lesson, unless the job is stopped.
    pub fn ride_all(&mut self, lesson: &Lesson, random: &mut Random, job: &Job) {
        while self.crossings.len() < lesson.sections.len() && !job.is_stopped() {
            self.cross_next(lesson, random);
            job.report(self.crossings.len() as f32 / lesson.sections.len() as f32);
        }
    }

    /// Rides the first section that has not been ridden.
    pub fn cross_next(&mut self, lesson: &Lesson, random: &mut Random) -> &Crossing {
        let section = self.crossings.len();
        let entrants = self.entrants_of(section, lesson);
        let mut crossing = Crossing { through: Vec::new(), falls: Vec::new(), ticks_simulated: 0 };
        for _ in 0..self.most_waves {
            let wave: Vec<(&Entrant, u64)> =
                entrants.iter().cycle().take(self.riders_a_wave).map(|entrant| (entrant, random.bits())).collect();
            let send = |(entrant, seed): (&Entrant, u64)| entrant.after_section(lesson, section, self.skill, seed);
            for (entrant, ticks) in wave.into_par_iter().map(send).collect::<Vec<_>>() {
                crossing.ticks_simulated += ticks;
                if entrant.ride.fate == Fate::Fallen {
                    crossing.falls.push(entrant.ride.last_foothold);
                } else {
                    crossing.through.push(entrant);
                }
            }
            if crossing.through.len() as f32 >= self.riders_a_wave as f32 * FEWEST_THROUGH {
                break;
            }
        }
        self.crossings.push(Arc::new(crossing));
        &self.crossings[section]
    }

    /// The best of those who got through the section before. If nobody did, one is put in.
    fn entrants_of(&self, section: usize, lesson: &Lesson) -> Vec<Entrant> {
        let Some(before) = section.checked_sub(1) else {
            return vec![Entrant { ride: lesson.ride_from(0, self.skill), inputs: Some(Inputs::default()) }];
        };
        let mut through = self.crossings[before].through.clone();
        if through.is_empty() {
            return vec![Entrant { ride: lesson.ride_from(section, self.skill), inputs: None }];
        }
        through.sort_by(|a, b| standing(&b.ride, &lesson.line).total_cmp(&standing(&a.ride, &lesson.line)));
        through.truncate((through.len() as f32 * self.skill.drilled_share).ceil() as usize);
        through
    }

    /// One of the riders, as they began a section.
    pub fn rider_at(&self, section: usize, lesson: &Lesson, random: &mut Random) -> Ride {
        let mut entrants = self.entrants_of(section, lesson);
        entrants.swap_remove(random.below(entrants.len())).ride
    }

    /// The share that gets through every section.
    pub fn share_finishing(&self) -> f32 {
        self.crossings.iter().map(|crossing| crossing.share_through()).product()
    }

    /// The runs of those who rode from the start to the finish, the fastest first.
    pub fn runs(&self) -> Vec<Run> {
        let last = self.crossings.last().map_or(&[][..], |crossing| &crossing.through);
        let finishers = last.iter().filter(|entrant| entrant.ride.fate == Fate::Finished);
        let run_of = |entrant: &Entrant| {
            Some(Run { commands: entrant.inputs.as_ref()?.commands(), seconds: entrant.ride.simulation.run_seconds() })
        };
        let mut runs: Vec<Run> = finishers.filter_map(run_of).collect();
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs
    }

    /// The commands of a rider who came as far from the start as any, and the point that they came to.
    pub fn farthest_try(&self) -> (Vec<Command>, usize) {
        let mut entrants = self.crossings.iter().rev().flat_map(|crossing| &crossing.through);
        let farthest = entrants.find_map(|entrant| Some((entrant.inputs.as_ref()?.commands(), entrant.ride.index())));
        farthest.unwrap_or_default()
    }

    /// The run in the middle.
    pub fn usual_run(&self) -> Option<Run> {
        let runs = self.runs();
        let middle = runs.len() / 2;
        runs.into_iter().nth(middle)
    }
}

impl Entrant {
    /// A copy with luck of its own, once it has ridden a section or fallen, and the ticks that this took to simulate.
    fn after_section(&self, lesson: &Lesson, section: usize, skill: Skill, seed: u64) -> (Self, u64) {
        let mut entrant = self.clone();
        entrant.ride.rider.reseed(seed);
        let mut commands = Vec::new();
        let end = lesson.start_of(section + 1);
        let ticks = ride_with_foresight(&mut entrant.ride, &lesson.line, end, skill, |command| commands.push(command));
        if let Some(inputs) = &mut entrant.inputs {
            inputs.append(commands);
        }
        (entrant, ticks)
    }
}
