//! The findings that a map's author has accepted, in `NAME.accepted` beside the map.

use super::{Finding, FindingKind};
use crate::collision::Vec3;
use crate::files::{Error, Result, decode_text, limits, parse_ron, read_bytes, suggestion};
use crate::map::Map;
use crate::workbench::format_place;
use serde::Deserialize;
use std::path::PathBuf;

const VERSION: u32 = 1;
/// A finding's place shifts a little as the map around it is edited.
const USUAL_REACH: f32 = 128.0;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    version: u32,
    accepted: Vec<Entry>,
    #[serde(skip)]
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    kind: KindName,
    at: (f32, f32, f32),
    within: Option<f32>,
    /// For the author's own memory.
    #[serde(default)]
    why: String,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct KindName(FindingKind);

impl TryFrom<String> for KindName {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Self, String> {
        let kind = FindingKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()));
        kind.map(Self).ok_or_else(|| {
            let names = FindingKind::ALL.map(FindingKind::name);
            let hint = suggestion(&name, names).unwrap_or_else(|| format!("the kinds are {}", names.join(", ")));
            format!("`{name}` is no kind of finding: {hint}")
        })
    }
}

impl Entry {
    fn covers(&self, finding: &Finding) -> bool {
        self.kind.0 == finding.kind && finding.position.distance(self.at.into()) <= self.within.unwrap_or(USUAL_REACH)
    }
}

impl Accepted {
    /// Empty if the map has no such file.
    pub fn beside(map: &Map) -> Result<Self> {
        let path = map.sources.first().map(|source| source.with_file_name(format!("{}.accepted", map.name)));
        let Some(path) = path.filter(|path| path.exists()) else { return Ok(Self::default()) };
        let text = decode_text(&read_bytes(&path, limits::CONFIG_FILE_BYTES)?);
        match parse_ron::<Self>(&text).map_err(|error| error.in_file(&path))? {
            file @ Self { version: VERSION, .. } => Ok(Self { path, ..file }),
            Self { version, .. } => {
                let message =
                    format!("the file has format version {version}, and this release reads version {VERSION}");
                Err(Error::new(message).in_file(path))
            }
        }
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        self.accepted.iter().any(|entry| entry.covers(finding))
    }

    /// A warning for each entry that matches none of `findings`, since it would hide a new fault at its place.
    pub fn unused(&self, findings: &[Finding]) -> Vec<Finding> {
        let unused = self.accepted.iter().filter(|entry| !findings.iter().any(|finding| entry.covers(finding)));
        let warning = |entry: &Entry| {
            let why = if entry.why.is_empty() { String::new() } else { format!(" ({})", entry.why) };
            let message =
                format!("{} accepts a {} here{why}, and there is none", self.path.display(), entry.kind.0.name());
            let place = Vec3::from(entry.at);
            Finding::new(FindingKind::AcceptFile, if place.is_finite() { place } else { Vec3::ZERO }, message)
        };
        unused.map(warning).collect()
    }
}

/// The whole text of a file that accepts one finding.
pub fn accept_line(finding: &Finding) -> String {
    let (kind, place) = (finding.kind.name(), format_place(finding.position).replace(',', ", "));
    format!("(version: {VERSION}, accepted: [(kind: \"{kind}\", at: ({place}))])")
}
