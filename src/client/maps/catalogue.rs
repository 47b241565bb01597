//! The list of every map, kept fresh in the background.

use super::loading::Loading;
use crate::client::platform::background::{Job, Saver};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::schedule::InAMap;
use crate::client::screen::{Console, Menu, Page};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Error;
use crate::library::{Index, Listing, Marks, list_maps};
use crate::runs::Course;
use crate::store::{MapSummary, PlayedMap, PlayedMaps};
use bevy::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Catalogue>()
        .add_systems(OnEnter(Menu::Open(Page::Maps)), (ask_for_listing, mark_finished))
        .add_systems(OnEnter(Console::Open), ask_for_listing)
        .add_systems(Update, (keep_listing, remember.in_set(InAMap)));
}

/// The community's lists are read only when something wants the catalogue, so they cost nothing at the start.
#[derive(Resource, Default)]
pub(crate) struct Catalogue {
    pub maps: Vec<Listing>,
    /// Nothing until the community's lists have been fetched.
    pub index: Option<Arc<Index>>,
    /// The names, in lower case, of the maps whose main track has a record.
    pub finished: BTreeSet<String>,
    /// Goes up with each new listing. It is 0 before the first.
    pub edition: u32,
    is_stale: bool,
    listing: Job<Listed>,
}

struct Listed {
    maps: Vec<Listing>,
    index: Result<Option<Index>, Error>,
}

impl Catalogue {
    pub fn names(&self) -> Vec<String> {
        self.maps.iter().map(|map| map.name.clone()).collect()
    }

    pub fn find(&self, name: &str) -> Option<&Listing> {
        self.maps.iter().find(|map| map.name.eq_ignore_ascii_case(name))
    }

    pub fn refresh(&mut self) {
        self.is_stale = true;
    }

    pub fn is_fresh(&self) -> bool {
        !self.is_stale && !self.listing.is_running()
    }

    pub fn marks(&self, favourites: &BTreeSet<String>) -> Marks {
        Marks { finished: self.finished.clone(), favourites: favourites.clone() }
    }
}

fn ask_for_listing(mut catalogue: ResMut<Catalogue>) {
    catalogue.refresh();
}

fn mark_finished(mut catalogue: ResMut<Catalogue>, records: Res<Records>) {
    let main_track = records.store.all().iter().filter(|record| record.outcome().course == Course::default());
    catalogue.finished = main_track.map(|record| record.map.to_lowercase()).collect();
}

fn keep_listing(
    (mut catalogue, mut notices): (ResMut<Catalogue>, ResMut<Notices>),
    (config, folder): (Res<Config>, Res<DataFolder>),
) {
    if std::mem::take(&mut catalogue.is_stale) {
        let (data, rules) = (folder.clone(), config.rules);
        catalogue.listing = Job::start(move || {
            let index = Index::open(&data);
            Ok(Listed { maps: list_maps(&data, index.as_ref().ok().and_then(Option::as_ref), rules), index })
        });
    }
    let Some(Ok(Listed { maps, index })) = catalogue.listing.take() else { return };
    if config.developer > 0 {
        notices.print(LineKind::Plain, &format!("{} maps listed", maps.len()));
    }
    catalogue.index = index.inspect_err(|error| notices.error(error)).ok().flatten().map(Arc::new);
    (catalogue.maps, catalogue.edition) = (maps, catalogue.edition + 1);
}

fn remember(
    (session, loading): (Res<Session>, Res<Loading>),
    (saver, folder): (Res<Saver>, Res<DataFolder>),
    mut remembered: Local<u32>,
) {
    let level = session.level();
    let is_new = std::mem::replace(&mut *remembered, session.load_number) != session.load_number;
    let file = level.map().sources.first().filter(|_| is_new);
    let Some(source) = file.and_then(|path| std::path::absolute(path).ok()) else { return };
    let summary = Some(MapSummary::of(level, &loading.theme, session.attempt.key().clone()));
    let zones = loading.options.zones.as_ref().and_then(|zones| std::path::absolute(zones).ok());
    let (data, map) = (folder.clone(), PlayedMap { name: level.map().name.clone(), source, zones, summary });
    saver.save("the list of maps was", move || PlayedMaps::remember(&data, map));
}
