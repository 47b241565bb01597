//! Zone files: the JSON list that the shavit timer reads, and the player's own, which wraps that list with a version.

use super::{Zone, ZoneKind, ZoneTarget};
use crate::collision::{Bounds, Vec3};
use crate::files::check_count;
use crate::files::{Error, Result, limits, read_text, set_aside, write_atomic};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// What `target` holds, if not a name.
const BY_HAMMER_ID: u32 = 2;
const BY_ORIGIN: u32 = 16;

#[derive(Serialize, Deserialize)]
struct OwnFile {
    version: u32,
    zones: Vec<Entry>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Versioned {
    fn check(self) -> Result<()> {
        match self.version {
            VERSION => Ok(()),
            other => Err(Error::new(format!("the zone file has version {other}, and this release reads {VERSION}"))),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default, deserialize_with = "whole")]
    track: u32,
    #[serde(default, deserialize_with = "whole")]
    data: i64,
    point_a: [f32; 3],
    point_b: [f32; 3],
    /// 0 for a box, and otherwise the shape of the trigger in `target`.
    #[serde(default, deserialize_with = "whole")]
    form: u32,
    #[serde(default, deserialize_with = "whole")]
    flags: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dest: Option<[f32; 3]>,
}

/// Exports from a timer's database write a whole number as `1`, `1.0` or `"1"`, and none as `null`.
fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> std::result::Result<T, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let number = match &value {
        Value::Null => Some(0.0),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    let whole = number.filter(|number| number.fract() == 0.0).and_then(|number| T::try_from(number as i64).ok());
    whole.ok_or_else(|| D::Error::custom(format!("expected a whole number from 0 up, not {value}")))
}

/// The zones of a file. Those of a type that is not supported get a warning instead.
pub fn read_zones(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Zone>> {
    let mut zones = Vec::new();
    for (entry, number) in entries(&read_text(path)?).map_err(|error| error.in_file(path))?.iter().zip(1..) {
        let typed = entry.kind.trim();
        match ZoneKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(typed)) {
            Some(kind) => zones
                .push(entry.zone(kind).map_err(|cause| Error::new(format!("zone {number}: {cause}")).in_file(path))?),
            None => warnings
                .push(format!("zone {number} of {} is left out: `{typed}` zones are not supported", path.display())),
        }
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
        let stored = read_text(path).ok().and_then(|text| serde_json::from_str::<Versioned>(&text).ok());
        stored.map_or(Ok(()), Versioned::check).map_err(|error| error.in_file(path))?;
        set_aside(path)?;
    }
    let file = OwnFile { version: VERSION, zones: zones.iter().map(Entry::of).collect() };
    write_atomic(path, &serde_json::to_vec_pretty(&file).map_err(json_error)?)
}

fn entries(text: &str) -> Result<Vec<Entry>> {
    check_count(text.matches('{').count(), limits::ZONES, "zones")?;
    match text.trim_start().chars().next() {
        None => Err(Error::new("the zone file is empty")),
        Some('[') => serde_json::from_str(text).map_err(json_error),
        Some('{') => {
            serde_json::from_str::<Versioned>(text).map_err(json_error)?.check()?;
            Ok(serde_json::from_str::<OwnFile>(text).map_err(json_error)?.zones)
        }
        Some(_) => Err(Error::new("this is not a zone file, which is a JSON list of zones")),
    }
}

fn json_error(fault: serde_json::Error) -> Error {
    let message = fault.to_string();
    let message = message.rsplit_once(" at line ").map_or(&message[..], |(message, _)| message);
    let message = if fault.is_eof() { "the zone file is cut off" } else { message };
    Error::new(message).at((fault.line(), fault.column()))
}

impl Entry {
    fn zone(&self, kind: ZoneKind) -> std::result::Result<Zone, String> {
        let point = |name: &str, point: [f32; 3]| {
            let is_near = point.iter().all(|part| part.abs() <= limits::COORDINATE);
            is_near.then_some(Vec3::from(point)).ok_or(format!("`{name}` is past the limit of {}", limits::COORDINATE))
        };
        let is_numbered = matches!(kind, ZoneKind::Stage | ZoneKind::Checkpoint);
        let number = if is_numbered { self.data } else { 0 };
        if !(0..=limits::ZONES as i64).contains(&number) || self.track as usize > limits::ZONES {
            return Err(format!("`track` and `data` must be from 0 to {}", limits::ZONES));
        }
        Ok(Zone {
            kind,
            track: self.track,
            number: number as u32,
            bounds: Bounds::between(point("point_a", self.point_a)?, point("point_b", self.point_b)?),
            target: self.target()?,
            // The timer writes zeros for none.
            destination: self.dest.filter(|dest| *dest != [0.0; 3]).map(|dest| point("dest", dest)).transpose()?,
        })
    }

    fn target(&self) -> std::result::Result<Option<ZoneTarget>, String> {
        let target = self.target.as_deref().map(str::trim).filter(|target| self.form != 0 && !target.is_empty());
        let Some(target) = target else { return Ok(None) };
        Ok(Some(if self.flags & BY_ORIGIN != 0 {
            let parts = target.split_whitespace().map(|bits| u32::from_str_radix(bits, 16).ok().map(f32::from_bits));
            let origin = parts.collect::<Option<Vec<f32>>>().and_then(|parts| <[f32; 3]>::try_from(parts).ok());
            let origin = origin.map(Vec3::from).filter(|origin| origin.is_finite());
            ZoneTarget::Origin(origin.ok_or(format!("`target` is `{target}`, not the hex bits of three numbers"))?)
        } else if self.flags & BY_HAMMER_ID != 0 {
            ZoneTarget::HammerId(target.into())
        } else {
            ZoneTarget::Name(target.into())
        }))
    }

    fn of(zone: &Zone) -> Self {
        let (flags, target) = match &zone.target {
            None => (0, None),
            Some(ZoneTarget::Name(name)) => (0, Some(name.clone())),
            Some(ZoneTarget::HammerId(id)) => (BY_HAMMER_ID, Some(id.clone())),
            Some(ZoneTarget::Origin(origin)) => {
                (BY_ORIGIN, Some(origin.to_array().map(|part| format!("{:X}", part.to_bits())).join(" ")))
            }
        };
        Self {
            kind: zone.kind.name().into(),
            track: zone.track,
            data: zone.number.into(),
            point_a: zone.bounds.min.into(),
            point_b: zone.bounds.max.into(),
            form: target.is_some().into(),
            flags,
            target,
            dest: zone.destination.map(Into::into),
        }
    }
}
