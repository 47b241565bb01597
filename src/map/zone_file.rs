//! Zone files: the JSON list that the shavit timer reads, and the player's own, which wraps that list with a version.

use super::Track;
use super::zone::{ServerRules, ShavitZone, Zone};
use crate::files::{Error, Result, check_count, check_version, limits, read_text, set_aside, write_atomic};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct OwnFile {
    version: u32,
    zones: Vec<Entry>,
}

#[derive(Deserialize)]
struct VersionOnly {
    version: u32,
}

impl VersionOnly {
    fn check(self) -> Result<()> {
        check_version("the zone file", self.version, VERSION)
    }
}

/// The timer leaves out whatever is zero.
#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(rename = "type", deserialize_with = "name_or_number")]
    kind: String,
    #[serde(default, deserialize_with = "whole")]
    track: u32,
    #[serde(default, deserialize_with = "number")]
    data: f64,
    /// Some lists have a stage's number here, and not in `data`.
    #[serde(default, deserialize_with = "whole", skip_serializing)]
    index: u32,
    point_a: Option<[f32; 3]>,
    point_b: Option<[f32; 3]>,
    #[serde(default, deserialize_with = "whole")]
    form: u32,
    #[serde(default, deserialize_with = "whole")]
    flags: i64,
    #[serde(default, deserialize_with = "whole_or_none", skip_serializing)]
    speedlimit: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dest: Option<[f32; 3]>,
    /// These three are only in the player's own file, for zones that came from a server's.
    #[serde(skip_serializing_if = "Option::is_none")]
    yaw: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pitch: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_rules: Option<ServerRules>,
}

type Parsed<'de, D, T> = std::result::Result<T, <D as Deserializer<'de>>::Error>;

/// Exports from a timer's database write a number as `1`, `1.0` or `"1"`, and none as `null`.
fn number_in(value: &Value) -> Option<f64> {
    match value {
        Value::Null => Some(0.0),
        Value::String(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        other => other.as_f64(),
    }
}

fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Parsed<'de, D, f64> {
    let value = Value::deserialize(deserializer)?;
    number_in(&value).ok_or_else(|| D::Error::custom(format!("expected a number, not {value}")))
}

fn whole_or_none<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Parsed<'de, D, Option<T>> {
    let Some(value) = Option::<Value>::deserialize(deserializer)? else { return Ok(None) };
    let number = number_in(&value).filter(|number| number.fract() == 0.0);
    let whole = number.and_then(|number| T::try_from(number as i64).ok());
    whole.map(Some).ok_or_else(|| D::Error::custom(format!("expected a whole number from 0 up, not {value}")))
}

fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64> + Default>(deserializer: D) -> Parsed<'de, D, T> {
    whole_or_none(deserializer).map(Option::unwrap_or_default)
}

fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Parsed<'de, D, String> {
    match Value::deserialize(deserializer)? {
        Value::String(name) => Ok(name),
        Value::Number(number) => Ok(number.to_string()),
        other => Err(D::Error::custom(format!("expected a zone's type, not {other}"))),
    }
}

/// The zones of a file. Those of a type that is not supported get a warning instead.
pub fn read_zones(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Zone>> {
    parse_zone_list(&read_text(path)?, path, warnings)
}

/// The same for JSON text. `path` names it in messages.
pub(crate) fn parse_zone_list(text: &str, path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Zone>> {
    let is_own_file = text.trim_start().starts_with('{');
    let mut zones = Vec::new();
    for (entry, number) in entries(text).map_err(|error| error.in_file(path))?.into_iter().zip(1..) {
        let row = entry.row();
        let fault = |cause: &dyn std::fmt::Display| Error::new(format!("zone {number}: {cause}")).in_file(path);
        let Some(mut zone) = row.to_zone().map_err(|cause| fault(&cause))? else {
            if let Some(cause) = row.why_left_out() {
                warnings.push(format!("zone {number} of {} is left out: {cause}", path.display()));
            }
            continue;
        };
        if is_own_file {
            zone.yaw = entry.yaw;
            zone.pitch = entry.pitch.unwrap_or_default();
            zone.server_rules = entry.server_rules;
        }
        if !zone.is_in_range() {
            return Err(fault(&"one of its numbers is out of range"));
        }
        zones.push(zone);
    }
    Ok(zones)
}

/// A map's file in a folder of zone files.
pub fn zone_file_in(folder: &Path, map_name: &str) -> PathBuf {
    folder.join(format!("{map_name}.json"))
}

/// Replaces the file, unless another release wrote it. One that is damaged is set aside first.
pub fn save_zones(path: &Path, zones: &[Zone]) -> Result<()> {
    if path.is_file() && read_zones(path, &mut Vec::new()).is_err() {
        let stored = read_text(path).ok().and_then(|text| serde_json::from_str::<VersionOnly>(&text).ok());
        if let Some(stored) = stored {
            stored.check().map_err(|error| error.in_file(path))?;
        }
        set_aside(path)?;
    }
    let file = OwnFile { version: VERSION, zones: zones.iter().map(Entry::of).collect() };
    write_atomic(path, &serde_json::to_vec_pretty(&file).map_err(json_error)?)
}

fn entries(text: &str) -> Result<Vec<Entry>> {
    /// A zone, its server's rules, and their name test and rename.
    const OBJECTS_PER_ZONE: usize = 4;
    // Counting brackets refuses a huge file before any of it is parsed.
    check_count(text.matches('{').count() / OBJECTS_PER_ZONE, limits::ZONES, "zones")?;
    let entries: Vec<Entry> = match text.trim_start().chars().next() {
        None => Err(Error::new("the zone file is empty")),
        Some('[') => serde_json::from_str(text).map_err(json_error),
        Some('{') => {
            serde_json::from_str::<VersionOnly>(text).map_err(json_error)?.check()?;
            Ok(serde_json::from_str::<OwnFile>(text).map_err(json_error)?.zones)
        }
        Some(_) => Err(Error::new("this is not a zone file, which is a JSON list of zones")),
    }?;
    check_count(entries.len(), limits::ZONES, "zones")?;
    Ok(entries)
}

fn json_error(fault: serde_json::Error) -> Error {
    let message = fault.to_string();
    let message = message.rsplit_once(" at line ").map_or(&message[..], |(message, _)| message);
    let message = if fault.is_eof() { "the zone file is cut off" } else { message };
    Error::new(message).at((fault.line(), fault.column()))
}

impl Entry {
    fn row(&self) -> ShavitZone {
        ShavitZone {
            kind: self.kind.clone(),
            track: Track(self.track),
            data: if self.data == 0.0 { self.index.into() } else { self.data },
            point_a: self.point_a.unwrap_or_default(),
            point_b: self.point_b.unwrap_or_default(),
            dest: self.dest.unwrap_or_default(),
            flags: self.flags,
            speedlimit: self.speedlimit,
            form: self.form,
            target: self.target.clone().unwrap_or_default(),
        }
    }

    fn of(zone: &Zone) -> Self {
        let row = ShavitZone::of(zone);
        Self {
            kind: row.kind,
            track: row.track.0,
            data: row.data,
            index: 0,
            point_a: Some(row.point_a),
            point_b: Some(row.point_b),
            form: row.form,
            flags: row.flags,
            speedlimit: None,
            target: if zone.target.is_some() { Some(row.target) } else { None },
            dest: zone.destination.map(Into::into),
            yaw: zone.yaw,
            pitch: if zone.pitch == 0.0 { None } else { Some(zone.pitch) },
            server_rules: zone.server_rules.clone(),
        }
    }
}
