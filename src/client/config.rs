//! The settings in force: running console commands against them, saving them, and reloading their files.

use super::app::DataFolder;
use super::background::{Job, Saver, Snapshot, Watch};
use super::notices::{Notices, Tone};
use crate::files::Error;
use crate::settings::{Action, Edit, Effects, Key, Layer, Preferences, Rules, Settings, save_edits};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Dragging a slider makes an edit a frame. They are saved together once it has rested this long.
const SAVE_DELAY: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Order>()
        .init_resource::<LiveFiles>()
        .add_systems(PreUpdate, reload_changed_files)
        .add_systems(Last, save_kept_edits.after(bevy::window::ExitSystems));
}

/// An action that a key, the console or a menu asked for. Each feature picks out its own.
#[derive(Message, Deref)]
pub struct Order(pub Action);

/// Dereferences to the preferences.
#[derive(Resource, Deref)]
pub struct Config {
    #[deref]
    preferences: Preferences,
    pub(super) rules: Rules,
    pub(super) settings: Settings,
    unsaved: Vec<Edit>,
    last_edit: Instant,
}

impl Config {
    pub(super) fn new(settings: Settings) -> Self {
        let (preferences, rules) = (settings.preferences(), settings.rules());
        Self { preferences, rules, settings, unsaved: Vec::new(), last_edit: Instant::now() }
    }

    /// Takes one layer from settings that were read on another thread.
    pub(super) fn adopt(&mut self, layer: Layer, from: &Settings) -> Vec<String> {
        let overridden = self.settings.adopt(layer, from);
        self.refresh();
        overridden
    }

    fn refresh(&mut self) {
        (self.preferences, self.rules) = (self.settings.preferences(), self.settings.rules());
    }

    /// The first key that runs exactly `commands`.
    pub(super) fn key_for(&self, commands: &str) -> Option<Key> {
        Key::all().find(|&key| self.settings.bind(key) == Some(commands))
    }
}

/// The one way to run commands and change settings.
#[derive(SystemParam)]
pub struct Shell<'w> {
    pub(super) config: ResMut<'w, Config>,
    pub(super) notices: ResMut<'w, Notices>,
    orders: MessageWriter<'w, Order>,
}

impl Shell<'_> {
    /// Runs a line as if typed. Its changes to preferences, binds and aliases are kept between runs, as in Source.
    pub fn type_line(&mut self, line: &str) {
        let effects = self.config.settings.run_line(line);
        effects.edits.iter().filter(|edit| edit.is_kept()).for_each(|edit| self.keep(edit));
        self.carry_out(effects);
    }

    pub(super) fn key(&mut self, key: Key, pressed: bool) {
        let effects = self.config.bypass_change_detection().settings.run_key(key, pressed);
        for edit in &effects.edits {
            if let Edit::Cvar(name, value) = edit {
                self.notices.flash(format!("{name} {value}"));
            }
        }
        self.carry_out(effects);
    }

    pub(super) fn order(&mut self, action: Action) {
        self.orders.write(Order(action));
    }

    /// Makes a change from a menu.
    pub(super) fn edit(&mut self, edit: Edit) {
        if edit.is_kept() {
            self.keep(&edit);
        } else {
            self.config.settings.apply(Layer::Console, &edit);
        }
        self.config.refresh();
    }

    fn keep(&mut self, edit: &Edit) {
        let notice = self.config.settings.keep(edit);
        if let Some(notice) = notice.filter(|notice| self.notices.toasts.iter().all(|toast| toast.text != *notice)) {
            self.notices.show(notice);
        }
        self.config.unsaved.push(edit.clone());
        self.config.last_edit = Instant::now();
    }

    fn carry_out(&mut self, effects: Effects) {
        if effects.edits.iter().any(|edit| matches!(edit, Edit::Cvar(..) | Edit::Reset(_))) {
            self.config.refresh();
        }
        for line in effects.output.iter().chain(&effects.skipped_notice(&self.config.settings)) {
            self.notices.print(Tone::Plain, line);
        }
        effects.errors.iter().for_each(|error| self.notices.error(error));
        self.orders.write_batch(effects.actions.into_iter().map(Order));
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
    watch: Watch,
    reading: Job<Reading>,
    /// How many saves had been begun when the reading began, if all were done.
    saves_before: Option<u32>,
}

struct Reading {
    settings: Settings,
    outcome: Result<Vec<String>, Error>,
    files: Snapshot,
}

fn files_of(settings: &Settings, layer: Layer) -> Vec<std::path::PathBuf> {
    settings.files().iter().filter(|(of, _)| *of == layer).map(|(_, path)| path.clone()).collect()
}

fn read_again(mut settings: Settings, layer: Layer, before: Snapshot) -> Job<Reading> {
    Job::start(move || {
        let outcome = settings.reload(layer);
        Ok(Reading { files: Snapshot::of(files_of(&settings, layer)).since(&before), settings, outcome })
    })
}

fn reload_changed_files(mut live: ResMut<LiveFiles>, mut config: ResMut<Config>, mut notices: ResMut<Notices>) {
    let all_saved = (config.unsaved.is_empty() && Arc::strong_count(&live.saving) == 1).then_some(live.saves);
    if config.is_changed() {
        for &(layer, _) in config.settings.files() {
            let (paths, live) = (files_of(&config.settings, layer), live.layers.entry(layer).or_default());
            if live.paths != paths {
                *live = LiveLayer { watch: Watch::start(Snapshot::of(paths.clone())), paths, ..default() };
            }
        }
    }
    for (&layer, live) in &mut live.layers {
        // The player's file is behind the menu until every edit is saved, and reading it then would undo them.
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
        (live.paths, live.watch) = (files_of(&reading.settings, layer), Watch::start(reading.files));
        notices.stand(&layer.to_string(), reading.outcome.as_ref().err());
        let Ok(output) = reading.outcome else { continue };
        output.iter().for_each(|line| notices.print(Tone::Plain, line));
        let before = config.settings.clone();
        let overridden = config.adopt(layer, &reading.settings);
        if layer != Layer::UserConfig || !before.has_same_values(&config.settings) {
            notices.show(format!("Reloaded {layer}"));
        }
        overridden.into_iter().for_each(|notice| notices.show(notice));
    }
}
