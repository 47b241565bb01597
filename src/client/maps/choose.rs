//! Turning what was typed after `map`, or picked in a file dialog, into a map to open or to offer.

use super::catalogue::{Catalogue, CatalogueListed};
use super::loading::OpenMap;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Shell;
use crate::client::shell::notices::Notices;
use crate::library::{Listing, Marks, Query, megabytes};
use crate::settings::Action;
use crate::workbench::generate::CourseName;
use bevy::prelude::*;
use std::path::{Path, PathBuf};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapSearch>().add_observer(open_typed_name);
}

#[derive(Resource, Default)]
pub(crate) struct MapSearch {
    /// What the map list shows.
    pub query: Query,
    /// The name that was typed, while the catalogue is being read.
    typed_name: Option<String>,
    dialog: Task,
}

impl MapSearch {
    /// The system's own dialog. Wayland delivers no dropped files, so there it is the only way to point at one.
    pub fn pick_file(&mut self, tasks: &Tasks) {
        if self.dialog.is_running() {
            return;
        }
        let dialog = rfd::FileDialog::new()
            .set_title("Open a map")
            .add_filter("Maps", &["bsp", "bz2", "vmf", "map", "ron"])
            .add_filter("All files", &["*"]);
        self.dialog = tasks.start(move |_| Ok(dialog.pick_file()), open_picked_file);
    }
}

fn open_picked_file(In(file): In<Option<PathBuf>>, mut shell: Shell) {
    match file {
        Some(file) => shell.order(Action::Map(file.to_string_lossy().into_owned())),
        None => shell.notices.show("No file was chosen. `map PATH` in the console opens one too"),
    }
}

pub(crate) fn open_map(
    In(typed): In<String>,
    mut search: ResMut<MapSearch>,
    mut catalogue: ResMut<Catalogue>,
    mut commands: Commands,
) {
    let path = Path::new(&typed);
    if path.components().count() > 1 || path.is_file() || CourseName::parse(&typed).is_some() {
        search.typed_name = None;
        search.query.words.clear();
        commands.trigger(OpenMap { map: typed.into(), ..default() });
    } else {
        search.typed_name = Some(typed);
        catalogue.refresh();
    }
}

/// The map of that very name, or else the only installed one that has it in its name, or else all that do.
fn matching_maps<'a>(catalogue: &'a Catalogue, typed: &str) -> Vec<&'a Listing> {
    if let Some(exact) = catalogue.find(typed) {
        return vec![exact];
    }
    let query = Query { words: typed.to_owned(), ..default() };
    let indices = query.find(&catalogue.maps, &Marks::default());
    let found: Vec<&Listing> = indices.into_iter().map(|index| &catalogue.maps[index]).collect();
    let installed: Vec<&Listing> = found.iter().copied().filter(|map| map.is_installed()).collect();
    if installed.len() == 1 { installed } else { found }
}

fn open_typed_name(
    _: On<CatalogueListed>,
    mut search: ResMut<MapSearch>,
    catalogue: Res<Catalogue>,
    mut screen: Screen,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let Some(typed) = search.typed_name.take() else { return };
    let found = matching_maps(&catalogue, &typed);
    let request = match found[..] {
        // The loader says what is wrong with a name that matches nothing.
        [] => OpenMap { map: typed.into(), ..default() },
        [map] if map.is_installed() => OpenMap { map: map.source.clone(), zones: map.zone_file.clone(), ..default() },
        _ => {
            notices.show(describe_choice(&found, &typed));
            search.query = Query { words: typed, ..default() };
            return screen.open(Page::Maps);
        }
    };
    search.query.words.clear();
    commands.trigger(request);
}

fn describe_choice(found: &[&Listing], typed: &str) -> String {
    match found {
        [Listing { name, download_bytes: Some(bytes), .. }] => {
            format!("{name} is not installed. Enter downloads it ({})", megabytes(*bytes))
        }
        _ => format!("{} maps match `{typed}`", found.len()),
    }
}
