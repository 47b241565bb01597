//! One list of every map: built in, installed, the player's own, and known but not yet downloaded.

use super::index::{Index, KnownMap};
use super::lists::stages_and_bonuses;
use crate::game::Level;
use crate::map::{self, Installation, MapEntry, SHIPPED_MAPS, available_maps};
use crate::runs::RecordKey;
use crate::settings::Rules;
use crate::store::{DataFolder, MapSummary, PlayedMaps};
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
        (self.stages, self.bonuses) = zones.map(|set| stages_and_bonuses(&set.zones)).unzip();
        (self.has_zones, self.zones_from) = (zones.is_some(), zones.map(|set| set.from.clone()));
        (self.origin, self.tier, self.author) = (Origin::Downloaded(from), setup.tier, setup.author);
    }

    fn take_summary(&mut self, summary: MapSummary) {
        let stages = Some(summary.stages as u32).filter(|&stages| stages > 0);
        (self.has_zones, self.stages, self.bonuses) = (stages.is_some(), stages, Some(summary.bonuses as u32));
        (self.tier, self.summary) = (summary.tier.or(self.tier), Some(summary));
    }
}

/// The built-in maps in their order, and then the rest by name. `rules` decide which best times are a RON map's.
pub fn list_maps(data: &DataFolder, index: Option<&Index>, rules: Rules) -> Vec<Listing> {
    let known = index.iter().flat_map(|index| &index.maps);
    let mut maps: BTreeMap<String, Listing> = known.map(|map| (map.name.clone(), Listing::of_known(map))).collect();
    let mut played = PlayedMaps::open(data).maps;
    played.retain(|_, map| map.source.is_file());
    // A map that was played from elsewhere is listed too, unless one of its name is installed.
    let elsewhere = played.values().map(|map| (map.name.clone(), Some(map.source.clone()), map.source.clone()));
    let here =
        available_maps(Some(&data.maps())).into_iter().map(|MapEntry { name, path }| (name.clone(), path, name.into()));
    let files: BTreeMap<_, _> = elsewhere.chain(here).map(|file| (file.0.to_lowercase(), file)).collect();
    for (lower_case_name, (name, path, source)) in files {
        let listed = maps.remove(&lower_case_name).filter(|_| !is_ron(path.as_deref())).unwrap_or_default();
        let origin = path.clone().map_or(Origin::BuiltIn, Origin::OwnFile);
        let mut map = Listing { name, lower_case_name, origin, source, ..listed };
        if let Some(installation) = path.as_deref().and_then(|path| Installation::beside(path).ok().flatten()) {
            map.take_installation(installation);
        }
        map.has_zones |= data.own_zones(&map.name).is_file();
        let is_this_file = |played: &Path| path.iter().flat_map(std::path::absolute).any(|path| path == played);
        let played = played.get(&map.name).filter(|played| is_this_file(&played.source));
        let played = played.filter(|played| played.zones.as_ref().is_none_or(|zones| zones.is_file()));
        let summary = match played {
            _ if is_ron(path.as_deref()) => summarise(data, &map.source, rules),
            played => played.and_then(|played| played.summary.clone()),
        };
        map.zone_file = played.and_then(|played| played.zones.clone());
        summary.into_iter().for_each(|summary| map.take_summary(summary));
        maps.insert(map.lower_case_name.clone(), map);
    }
    let mut maps: Vec<_> = maps.into_values().collect();
    maps.sort_by_key(|map| SHIPPED_MAPS.iter().position(|(name, _)| *name == map.name).unwrap_or(usize::MAX));
    maps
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
