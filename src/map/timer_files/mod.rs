//! Zones in the forms that other timers keep them in, and zones guessed from a map's trigger names.

mod guess;
mod influx;
mod sql;
mod tables;

pub use guess::guess_zones;
pub(crate) use sql::for_each_sql_row;
pub use tables::zones_by_map;

use super::Zone;
use super::zone_file::parse_zone_list;
use crate::files::{Error, Result, read_text, suggestion};
use std::path::Path;

/// The zones of the map called `map`, from a file in any of the forms.
pub fn read_any_zones(path: &Path, map: &str, warnings: &mut Vec<String>) -> Result<Vec<Zone>> {
    let text = read_text(path)?;
    let start = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//")).unwrap_or("[");
    let (zones, faults) = if start.starts_with(['[', '{']) {
        return parse_zone_list(&text, path, warnings);
    } else if start.starts_with('"') || start.to_lowercase().starts_with("zones") {
        influx::zones(&text)
    } else {
        from_tables(&text, map)
    }
    .map_err(|error| error.in_file(path))?;
    warnings.extend(faults.iter().map(|fault| format!("{}: {fault}", path.display())));
    Ok(zones)
}

fn from_tables(text: &str, map: &str) -> Result<(Vec<Zone>, Vec<String>)> {
    let (name, mut maps) = (map.to_lowercase(), zones_by_map(text)?);
    match maps.remove(&name) {
        Some(read) if read.zones.is_empty() => {
            Err(Error::new(format!("none of the zones of `{map}` can be used: {}", read.faults.join("; "))))
        }
        Some(read) => Ok((read.zones, read.faults)),
        None => Err(Error::new(format!("the table has no zones for `{map}`")).hint(
            suggestion(&name, maps.keys().map(String::as_str)).map(|hint| hint + " The map's file gives its name"),
        )),
    }
}
