//! One list of every map: built in, installed, the player's own, and known but not yet downloaded.

use super::index::{Index, KnownMap};
use super::lists::stages_and_bonuses;
use crate::game::Level;
use crate::map::{self, Installation, MapEntry, SHIPPED_MAPS, available_maps};
use crate::runs::RecordKey;
use crate::settings::Rules;
use crate::store::{DataFolder, MapSummary, PlayedMap, PlayedMaps};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    BuiltIn,
    /// Installed from this host.
    Downloaded(String),
    OwnFile(PathBuf),
    /// Only listed.
    #[default]
    NotInstalled,
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub name: String,
    pub(super) lower_case_name: String,
    pub origin: Origin,
    /// What opens it, and the zone file that it was last played with.
    pub source: PathBuf,
    pub zone_file: Option<PathBuf>,
    pub tier: Option<u8>,
    pub author: Option<String>,
    pub is_competitive: bool,
    pub download_bytes: Option<u64>,
    pub has_zones: bool,
    pub zones_from: Option<String>,
    /// 1 for a linear map. Not known of a map without zones.
    pub stages: Option<u32>,
    pub bonuses: Option<u32>,
    /// Of a map that has been opened.
    pub summary: Option<MapSummary>,
}

impl Listing {
    pub fn is_installed(&self) -> bool {
        self.origin != Origin::NotInstalled
    }

    /// The name in the form that favourites are kept in.
    pub fn key(&self) -> &str {
        &self.lower_case_name
    }

    fn of_known(map: &KnownMap) -> Self {
        Self {
            name: map.name.clone(),
            lower_case_name: map.name.clone(),
            tier: map.tier,
            author: map.author.clone(),
            is_competitive: map.is_competitive,
            download_bytes: map.download_bytes(),
            has_zones: map.zones_from.is_some(),
            zones_from: map.zones_from.clone(),
            stages: map.stages,
            bonuses: map.bonuses,
            ..Self::default()
        }
    }

    fn take_installation(&mut self, Installation { from, setup, .. }: Installation) {
        let zones = setup.zones.first();
        let (stages, bonuses) = zones.map(|set| stages_and_bonuses(&set.zones)).unzip();
        self.stages = stages;
        self.bonuses = bonuses;
        self.has_zones = zones.is_some();
        self.zones_from = zones.map(|set| set.from.clone());
        self.origin = Origin::Downloaded(from);
        self.tier = setup.tier;
        self.author = setup.author;
    }

    fn take_summary(&mut self, summary: MapSummary) {
        self.has_zones = summary.stages > 0;
        self.stages = if self.has_zones { Some(summary.stages as u32) } else { None };
        self.bonuses = Some(summary.bonuses as u32);
        self.tier = summary.tier.or(self.tier);
        self.summary = Some(summary);
    }
}

/// The built-in maps in their order, and then the rest by name. `rules` decide which best times are a RON map's.
pub fn list_maps(data: &DataFolder, index: Option<&Index>, rules: Rules) -> Vec<Listing> {
    let known = index.iter().flat_map(|index| &index.maps);
    let mut maps: BTreeMap<String, Listing> = known.map(|map| (map.name.clone(), Listing::of_known(map))).collect();
    let mut played = PlayedMaps::open(data).maps;
    played.retain(|_, map| map.source.is_file());
    for (lower_case_name, LocalMap { name, path, source }) in local_maps(data, &played) {
        let is_ron_map = is_ron(path.as_deref());
        // The lists tell of compiled maps, so a RON map of the same name takes nothing from them.
        let listed = match maps.remove(&lower_case_name) {
            Some(listed) if !is_ron_map => listed,
            _ => Listing::default(),
        };
        let origin = path.clone().map_or(Origin::BuiltIn, Origin::OwnFile);
        let mut map = Listing { name, lower_case_name, origin, source, ..listed };
        if let Some(installation) = path.as_deref().and_then(|path| Installation::beside(path).ok().flatten()) {
            map.take_installation(installation);
        }
        map.has_zones |= data.own_zones(&map.name).is_file();
        let played = played.get(&map.name).filter(|played| still_describes(played, path.as_deref()));
        let summary = if is_ron_map {
            summarise(data, &map.source, rules)
        } else {
            played.and_then(|played| played.summary.clone())
        };
        map.zone_file = played.and_then(|played| played.zones.clone());
        if let Some(summary) = summary {
            map.take_summary(summary);
        }
        maps.insert(map.lower_case_name.clone(), map);
    }
    let mut maps: Vec<_> = maps.into_values().collect();
    maps.sort_by_key(|map| SHIPPED_MAPS.iter().position(|(name, _)| *name == map.name).unwrap_or(usize::MAX));
    maps
}

/// A map that can be opened without a download.
struct LocalMap {
    name: String,
    /// A built-in map has none.
    path: Option<PathBuf>,
    /// What opens it: its name or its path.
    source: PathBuf,
}

/// By name in lower case. A map that was played from elsewhere is among them, unless one of its name is installed.
fn local_maps(data: &DataFolder, played: &BTreeMap<String, PlayedMap>) -> BTreeMap<String, LocalMap> {
    let mut maps = BTreeMap::new();
    for map in played.values() {
        let local = LocalMap { name: map.name.clone(), path: Some(map.source.clone()), source: map.source.clone() };
        maps.insert(map.name.to_lowercase(), local);
    }
    for MapEntry { name, path } in available_maps(Some(&data.maps())) {
        let source = PathBuf::from(&name);
        maps.insert(name.to_lowercase(), LocalMap { name, path, source });
    }
    maps
}

/// Whether a map was last played from the file at `path`, and with no zone file that has gone since.
fn still_describes(played: &PlayedMap, path: Option<&Path>) -> bool {
    let Some(path) = path else { return false };
    let is_same_file = std::path::absolute(path).is_ok_and(|path| path == played.source);
    is_same_file && played.zones.as_ref().is_none_or(|zones| zones.is_file())
}

/// A built-in map has no path.
fn is_ron(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")))
}

/// A RON map is quick to load, and may have been edited since it was last played.
fn summarise(data: &DataFolder, map: &Path, rules: Rules) -> Option<MapSummary> {
    let (map, scenery) = map::load_with_scenery(map, &data.with_player_files(data.load_options())).ok()?;
    let level = Level::new(map);
    Some(MapSummary::of(&level, &scenery.theme, RecordKey::new(&level, rules)))
}
