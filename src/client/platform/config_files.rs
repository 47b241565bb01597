//! Saves the player's settings, and reloads each config file when it is saved.

use super::background::{FileStamps, FileWatch, Job, Saver};
use super::data_folder::DataFolder;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Error;
use crate::settings::{Layer, Settings, save_edits};
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// Dragging a slider makes an edit a frame. They are saved together once it has rested this long.
const SAVE_DELAY: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LiveFiles>()
        .add_systems(First, load_preset)
        .add_systems(PreUpdate, reload_changed_files)
        .add_systems(Last, save_kept_edits.after(bevy::window::ExitSystems));
}

/// Keeps the preset's layer filled from the preset that `cl_preset` names.
fn load_preset(mut config: ResMut<Config>, mut notices: ResMut<Notices>, mut loaded: Local<String>) {
    if config.cl_preset == *loaded {
        return;
    }
    loaded.clone_from(&config.cl_preset);
    let (mut fresh, name) = (config.settings.clone(), loaded.trim());
    fresh.clear(Layer::Preset);
    let outcome = if name.is_empty() { Ok(Vec::new()) } else { fresh.apply_config(Layer::Preset, name.as_ref()) };
    notices.set_lasting_error(&Layer::Preset.to_string(), outcome.as_ref().err());
    if outcome.is_ok() {
        config.adopt(Layer::Preset, &fresh);
    }
}

fn save_kept_edits(
    mut config: ResMut<Config>,
    mut live: ResMut<LiveFiles>,
    (saver, folder): (Res<Saver>, Res<DataFolder>),
    exits: MessageReader<AppExit>,
) {
    if !config.unsaved.is_empty() && (config.last_edit.elapsed() >= SAVE_DELAY || !exits.is_empty()) {
        let edits = std::mem::take(&mut config.unsaved);
        let (saving, path) = (live.saving.clone(), folder.saved_settings());
        saver.save("your settings were", move || {
            let _until_written = saving;
            save_edits(&path, &edits)
        });
        live.saves += 1;
    }
}

#[derive(Resource, Default)]
struct LiveFiles {
    layers: BTreeMap<Layer, LiveLayer>,
    /// Each save under way holds a clone.
    saving: Arc<()>,
    saves: u32,
}

#[derive(Default)]
struct LiveLayer {
    paths: Vec<std::path::PathBuf>,
    watch: FileWatch,
    reading: Job<Reading>,
    /// The count of saves when the reading began, or `None` if one was under way. A reading is stale if it has changed.
    saves_before: Option<u32>,
}

struct Reading {
    settings: Settings,
    outcome: Result<Vec<String>, Error>,
    files: FileStamps,
}

fn files_of(settings: &Settings, layer: Layer) -> Vec<std::path::PathBuf> {
    settings.files().iter().filter(|(of, _)| *of == layer).map(|(_, path)| path.clone()).collect()
}

fn read_again(mut settings: Settings, layer: Layer, before: FileStamps) -> Job<Reading> {
    Job::start(move || {
        let outcome = settings.reload(layer);
        Ok(Reading { files: FileStamps::of(files_of(&settings, layer)).since(&before), settings, outcome })
    })
}

fn reload_changed_files(mut live: ResMut<LiveFiles>, mut config: ResMut<Config>, mut notices: ResMut<Notices>) {
    let all_saved = (config.unsaved.is_empty() && Arc::strong_count(&live.saving) == 1).then_some(live.saves);
    if config.is_changed() {
        for &(layer, _) in config.settings.files() {
            let (paths, live) = (files_of(&config.settings, layer), live.layers.entry(layer).or_default());
            if live.paths != paths {
                *live = LiveLayer { watch: FileWatch::start(FileStamps::of(paths.clone())), paths, ..default() };
            }
        }
    }
    for (&layer, live) in &mut live.layers {
        // Reading the player's file before every edit is saved in it would undo those edits.
        if layer == Layer::UserConfig && all_saved.is_none() {
            continue;
        }
        if let Some(files) = live.watch.changed() {
            (live.reading, live.saves_before) = (read_again(config.settings.clone(), layer, files), all_saved);
        }
        let Some(Ok(reading)) = live.reading.take() else { continue };
        if layer == Layer::UserConfig && live.saves_before != all_saved {
            (live.reading, live.saves_before) = (read_again(config.settings.clone(), layer, reading.files), all_saved);
            continue;
        }
        let file = reading.files.newest();
        (live.paths, live.watch) = (files_of(&reading.settings, layer), FileWatch::start(reading.files));
        notices.set_lasting_error(&layer.to_string(), reading.outcome.as_ref().err());
        let Ok(output) = reading.outcome else { continue };
        output.iter().for_each(|line| notices.print(LineKind::Plain, line));
        let before = config.settings.clone();
        let overridden = config.adopt(layer, &reading.settings);
        if layer != Layer::UserConfig || !before.has_same_values(&config.settings) {
            let from = if layer.to_string().ends_with(&file) { String::new() } else { format!(" from {file}") };
            notices.show(format!("Reloaded {layer}{from}: {}", config.settings.changes_since(&before)));
        }
        overridden.into_iter().for_each(|notice| notices.show(notice));
    }
}
