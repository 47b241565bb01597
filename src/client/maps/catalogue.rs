//! The list of every map with the player's bests, kept fresh in the background.

use super::loading::Loading;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::{LevelChanged, Session};
use crate::client::screen::{Console, Menu, Page};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Error;
use crate::game::Level;
use crate::library::{Index, Listing, Marks, Origin, list_maps};
use crate::map;
use crate::runs::Course;
use crate::settings::Rules;
use crate::store::{self, MapSummary, PlayedMap, PlayedMaps, Record, RecordStore};
use bevy::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Catalogue>()
        .add_observer(remember_played_map)
        .add_systems(OnEnter(Menu::Open(Page::Maps)), ask_for_listing)
        .add_systems(OnEnter(Console::Open), ask_for_listing)
        .add_systems(Update, list_if_asked);
}

/// The community's lists are read only when something wants the catalogue, so they cost nothing at the start.
#[derive(Resource, Default)]
pub(crate) struct Catalogue {
    pub maps: Vec<Listing>,
    /// Nothing until the community's lists have been fetched.
    pub index: Option<Arc<Index>>,
    pub times: MainTrackTimes,
    /// Goes up with each new listing. It is 0 before the first.
    pub edition: u32,
    is_asked_for: bool,
    listing: Task,
}

/// How the player has fared on each map's main track, by the map's name in lower case.
#[derive(Default)]
pub(crate) struct MainTrackTimes {
    /// The maps that have been finished, under any rules.
    pub finished: BTreeSet<String>,
    /// The best time, under the rules that the map is listed with.
    pub bests: HashMap<String, f64>,
}

/// The catalogue has been read afresh.
#[derive(Event)]
pub(super) struct CatalogueListed;

struct Listed {
    maps: Vec<Listing>,
    index: Option<Index>,
    times: MainTrackTimes,
    faults: Vec<Error>,
}

impl Catalogue {
    pub fn names(&self) -> Vec<String> {
        self.maps.iter().map(|map| map.name.clone()).collect()
    }

    pub fn find(&self, name: &str) -> Option<&Listing> {
        self.maps.iter().find(|map| map.name.eq_ignore_ascii_case(name))
    }

    /// A listing that is under way may have missed what the caller has in mind, so it is begun again.
    pub fn refresh(&mut self) {
        self.is_asked_for = true;
        self.listing = Task::default();
    }

    pub fn marks(&self, favourites: &BTreeSet<String>) -> Marks {
        Marks { finished: self.times.finished.clone(), favourites: favourites.clone() }
    }
}

fn ask_for_listing(mut catalogue: ResMut<Catalogue>) {
    catalogue.refresh();
}

fn list_if_asked(
    mut catalogue: ResMut<Catalogue>,
    config: Res<Config>,
    folder: Res<DataFolder>,
    saver: Res<Saver>,
    tasks: Res<Tasks>,
) {
    if !catalogue.is_asked_for {
        return;
    }
    let data = folder.0.clone();
    let rules = config.rules;
    let saves = saver.saves_so_far();
    let work = move |_: &_| {
        saves.wait();
        Ok(list(&data, rules))
    };
    catalogue.is_asked_for = false;
    catalogue.listing = tasks.start(work, take_listing);
}

fn list(data: &store::DataFolder, rules: Rules) -> Listed {
    let mut faults = Vec::new();
    let index = Index::open(data).unwrap_or_else(|fault| {
        faults.push(fault);
        None
    });
    let maps = list_maps(data, index.as_ref(), rules);
    let times = main_track_times(data, &maps, &mut faults);
    Listed { maps, index, times, faults }
}

fn main_track_times(data: &store::DataFolder, maps: &[Listing], faults: &mut Vec<Error>) -> MainTrackTimes {
    let mut times = MainTrackTimes::default();
    for map in maps.iter().filter(|map| RecordStore::has_any_of(data, &map.name)) {
        let (mut store, record_faults) = RecordStore::open(data, &map.name);
        faults.extend(record_faults);
        // A shipped map is listed under today's physics before it has been opened under them.
        if map.origin == Origin::BuiltIn
            && store.all().iter().any(Record::awaits_todays_physics)
            && let Ok(shipped) = map::load(&map.source, &data.with_player_files(default()))
        {
            faults.extend(store.carry_over(&Level::new(shipped)));
        }
        if store.all().iter().any(|record| record.outcome().course == Course::default()) {
            times.finished.insert(map.key().to_owned());
        }
        if let Some(summary) = &map.summary
            && let Some(best) = store.best(&summary.key, Course::default())
        {
            times.bests.insert(map.key().to_owned(), best.outcome().seconds);
        }
    }
    times
}

fn take_listing(
    In(listed): In<Listed>,
    mut catalogue: ResMut<Catalogue>,
    mut notices: ResMut<Notices>,
    config: Res<Config>,
    mut commands: Commands,
) {
    for fault in &listed.faults {
        notices.error(fault);
    }
    if config.developer > 0 {
        notices.print(LineKind::Plain, &format!("{} maps listed", listed.maps.len()));
    }
    catalogue.maps = listed.maps;
    catalogue.index = listed.index.map(Arc::new);
    catalogue.times = listed.times;
    catalogue.edition += 1;
    commands.trigger(CatalogueListed);
}

fn remember_played_map(
    _: On<LevelChanged>,
    session: Res<Session>,
    loading: Res<Loading>,
    saver: Res<Saver>,
    folder: Res<DataFolder>,
) {
    let level = session.level();
    // A shipped map has no file, and is always listed.
    let Some(Ok(source)) = level.map().sources.first().map(std::path::absolute) else { return };
    let played = PlayedMap {
        name: level.map().name.clone(),
        source,
        zones: loading.options.zones.as_ref().and_then(|zones| std::path::absolute(zones).ok()),
        summary: Some(MapSummary::of(level, &loading.theme, session.attempt.key().clone())),
    };
    let data = folder.0.clone();
    saver.save("the list of maps was not saved", move || PlayedMaps::remember(&data, played));
}
