//! How hard a map is for a person, estimated by simulated riders of each skill on a line that has been eased for them,
//! and by how narrow that line's landings are.

mod gap;
mod hard_spots;
mod landing;
#[cfg(feature = "client")]
mod runs;

#[cfg(feature = "client")]
pub use runs::runs_by_skill;

use super::Job;
use super::rider::{Lesson, Line, Run, Skill, Trials};
use super::solve::{SolveOptions, find_lesson};
use crate::files::{Error, Result};
use crate::game::{Level, Random};
use crate::runs::Course;
use crate::settings::Rules;
use gap::{Gap, measure_gaps};
use hard_spots::{HardSpot, hard_spots};
use landing::tiers_for_narrowness;
use std::collections::BTreeMap;
use std::sync::Arc;

const RIDERS_A_SECOND: f32 = 0.8;
const FEWEST_RIDERS: usize = 8;
const MOST_RIDERS: usize = 512;
const MOST_WAVES: usize = 4;
/// The share of the work that is the search.
const SEARCH_SHARE: f32 = 0.75;
const HIGHEST_TIER: f32 = 8.0;

/// What it means that a map is beyond a skill.
struct Step {
    /// The tiers that the map then gains. With the first tier, those of all skills make 8.
    tiers: f32,
    /// The hazard at which it gains half of them.
    half_hazard: f32,
}

/// The worst skill first. A map is no first map once beginners fall in most tries. The other hazards are so high
/// because riders fall far more often than people do on real maps of tier 1.
const STEPS: [Step; 4] = [
    Step { tiers: 1.0, half_hazard: 1.0 },
    Step { tiers: 1.5, half_hazard: 15.0 },
    Step { tiers: 2.0, half_hazard: 15.0 },
    Step { tiers: 2.5, half_hazard: 15.0 },
];

pub struct Rating {
    /// On the community's scale of tiers, 1 to 8. `None` if no rider finished, since the fault may be the riders'.
    pub difficulty: Option<f32>,
    /// The part of the difficulty that comes from narrow landings, and not from the riders' falls.
    pub tiers_for_narrowness: f32,
    /// How many riders of each skill took each section, at least.
    pub riders: usize,
    /// The worst first.
    pub skills: Vec<SkillResult>,
    /// The worst first.
    pub hard_spots: Vec<HardSpot>,
    pub gaps: Vec<Gap>,
    pub line: Line,
    /// That of the map's own randomness in the riders' runs.
    #[cfg(feature = "client")]
    seed: u64,
}

pub struct SkillResult {
    pub skill: Skill,
    /// The share that finishes without a fall.
    pub finished: f32,
    /// The run in the middle of those that finished.
    pub run: Option<Run>,
    /// For each section, the line's clock at its end, and the share still riding there.
    pub survivors: Vec<(f32, f32)>,
    hazard: f32,
}

/// `seconds` sets the amount of work, so that the result is the same on any machine.
pub fn rate(level: &Arc<Level>, rules: Rules, course: Course, seconds: f32, seed: u64, job: &Job) -> Result<Rating> {
    /// A rating above this may be the fault of one bad line, so another is tried, with a share of the work.
    const DOUBTFUL_TIER: f32 = 2.3;
    const SECOND_LINES_SHARE: f32 = 0.7;
    /// Apart from any seed that a user would try next.
    const SECOND_SEED_OFFSET: u64 = 1 << 32;
    const FIRST_LINES_PROGRESS: f32 = 0.8;
    let tier_of = |rating: &Rating| rating.difficulty.unwrap_or(f32::MAX);
    let first = rate_a_line(level, rules, course, seconds, seed, &job.step(0.0..FIRST_LINES_PROGRESS))?;
    if tier_of(&first) <= DOUBTFUL_TIER {
        return Ok(first);
    }
    let second_seed = seed.wrapping_add(SECOND_SEED_OFFSET);
    let second_job = job.step(FIRST_LINES_PROGRESS..1.0);
    match rate_a_line(level, rules, course, seconds * SECOND_LINES_SHARE, second_seed, &second_job) {
        Ok(second) if tier_of(&second) < tier_of(&first) => Ok(second),
        _ => Ok(first),
    }
}

fn rate_a_line(level: &Arc<Level>, rules: Rules, course: Course, seconds: f32, seed: u64, job: &Job) -> Result<Rating> {
    let options = SolveOptions::for_people(course, seconds, seed);
    let lesson = find_lesson(level, rules, &options, &job.step(0.0..SEARCH_SHARE))?;
    let riders = ((seconds * RIDERS_A_SECOND) as usize).clamp(FEWEST_RIDERS, MOST_RIDERS);
    let mut random = Random::new(seed);
    let mut all_trials = Vec::new();
    let share_done = |skills: usize| SEARCH_SHARE + (1.0 - SEARCH_SHARE) * skills as f32 / Skill::ALL.len() as f32;
    for (number, skill) in Skill::ALL.into_iter().enumerate() {
        let mut trials = Trials::new(skill, riders, MOST_WAVES);
        trials.ride_all(&lesson, &mut random, &job.step(share_done(number)..share_done(number + 1)));
        all_trials.push(trials);
    }
    if job.is_stopped() {
        return Err(Error::new("the riders were stopped before they were through, so there is no rating"));
    }
    let mut skills: Vec<SkillResult> = Vec::new();
    for trials in &all_trials {
        let own = SkillResult::of(&lesson, trials);
        skills.push(match skills.last() {
            Some(worse) => own.at_least_as_good_as(worse),
            None => own,
        });
    }
    let can_tell = skills.iter().any(|result| result.run.is_some());
    let gaps = measure_gaps(&lesson);
    let tiers_for_narrowness = tiers_for_narrowness(gaps.iter().filter_map(|gap| gap.landing));
    Ok(Rating {
        difficulty: can_tell.then(|| (tier_by_falls(&skills) + tiers_for_narrowness).min(HIGHEST_TIER)),
        tiers_for_narrowness,
        riders,
        skills,
        hard_spots: hard_spots(&lesson.line, &all_trials),
        gaps,
        line: lesson.line,
        #[cfg(feature = "client")]
        seed,
    })
}

impl SkillResult {
    fn of(lesson: &Lesson, trials: &Trials) -> Self {
        let mut survivors = Vec::new();
        let mut share = 1.0;
        for (section, crossing) in trials.crossings.iter().enumerate() {
            share *= crossing.share_through();
            let end = lesson.start_of(section + 1).min(lesson.line.points.len() - 1);
            survivors.push((lesson.line.points[end].seconds, share));
        }
        let hazard = hazard_of(lesson, trials);
        Self { skill: trials.skill, finished: share, run: trials.usual_run(), survivors, hazard }
    }

    /// A rider whose habits suit a map less than a worse rider's do would learn to ride it as that one does.
    fn at_least_as_good_as(mut self, worse: &Self) -> Self {
        if self.finished < worse.finished {
            self.finished = worse.finished;
            self.survivors = worse.survivors.clone();
        }
        self.run = [self.run, worse.run.clone()].into_iter().flatten().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        self.hazard = self.hazard.min(worse.hazard);
        self
    }
}

/// A tier says who can finish a map.
fn tier_by_falls(skills: &[SkillResult]) -> f32 {
    let mut tier = 1.0;
    for (result, step) in skills.iter().zip(STEPS) {
        let odds = (result.hazard / step.half_hazard).powi(2);
        tier += step.tiers * odds / (1.0 + odds);
    }
    tier
}

/// A fall costs only the stage, so the hardest stage counts in full and the others by half.
fn hazard_of(lesson: &Lesson, trials: &Trials) -> f32 {
    let mut hazards: BTreeMap<u32, f32> = BTreeMap::new();
    for (section, crossing) in trials.crossings.iter().enumerate() {
        *hazards.entry(lesson.first_point_of(section).stage).or_default() += crossing.hazard();
    }
    let hardest = hazards.values().copied().fold(0.0, f32::max);
    hardest.midpoint(hazards.values().sum())
}
