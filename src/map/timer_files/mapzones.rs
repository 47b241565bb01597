//! A row of the `mapzones` table. The shavit surf timer and bhoptimer both have one, and number its zones differently.

use super::columns::Read;
use super::sql::Row;
use crate::map::zone::{ShavitZone, SpeedRules};
use crate::map::{Track, Zone, ZoneKind};

/// By bhoptimer's `type`, as the zone files of both timers name them.
const BHOPTIMER_TYPES: [&str; 19] = [
    "start",
    "end",
    "respawn",
    "stop",
    "slay",
    "freestyle",
    "customspeedlimit",
    "teleport",
    "customspawn",
    "easybhop",
    "slide",
    "airaccel",
    "stage",
    "notimergravity",
    "gravity",
    "speedmod",
    "nojump",
    "autobhop",
    "pause",
];
/// bhoptimer's flag for a zone that the player cannot enter.
const SOLID_FLAG: i64 = 4;
/// Its forms from this one on are a button, and a part of the map's visibility data.
const FIRST_FORM_THAT_IS_NOT_TOUCHED: u32 = 3;

pub fn shavit_surf_zone(row: &Row) -> Read<Zone> {
    columns_of(row)?.to_zone_or_reason()
}

pub fn bhoptimer_zone(row: &Row) -> Read<Zone> {
    let mut columns = columns_of(row)?;
    if let Ok(number) = columns.kind.parse::<f64>() {
        let known = (0_u8..).zip(BHOPTIMER_TYPES).find(|(known, _)| f64::from(*known) == number);
        let (_, name) = known.ok_or(format!("zones of type {number} are not supported"))?;
        columns.kind = name.to_owned();
    }
    if columns.flags.max(0) & SOLID_FLAG != 0 {
        return Err("solid zones are not supported".into());
    }
    if columns.form >= FIRST_FORM_THAT_IS_NOT_TOUCHED {
        return Err(format!("zones of form {} are not supported", columns.form));
    }
    // Its stage zones only take a split. They also serve as checkpoints, which are crossed at full speed.
    if columns.kind == ZoneKind::Stage.name() {
        columns.speedlimit = Some(SpeedRules::NONE);
    }
    columns.to_zone_or_reason()
}

fn columns_of(row: &Row) -> Read<ShavitZone> {
    let kind = row.get("type").unwrap_or_default().trim();
    if kind.is_empty() {
        return Err("it has no `type`".into());
    }
    Ok(ShavitZone {
        kind: kind.to_owned(),
        track: Track(row.number("track")?),
        data: row.number("data")?,
        point_a: row.point("corner1")?,
        point_b: row.point("corner2")?,
        dest: row.point("destination")?,
        flags: row.number("flags")?,
        speedlimit: row.stated_number("speedlimit")?,
        form: row.number("form")?,
        target: row.get("target").unwrap_or_default().to_owned(),
    })
}
