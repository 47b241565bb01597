//! What the map list knows of each map. Native maps are quick to read; others are remembered from when they were played.

use super::loading::Loading;
use crate::client::platform::background::{Job, Saver};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::session::Session;
use crate::client::screen::{Console, Menu, Page};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::{Result, read_text, write_atomic};
use crate::game::Level;
use crate::map::{self, Colour, SHIPPED_MAPS, Theme, ZoneKind, available_maps};
use crate::runs::RecordKey;
use crate::settings::Rules;
use crate::store;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const VERSION: u32 = 1;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Catalogue>()
        .add_systems(OnEnter(Menu::Open(Page::Maps)), list_afresh)
        .add_systems(OnEnter(Console::Open), list_afresh)
        .add_systems(Update, (take_listing, remember.run_if(resource_exists::<Session>)));
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub description: String,
    pub tier: Option<u8>,
    /// 0 if the map has no timer.
    pub stages: usize,
    pub bonuses: usize,
    pub key: RecordKey,
    /// The sky's zenith and horizon, and the ramps.
    pub colours: [Colour; 3],
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub name: String,
    /// What opens it.
    pub source: PathBuf,
    /// The zone file that it was last played with.
    pub zones: Option<PathBuf>,
    pub summary: Option<Summary>,
}

#[derive(Resource, Default)]
pub(crate) struct Catalogue {
    /// The shipped maps in their order, and then the rest by name.
    pub maps: Vec<Listing>,
    listing: Job<Vec<Listing>>,
}

impl Catalogue {
    pub fn names(&self) -> Vec<String> {
        self.maps.iter().map(|map| map.name.clone()).collect()
    }
}

/// Nothing is lost with this file, so one that cannot be read is begun again.
#[derive(Serialize, Deserialize)]
struct Played {
    version: u32,
    maps: BTreeMap<String, Listing>,
}

impl Played {
    fn read(path: &Path) -> Self {
        let stored = read_text(path).ok().and_then(|text| serde_json::from_str::<Self>(&text).ok());
        stored.filter(|stored| stored.version == VERSION).unwrap_or(Self { version: VERSION, maps: BTreeMap::new() })
    }
}

fn summarise(level: &Arc<Level>, theme: &Theme, key: RecordKey) -> Summary {
    let map = level.map();
    Summary {
        description: map.description.clone(),
        tier: map.tier,
        stages: if level.has_zone(ZoneKind::End, 0) { level.stages(0).count() } else { 0 },
        bonuses: level.tracks().count() - 1,
        key,
        colours: [theme.zenith, theme.horizon, theme.ramp],
    }
}

fn is_native(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")))
}

fn list(data: &store::DataFolder, rules: Rules) -> Result<Vec<Listing>> {
    let mut maps = Played::read(&data.played_maps()).maps;
    maps.retain(|_, map| map.source.is_file());
    for map in maps.values_mut().filter(|map| map.zones.as_ref().is_some_and(|zones| !zones.is_file())) {
        (map.zones, map.summary) = (None, None);
    }
    for entry in available_maps(Some(&data.maps())) {
        let source = PathBuf::from(&entry.name);
        let (summary, zones) = if is_native(entry.path.as_deref()) {
            let loaded = map::load_with_scenery(&source, &data.with_player_files(default())).ok();
            let loaded = loaded.map(|(map, scenery)| (Level::new(map), scenery.theme));
            (loaded.map(|(level, theme)| summarise(&level, &theme, RecordKey::new(&level, rules))), None)
        } else {
            maps.remove(&entry.name).map(|played| (played.summary, played.zones)).unwrap_or_default()
        };
        maps.insert(entry.name.clone(), Listing { name: entry.name, source, zones, summary });
    }
    let mut maps: Vec<_> = maps.into_values().collect();
    maps.sort_by_key(|map| SHIPPED_MAPS.iter().position(|(name, _)| *name == map.name).unwrap_or(usize::MAX));
    Ok(maps)
}

fn list_afresh(mut catalogue: ResMut<Catalogue>, config: Res<Config>, folder: Res<DataFolder>) {
    let (data, rules) = (folder.clone(), config.rules);
    catalogue.listing = Job::start(move || list(&data, rules));
}

fn take_listing(mut catalogue: ResMut<Catalogue>, mut notices: ResMut<Notices>, config: Res<Config>) {
    if let Some(Ok(maps)) = catalogue.listing.take() {
        if config.developer > 0 {
            notices.print(LineKind::Plain, &format!("{} maps listed", maps.len()));
        }
        catalogue.maps = maps;
    }
}

fn remember(
    (session, loading): (Res<Session>, Res<Loading>),
    saver: Res<Saver>,
    folder: Res<DataFolder>,
    mut remembered: Local<u32>,
) {
    let level = session.level();
    let is_new = std::mem::replace(&mut *remembered, session.load_number) != session.load_number;
    let Some(path) = level.map().sources.first().filter(|_| is_new).and_then(|path| std::path::absolute(path).ok())
    else {
        return;
    };
    let (name, summary) =
        (level.map().name.clone(), Some(summarise(level, &loading.theme, session.attempt.key().clone())));
    let zones = loading.options.zones.as_ref().and_then(|zones| std::path::absolute(zones).ok());
    let file = folder.played_maps();
    saver.save("the list of maps was", move || {
        let mut played = Played::read(&file);
        played.maps.insert(name.clone(), Listing { name, source: path, zones, summary });
        // A path that is not Unicode cannot be listed.
        serde_json::to_vec_pretty(&played).map_or(Ok(()), |json| write_atomic(&file, &json))
    });
}
