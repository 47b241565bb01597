//! Turning what was typed after `map`, or picked in a file dialog, into a map to open or to offer.

use super::catalogue::Catalogue;
use super::loading::{Loading, Purpose};
use crate::client::platform::background::Job;
use crate::client::play::session::Session;
use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::RacedGhost;
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Shell;
use crate::library::{Listing, Marks, Query, megabytes};
use crate::settings::Action;
use bevy::prelude::*;
use std::path::{Path, PathBuf};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapSearch>().add_systems(PreUpdate, (open_picked_file, open_wanted));
}

#[derive(Resource, Default)]
pub(crate) struct MapSearch {
    /// What the map list shows.
    pub query: Query,
    /// What was typed, while the catalogue is being read.
    wanted: Option<String>,
    dialog: Job<Option<PathBuf>>,
}

impl MapSearch {
    /// The system's own dialog. Wayland delivers no dropped files, so there it is the only way to point at one.
    pub fn pick_file(&mut self) {
        if !self.dialog.is_running() {
            let dialog = rfd::FileDialog::new().set_title("Open a map");
            let dialog =
                dialog.add_filter("Maps", &["bsp", "bz2", "vmf", "map", "ron"]).add_filter("All files", &["*"]);
            self.dialog = Job::start(move || Ok(dialog.pick_file()));
        }
    }
}

fn open_picked_file(mut search: ResMut<MapSearch>, mut shell: Shell) {
    match search.dialog.take() {
        Some(Ok(Some(file))) => shell.order(Action::Map(file.to_string_lossy().into_owned())),
        Some(_) => shell.notices.show("No file was chosen. `map PATH` in the console opens one too"),
        None => {}
    }
}

pub(crate) fn open_map(In(typed): In<String>, mut search: ResMut<MapSearch>, mut catalogue: ResMut<Catalogue>) {
    if !is_path(&typed) {
        catalogue.refresh();
    }
    search.wanted = Some(typed);
}

fn is_path(typed: &str) -> bool {
    Path::new(typed).components().count() > 1 || Path::new(typed).is_file()
}

/// The map of that very name, or else the only installed one that has it in its name, or else all that do.
fn matches<'a>(catalogue: &'a Catalogue, typed: &str) -> Vec<&'a Listing> {
    let found = Query { words: typed.to_owned(), ..default() }.find(&catalogue.maps, &Marks::default());
    let found = found.into_iter().map(|index| &catalogue.maps[index]);
    match (catalogue.find(typed), &found.clone().filter(|map| map.is_installed()).collect::<Vec<_>>()[..]) {
        (Some(only), _) | (None, &[only]) => vec![only],
        _ => found.collect(),
    }
}

fn open_wanted(
    (mut search, catalogue): (ResMut<MapSearch>, Res<Catalogue>),
    (mut loading, mut raced, mut bot): (ResMut<Loading>, ResMut<RacedGhost>, ResMut<Bot>),
    session: Option<ResMut<Session>>,
    (mut screen, mut shell): (Screen, Shell),
) {
    let Some(typed) = search.wanted.take_if(|typed| catalogue.is_fresh() || is_path(typed)) else { return };
    let found = if is_path(&typed) { Vec::new() } else { matches(&catalogue, &typed) };
    let (source, zones) = match found[..] {
        // The loader says what is wrong with a name that matches nothing.
        [] => (typed.into(), None),
        [map] if map.is_installed() => (map.source.clone(), map.zone_file.clone()),
        _ => {
            shell.notices.show(match found[..] {
                [Listing { name, download_bytes: Some(bytes), .. }] => {
                    format!("{name} is not installed. Enter downloads it ({})", megabytes(*bytes))
                }
                _ => format!("{} maps match `{typed}`", found.len()),
            });
            search.query = Query { words: typed, ..default() };
            return screen.open(Page::Maps);
        }
    };
    search.query.words.clear();
    loading.fatal = None;
    raced.race(None, &mut bot);
    session.into_iter().for_each(|mut session| session.attempt.abandon_run());
    loading.begin(source, Purpose::Play(zones), &shell.config);
}
