//! Puts the plugins together: the game itself, which needs no screen, and all that shows it.

use super::maps::loading::{Loading, Purpose};
use super::platform::data_folder::DataFolder;
use super::platform::{gpu, window};
use super::play::records::Records;
use super::replay::ghost_run::GhostRun;
use super::screen::{Menu, Page};
use super::shell::commands::{Order, Waits};
use super::shell::config::Config;
use super::shell::notices::{LineKind, Notices};
use super::{editor, maps, online, orders, platform, play, render, replay, schedule, screen, ui};
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::{self, LoadOptions, SHIPPED_MAPS, Scenery};
use crate::settings::Settings;
use crate::store::{self, RecordStore};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::winit::WinitSettings;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// How the game is to start.
pub struct Launch {
    /// With the command line's layers. The player's own are laid under them.
    pub settings: Settings,
    /// Without one, the first shipped map.
    pub map: Option<PathBuf>,
    pub options: LoadOptions,
    /// A run to watch on the map.
    pub replay: Option<Arc<GhostRun>>,
    pub data: store::DataFolder,
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> Result<()> {
    let (map, options) = (launch.map.clone(), launch.data.with_player_files(launch.options.clone()));
    let mut app = App::new();
    let fatal = launch.begin(&mut app, true);
    let window = window::primary_window(app.world().resource());
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        // The grab of the cursor fails whenever the window manager has it, and is simply tried again.
        .set(LogPlugin { level: bevy::log::Level::ERROR, filter: "bevy_winit=off".into(), ..default() })
        // It draws a frame behind.
        .disable::<PipelinedRenderingPlugin>();
    if let Err(fault) = gpu::start(|| _ = app.add_plugins(plugins)) {
        // A mistake in the call is the more useful thing to hear of.
        return Err(map.and_then(|map| map::load(&map, &options).err()).unwrap_or(fault));
    }
    app.insert_resource(WinitSettings::continuous()).add_plugins((game, presentation));
    match (app.run(), fatal.get()) {
        (_, Some(error)) => Err(error.clone()),
        (AppExit::Error(code), None) if code.get() == 1 => Err(Error::new("the GPU stopped drawing")),
        _ => Ok(()),
    }
}

/// The game with no window, GPU or sound. It takes its input as `WindowEvent` messages.
pub fn headless(launch: Launch) -> App {
    let mut app = App::new();
    launch.begin(&mut app, false);
    app.add_plugins((MinimalPlugins, bevy::input::InputPlugin, bevy::state::app::StatesPlugin, game));
    app
}

impl Launch {
    /// Sets an app up to play a level that is already loaded, whatever the launch's own map.
    pub fn begin_on(self, app: &mut App, level: Arc<Level>, scenery: Scenery) {
        self.begin(app, true);
        app.world_mut().resource_scope(|world, mut loading: Mut<Loading>| {
            let source = level.map().sources.first().cloned().unwrap_or_else(|| level.map().name.clone().into());
            loading.begin_with(source, Purpose::Play(None), world.resource(), |_, _| Ok((level, scenery)));
        });
    }

    /// Reads the player's files and begins to load the map. Gives the place for an error that ends the program.
    fn begin(mut self, app: &mut App, is_drawn: bool) -> Arc<OnceLock<Error>> {
        let mut notices = if is_drawn { Notices::default() } else { Notices::quiet() };
        self.settings = self.data.settings(self.settings);
        let (lines, faults) = self.settings.load_user_layers();
        let (store, damaged) = RecordStore::open(&self.data);
        lines.iter().for_each(|line| notices.print(LineKind::Plain, line));
        faults.iter().chain(&damaged).for_each(|fault| notices.error(fault));

        // A new player is put straight into the first map. One who has finished something chooses.
        let menu = if self.map.is_none() && !store.all().is_empty() { Menu::Open(Page::Maps) } else { Menu::Closed };
        let (config, fatal) = (Config::new(self.settings), Arc::default());
        let purpose = self.replay.map_or(Purpose::Play(self.options.zones.clone()), Purpose::Watch);
        let mut loading = Loading::new(
            self.data.with_player_files(self.options),
            self.data.clone(),
            is_drawn,
            self.map.is_some().then(|| Arc::clone(&fatal)),
        );
        let map = self.map.or(SHIPPED_MAPS.first().map(|(name, _)| name.into())).unwrap_or_default();
        loading.begin(map, purpose, &config);
        app.insert_resource(DataFolder(self.data))
            .insert_resource(NextState::Pending(menu))
            .insert_resource(Records::new(store))
            .insert_resource(notices)
            .insert_resource(loading)
            .insert_resource(config);
        fatal
    }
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
    app.add_plugins((bevy_egui::EguiPlugin::default(), platform::presentation, play::presentation))
        .add_plugins((render::plugin, render::scene::plugin, render::sketch::plugin))
        .add_plugins((
            render::zones::plugin,
            render::figures::plugin,
            editor::presentation,
            maps::picture::plugin,
            ui::plugin,
        ));
}
