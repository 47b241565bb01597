//! Zones in the forms that other timers keep them in, and zones guessed from a map's trigger names.

mod columns;
mod guess;
mod influx;
mod mapzones;
mod sql;
mod sql_tokens;
mod surftimer;
mod tables;

pub use guess::guess_zones;
pub(crate) use sql::for_each_sql_row;
pub(crate) use tables::ZoneTables;
pub use tables::zones_by_map;

use super::zone_file::parse_zone_list;
use super::{Map, ZoneOrigin};
use crate::files::{Error, Result, read_text, suggestion};
use std::path::Path;
use tables::MapZones;

const FORMS_THAT_ARE_READ: &str =
    "zones are read from the shavit timers' JSON or SQL, SurfTimer's SQL, and Influx's files";

/// Gives the map its zones from a file in any of the forms.
pub(super) fn use_zone_file(map: &mut Map, path: &Path) -> Result<()> {
    let text = read_text(path)?;
    let start = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//")).unwrap_or("[");
    if start.starts_with(['[', '{']) {
        map.zones = parse_zone_list(&text, path, &mut map.warnings)?;
        map.zone_origin = ZoneOrigin::ZoneList(path.to_owned());
    } else {
        let is_influx = start.starts_with('"') || start.to_lowercase().starts_with("zones");
        let read = if is_influx { influx::zones(&text) } else { from_tables(&text, &map.name) };
        let MapZones { zones, faults } = read.map_err(|error| error.in_file(path))?;
        map.warnings.extend(faults.iter().map(|fault| format!("{}: {fault}", path.display())));
        map.zones = zones;
        map.zone_origin = ZoneOrigin::TimerFile(path.to_owned());
    }
    map.sources.push(path.to_owned());
    Ok(())
}

fn from_tables(text: &str, map: &str) -> Result<MapZones> {
    if text.starts_with("SQLite format 3") {
        let hint = "`sqlite3 FILE .dump > zones.sql` writes it as SQL".to_owned();
        return Err(Error::new("this is an SQLite database, and only its dump can be read").hint(hint));
    }
    let name = map.to_lowercase();
    let mut maps = zones_by_map(text)?;
    if maps.is_empty() {
        let hint = "dump `ck_zones` into the same file".to_owned();
        return Err(Error::new("the file has SurfTimer's spawns, and none of its zones").hint(hint));
    }
    match maps.remove(&name) {
        Some(read) if read.zones.is_empty() => {
            Err(Error::new(format!("none of the zones of `{map}` can be used: {}", read.faults.join("; "))))
        }
        Some(read) => Ok(read),
        None => Err(Error::new(format!("the table has no zones for `{map}`")).hint(
            suggestion(&name, maps.keys().map(String::as_str)).map(|hint| hint + " The map's file gives its name"),
        )),
    }
}
