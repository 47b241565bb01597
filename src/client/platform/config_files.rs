//! Saves the player's settings, and reloads each config file when it is saved.

use super::data_folder::DataFolder;
use super::file_watch::{FileStamps, FileWatch};
use super::saver::Saver;
use super::tasks::{Task, TaskResults, Tasks};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
use crate::settings::{Layer, Settings, save_edits};
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Dragging a slider makes an edit a frame. They are saved together once it has rested this long.
const SAVE_DELAY: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    let watching = (watch_new_files.run_if(resource_changed::<Config>), read_changed_files).chain();
    app.init_resource::<WatchedLayers>()
        .add_systems(First, load_preset)
        .add_systems(PreUpdate, watching.after(TaskResults))
        .add_systems(Last, save_kept_edits.after(bevy::window::ExitSystems));
}

/// Keeps the preset's layer filled from the preset that `cl_preset` names.
fn load_preset(mut config: ResMut<Config>, mut notices: ResMut<Notices>, mut loaded: Local<String>) {
    if config.cl_preset == *loaded {
        return;
    }
    loaded.clone_from(&config.cl_preset);
    let name = loaded.trim();
    let mut fresh = config.settings.clone();
    fresh.clear(Layer::Preset);
    let outcome = if name.is_empty() { Ok(Vec::new()) } else { fresh.apply_config(Layer::Preset, name.as_ref()) };
    notices.set_lasting_error(&Layer::Preset.to_string(), outcome.as_ref().err());
    if outcome.is_ok() {
        config.adopt(Layer::Preset, &fresh);
    }
}

fn save_kept_edits(
    mut config: ResMut<Config>,
    saver: Res<Saver>,
    folder: Res<DataFolder>,
    exits: MessageReader<AppExit>,
) {
    let is_due = config.last_edit.elapsed() >= SAVE_DELAY || !exits.is_empty();
    if is_due && !config.unsaved.is_empty() {
        let edits = std::mem::take(&mut config.unsaved);
        let path = folder.saved_settings();
        saver.save("your settings were not saved", move || save_edits(&path, &edits));
    }
}

#[derive(Resource, Default)]
struct WatchedLayers(BTreeMap<Layer, WatchedLayer>);

#[derive(Default)]
struct WatchedLayer {
    paths: Vec<PathBuf>,
    watch: FileWatch,
    /// A change that has been seen, and whose reading has not begun.
    unread: Option<FileStamps>,
    reading: Task,
}

/// One layer's files, read again.
struct Reading {
    layer: Layer,
    settings: Settings,
    /// What the files printed.
    outcome: Result<Vec<String>>,
    files: FileStamps,
    /// When the player had last changed a setting, as the reading began.
    last_edit: Instant,
}

fn files_of(settings: &Settings, layer: Layer) -> Vec<PathBuf> {
    let of_this_layer = settings.files().iter().filter(|(file_layer, _)| *file_layer == layer);
    of_this_layer.map(|(_, path)| path.clone()).collect()
}

fn watch_new_files(mut layers: ResMut<WatchedLayers>, config: Res<Config>) {
    for &(layer, _) in config.settings.files() {
        let paths = files_of(&config.settings, layer);
        let watched = layers.0.entry(layer).or_default();
        if watched.paths != paths {
            *watched = WatchedLayer { watch: FileWatch::new(FileStamps::of(paths.clone())), paths, ..default() };
        }
    }
}

fn read_changed_files(mut layers: ResMut<WatchedLayers>, config: Res<Config>, tasks: Res<Tasks>, saver: Res<Saver>) {
    for (&layer, watched) in &mut layers.0 {
        if let Some(files) = watched.watch.changed() {
            watched.unread = Some(files);
        }
        // Reading the player's file before every edit is saved in it would undo those edits.
        if layer == Layer::UserConfig && !config.unsaved.is_empty() {
            continue;
        }
        let Some(before) = watched.unread.take() else { continue };
        let mut settings = config.settings.clone();
        let last_edit = config.last_edit;
        let saves = saver.saves_so_far();
        let read = move |_: &_| {
            saves.wait();
            let outcome = settings.reload(layer);
            let files = FileStamps::of(files_of(&settings, layer)).since(&before);
            Ok(Reading { layer, settings, outcome, files, last_edit })
        };
        watched.reading = tasks.start(read, adopt_reading);
    }
}

fn adopt_reading(
    In(reading): In<Reading>,
    mut layers: ResMut<WatchedLayers>,
    mut config: ResMut<Config>,
    mut notices: ResMut<Notices>,
) {
    let layer = reading.layer;
    let watched = layers.0.entry(layer).or_default();
    let misses_an_edit = layer == Layer::UserConfig && reading.last_edit != config.last_edit;
    if misses_an_edit {
        watched.unread = Some(reading.files);
        return;
    }
    let file = reading.files.newest();
    watched.paths = files_of(&reading.settings, layer);
    watched.watch = FileWatch::new(reading.files);
    notices.set_lasting_error(&layer.to_string(), reading.outcome.as_ref().err());
    let Ok(output) = reading.outcome else { return };
    for line in &output {
        notices.print(LineKind::Plain, line);
    }
    let before = config.settings.clone();
    let overridden = config.adopt(layer, &reading.settings);
    // The game's own saves change the player's file too, and are no news.
    if layer != Layer::UserConfig || !before.has_same_values(&config.settings) {
        let from = if layer.to_string().ends_with(&file) { String::new() } else { format!(" from {file}") };
        notices.show(format!("Reloaded {layer}{from}: {}", config.settings.changes_since(&before)));
    }
    for notice in overridden {
        notices.show(notice);
    }
}
