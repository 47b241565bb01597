//! The way that the check takes a run to go: by the map's own stages, or along one given run.

use super::{Finding, FindingKind, Severity};
use crate::collision::{Bounds, Neighbourhood, Vec3};
use crate::game::Level;
use crate::runs::Frame;
use crate::settings::Rules;
use crate::workbench::Job;
use crate::workbench::navigation::{Links, Relevance, Stage, StageMap};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;

/// A rider this near a given run is on its line.
const ON_THE_LINE: f32 = 96.0;
/// Ramps and faults this near it are looked at.
const BESIDE_THE_LINE: Vec3 = Vec3::splat(192.0);

/// Each tick of the given run, if there is one: where it was, and how it moved.
pub struct GivenLine(Option<Vec<(Vec3, Vec3)>>);

impl GivenLine {
    pub fn new(along: Option<&[Frame]>) -> Self {
        Self(along.map(|frames| {
            let moves = frames.windows(2).filter(|pair| !pair[0].teleports_to(&pair[1]));
            moves.map(|pair| (pair[0].origin, pair[1].origin - pair[0].origin)).collect()
        }))
    }

    /// Whether the given run comes near a box. Without one, the whole map counts.
    pub fn passes(&self, bounds: Bounds) -> bool {
        let around = bounds.grown(BESIDE_THE_LINE);
        self.0.as_ref().is_none_or(|line| line.iter().any(|&(origin, _)| around.contains(origin)))
    }
}

pub struct Course<'a> {
    /// Each with its track.
    pub stages: Vec<(u32, Stage)>,
    line: &'a GivenLine,
}

impl<'a> Course<'a> {
    /// The open space of each stage, with its track and number.
    pub fn flood(level: &Arc<Level>, rules: Rules, job: &Job) -> Vec<(u32, u32, StageMap)> {
        let stages_of = |track: u32| {
            let links = Arc::new(Links::new(level, rules, track));
            let numbers = level.stages(track).collect::<Vec<_>>().into_par_iter().with_max_len(1);
            let flood = move |number| (track, number, StageMap::new(&links, rules.movement, track, number, job));
            numbers.filter(|_| !job.is_stopped()).map(flood)
        };
        level.tracks().collect::<Vec<_>>().into_par_iter().flat_map(stages_of).collect()
    }

    pub fn new(mut flooded: Vec<(u32, u32, StageMap)>, line: &'a GivenLine) -> Self {
        // A stage takes one core, so the largest is begun first and does not run on alone.
        flooded.sort_by_key(|(_, _, map)| Reverse(map.grid.cells.len()));
        let measure = |(track, number, map)| (track, Stage::new(map, number));
        let mut stages: Vec<_> = flooded.into_iter().par_bridge().map(measure).collect();
        stages.sort_by_key(|(track, stage)| (*track, stage.number));
        Self { stages, line }
    }

    pub fn relevance(&self, near: &mut Neighbourhood, origin: Vec3, velocity: Vec3) -> Relevance {
        let Some(line) = &self.line.0 else {
            let by_stage = self
                .stages
                .iter()
                .map(|(_, stage)| stage.relevance(near, origin + stage.map.grid.links.hull.centre, Some(velocity)));
            return by_stage.max().unwrap_or(Relevance::Unreachable);
        };
        let beside = line.iter().filter(|(other, _)| other.distance_squared(origin) <= ON_THE_LINE * ON_THE_LINE);
        let agrees = |step: Vec3| step.truncate().dot(velocity.truncate()) > 0.0;
        let each = beside.map(|&(_, step)| if agrees(step) { Relevance::OnTheRoute } else { Relevance::WrongWay });
        each.max().unwrap_or(Relevance::OffTheRoute)
    }

    pub fn unreachable_stages(&self) -> Vec<Finding> {
        let finding = |(track, stage): &(u32, Stage)| {
            let goal = stage.map.goals.first().filter(|_| !stage.can_be_finished)?;
            let level = &stage.map.grid.links.level;
            let next = level.stages(*track).find(|&later| later > stage.number);
            let name = next.map_or("the end".to_owned(), |next| format!("stage {next}"));
            let name = if *track == 0 { name } else { format!("{name} of bonus {track}") };
            let from = if stage.number == 1 { "the start".to_owned() } else { format!("stage {}", stage.number) };
            let (severity, cause) = match stage.map.at_start(&stage.by_ramps) {
                None => (Severity::Error, "no open space or teleport leads there"),
                Some(_) => (Severity::Warning, "every way there climbs higher than a player can get"),
            };
            let message = format!("{name} cannot be reached from {from}: {cause}");
            Some(Finding { severity, ..Finding::new(FindingKind::UnreachableStage, goal.bounds.centre(), message) })
        };
        self.stages.iter().filter_map(finding).collect()
    }
}
