//! The one way to open a map, or to load the open one again: trigger [`OpenMap`] or [`ReloadMap`].
//!
//! The map is read in a task. Whatever was open stays open until that has succeeded, and the rest of the client then
//! observes [`MapClosing`], [`MapOpened`] and [`LevelChanged`].

use super::reading::{LoadedMap, MapReader};
use crate::board::Remote;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::file_watch::{FileStamps, FileWatch};
use crate::client::platform::saver::Saver;
use crate::client::platform::tasks::{Task, TaskResults, Tasks, discard};
use crate::client::play::controls::Controls;
use crate::client::play::positions::restore_practice;
use crate::client::play::records::Records;
use crate::client::play::rules::with_map_cvars;
use crate::client::play::session::{LevelChanged, MapClosing, MapOpened, Relocated, Session};
use crate::client::render::Uploader;
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::viewer::Viewer;
use crate::client::screen::{Activity, MapLoad, Page, Screen, StateSwitch};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::{LoadOptions, Scenery, Theme};
use crate::runs::Attempt;
use crate::settings::Layer;
use crate::store::{KeptPractice, RecordStore};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// What an error in the open map's files is kept under while it stays on screen.
const ERROR_SUBJECT: &str = "the open map";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (reload_when_saved, show_loading_screen).chain().after(TaskResults));
}

/// Apart from the plugin, so that the first map can begin to load before the window and the GPU are set up.
pub(crate) fn add_observers(app: &mut App) {
    app.add_observer(open_map).add_observer(reload_map);
}

/// Opens a map in place of the open one, and of any that is still loading.
#[derive(Event, Default)]
pub(crate) struct OpenMap {
    /// A name or a path.
    pub map: PathBuf,
    /// A zone file, in place of the map's own zones.
    pub zones: Option<PathBuf>,
    /// A run to watch there.
    pub replay: Option<Arc<GhostRun>>,
    /// Set for the map that the game starts with, which may load behind the map list.
    pub leaves_menu_open: bool,
    /// For a map named on the command line: its failure is put here, and ends the program.
    pub fatal_error: Option<Arc<OnceLock<Error>>>,
    /// The map, if the caller has loaded it already.
    pub loaded: Option<(Arc<Level>, Scenery)>,
}

/// Loads the open map again, with no loading screen.
#[derive(Event, Clone)]
pub(crate) enum ReloadMap {
    /// One of its files has been saved. They are given as they were when that was seen.
    FilesChanged(FileStamps),
    /// The player has saved zones of their own for it.
    ZonesSaved,
    /// The player has joined or left a server, or its course has changed.
    ServerCourseChanged,
    /// The editor has saved it. For a Hammer map, it names the file of the ramps that are to be added from now on.
    Edited { additions: Option<PathBuf> },
}

#[derive(Resource)]
pub(crate) struct Loading {
    /// How maps are loaded. `zones` is the zone file of the open map.
    pub options: LoadOptions,
    /// The open map's theme.
    pub theme: Theme,
    /// A game with no window has none.
    uploader: Option<Uploader>,
    /// Whether the map list lacks a picture of the open map.
    pub lacks_picture: bool,
    task: Task,
    /// The name on the loading screen. A reload has none.
    title: Option<String>,
    watch: FileWatch,
    /// The open map's warnings, which a reload does not repeat.
    warnings: Vec<String>,
}

impl Loading {
    pub fn new(options: LoadOptions, uploader: Option<Uploader>) -> Self {
        Self {
            options,
            theme: default(),
            uploader,
            lacks_picture: false,
            task: default(),
            title: None,
            watch: default(),
            warnings: default(),
        }
    }

    pub fn is_idle(&self) -> bool {
        !self.task.is_running()
    }

    /// The name of the map being opened, and how far it has come.
    pub fn progress(&self) -> Option<(String, f32)> {
        let share_done = self.task.progress()?;
        Some((self.title.clone()?, share_done))
    }
}

/// What it takes to begin loading.
#[derive(SystemParam)]
struct Starter<'w> {
    loading: ResMut<'w, Loading>,
    config: Res<'w, Config>,
    folder: Res<'w, DataFolder>,
    saver: Res<'w, Saver>,
    tasks: Res<'w, Tasks>,
}

impl Starter<'_> {
    fn reader(&self, map: PathBuf, zones: Option<PathBuf>) -> MapReader {
        let server = Remote::new(&self.config.net_server).ok();
        let options = LoadOptions {
            zones,
            game_folders: self.config.fs_game_folders.clone(),
            served_courses: server.map(|server| server.course_folder(&self.folder)),
            ..self.loading.options.clone()
        };
        MapReader {
            map,
            options,
            loaded: None,
            uploader: self.loading.uploader.clone(),
            settings: self.config.settings.clone(),
            data: self.folder.0.clone(),
            saves: self.saver.saves_so_far(),
        }
    }
}

fn open_map(mut event: On<OpenMap>, mut starter: Starter) {
    let mut request = std::mem::take(event.event_mut());
    let mut reader = starter.reader(request.map.clone(), request.zones.clone());
    reader.options.additions = None;
    reader.loaded = request.loaded.take();
    starter.loading.title = Some(request.map.file_name().unwrap_or_default().to_string_lossy().into_owned());
    starter.loading.task = starter.tasks.start(move |job| Ok((request, reader.read(job))), finish_opening);
}

fn reload_map(cause: On<ReloadMap>, session: Res<Session>, mut starter: Starter) {
    let is_leaving_the_map = starter.loading.progress().is_some();
    if is_leaving_the_map {
        return;
    }
    let cause = cause.event().clone();
    if let ReloadMap::Edited { additions } = &cause {
        starter.loading.options.additions.clone_from(additions);
    }
    // The player's own zones count only if no other file is named.
    let zones = if matches!(cause, ReloadMap::ZonesSaved) { None } else { starter.loading.options.zones.clone() };
    let reader = starter.reader(session.source.clone(), zones);
    starter.loading.title = None;
    starter.loading.task = starter.tasks.start(move |job| Ok((cause, reader.read(job))), finish_reloading);
}

fn reload_when_saved(mut loading: ResMut<Loading>, mut commands: Commands) {
    if loading.is_idle()
        && let Some(files) = loading.watch.changed()
    {
        commands.trigger(ReloadMap::FilesChanged(files));
    }
}

fn show_loading_screen(loading: Res<Loading>, mut map_load: StateSwitch<MapLoad>) {
    let wanted = if loading.progress().is_some() { MapLoad::Loading } else { MapLoad::Idle };
    if map_load.get() != wanted {
        map_load.set(wanted);
    }
}

/// What it takes to put a loaded map in place.
#[derive(SystemParam)]
struct Installer<'w, 's> {
    loading: ResMut<'w, Loading>,
    config: ResMut<'w, Config>,
    controls: ResMut<'w, Controls>,
    screen: Screen<'w>,
    notices: ResMut<'w, Notices>,
    commands: Commands<'w, 's>,
}

fn finish_opening(
    In((request, loaded)): In<(OpenMap, Result<LoadedMap>)>,
    old_session: Option<Res<Session>>,
    mut installer: Installer,
) {
    let mut loaded = match loaded {
        Ok(loaded) => loaded,
        Err(error) => return installer.fail_to_open(request, error, old_session.is_some()),
    };
    if old_session.is_some() {
        installer.commands.trigger(MapClosing);
    }
    if !request.leaves_menu_open {
        installer.screen.resume();
    }
    installer.adopt_settings(&loaded);
    let practice = std::mem::take(&mut loaded.practice);
    installer.begin_session(request, &loaded.level, practice, loaded.records.clone());
    installer.loading.options.additions = None;
    installer.loading.warnings.clear();
    installer.report_warnings(&loaded);
    installer.show(loaded);
    if let Some(old_session) = old_session {
        installer.discard_last(old_session.level().clone());
    }
}

fn finish_reloading(
    In((cause, loaded)): In<(ReloadMap, Result<LoadedMap>)>,
    mut session: ResMut<Session>,
    mut installer: Installer,
) {
    let mut loaded = match loaded {
        Ok(loaded) => loaded,
        Err(error) => return installer.notices.set_lasting_error(ERROR_SUBJECT, Some(&error)),
    };
    if let ReloadMap::FilesChanged(before) = &cause {
        loaded.files = loaded.files.since(before);
    }
    installer.adopt_settings(&loaded);
    let old_level = session.level().clone();
    session.move_to(loaded.level.clone());
    match cause {
        ReloadMap::ServerCourseChanged => installer.restart_on_the_new_course(&mut session),
        ReloadMap::Edited { .. } => {}
        _ => installer.announce_reload(&old_level, &loaded),
    }
    // Only a reload tells of warnings on screen, for the map's author. `gaps.rs` tells a player what matters to them.
    let have_warnings_changed = installer.report_warnings(&loaded);
    if have_warnings_changed && !loaded.warnings.is_empty() {
        let count = loaded.warnings.len();
        installer.notices.show(format!("The map's warnings have changed: the console has all {count}"));
    }
    installer.show(loaded);
    installer.discard_last(old_level);
}

impl Installer<'_, '_> {
    fn fail_to_open(&mut self, request: OpenMap, error: Error, has_open_map: bool) {
        if let Some(fatal_error) = request.fatal_error {
            _ = fatal_error.set(error);
            self.commands.write_message(AppExit::error());
            return;
        }
        self.notices.error(&error);
        if !has_open_map && self.screen.page().is_none() {
            self.screen.open(Page::Maps);
        }
    }

    fn adopt_settings(&mut self, loaded: &LoadedMap) {
        for fault in &loaded.faults {
            self.notices.error(fault);
        }
        self.notices.set_lasting_error(ERROR_SUBJECT, None);
        self.config.adopt(Layer::UserMapConfig, &loaded.settings);
    }

    fn begin_session(&mut self, request: OpenMap, level: &Arc<Level>, practice: KeptPractice, records: RecordStore) {
        let mut attempt = Attempt::new(level.clone(), self.config.rules);
        restore_practice(&mut attempt, practice, &mut self.notices);
        let session = Session::new(attempt, request.map);
        self.controls.snap(session.simulation().view());
        self.commands.insert_resource(session);
        self.commands.insert_resource(Records::new(records));
        self.commands.trigger(MapOpened);
        self.commands.trigger(Relocated);
        match request.replay {
            Some(run) => Viewer::new(run).open(&mut self.screen, &mut self.commands),
            None => {
                // A viewer that was opened in this same frame has no state to exit, which would have removed it.
                self.commands.remove_resource::<Viewer>();
                self.screen.activity.set(Activity::Surfing);
            }
        }
        self.notices.print(LineKind::Plain, &format!("Opened {}", level.map().name));
    }

    /// The start may have moved, and a run on the other course would not count.
    fn restart_on_the_new_course(&mut self, session: &mut Session) {
        session.attempt.restart();
        self.controls.snap(session.simulation().view());
        self.commands.trigger(Relocated);
        let whose = if session.level().map().served_course.is_some() { "the server's" } else { "your own" };
        self.notices.show(format!("You now play {whose} zones, patches and solids"));
    }

    fn announce_reload(&mut self, old_level: &Level, loaded: &LoadedMap) {
        let old_cvars = with_map_cvars(self.config.settings.clone(), old_level);
        let new_cvars = with_map_cvars(self.config.settings.clone(), &loaded.level);
        let mut text = format!("Reloaded {} from {}", loaded.level.map().name, loaded.files.newest());
        if !old_cvars.has_same_values(&new_cvars) {
            text += &format!(": {}", new_cvars.changes_since(&old_cvars));
        }
        self.notices.show(text);
    }

    /// Prints the map's warnings if they have changed, and gives whether they have.
    fn report_warnings(&mut self, loaded: &LoadedMap) -> bool {
        const MOST_PRINTED: usize = 20;
        if self.loading.warnings == loaded.warnings {
            return false;
        }
        for warning in loaded.warnings.iter().take(MOST_PRINTED) {
            self.notices.print(LineKind::Plain, &format!("warning: {warning}"));
        }
        self.loading.warnings.clone_from(&loaded.warnings);
        true
    }

    /// Frees a level on another thread, after the commands so far have made the rest of the client let go of it.
    fn discard_last(&mut self, level: Arc<Level>) {
        self.commands.queue(move |_: &mut World| discard(level));
    }

    fn show(&mut self, loaded: LoadedMap) {
        self.loading.theme = loaded.theme;
        self.loading.lacks_picture = loaded.lacks_picture;
        self.loading.options.zones = loaded.zone_file;
        self.loading.watch = FileWatch::new(loaded.files);
        if let Some((world_to_draw, sounds)) = loaded.presentation {
            self.commands.queue(move |world: &mut World| {
                world_to_draw.show(world);
                sounds.replace_in(world);
            });
        }
        self.commands.trigger(LevelChanged);
    }
}
