//! Opens maps on another thread, and reloads the open one in place when one of its files is saved.

use crate::board::Remote;
use crate::client::platform::background::{FileStamps, FileWatch, Job, discard};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::controls::Controls;
use crate::client::play::positions::restore_practice;
use crate::client::play::rules::with_map_cvars;
use crate::client::play::session::{Relocated, Session};
use crate::client::render::{self, PreparedWorld};
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::viewer::Viewer;
use crate::client::screen::{Activity, MapLoad, Page, Screen, StateSwitch};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Error;
use crate::game::Level;
use crate::map::{self, LoadOptions, Progress, Scenery, Theme};
use crate::runs::Attempt;
use crate::settings::{Layer, Settings};
use crate::store::{self, KeptPractice};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The share of the progress bar that reading the map takes. Making it ready to draw takes the rest.
const READING_SHARE: f32 = 0.6;
/// What an error in the open map's files is kept under while it stays on screen.
const ERROR_SUBJECT: &str = "the open map";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (reload_when_saved, finish, show_loading_screen).chain());
}

#[derive(Clone)]
pub(crate) enum Purpose {
    /// With a zone file, if any, in place of the map's own zones.
    Play(Option<PathBuf>),
    Watch(Arc<GhostRun>),
    /// The open map again, with its files as they were when the change was seen.
    Reload(FileStamps),
    /// The open map again, because the player has joined or left a server, or its course has changed.
    ChangeCourse,
}

impl Purpose {
    fn keeps_the_player(&self) -> bool {
        matches!(self, Self::Reload(_) | Self::ChangeCourse)
    }
}

#[derive(Resource, Default)]
pub(crate) struct Loading {
    /// How maps are loaded. `zones` is the zone file of the open map.
    pub options: LoadOptions,
    /// The open map's.
    pub theme: Theme,
    data: Option<store::DataFolder>,
    is_drawn: bool,
    /// Set while the map is one named on the command line, whose failure ends the program.
    pub(super) fatal: Option<Arc<OnceLock<Error>>>,
    request: Option<Request>,
    job: Job<Loaded>,
    watch: FileWatch,
    levels_opened: u32,
    /// The open map's warnings, which a reload does not repeat.
    warnings: Vec<String>,
}

struct Request {
    map: PathBuf,
    purpose: Purpose,
    reading: Progress,
    drawing: Progress,
}

struct Loaded {
    level: Arc<Level>,
    theme: Theme,
    scenery: Option<PreparedWorld>,
    files: FileStamps,
    /// With the player's own layer for this map.
    settings: Settings,
    faults: Vec<Error>,
}

impl Loading {
    pub fn new(
        options: LoadOptions,
        data: store::DataFolder,
        is_drawn: bool,
        fatal: Option<Arc<OnceLock<Error>>>,
    ) -> Self {
        Self { options, data: Some(data), is_drawn, fatal, ..default() }
    }

    pub fn begin(&mut self, map: PathBuf, purpose: Purpose, config: &Config) {
        self.begin_with(map, purpose, config, |map, options| {
            map::load_with_scenery(map, options).map(|(map, scenery)| (Level::new(map), scenery))
        });
    }

    pub fn begin_with(
        &mut self,
        map: PathBuf,
        purpose: Purpose,
        config: &Config,
        load: impl FnOnce(&Path, &LoadOptions) -> Result<(Arc<Level>, Scenery), Error> + Send + 'static,
    ) {
        let zones = self.zones_for(&purpose);
        let request = Request { map: map.clone(), purpose, reading: default(), drawing: default() };
        let (game_folders, progress) = (config.fs_game_folders.clone(), request.reading.clone());
        let served_courses = self.courses_of(&config.net_server);
        let options = LoadOptions { zones, game_folders, served_courses, progress, ..self.options.clone() };
        let (is_drawn, drawing, mut settings) = (self.is_drawn, request.drawing.clone(), config.settings.clone());
        self.job = Job::start(move || {
            let before = FileStamps::of([map.clone()]);
            let (level, scenery) = load(&map, &options)?;
            let files = FileStamps::of(level.map().sources.clone()).since(&before);
            let faults = settings.load_user_map_layer(&level.map().name);
            let prepared = is_drawn.then(|| render::prepare(&scenery, &settings.preferences(), &drawing));
            Ok(Loaded { level, theme: scenery.theme, scenery: prepared, files, settings, faults })
        });
        self.request = Some(request);
    }

    fn courses_of(&self, server: &str) -> Option<PathBuf> {
        Some(Remote::new(server).ok()?.course_folder(self.data.as_ref()?))
    }

    fn zones_for(&self, purpose: &Purpose) -> Option<PathBuf> {
        match purpose {
            Purpose::Play(zones) => zones.clone(),
            Purpose::Watch(_) => None,
            Purpose::Reload(_) | Purpose::ChangeCourse => self.options.zones.clone(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.request.is_none()
    }

    /// The name of the map being opened and how far it has come. A reload happens unseen.
    pub fn progress(&self) -> Option<(String, f32)> {
        let request = self.request.as_ref().filter(|request| !request.purpose.keeps_the_player())?;
        let fraction = request.reading.fraction() * READING_SHARE + request.drawing.fraction() * (1.0 - READING_SHARE);
        Some((request.map.file_name().unwrap_or_default().to_string_lossy().into_owned(), fraction))
    }
}

fn show_loading_screen(loading: Res<Loading>, mut map_load: StateSwitch<MapLoad>) {
    let wanted = if loading.progress().is_some() { MapLoad::Loading } else { MapLoad::Idle };
    if map_load.get() != wanted {
        map_load.set(wanted);
    }
}

fn reload_when_saved(mut loading: ResMut<Loading>, session: Option<Res<Session>>, config: Res<Config>) {
    if let Some(session) = session.filter(|_| loading.request.is_none())
        && let Some(files) = loading.watch.changed()
    {
        loading.begin(session.source.clone(), Purpose::Reload(files), &config);
    }
}

#[derive(SystemParam)]
struct Installer<'w, 's> {
    loading: ResMut<'w, Loading>,
    session: Option<ResMut<'w, Session>>,
    config: ResMut<'w, Config>,
    controls: ResMut<'w, Controls>,
    folder: Res<'w, DataFolder>,
    screen: Screen<'w>,
    notices: ResMut<'w, Notices>,
    commands: Commands<'w, 's>,
}

fn finish(mut installer: Installer) {
    let Some(outcome) = installer.loading.job.take() else { return };
    let Some(request) = installer.loading.request.take() else { return };
    match outcome {
        Ok(loaded) => installer.install(request, loaded),
        Err(error) => installer.fail(request.purpose, error),
    }
    installer.loading.fatal = None;
}

impl Installer<'_, '_> {
    /// Whatever was open stays open.
    fn fail(&mut self, purpose: Purpose, error: Error) {
        if let Some(fatal) = &self.loading.fatal {
            fatal.get_or_init(|| error);
            self.commands.write_message(AppExit::error());
        } else if let Purpose::Reload(files) = purpose {
            self.notices.set_lasting_error(ERROR_SUBJECT, Some(&error));
            self.loading.watch = FileWatch::start(files);
        } else {
            self.notices.error(&error);
            if self.session.is_none() && self.screen.page().is_none() {
                self.screen.open(Page::Maps);
            }
        }
    }

    fn install(&mut self, request: Request, loaded: Loaded) {
        let Loaded { level, theme, scenery, mut files, settings, faults } = loaded;
        faults.iter().for_each(|fault| self.notices.error(fault));
        self.notices.set_lasting_error(ERROR_SUBJECT, None);
        self.config.adopt(Layer::UserMapConfig, &settings);
        let is_reload = matches!(request.purpose, Purpose::Reload(_));
        self.loading.levels_opened += 1;
        self.loading.theme = theme;
        self.loading.options.zones = self.loading.zones_for(&request.purpose);
        discard(self.session.as_ref().map(|session| session.level().clone()));
        match (&request.purpose, &mut self.session) {
            (Purpose::Reload(before), Some(session)) => {
                files = files.since(before);
                let [old, new] = [session.level(), &level].map(|it| with_map_cvars(self.config.settings.clone(), it));
                let changes = (!old.has_same_values(&new)).then(|| format!(": {}", new.changes_since(&old)));
                session.move_to(level.clone(), self.loading.levels_opened);
                let (name, file) = (&level.map().name, files.newest());
                self.notices.show(format!("Reloaded {name} from {file}{}", changes.unwrap_or_default()));
            }
            (Purpose::ChangeCourse, Some(session)) => {
                session.move_to(level.clone(), self.loading.levels_opened);
                // The start may have moved, and a run on the other course would not count.
                session.attempt.restart();
                self.controls.snap(session.simulation().view());
                self.commands.trigger(Relocated);
                let whose = if level.map().served_course.is_some() { "the server's" } else { "your own" };
                self.notices.show(format!("You now play {whose} zones, patches and solids"));
            }
            _ => self.open(request, &level),
        }
        self.loading.watch = FileWatch::start(files);
        self.report_warnings(
            level.warnings().chain(scenery.iter().flat_map(|scenery| scenery.warnings.clone())).collect(),
            is_reload,
        );
        if let Some(scenery) = scenery {
            self.commands.queue(move |world: &mut World| scenery.show(world));
        }
    }

    fn open(&mut self, request: Request, level: &Arc<Level>) {
        let mut attempt = Attempt::new(level.clone(), self.config.rules);
        match KeptPractice::read(&self.folder, &level.map().name) {
            Ok(kept) => restore_practice(&mut attempt, kept, &mut self.notices),
            Err(error) => self.notices.error(&error),
        }
        let session = Session::new(attempt, request.map, self.loading.levels_opened);
        self.controls.snap(session.simulation().view());
        self.commands.insert_resource(session);
        self.commands.trigger(Relocated);
        self.loading.warnings.clear();
        match request.purpose {
            Purpose::Watch(run) => Viewer::new(run).open(&mut self.screen, &mut self.commands),
            _ => self.screen.activity.set(Activity::Surfing),
        }
        if self.session.is_some() {
            self.screen.resume();
        }
        self.notices.print(LineKind::Plain, &format!("Opened {}", level.map().name));
    }

    fn report_warnings(&mut self, warnings: Vec<String>, is_reload: bool) {
        const PRINTED: usize = 20;
        if std::mem::replace(&mut self.loading.warnings, warnings.clone()) == warnings {
            return;
        }
        warnings
            .iter()
            .take(PRINTED)
            .for_each(|warning| self.notices.print(LineKind::Plain, &format!("warning: {warning}")));
        // Only an author who has just saved the map is told on screen. `gaps.rs` tells a player what matters to them.
        if is_reload && !warnings.is_empty() {
            self.notices.show(format!("The map's warnings have changed: the console has all {}", warnings.len()));
        }
    }
}
