//! Puts the plugins together: the game itself, which needs no screen, and all that shows it.

use super::maps::loading::{self, Loading, OpenMap};
use super::platform::data_folder::DataFolder;
use super::platform::saver::Saver;
use super::platform::tasks::Tasks;
use super::platform::{gpu, window};
use super::replay::ghost_run::GhostRun;
use super::screen::{Menu, Page};
use super::shell::commands::{Order, Waits};
use super::shell::config::Config;
use super::shell::notices::{LineKind, Notices};
use super::{editor, maps, online, orders, platform, play, render, replay, schedule, screen, sound, ui};
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::{self, LoadOptions, SCHOOL, Scenery};
use crate::settings::Settings;
use crate::store::{self, RecordStore};
use bevy::prelude::*;
use bevy::winit::WinitSettings;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// How the game is to start.
pub struct Launch {
    /// The settings from the command line. The player's own files are added as layers below these.
    pub settings: Settings,
    /// The map to open. Without one, the school is.
    pub map: Option<PathBuf>,
    pub options: LoadOptions,
    /// A run to watch on the map.
    pub replay: Option<Arc<GhostRun>>,
    pub data: store::DataFolder,
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> Result<()> {
    let map = launch.map.clone();
    let options = launch.data.with_player_files(launch.options.clone());
    let mut app = App::new();
    let fatal_error = launch.begin(&mut app, true, None);
    let window = window::primary_window(app.world().resource());
    let plugins = gpu::plugins(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() });
    if let Err(fault) = gpu::start(|| _ = app.add_plugins(plugins)) {
        // If the map that was named is at fault too, that is the more useful error.
        if let Some(map) = map {
            map::load(&map, &options)?;
        }
        return Err(fault);
    }
    app.insert_resource(WinitSettings::continuous()).add_plugins((game, presentation));
    let exit = app.run();
    if let Some(error) = fatal_error.get() {
        return Err(error.clone());
    }
    if exit == AppExit::error() {
        return Err(gpu::stopped_drawing());
    }
    Ok(())
}

/// The game with no window, GPU or sound. It takes its input as `WindowEvent` messages.
pub fn headless(launch: Launch) -> App {
    let mut app = App::new();
    launch.begin(&mut app, false, None);
    app.add_plugins((MinimalPlugins, bevy::input::InputPlugin, bevy::state::app::StatesPlugin, game));
    app
}

impl Launch {
    /// Sets an app up to play a level that is already loaded, whatever the launch's own map. Gives the place for an error
    /// that ends the program.
    pub fn begin_on(mut self, app: &mut App, level: Arc<Level>, scenery: Scenery) -> Arc<OnceLock<Error>> {
        let map = level.map();
        let file = map.sources.first().cloned();
        self.map = Some(file.unwrap_or_else(|| map.name.clone().into()));
        self.begin(app, true, Some((level, scenery)))
    }

    /// Reads the player's settings and begins to load the map. Gives the place for an error that ends the program.
    fn begin(self, app: &mut App, is_drawn: bool, loaded: Option<(Arc<Level>, Scenery)>) -> Arc<OnceLock<Error>> {
        let mut notices = if is_drawn { Notices::default() } else { Notices::quiet() };
        let mut settings = self.data.settings(self.settings);
        let (lines, faults) = settings.load_user_layers();
        for line in &lines {
            notices.print(LineKind::Plain, line);
        }
        for fault in &faults {
            notices.error(fault);
        }

        let menu = if self.map.is_some() { Menu::Closed } else { first_menu(&self.data) };
        let fatal_error = Arc::default();
        let first_map = OpenMap {
            fatal_error: self.map.is_some().then(|| Arc::clone(&fatal_error)),
            map: self.map.unwrap_or_else(|| SCHOOL.into()),
            zones: self.options.zones.clone(),
            replay: self.replay,
            leaves_menu_open: true,
            loaded,
        };
        let tasks = Tasks::default();
        let uploader = if is_drawn { Some(render::Uploader::for_app(app)) } else { None };
        app.insert_resource(Loading::new(self.data.with_player_files(self.options), uploader))
            .insert_resource(DataFolder(self.data))
            .insert_resource(NextState::Pending(menu))
            .insert_resource(Saver::new(tasks.clone()))
            .insert_resource(tasks)
            .insert_resource(notices)
            .insert_resource(Config::new(settings));
        loading::add_observers(app);
        app.world_mut().trigger(first_map);
        fatal_error
    }
}

/// A player who has finished something chooses a map. Anyone else is asked whether they have surfed before.
fn first_menu(data: &store::DataFolder) -> Menu {
    Menu::Open(if RecordStore::has_any(data) { Page::Maps } else { Page::Welcome })
}

/// Input, ticks, loading and records.
pub fn game(app: &mut App) {
    app.add_message::<Order>()
        .init_resource::<Waits>()
        .add_plugins((schedule::plugin, screen::plugin, orders::plugin, platform::plugin))
        .add_plugins((play::plugin, replay::plugin, maps::plugin, online::plugin, editor::plugin));
}

/// All that is seen and heard.
pub fn presentation(app: &mut App) {
    app.add_plugins((bevy_egui::EguiPlugin::default(), platform::presentation, sound::plugin))
        .add_plugins((render::plugin, render::scene::plugin))
        .add_plugins((
            render::zones::plugin,
            render::figures::plugin,
            editor::presentation,
            maps::picture::plugin,
            ui::plugin,
        ));
}
