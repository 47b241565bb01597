//! The checker: finds the faults that a mapper would otherwise find by compiling the map and riding it.

mod falls;
mod inspect;
mod seams;

use super::{Job, faces};
use crate::collision::{Bounds, Vec3};
use crate::game::Level;
use crate::settings::Rules;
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
    Seam,
    WalkableRamp,
    UncaughtFall,
    MissingZone,
    ZoneInSolid,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::BrokenBrush => "broken_brush",
            Self::SpawnInSolid => "spawn_in_solid",
            Self::DestinationInSolid => "destination_in_solid",
            Self::TeleportWithoutTarget => "teleport_without_target",
            Self::Seam => "seam",
            Self::WalkableRamp => "walkable_ramp",
            Self::UncaughtFall => "uncaught_fall",
            Self::MissingZone => "missing_zone",
            Self::ZoneInSolid => "zone_in_solid",
        }
    }

    /// A finding that the mapper may have intended is only a warning.
    fn severity(self) -> Severity {
        match self {
            Self::WalkableRamp | Self::UncaughtFall | Self::MissingZone | Self::ZoneInSolid => Severity::Warning,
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
}

impl Finding {
    fn new(kind: FindingKind, position: Vec3, message: String) -> Self {
        Self { kind, severity: kind.severity(), position, message, brushes: Vec::new(), rider: None }
    }
}

/// Checks the whole map, or the part of it in `region`. Errors come first. A stopped job returns what it has found.
pub fn check(level: &Arc<Level>, mut rules: Rules, region: Option<Bounds>, job: &Job) -> Vec<Finding> {
    let region = region.unwrap_or(Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY });
    // Riders are put down anywhere, start zones included, at any speed.
    rules.start_speed_limit = 0.0;
    let ramps = faces::ramps_in(level, &rules.movement, region);
    let (falls, seams) =
        rayon::join(|| falls::find(level, rules, &ramps, job), || seams::find(level, rules, &ramps, job));

    let mut findings = [inspect::find(level, &rules.movement), seams, falls].concat();
    findings.retain(|finding| region.contains(finding.position));
    findings.sort_by_key(|finding| (finding.severity, finding.kind));
    findings
}
