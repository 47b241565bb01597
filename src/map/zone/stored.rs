//! A zone as replays and installed maps store it, with nothing lost.

use super::{ServerRules, Zone, ZoneKind, ZoneTarget};
use crate::collision::Bounds;
use crate::map::Track;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredZone {
    kind: ZoneKind,
    track: Track,
    number: u32,
    corners: Option<[[f32; 3]; 2]>,
    target: Option<StoredTarget>,
    destination: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    yaw: Option<f32>,
    #[serde(default, skip_serializing_if = "is_level")]
    pitch: f32,
    #[serde(default)]
    value: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_rules: Option<ServerRules>,
}

fn is_level(pitch: &f32) -> bool {
    *pitch == 0.0
}

#[derive(Serialize, Deserialize)]
enum StoredTarget {
    Name(String),
    HammerId(String),
    Origin([f32; 3]),
}

impl From<Zone> for StoredZone {
    fn from(Zone { kind, track, number, bounds, target, destination, yaw, pitch, value, server_rules }: Zone) -> Self {
        let target = target.map(|target| match target {
            ZoneTarget::Name(name) => StoredTarget::Name(name),
            ZoneTarget::HammerId(id) => StoredTarget::HammerId(id),
            ZoneTarget::Origin(origin) => StoredTarget::Origin(origin.into()),
        });
        let corners = if bounds.is_empty() { None } else { Some([bounds.min.into(), bounds.max.into()]) };
        Self {
            kind,
            track,
            number,
            corners,
            target,
            destination: destination.map(Into::into),
            yaw,
            pitch,
            value,
            server_rules,
        }
    }
}

impl From<StoredZone> for Zone {
    fn from(
        StoredZone { kind, track, number, corners, target, destination, yaw, pitch, value, server_rules }: StoredZone,
    ) -> Self {
        let target = target.map(|target| match target {
            StoredTarget::Name(name) => ZoneTarget::Name(name),
            StoredTarget::HammerId(id) => ZoneTarget::HammerId(id),
            StoredTarget::Origin(origin) => ZoneTarget::Origin(origin.into()),
        });
        let bounds = corners.map_or(Bounds::EMPTY, |[a, b]| Bounds::between(a.into(), b.into()));
        Self {
            kind,
            track,
            number,
            bounds,
            target,
            destination: destination.map(Into::into),
            yaw,
            pitch,
            value,
            server_rules,
        }
    }
}
