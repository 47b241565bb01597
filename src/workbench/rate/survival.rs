//! Sends riders along a line, and counts how many get through and where the rest fall.

use super::line::Line;
use super::rider::{Fate, Foothold, Rider};
use super::skill::Skill;
use crate::collision::Vec3;
use crate::game::Random;
use crate::workbench::Job;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;

/// The limits on how many riders of one skill take each section.
pub const FEWEST_RIDERS: usize = 12;
pub const MOST_RIDERS: usize = 256;
/// Where nobody gets through, the true share is unknown but below one rider's. So this many are counted.
const FEWEST_COUNTED_SURVIVORS: f32 = 0.5;
/// A place is a hard spot if at least this share of riders falls there, over all skills.
const HARD_SPOT_SHARE: f32 = 0.02;
/// Falls from within this long a stretch of the line are at one spot.
const SPOT_SECONDS: f32 = 1.5;

pub struct SkillResult {
    pub skill: Skill,
    /// The share that finishes without a fall.
    pub finished: f32,
    /// For each section, the index of the line's point at its end, and the share still riding there.
    pub survivors: Vec<(usize, f32)>,
    /// Each stage's hazard: minus the logarithm of the share that gets through it.
    hazards: BTreeMap<u32, f32>,
    /// The last foothold of each rider who fell.
    falls: Vec<Foothold>,
}

impl SkillResult {
    pub(super) fn total_hazard(&self) -> f32 {
        self.hazards.values().sum()
    }

    pub(super) fn hazard_of_hardest_stage(&self) -> f32 {
        self.hazards.values().copied().fold(0.0, f32::max)
    }
}

pub struct HardSpot {
    pub position: Vec3,
    pub stage: u32,
    /// On the line's clock.
    pub seconds: f32,
    /// The share of the riders who come to it that fall, over all skills.
    pub share: f32,
}

/// Sends `count` riders through each section in turn. They are copies of those who survived the section before.
pub fn send_riders(
    line: &Line,
    skill: Skill,
    count: usize,
    random: &mut Random,
    job: &Job,
    report_progress: impl Fn(f32),
) -> SkillResult {
    let mut result =
        SkillResult { skill, finished: 1.0, survivors: Vec::new(), hazards: BTreeMap::new(), falls: Vec::new() };
    let mut survivors: Vec<Rider> = Vec::new();
    for (number, section) in line.sections.iter().enumerate() {
        if job.is_stopped() {
            break;
        }
        if survivors.is_empty() {
            survivors.push(Rider::new(section, skill));
        }
        let mut riders: Vec<Rider> = survivors.iter().cycle().take(count).cloned().collect();
        for rider in &mut riders {
            rider.random = Random::new(random.bits());
        }

        // The last section has no end: its riders go on until they finish or fall.
        let end = line.sections.get(number + 1).map_or(usize::MAX, |next| next.index);
        riders.par_iter_mut().for_each(|rider| rider.ride_to(line, end));
        for fallen in riders.extract_if(.., |rider| rider.fate == Fate::Fallen) {
            result.falls.push(fallen.last_foothold);
        }
        survivors = riders;

        let survivor_count = survivors.len() as f32;
        result.finished *= survivor_count / count as f32;
        result.survivors.push((end.min(line.points.len() - 1), result.finished));
        let counted_share = survivor_count.max(FEWEST_COUNTED_SURVIVORS) / count as f32;
        let stage = line.points[section.index].stage;
        *result.hazards.entry(stage).or_default() -= libm::logf(counted_share);
        report_progress((number + 1) as f32 / line.sections.len() as f32);
    }
    result
}

/// The places where most riders fell, worst first. `riders` is how many of each skill took each section.
pub fn hard_spots(line: &Line, skills: &[SkillResult], riders: usize) -> Vec<HardSpot> {
    let mut falls: Vec<Foothold> = skills.iter().flat_map(|result| result.falls.iter().copied()).collect();
    falls.sort_by_key(|fall| fall.index);
    let all_riders = riders * skills.len();
    let mut spots = Vec::new();
    while let Some(cluster) = largest_cluster(&falls, line.ticks(SPOT_SECONDS)) {
        let share = (cluster.len() as f32 / all_riders as f32).min(1.0);
        if share < HARD_SPOT_SHARE {
            break;
        }
        let middle = falls[cluster.start.midpoint(cluster.end)];
        spots.push(HardSpot {
            position: middle.origin,
            stage: line.points[middle.index].stage,
            seconds: middle.index as f32 * line.tick_interval,
            share,
        });
        falls.drain(cluster);
    }
    spots
}

/// The longest range of the sorted `falls` that lies within `ticks` of the line.
fn largest_cluster(falls: &[Foothold], ticks: usize) -> Option<Range<usize>> {
    let cluster_from = |first: usize| {
        let end = falls.partition_point(|fall| fall.index <= falls[first].index + ticks);
        first..end
    };
    (0..falls.len()).map(cluster_from).max_by_key(|cluster| cluster.len())
}
