//! The findings that a map's author has accepted, in `NAME.accepted` beside the map.

use super::finding::{Finding, FindingKind};
use crate::collision::Vec3;
use crate::files::{Result, check_version, decode_text, limits, parse_ron, read_bytes};
use crate::map::Map;
use crate::workbench::format_place;
use serde::Deserialize;
use std::path::PathBuf;

const VERSION: u32 = 1;
/// How far from its place an entry still applies. A finding shifts a little as the map around it is edited.
const DEFAULT_RADIUS: f32 = 128.0;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    version: u32,
    #[serde(rename = "accepted")]
    entries: Vec<Entry>,
    #[serde(skip)]
    path: PathBuf,
}

/// Accepts every finding of one kind near one place.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    kind: FindingKind,
    at: (f32, f32, f32),
    within: Option<f32>,
    /// The author's note to themselves.
    #[serde(default)]
    why: String,
}

impl Entry {
    fn covers(&self, finding: &Finding) -> bool {
        let radius = self.within.unwrap_or(DEFAULT_RADIUS);
        self.kind == finding.kind && finding.position.distance(self.at.into()) <= radius
    }
}

impl Accepted {
    /// Reads the file beside the map. A map without one has accepted nothing.
    pub fn load_beside(map: &Map) -> Result<Self> {
        let Some(map_path) = map.sources.first() else { return Ok(Self::default()) };
        let path = map_path.with_file_name(format!("{}.accepted", map.name));
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = decode_text(&read_bytes(&path, limits::CONFIG_FILE_BYTES)?);
        let file = parse_ron::<Self>(&text).map_err(|error| error.in_file(&path))?;
        check_version("the file", file.version, VERSION).map_err(|error| error.in_file(&path))?;
        Ok(Self { path, ..file })
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        self.entries.iter().any(|entry| entry.covers(finding))
    }

    /// A warning for each entry that matches none of `findings`, since it would hide a new fault at its place.
    pub fn warn_of_unused_entries(&self, findings: &[Finding]) -> Vec<Finding> {
        let mut warnings = Vec::new();
        for entry in &self.entries {
            if findings.iter().any(|finding| entry.covers(finding)) {
                continue;
            }
            let why = if entry.why.is_empty() { String::new() } else { format!(" ({})", entry.why) };
            let message =
                format!("{} accepts a {} here{why}, and there is none", self.path.display(), entry.kind.name());
            let place = Vec3::from(entry.at);
            let position = if place.is_finite() { place } else { Vec3::ZERO };
            warnings.push(Finding::new(FindingKind::AcceptFile, position, message));
        }
        warnings
    }
}

/// The whole text of a file that accepts one finding.
pub fn accept_line(finding: &Finding) -> String {
    let kind = finding.kind.name();
    let place = format_place(finding.position).replace(',', ", ");
    format!("(version: {VERSION}, accepted: [(kind: \"{kind}\", at: ({place}))])")
}
