//! Reading the community's lists, and merging them into what is known of each map.

use super::index::{Build, Index, KnownMap, is_map_name};
use super::publishers::{CSGO_ZONES, MAP_ARCHIVE, Publisher, SHAVIT_TIMER, SURF_ZONES};
use crate::files::{Error, Result};
use crate::map::{ServerSetup, Track, Zone, ZoneKind, ZoneSet, ZoneTables, fixes_by_map, for_each_sql_row};
use std::collections::{BTreeMap, BTreeSet};

const STOCK_MAX_VELOCITY: f32 = 3500.0;

pub(super) struct List {
    pub publisher: Publisher,
    pub path: &'static str,
    pub read: fn(&mut MergedLists, &str) -> Result<()>,
}

/// The maps come first. A later list's tier or speed limit wins.
pub(super) const LISTS: [List; 9] = [
    List { publisher: MAP_ARCHIVE, path: "69.html.csv", read: MergedLists::read_maps },
    List { publisher: MAP_ARCHIVE, path: "maps_ksfthings.html.csv", read: MergedLists::read_competitive_builds },
    List { publisher: SHAVIT_TIMER, path: "sql/surfzones.sql", read: MergedLists::read_shavit_zones },
    List { publisher: CSGO_ZONES, path: "Zones/REPLACE_ALL_zones.sql", read: MergedLists::read_csgo_zones },
    List { publisher: CSGO_ZONES, path: "Zones/REPLACE_ALL_spawnlocations.sql", read: MergedLists::read_csgo_zones },
    List { publisher: CSGO_ZONES, path: "Zones/REPLACE_ALL_maptier.sql", read: MergedLists::read_tier_table },
    List { publisher: SURF_ZONES, path: "README.md", read: MergedLists::read_competitive },
    List { publisher: SURF_ZONES, path: "addons/sourcemod/configs/shavit-mapfixes.cfg", read: MergedLists::read_fixes },
    List { publisher: SURF_ZONES, path: "addons/stripper/global_filters.cfg", read: MergedLists::read_global_filters },
];

/// All that the lists read so far say, by map name in lower case.
#[derive(Default)]
pub struct MergedLists {
    maps: BTreeMap<String, KnownMap>,
    setups: BTreeMap<String, ServerSetup>,
    shavit_zones: ZoneTables,
    /// With their spawns, which are in a list of their own.
    csgo_zones: ZoneTables,
    global_filters: String,
    pub(super) warnings: Vec<String>,
}

fn no_rows(what: &str) -> Error {
    Error::new(format!("this is not the list that was expected: it has no {what}"))
}

impl MergedLists {
    fn setup(&mut self, name: &str) -> &mut ServerSetup {
        let name = name.to_lowercase();
        self.setups.entry(name.clone()).or_insert_with(|| ServerSetup { name, ..ServerSetup::default() })
    }

    /// The archive's list of all its maps, with one build of each.
    pub fn read_maps(&mut self, text: &str) -> Result<()> {
        self.read_builds(text, false)
    }

    fn read_competitive_builds(&mut self, text: &str) -> Result<()> {
        self.read_builds(text, true)
    }

    /// One of the archive's CSV tables.
    fn read_builds(&mut self, text: &str, is_competitive: bool) -> Result<()> {
        let mut table = csv::ReaderBuilder::new().flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
        let header = table.headers().cloned().unwrap_or_default();
        let column =
            |name| header.iter().position(|cell| cell == name).ok_or_else(|| no_rows(&format!("`{name}` column")));
        let columns = [column("mapname")?, column("sha1")?, column("filesize")?, column("filesize_bz2")?];
        let mut left_out = Vec::new();
        let mut rows = 0;
        for record in table.records().flatten() {
            let [name, sha1, bytes, download_bytes] =
                columns.map(|at| record.get(at).unwrap_or_default().to_lowercase());
            let is_hash = sha1.len() == 40 && sha1.bytes().all(|digit| digit.is_ascii_hexdigit());
            match (bytes.parse(), download_bytes.parse()) {
                (Ok(bytes), Ok(download_bytes)) if is_hash && is_map_name(&name) => {
                    let map = self.maps.entry(name.clone()).or_insert_with(|| KnownMap { name, ..KnownMap::default() });
                    map.is_competitive |= is_competitive;
                    map.builds.retain(|build| build.sha1 != sha1);
                    map.builds.push(Build { sha1, bytes, download_bytes, is_competitive });
                    map.builds.sort_by_key(|build| !build.is_competitive);
                    rows += 1;
                }
                _ => left_out.push(record.position().map_or(0, csv::Position::line)),
            }
        }
        let list = if is_competitive { "competitive builds" } else { "listed maps" };
        if let Some(line) = left_out.first() {
            let count = left_out.len();
            self.warnings.push(format!(
                "{count} of the {list} are left out for an unsafe name or a damaged row, the first on line {line}"
            ));
        }
        if rows == 0 { Err(no_rows("maps")) } else { Ok(()) }
    }

    fn read_shavit_zones(&mut self, text: &str) -> Result<()> {
        self.shavit_zones.read(text)
    }

    fn read_csgo_zones(&mut self, text: &str) -> Result<()> {
        self.csgo_zones.read(text)
    }

    fn add_zones(&mut self, tables: ZoneTables, publisher: Publisher, is_for_listed_build: bool) {
        for (name, read) in tables.into_maps() {
            let from = publisher.name.to_owned();
            self.setup(&name).zones.push(ZoneSet { from, is_for_listed_build, zones: read.zones, faults: read.faults });
        }
    }

    /// SurfTimer's `ck_maptier` table.
    pub fn read_tier_table(&mut self, text: &str) -> Result<()> {
        let mut rows = 0;
        for_each_sql_row(
            text,
            |table| table.has_column("tier"),
            |row| {
                let (Some(name), Some(tier)) = (row.get("mapname"), row.get("tier")) else { return Ok(()) };
                let setup = self.setup(name);
                setup.tier = tier.parse().ok().filter(|&tier| tier > 0);
                setup.max_velocity = row.get("maxvelocity").and_then(raised_limit);
                let mapper = row.get("mapper").map(str::trim);
                setup.author = mapper.filter(|name| !matches!(*name, "" | "N/A")).map(Into::into);
                rows += 1;
                Ok(())
            },
        )?;
        if rows == 0 { Err(no_rows("tiers")) } else { Ok(()) }
    }

    /// Lines of `- [x] NAME - 5 stages - maxvel: 5000`, under lines that name a tier. A ticked map has a zone list.
    pub fn read_competitive(&mut self, text: &str) -> Result<()> {
        let heading = regex::Regex::new(r"^(?:<summary>|#+ *|\**)Tier ([0-9]+)").expect("the pattern is valid");
        let mut tier = None;
        let mut rows = 0;
        for line in text.lines() {
            if let Some(found) = heading.captures(line) {
                tier = found[1].parse::<u8>().ok();
            }
            if tier.is_none() {
                continue;
            }
            let item = ["- [x] ", "- [X] ", "- [ ] "].iter().find_map(|mark| line.strip_prefix(mark));
            let Some(name) = item.and_then(|item| item.split_whitespace().next()) else {
                continue;
            };
            let limit = line.split_once("maxvel:").and_then(|(_, rest)| raised_limit(rest.split_whitespace().next()?));
            let setup = self.setup(name);
            setup.tier = tier;
            setup.max_velocity = limit;
            setup.has_own_zone_list = !line.starts_with("- [ ]");
            self.maps.entry(name.to_lowercase()).and_modify(|map| map.is_competitive = true);
            rows += 1;
        }
        if rows == 0 { Err(no_rows("maps under a tier")) } else { Ok(()) }
    }

    fn read_fixes(&mut self, text: &str) -> Result<()> {
        for (name, fixes) in fixes_by_map(text)? {
            self.setup(&name).fixes.extend(fixes);
        }
        Ok(())
    }

    fn read_global_filters(&mut self, text: &str) -> Result<()> {
        self.global_filters = text.to_owned();
        Ok(())
    }

    pub(super) fn finish(mut self) -> (Index, Vec<ServerSetup>) {
        // In order of preference.
        let shavit_zones = std::mem::take(&mut self.shavit_zones);
        self.add_zones(shavit_zones, SHAVIT_TIMER, true);
        let csgo_zones = std::mem::take(&mut self.csgo_zones);
        self.add_zones(csgo_zones, CSGO_ZONES, false);
        for (name, map) in &mut self.maps {
            let Some(setup) = self.setups.get(name) else { continue };
            map.tier = setup.tier;
            map.author = setup.author.clone();
            if let Some(set) = setup.zones.iter().find(|set| set.can_time_a_run()) {
                let (stages, bonuses) = stages_and_bonuses(&set.zones);
                map.zones_from = Some(set.from.clone());
                map.stages = Some(stages);
                map.bonuses = Some(bonuses);
            }
        }
        (Index::new(self.global_filters, self.maps.into_values().collect()), self.setups.into_values().collect())
    }
}

/// A map's own `sv_maxvelocity`, if the text is a usable one that differs from the stock game's.
fn raised_limit(text: &str) -> Option<f32> {
    text.parse().ok().filter(|limit: &f32| limit.is_finite() && *limit > 0.0 && *limit != STOCK_MAX_VELOCITY)
}

pub(super) fn stages_and_bonuses(zones: &[Zone]) -> (u32, u32) {
    let is_stage = |zone: &&Zone| zone.kind == ZoneKind::Stage && zone.track.is_main() && zone.number > 1;
    let is_bonus = |zone: &&Zone| zone.kind == ZoneKind::Start && zone.track.is_bonus();
    let stages: BTreeSet<u32> = zones.iter().filter(is_stage).map(|zone| zone.number).collect();
    let bonuses: BTreeSet<Track> = zones.iter().filter(is_bonus).map(|zone| zone.track).collect();
    (stages.len() as u32 + 1, bonuses.len() as u32)
}
