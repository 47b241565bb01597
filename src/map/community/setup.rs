//! One map's zones, tier, speed limit and patches, and the file that holds them for every listed map.

use crate::files::{Error, Result, limits, write_atomic};
use crate::map::{Zone, ZoneKind};
use serde::{Deserialize, Deserializer, Serialize};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// The first line of the file of all setups. Each further line is one setup, so that a load parses only its own.
const FIRST_LINE: &str = "wishdir setups 1\n";
const READ_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerSetup {
    /// In lower case. It is the first field, which is how a line is found.
    pub name: String,
    pub tier: Option<u8>,
    pub author: Option<String>,
    /// `sv_maxvelocity`, where it is not the stock game's.
    pub max_velocity: Option<f32>,
    /// Cvars and starting names, as in the shavit timer's list of fixes.
    pub fixes: Vec<(String, String)>,
    pub stripper: Vec<StripperFile>,
    /// The best first.
    pub zones: Vec<ZoneSet>,
    /// Whether better zones are published in a file of the map's own, which only installing it fetches.
    pub has_own_zone_list: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StripperFile {
    pub path: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ZoneSet {
    /// Who published them.
    pub from: String,
    /// Whether they were drawn on the competitive build. In one file's setup: on that very file.
    pub is_for_listed_build: bool,
    #[serde(deserialize_with = "zones_in_range")]
    pub zones: Vec<Zone>,
    /// Why some of the publisher's zones are not among them.
    pub faults: Vec<String>,
}

fn zones_in_range<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<Zone>, D::Error> {
    let zones = Vec::<Zone>::deserialize(deserializer)?;
    let are_in_range = zones.len() <= limits::ZONES && zones.iter().all(Zone::is_in_range);
    if !are_in_range {
        return Err(serde::de::Error::custom("a zone is out of range"));
    }
    Ok(zones)
}

impl ZoneSet {
    pub fn can_time_a_run(&self) -> bool {
        let has = |kind| self.zones.iter().any(|zone| zone.kind == kind && zone.track.is_main());
        has(ZoneKind::Start) && has(ZoneKind::End)
    }
}

impl ServerSetup {
    /// The lists' setup with what every server adds to every map.
    pub(crate) fn for_listed_name(mut self, name: &str, global_filters: &str) -> Self {
        self.name = name.to_owned();
        // Servers make the player immortal.
        self.fixes.insert(0, ("sv_trigger_hurt".into(), "0".into()));
        let path = "stripper/global_filters.cfg".into();
        self.stripper = vec![StripperFile { path, text: global_filters.to_owned() }];
        self
    }

    /// For a file that is not the competitive build, so that none of the zones are taken on trust.
    pub(crate) fn for_another_build(mut self) -> Self {
        for set in &mut self.zones {
            set.is_for_listed_build = false;
        }
        self
    }

    pub fn save_all(path: &Path, setups: &[Self]) -> Result<()> {
        let lines = setups.iter().map(|setup| serde_json::to_string(setup).expect("a setup is plain data") + "\n");
        write_atomic(path, (FIRST_LINE.to_owned() + &lines.collect::<String>()).as_bytes())
    }

    /// Nothing if there is no such file, or if it does not have the map.
    pub fn find(path: &Path, name: &str) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let fault = |cause: &dyn std::fmt::Display| {
            let hint = "`wishdir maps --update` fetches them again".to_owned();
            Error::new(format!("the community's zones cannot be read: {cause}")).in_file(path).hint(hint)
        };
        let unreadable = |cause| Error::io("read", path, &cause);
        let file = File::open(path).map_err(unreadable)?.take(limits::TEXT_FILE_BYTES);
        let mut lines = BufReader::with_capacity(READ_BYTES, file);
        let mut line = Vec::new();
        lines.read_until(b'\n', &mut line).map_err(unreadable)?;
        if line.trim_ascii() != FIRST_LINE.trim().as_bytes() {
            return Err(fault(&"they are not of this release's version"));
        }
        let start = format!("{{\"name\":{},", serde_json::Value::from(name.to_lowercase()));
        while !line.starts_with(start.as_bytes()) {
            line.clear();
            if lines.read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
                return Ok(None);
            }
        }
        serde_json::from_slice(&line).map_err(|cause| fault(&cause))
    }
}
