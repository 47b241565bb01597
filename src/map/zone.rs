//! A timer zone as a map or zone file states it.

use crate::collision::{Bounds, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ZoneKind {
    Start,
    End,
    Stage,
    Checkpoint,
    Teleport,
    Respawn,
    Autobhop,
    NoJump,
}

impl ZoneKind {
    pub const ALL: [Self; 8] = [
        Self::Start,
        Self::End,
        Self::Stage,
        Self::Checkpoint,
        Self::Teleport,
        Self::Respawn,
        Self::Autobhop,
        Self::NoJump,
    ];

    /// As zone files and `info` spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
            Self::Stage => "stage",
            Self::Checkpoint => "checkpoint",
            Self::Teleport => "teleport",
            Self::Respawn => "respawn",
            Self::Autobhop => "autobhop",
            Self::NoJump => "nojump",
        }
    }
}

/// How a zone names the trigger whose shape it takes.
#[derive(Clone, Debug, PartialEq)]
pub enum ZoneTarget {
    Name(String),
    HammerId(String),
    Origin(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub kind: ZoneKind,
    /// 0 for the main track, N for bonus N.
    pub track: u32,
    /// The stage or checkpoint number. The start zone is stage 1.
    pub number: u32,
    /// Its shape if it has no `target`, or the map lacks that.
    pub bounds: Bounds,
    pub target: Option<ZoneTarget>,
    /// Where a teleport zone sends the player, or where a start or stage begins.
    pub destination: Option<Vec3>,
}
