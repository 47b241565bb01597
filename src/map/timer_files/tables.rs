//! The zones and spawns in a dump of a timer's database, whose tables are told apart by their columns.

use super::sql::{Row, Table, for_each_sql_row};
use super::surftimer::{self, Spawn};
use super::{FORMS_THAT_ARE_READ, mapzones};
use crate::files::{Error, Result, check_count, limits};
use crate::map::Zone;
use std::collections::BTreeMap;

/// What the timers call their tables. A host may put a prefix before each.
const USUAL_NAMES: [&str; 3] = ["mapzones", "ck_zones", "ck_spawnlocations"];

#[derive(Clone, Copy, PartialEq)]
enum TableKind {
    ShavitSurfZones,
    BhoptimerZones,
    SurfTimerZones,
    SurfTimerSpawns,
}

impl TableKind {
    fn of(table: &Table) -> Option<Self> {
        let has = |columns: &[&str]| columns.iter().all(|column| table.has_column(column));
        if has(&["map", "corner1_x", "speedlimit"]) {
            Some(Self::ShavitSurfZones)
        } else if has(&["map", "corner1_x"]) {
            Some(Self::BhoptimerZones)
        } else if has(&["mapname", "zonetype"]) {
            Some(Self::SurfTimerZones)
        } else if has(&["mapname", "pos_x", "ang_x"]) {
            Some(Self::SurfTimerSpawns)
        } else {
            None
        }
    }
}

fn has_usual_name(table: &str) -> bool {
    USUAL_NAMES.iter().any(|name| table.ends_with(name))
}

#[derive(Default)]
pub struct MapZones {
    pub zones: Vec<Zone>,
    /// Why each of the map's other rows is left out.
    pub faults: Vec<String>,
}

/// The rows that one table has for one map.
struct Rows {
    table: String,
    kind: TableKind,
    zones: Vec<Zone>,
    spawns: Vec<Spawn>,
    faults: Vec<String>,
}

impl Rows {
    fn add(&mut self, row: &Row) -> Result<()> {
        let added = match self.kind {
            TableKind::ShavitSurfZones => mapzones::shavit_surf_zone(row).map(|zone| self.zones.push(zone)),
            TableKind::BhoptimerZones => mapzones::bhoptimer_zone(row).map(|zone| self.zones.push(zone)),
            TableKind::SurfTimerZones => surftimer::zone(row).map(|zone| self.zones.push(zone)),
            TableKind::SurfTimerSpawns => surftimer::spawn(row).map(|spawn| self.spawns.push(spawn)),
        };
        if let Err(cause) = added {
            let thing = if self.kind == TableKind::SurfTimerSpawns { "spawn" } else { "zone" };
            self.faults.push(format!("the {thing} on line {} is left out: {cause}", row.line));
        }
        check_count(self.zones.len() + self.spawns.len() + self.faults.len(), limits::ZONES, "zones of one map")
    }
}

/// What one or more dumps hold, by map name in lower case. A bad row costs only itself.
#[derive(Default)]
pub struct ZoneTables(BTreeMap<String, Vec<Rows>>);

impl ZoneTables {
    pub fn read(&mut self, text: &str) -> Result<()> {
        let is_wanted = |table: &Table| TableKind::of(table).is_some() || has_usual_name(table.name);
        let mut has_rows = false;
        for_each_sql_row(text, is_wanted, |row| {
            has_rows = true;
            self.add(row)
        })?;
        if has_rows { Ok(()) } else { Err(Error::new("this is not a zone file").hint(FORMS_THAT_ARE_READ.to_owned())) }
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        let table = row.table.name;
        let kind = TableKind::of(row.table);
        let kind = kind.ok_or_else(|| Error::new(format!("`{table}` lacks the columns of a timer's table")))?;
        let map = row.get("map").or(row.get("mapname")).unwrap_or_default();
        let tables = self.0.entry(map.trim().to_lowercase()).or_default();
        let known = tables.iter().position(|rows| rows.table == table && rows.kind == kind);
        let index = known.unwrap_or(tables.len());
        if known.is_none() {
            tables.push(Rows {
                table: table.to_owned(),
                kind,
                zones: Vec::new(),
                spawns: Vec::new(),
                faults: Vec::new(),
            });
            check_count(tables.len(), limits::SQL_TABLES, "tables")?;
        }
        tables[index].add(row)
    }

    /// The zones of each map that has any, with its spawns in them.
    pub fn into_maps(self) -> BTreeMap<String, MapZones> {
        self.0.into_iter().filter_map(|(map, tables)| Some((map, zones_of_one_map(tables)?))).collect()
    }
}

/// A dump may also hold a host's backup of the table, or that of a timer which they ran before. Only one is used.
fn zones_of_one_map(mut tables: Vec<Rows>) -> Option<MapZones> {
    tables.sort_by_key(|rows| !has_usual_name(&rows.table));
    let (spawn_tables, zone_tables): (Vec<Rows>, Vec<Rows>) =
        tables.into_iter().partition(|rows| rows.kind == TableKind::SurfTimerSpawns);
    let mut zone_tables = zone_tables.into_iter();
    let mut spawn_tables = spawn_tables.into_iter();
    let Rows { table, kind, mut zones, mut faults, .. } = zone_tables.next()?;
    if kind == TableKind::SurfTimerZones
        && let Some(spawn_rows) = spawn_tables.next()
    {
        faults.extend(spawn_rows.faults);
        faults.extend(surftimer::place_spawns(&mut zones, &spawn_rows.spawns));
    }
    for unused in zone_tables.chain(spawn_tables) {
        faults.push(format!("the map's rows in `{}` are left out, since its zones are from `{table}`", unused.table));
    }
    Some(MapZones { zones, faults })
}

/// The zones in one dump, by map name in lower case.
pub fn zones_by_map(text: &str) -> Result<BTreeMap<String, MapZones>> {
    let mut tables = ZoneTables::default();
    tables.read(text)?;
    Ok(tables.into_maps())
}
