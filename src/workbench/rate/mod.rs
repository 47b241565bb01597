//! How hard a map is for a person, estimated by simulated riders.
//!
//! The bot finds a line. Riders of each skill follow it a section at a time, and those who fall are replaced by copies
//! of those who did not. So a late section is tried as often as the first, and even a tiny share of finishers is
//! measured.

mod gap;
mod line;
mod rider;
mod search;
mod skill;
mod survival;

use super::Job;
use crate::files::{Error, Result};
use crate::game::{Level, Random};
use crate::runs::Course;
use crate::settings::Rules;
use gap::{Gap, measure_gap};
use line::Point;
use rayon::prelude::*;
use search::find_line;
use skill::SKILLS;
use std::sync::Arc;
use survival::{FEWEST_RIDERS, HardSpot, MOST_RIDERS, SkillResult, hard_spots, send_riders};

/// The ticks of the line that riders may ride, in all, for each second of `--seconds`.
const RIDDEN_TICKS_A_SECOND: f32 = 6_000.0;

pub struct Rating {
    /// Above 0. Higher is harder.
    pub difficulty: f32,
    /// How many riders of each skill took each section.
    pub riders: usize,
    pub skills: Vec<SkillResult>,
    /// The worst first.
    pub hard_spots: Vec<HardSpot>,
    pub gaps: Vec<Gap>,
    pub line: Vec<Point>,
    pub tick_interval: f32,
}

/// `seconds` sets the amount of work, so that the result is the same on any machine.
pub fn rate(level: &Arc<Level>, rules: Rules, course: Course, seconds: f32, seed: u64, job: &Job) -> Result<Rating> {
    let line = find_line(level, rules, course, seconds, seed, job)?;
    let tick_budget = (seconds * RIDDEN_TICKS_A_SECOND) as usize;
    let riders = (tick_budget / (line.points.len() * SKILLS.len())).clamp(FEWEST_RIDERS, MOST_RIDERS);
    let mut random = Random::new(seed);
    let mut skills = Vec::new();
    for (skills_done, skill) in SKILLS.into_iter().enumerate() {
        let report_progress = |share: f32| job.report((skills_done as f32 + share) / SKILLS.len() as f32);
        skills.push(send_riders(&line, skill, riders, &mut random, job, report_progress));
    }
    if job.is_stopped() {
        return Err(Error::new("the riders were stopped before they were through, so there is no rating"));
    }
    Ok(Rating {
        difficulty: difficulty(&skills),
        riders,
        hard_spots: hard_spots(&line, &skills, riders),
        gaps: line.flights.par_iter().map(|flight| measure_gap(&line, flight)).collect(),
        skills,
        tick_interval: line.tick_interval,
        line: line.points,
    })
}

/// A fall costs only the stage, so a map is as hard as its hardest stage.
fn difficulty(skills: &[SkillResult]) -> f32 {
    let terms = skills.iter().map(|result| libm::log1pf(result.hazard_of_hardest_stage()));
    1.0 + terms.sum::<f32>()
}
