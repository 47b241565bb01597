//! A fault that the checker has found, and the kinds that there are.

use crate::collision::Vec3;
use crate::files::suggestion;
use crate::game::{Level, Placement, Simulation, Start};
use crate::movement::View;
use crate::settings::Rules;
use serde::Deserialize;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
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

impl TryFrom<String> for FindingKind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if let Some(kind) = Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim())) {
            return Ok(kind);
        }
        let names = Self::ALL.map(Self::name);
        let hint = suggestion(&name, names).unwrap_or_else(|| format!("the kinds are {}", names.join(", ")));
        Err(format!("`{name}` is no kind of finding: {hint}"))
    }
}

/// Where a simulated player starts, and how fast. A finding's rider meets the fault with no keys held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rider {
    pub origin: Vec3,
    pub velocity: Vec3,
}

impl Rider {
    pub(super) fn start_simulation(self, level: &Arc<Level>, rules: Rules, view: View) -> Simulation {
        let placement = Placement { origin: self.origin, view };
        let start = Start { placement: Some(placement), velocity: self.velocity, ..Start::default() };
        Simulation::starting(level.clone(), rules, start)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub position: Vec3,
    pub message: String,
    /// The ids of the brushes at fault.
    pub brushes: Vec<u32>,
    pub rider: Option<Rider>,
    /// For a seam, the share of their speed that its ramp's riders lost to it, on average. 1 for any other fault.
    pub harm: f32,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, position: Vec3, message: String) -> Self {
        Self { kind, severity: kind.severity(), position, message, brushes: Vec::new(), rider: None, harm: 1.0 }
    }
}
