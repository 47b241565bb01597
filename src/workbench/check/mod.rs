//! The checker: finds the faults that a mapper would otherwise find by compiling the map and riding it.

mod accepted;
mod course;
mod falls;
mod inspect;
mod seams;

pub use accepted::accept_line;

use super::navigation::Relevance;
use super::{Job, faces};
use crate::collision::{Bounds, Vec3};
use crate::files::Result;
use crate::game::Level;
use crate::runs::Frame;
use crate::settings::Rules;
use accepted::Accepted;
use course::{Course, GivenLine};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    BrokenBrush,
    SpawnInSolid,
    DestinationInSolid,
    TeleportWithoutTarget,
    UnreachableStage,
    Seam,
    WalkableRamp,
    UncaughtFall,
    MissingZone,
    ZoneInSolid,
    AcceptFile,
}

impl FindingKind {
    const ALL: [Self; 11] = [
        Self::BrokenBrush,
        Self::SpawnInSolid,
        Self::DestinationInSolid,
        Self::TeleportWithoutTarget,
        Self::UnreachableStage,
        Self::Seam,
        Self::WalkableRamp,
        Self::UncaughtFall,
        Self::MissingZone,
        Self::ZoneInSolid,
        Self::AcceptFile,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::BrokenBrush => "broken_brush",
            Self::SpawnInSolid => "spawn_in_solid",
            Self::DestinationInSolid => "destination_in_solid",
            Self::TeleportWithoutTarget => "teleport_without_target",
            Self::UnreachableStage => "unreachable_stage",
            Self::Seam => "seam",
            Self::WalkableRamp => "walkable_ramp",
            Self::UncaughtFall => "uncaught_fall",
            Self::MissingZone => "missing_zone",
            Self::ZoneInSolid => "zone_in_solid",
            Self::AcceptFile => "accept_file",
        }
    }

    /// A finding that the mapper may have intended is only a warning.
    fn severity(self) -> Severity {
        match self {
            Self::WalkableRamp | Self::UncaughtFall | Self::MissingZone | Self::ZoneInSolid | Self::AcceptFile => {
                Severity::Warning
            }
            _ => Severity::Error,
        }
    }
}

/// A start from which a player with no keys held meets a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rider {
    pub origin: Vec3,
    pub velocity: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub position: Vec3,
    pub message: String,
    pub brushes: Vec<u32>,
    pub rider: Option<Rider>,
    /// For a seam, the share of their speed that its ramp's riders lost to it, on average. 1 for any other fault.
    pub harm: f32,
}

impl Finding {
    fn new(kind: FindingKind, position: Vec3, message: String) -> Self {
        Self { kind, severity: kind.severity(), position, message, brushes: Vec::new(), rider: None, harm: 1.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    pub region: Option<Bounds>,
    /// A run, whose line takes the place of the course.
    pub along: Option<Vec<Frame>>,
    /// List the seams that no run would meet too, as warnings.
    pub lists_every_seam: bool,
}

/// How many seams were found that no run would meet, by the reason.
#[derive(Clone, Copy, Debug, Default)]
pub struct OtherSeams {
    pub wrong_way: usize,
    pub off_the_route: usize,
    pub unreachable: usize,
}

pub struct CheckReport {
    /// Errors first, and the most harmful first.
    pub findings: Vec<Finding>,
    pub other_seams: OtherSeams,
    /// How many findings the author has accepted. They are not among the others.
    pub accepted: usize,
}

/// Checks the whole map, or the part of it in `region`. Errors come first. A stopped job returns what it has found.
pub fn check(level: &Arc<Level>, rules: Rules, region: Option<Bounds>, job: &Job) -> Vec<Finding> {
    match check_with(level, rules, &CheckOptions { region, ..CheckOptions::default() }, job) {
        Ok(report) => report.findings,
        Err(error) => vec![Finding::new(FindingKind::AcceptFile, level.spawn().origin, error.in_one_line())],
    }
}

/// Fails if the map's file of accepted findings cannot be read.
pub fn check_with(level: &Arc<Level>, mut rules: Rules, options: &CheckOptions, job: &Job) -> Result<CheckReport> {
    /// A seam on the region's edge is met from just outside it.
    const APPROACH: Vec3 = Vec3::splat(64.0);
    let accepted = Accepted::beside(level.map())?;
    let region = options.region.unwrap_or(Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY });
    // Riders are put down anywhere, start zones included, at any speed.
    rules.start_speed_limit = 0.0;
    let line = GivenLine::new(options.along.as_deref());
    let flooded = Course::flood(level, rules, job);
    // A stage's distances are worked out on one core, so the others meanwhile do all that needs no course.
    let (course, (ramps, falls, mut findings)) = rayon::join(
        || Course::new(flooded, &line),
        || {
            let mut ramps = faces::ramps(level, &rules.movement);
            let is_wanted = |bounds: Bounds| bounds.overlaps(&region.grown(APPROACH)) && line.passes(bounds);
            ramps.iter_mut().for_each(|faces| faces.retain(|face| is_wanted(face.bounds())));
            let findings = inspect::find(level, &rules.movement);
            let falls = falls::drop_riders(level, rules, &ramps, &line, job);
            (ramps, falls, findings)
        },
    );
    let (falls, seams) =
        rayon::join(|| falls::findings(level, &course, falls, job), || seams::find(level, rules, &ramps, &course, job));

    findings.extend(course.unreachable_stages());
    findings.retain(|finding| line.passes(Bounds::around([finding.position])));
    findings.extend(falls);
    let mut other_seams = OtherSeams::default();
    for (relevance, seam) in seams.into_iter().filter(|(_, seam)| region.contains(seam.position)) {
        match relevance {
            Relevance::OnTheRoute => {}
            Relevance::WrongWay => other_seams.wrong_way += 1,
            Relevance::OffTheRoute => other_seams.off_the_route += 1,
            Relevance::Unreachable => other_seams.unreachable += 1,
        }
        findings.extend((relevance == Relevance::OnTheRoute || options.lists_every_seam).then_some(seam));
    }
    findings.retain(|finding| region.contains(finding.position));
    let is_whole = options.region.is_none() && options.along.is_none() && !job.is_stopped();
    let unused = if is_whole { accepted.unused(&findings) } else { Vec::new() };
    let accepted = findings.extract_if(.., |finding| accepted.covers(finding)).count();
    findings.extend(unused);
    findings.sort_by(|a, b| a.severity.cmp(&b.severity).then(b.harm.total_cmp(&a.harm)).then(a.kind.cmp(&b.kind)));
    Ok(CheckReport { findings, other_seams, accepted })
}
