//! Which way a run goes, as the check judges it: by the map's own stages, or along one given run.

use super::finding::{Finding, FindingKind, Severity};
use crate::collision::{Bounds, Neighbourhood, Vec3};
use crate::game::Level;
use crate::map::Track;
use crate::runs::Frame;
use crate::settings::Rules;
use crate::workbench::Job;
use crate::workbench::navigation::{Links, Relevance, Stage, StageMap};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;

/// A rider this near a given run is on its line.
const ON_THE_LINE: f32 = 96.0;
/// Only ramps and faults this near a given run are checked.
const BESIDE_THE_LINE: Vec3 = Vec3::splat(192.0);

/// The line of the run that the user asked to check along, if there is one.
pub struct GivenLine {
    segments: Option<Vec<Segment>>,
}

/// One tick of a given run.
struct Segment {
    origin: Vec3,
    /// To the next tick's origin.
    movement: Vec3,
}

impl GivenLine {
    pub fn new(run: Option<&[Frame]>) -> Self {
        Self { segments: run.map(segments_of) }
    }

    /// Whether the given run comes near a box. Without a run, the whole map counts.
    pub fn passes_near(&self, bounds: Bounds) -> bool {
        let Some(segments) = &self.segments else { return true };
        let around = bounds.grown(BESIDE_THE_LINE);
        segments.iter().any(|segment| around.contains(segment.origin))
    }
}

/// A segment for each tick that is not a teleport.
fn segments_of(frames: &[Frame]) -> Vec<Segment> {
    let mut segments = Vec::new();
    for (frame, next) in frames.iter().zip(frames.iter().skip(1)) {
        if !frame.teleports_to(next) {
            segments.push(Segment { origin: frame.origin, movement: next.origin - frame.origin });
        }
    }
    segments
}

/// A stage whose open space is known, but not yet its distances.
pub struct FloodedStage {
    track: Track,
    number: u32,
    map: StageMap,
}

struct TrackStage {
    track: Track,
    stage: Stage,
}

pub struct Course<'a> {
    /// In the order of their tracks and numbers.
    stages: Vec<TrackStage>,
    line: &'a GivenLine,
}

impl<'a> Course<'a> {
    /// Finds the open space of every stage of every track.
    pub fn flood(level: &Arc<Level>, rules: Rules, job: &Job) -> Vec<FloodedStage> {
        let tracks: Vec<Track> = level.tracks().collect();
        tracks.into_par_iter().flat_map(|track| flood_track(level, rules, track, job)).collect()
    }

    /// Works out each stage's distances.
    pub fn new(mut flooded: Vec<FloodedStage>, line: &'a GivenLine) -> Self {
        // A stage takes one core. The largest is begun first, so that the other cores do not wait for it at the end.
        flooded.sort_by_key(|stage| Reverse(stage.map.grid.cells.len()));
        let measure = |FloodedStage { track, number, map }| TrackStage { track, stage: Stage::new(map, number) };
        let mut stages: Vec<TrackStage> = flooded.into_iter().par_bridge().map(measure).collect();
        stages.sort_by_key(|entry| (entry.track, entry.stage.number));
        Self { stages, line }
    }

    /// The stages of all tracks.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.stages.iter().map(|entry| &entry.stage)
    }

    /// How near to a real run a player is who passes `origin` with `velocity`.
    pub fn relevance(&self, near: &mut Neighbourhood, origin: Vec3, velocity: Vec3) -> Relevance {
        if let Some(segments) = &self.line.segments {
            return relevance_to_line(segments, origin, velocity);
        }
        let mut best = Relevance::Unreachable;
        for stage in self.stages() {
            let hull_centre = origin + stage.map.grid.links.hull.centre;
            best = best.max(stage.relevance(near, hull_centre, Some(velocity)));
        }
        best
    }

    pub fn unreachable_stages(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for TrackStage { track, stage } in &self.stages {
            if !stage.can_be_finished
                && let Some(goal) = stage.map.goals.first()
            {
                findings.push(describe_unreachable_goal(*track, stage, goal.bounds.centre()));
            }
        }
        findings
    }
}

fn flood_track(level: &Arc<Level>, rules: Rules, track: Track, job: &Job) -> Vec<FloodedStage> {
    let links = Arc::new(Links::new(level, rules, track));
    let numbers: Vec<u32> = level.stages(track).collect();
    let flood_stage = |number: u32| {
        if job.is_stopped() {
            return None;
        }
        let map = StageMap::new(&links, rules.movement, track, number, job);
        Some(FloodedStage { track, number, map })
    };
    numbers.into_par_iter().with_max_len(1).filter_map(flood_stage).collect()
}

fn relevance_to_line(segments: &[Segment], origin: Vec3, velocity: Vec3) -> Relevance {
    let mut relevance = Relevance::OffTheRoute;
    for segment in segments {
        if segment.origin.distance_squared(origin) <= ON_THE_LINE * ON_THE_LINE {
            let goes_the_same_way = segment.movement.truncate().dot(velocity.truncate()) > 0.0;
            if goes_the_same_way {
                return Relevance::OnTheRoute;
            }
            relevance = Relevance::WrongWay;
        }
    }
    relevance
}

fn describe_unreachable_goal(track: Track, stage: &Stage, position: Vec3) -> Finding {
    let level = &stage.map.grid.links.level;
    let mut goal = match level.stages(track).find(|&later| later > stage.number) {
        Some(next) => format!("stage {next}"),
        None => "the end".to_owned(),
    };
    if track.is_bonus() {
        goal = format!("{goal} of bonus {track}");
    }
    let start = if stage.number == 1 { "the start".to_owned() } else { format!("stage {}", stage.number) };
    let (severity, cause) = match stage.map.at_start(&stage.by_ramps) {
        None => (Severity::Error, "no open space or teleport leads there"),
        Some(_) => (Severity::Warning, "every way there climbs higher than a player can get"),
    };
    let message = format!("{goal} cannot be reached from {start}: {cause}");
    Finding { severity, ..Finding::new(FindingKind::UnreachableStage, position, message) }
}
