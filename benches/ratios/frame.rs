//! The main thread's work a frame: the game on a level, beside an empty Bevy app with the same engine plugins.
//!
//! Both draw into an image. The clock runs from the start of a frame until its commands are ready for the GPU, which
//! then draws off the clock, so that a software one is not measured.

use super::{Target, report};
use bevy::camera::RenderTarget;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use std::path::Path;
use std::time::{Duration, Instant};
use wishdir::Error;
use wishdir::client::app::{self, Launch};
use wishdir::client::platform::{gpu, serial};
use wishdir::client::play::session::Session;
use wishdir::client::render;
use wishdir::client::shell::commands::Shell;
use wishdir::store::DataFolder;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 240);
const WARM_UP_FRAMES: usize = 10;
/// The apps take turns, so that whatever else the machine does falls on both.
const ROUNDS: usize = 6;
const FRAMES_A_ROUND: usize = 12;

#[derive(Resource)]
struct HandedOver(Instant);

/// Fails if there is no GPU.
pub fn measure(textured: Option<&Path>, large: &Path, real: &Path, folder: &Path) -> Result<(), Error> {
    let mut baseline = empty()?;
    let maps = textured.map(|map| ("a textured real map", map, 1.3)).into_iter().chain([("the large map", large, 1.5)]);
    for (name, map, most) in maps {
        let [game, empty] = median_frames([&mut game(map, folder)?, &mut baseline]);
        let (what, times) = (format!("a frame on {name}, beside an empty app"), format!("{game:.2?} and {empty:.2?}"));
        report(&what, game.div_duration_f64(empty), "x", Target::AtMost(most), &times);
    }
    let copy = folder.join(real.file_name().expect("a map is a file"));
    std::fs::copy(real, &copy).expect("the map can be copied");
    let delay = reload_delay(&copy)?.as_secs_f64();
    report("from saving the map to playing it", delay, "s", Target::AtMost(1.0), "the slowest of five saves");
    Ok(())
}

fn median_frames(mut apps: [&mut App; 2]) -> [Duration; 2] {
    let mut times = [const { Vec::new() }; 2];
    apps.iter_mut().for_each(|app| drop(frames(app, WARM_UP_FRAMES)));
    for _ in 0..ROUNDS {
        apps.iter_mut().zip(&mut times).for_each(|(app, times)| times.extend(frames(app, FRAMES_A_ROUND)));
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    })
}

/// The longest time from a save of the level's file to the first frame on the new map, of five.
fn reload_delay(map: &Path) -> Result<Duration, Error> {
    let data = tempfile::tempdir().expect("a temporary folder can be made");
    let mut app = game(map, data.path())?;
    let digest = |app: &App| app.world().resource::<Session>().level().map().digest;
    let save = |_| {
        frames(&mut app, WARM_UP_FRAMES);
        let (before, text) = (digest(&app), std::fs::read(map).expect("the map can be read"));
        std::fs::write(map, [&text[..], b"\n// saved again\n"].concat()).expect("the map can be written");
        let start = Instant::now();
        while digest(&app) == before {
            frames(&mut app, 1);
        }
        start.elapsed()
    };
    Ok((0..5).map(save).max().unwrap_or_default())
}

fn frames(app: &mut App, count: usize) -> Vec<Duration> {
    let frame = |_| {
        let start = Instant::now();
        app.update();
        let work = app.sub_app(RenderApp).world().resource::<HandedOver>().0 - start;
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).expect("the GPU draws the frame");
        work
    };
    (0..count).map(frame).collect()
}

fn engine() -> Result<App, Error> {
    let plugins = DefaultPlugins
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    gpu::start(|| _ = app.add_plugins(plugins))?;
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    let stop_the_clock = |mut moment: ResMut<HandedOver>| moment.0 = Instant::now();
    app.sub_app_mut(RenderApp)
        .insert_resource(HandedOver(Instant::now()))
        .add_systems(RenderGraph, stop_the_clock.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit));
    Ok(app)
}

/// Runs the first frame, and points the camera at an image.
fn start(mut app: App) -> App {
    app.finish();
    app.cleanup();
    app.update();
    let world = app.world_mut();
    let image: Handle<Image> =
        world.add_asset(Image::new_target_texture(1280, 720, TextureFormat::Rgba8UnormSrgb, None));
    let camera =
        world.query_filtered::<Entity, With<render::MainCamera>>().single(world).expect("there is one main camera");
    world.entity_mut(camera).insert((RenderTarget::Image(image.into()), Msaa::Off));
    app
}

fn empty() -> Result<App, Error> {
    let mut app = engine()?;
    app.add_plugins((bevy_egui::EguiPlugin::default(), render::plugin, serial::SerialSchedules))
        .init_schedule(bevy_egui::EguiPrimaryContextPass);
    app.world_mut().spawn(render::camera(90.0));
    Ok(start(app))
}

/// The player hops in a circle at the spawn with the whole HUD on.
fn game(map: &Path, data_folder: &Path) -> Result<App, Error> {
    let mut app = engine()?;
    let launch =
        Launch { settings: default(), map: None, options: default(), replay: None, data: DataFolder::at(data_folder) };
    let (level, scenery) = super::load_drawn(map);
    launch.begin_on(&mut app, level, scenery);
    app.add_plugins((app::game, app::presentation));
    let mut app = start(app);
    while !app.world().contains_resource::<Session>() {
        frames(&mut app, 1);
    }
    let hop = |mut shell: Shell| shell.type_line("mat_antialias 0; +jump; +moveleft; +left");
    app.world_mut().run_system_once(hop).expect("the game has a shell");
    Ok(app)
}
