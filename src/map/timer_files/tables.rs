//! The zone tables of the shavit timer (`mapzones`) and of SurfTimer (`ck_zones`), told apart by their columns.

use super::sql::{Row, for_each_sql_row};
use crate::files::{Error, Result, check_count, limits};
use crate::map::zone::{ServerRules, ShavitZone, SpeedRules};
use crate::map::{Zone, ZoneKind};
use std::collections::BTreeMap;
use std::str::FromStr;

/// By SurfTimer's `zonetype`, each with the number of its first zone. Its speed zone is a start with a limit of its own.
const SURF_TIMER_TYPES: [(ZoneKind, u32); 9] = [
    (ZoneKind::Stop, 0),
    (ZoneKind::Start, 0),
    (ZoneKind::End, 0),
    (ZoneKind::Stage, 2),
    (ZoneKind::Checkpoint, 1),
    (ZoneKind::Start, 0),
    (ZoneKind::BackToStart, 0),
    (ZoneKind::Validator, 0),
    (ZoneKind::Checker, 0),
];

#[derive(Default)]
pub struct MapZones {
    pub zones: Vec<Zone>,
    /// Why each of the map's other rows is left out.
    pub faults: Vec<String>,
}

/// A row's zone, or why it has none.
type Read<T> = std::result::Result<T, String>;

/// By map name in lower case. A bad row costs only itself.
pub fn zones_by_map(text: &str) -> Result<BTreeMap<String, MapZones>> {
    let mut maps = BTreeMap::<String, MapZones>::new();
    for_each_sql_row(text, |row| {
        let (name, zone) = match (row.get("map"), row.get("mapname")) {
            (Some(name), _) if row.get("corner1_x").is_some() => (name, shavit_zone(row)),
            (_, Some(name)) if row.get("zonetype").is_some() => (name, surf_timer_zone(row)),
            _ => return Ok(()),
        };
        let map = maps.entry(name.trim().to_lowercase()).or_default();
        match zone {
            Ok(zone) => map.zones.push(zone),
            Err(cause) => map.faults.push(format!("the zone on line {} is left out: {cause}", row.line)),
        }
        check_count(map.zones.len() + map.faults.len(), limits::ZONES, "zones of one map")
    })?;
    let forms = "zones are read from the shavit timer's JSON or SQL, SurfTimer's SQL, and Influx's files".to_owned();
    if maps.is_empty() { Err(Error::new("this is not a zone file").hint(forms)) } else { Ok(maps) }
}

/// A column that is missing or `NULL` counts as 0.
fn number<T: FromStr + Default>(row: &Row, column: &str) -> Read<T> {
    match row.get(column).map(str::trim) {
        None | Some("") => Ok(T::default()),
        Some(text) => text.parse().map_err(|_| format!("its `{column}` cannot be `{text}`")),
    }
}

fn point(row: &Row, stem: &str) -> Read<[f32; 3]> {
    let part = |axis| number(row, &format!("{stem}_{axis}"));
    Ok([part('x')?, part('y')?, part('z')?])
}

fn zone_of(row: &ShavitZone) -> Read<Zone> {
    row.to_zone()?.ok_or_else(|| row.why_left_out().unwrap_or_else(|| "it has no place".into()))
}

fn shavit_zone(row: &Row) -> Read<Zone> {
    zone_of(&ShavitZone {
        kind: row.get("type").unwrap_or_default().to_owned(),
        track: number(row, "track")?,
        data: number(row, "data")?,
        point_a: point(row, "corner1")?,
        point_b: point(row, "corner2")?,
        dest: point(row, "destination")?,
        flags: number(row, "flags")?,
        speedlimit: row.get("speedlimit").filter(|it| !it.is_empty()).map(|_| number(row, "speedlimit")).transpose()?,
        form: number(row, "form")?,
        target: row.get("target").unwrap_or_default().to_owned(),
    })
}

fn surf_timer_zone(row: &Row) -> Read<Zone> {
    let zone_type: usize = number(row, "zonetype")?;
    let &(kind, first) =
        SURF_TIMER_TYPES.get(zone_type).ok_or(format!("zones of type {zone_type} are not supported"))?;
    let trigger = row.get("hookname").filter(|name| !name.is_empty() && *name != "None");
    let mut zone = zone_of(&ShavitZone {
        kind: kind.name().into(),
        track: number(row, "zonegroup")?,
        data: if first == 0 { 0.0 } else { number::<f64>(row, "zonetypeid")? + f64::from(first) },
        point_a: point(row, "pointa")?,
        point_b: point(row, "pointb")?,
        form: trigger.is_some().into(),
        target: trigger.unwrap_or_default().to_owned(),
        ..ShavitZone::default()
    })?;
    let limits_hops = row.get("onejumplimit") != Some("0");
    let limit = row.get("prespeed").map(|_| number::<f32>(row, "prespeed")).transpose()?;
    zone.server_rules = Some(ServerRules {
        speed: if limits_hops { SpeedRules::default() } else { SpeedRules(SpeedRules::LIMIT) },
        start_speed_limit: limit.filter(|limit| limit.is_finite() && matches!(kind, ZoneKind::Start | ZoneKind::Stage)),
        ..ServerRules::default()
    });
    Ok(zone)
}
