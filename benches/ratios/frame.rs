//! The main thread's work a frame: the game on a level, beside an empty Bevy app, and along a whole run.
//!
//! All draw into an image. The clock runs from the start of a frame until its commands are ready for the GPU, which
//! then draws off the clock, so that a software one is not measured.

use super::{Target, report};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wishdir::client::app::Launch;
use wishdir::client::platform::serial::SerialSchedules;
use wishdir::client::play::controls::Controls;
use wishdir::client::play::session::Session;
use wishdir::client::shell::commands::Shell;
use wishdir::client::timedemo::{TimedApp, percentile};
use wishdir::game::Phase;
use wishdir::map::{LoadOptions, Scenery, load_with_scenery};
use wishdir::settings::Layer;
use wishdir::store::DataFolder;
use wishdir::workbench::solve;
use wishdir::{Error, Level, Rules};

const SIZE: UVec2 = UVec2::new(1280, 720);
/// A whole run is thousands of frames, which a software GPU draws too slowly at the full size.
const RUN_SIZE: UVec2 = UVec2::new(480, 270);
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 240);
const WARM_UP_FRAMES: usize = 10;
/// The apps take turns, so that whatever else the machine does falls on all.
const ROUNDS: usize = 6;
const FRAMES_A_ROUND: usize = 12;
/// Time for the run to be saved, and for its review to open.
const FRAMES_AFTER_THE_FINISH: usize = 200;

/// Fails if there is no GPU.
pub fn measure(textured: Option<&Path>, large: &Path, real: &Path, folder: &Path) -> Result<(), Error> {
    let mut baseline = empty(|_| {})?;
    let mut serial_baseline = empty(|app| _ = app.add_plugins(SerialSchedules))?;
    let maps = textured.map(|map| ("a textured real map", map)).into_iter().chain([("the large map", large)]);
    for (name, map) in maps {
        let mut game = hopping(map, folder)?;
        let [game, empty, serial] = median_frames([&mut game, &mut baseline, &mut serial_baseline])?;
        let what = format!("a frame on {name}, beside an empty app");
        report(&what, game.div_duration_f64(empty), "x", Target::AtMost(1.5), &format!("{game:.2?} and {empty:.2?}"));
        let what = "  beside one that is scheduled as the game is";
        report(what, game.div_duration_f64(serial), "x", Target::None, &format!("{serial:.2?}"));
    }
    let copy = folder.join(real.file_name().expect("a map is a file"));
    std::fs::copy(real, &copy).expect("the map can be copied");
    let delay = reload_delay(&copy)?.as_secs_f64();
    report("from saving the map to playing it", delay, "s", Target::AtMost(1.0), "the slowest of five saves");
    Ok(())
}

fn median_frames<const APPS: usize>(mut apps: [&mut TimedApp; APPS]) -> Result<[Duration; APPS], Error> {
    let mut times = [const { Vec::new() }; APPS];
    for app in &mut apps {
        frames(app, WARM_UP_FRAMES)?;
    }
    for _ in 0..ROUNDS {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            times.extend(frames(app, FRAMES_A_ROUND)?);
        }
    }
    Ok(times.map(|times| percentile(times, 0.5)))
}

/// The longest time from a save of the level's file to the first frame on the new map, of five.
fn reload_delay(map: &Path) -> Result<Duration, Error> {
    let data = tempfile::tempdir().expect("a temporary folder can be made");
    let mut game = hopping(map, data.path())?;
    let digest = |game: &TimedApp| game.0.world().resource::<Session>().level().map().digest;
    let mut longest = Duration::ZERO;
    for _ in 0..5 {
        frames(&mut game, WARM_UP_FRAMES)?;
        let before = digest(&game);
        let text = std::fs::read(map).expect("the map can be read");
        std::fs::write(map, [&text[..], b"\n// saved again\n"].concat()).expect("the map can be written");
        let start = Instant::now();
        while digest(&game) == before {
            game.frame()?;
        }
        longest = longest.max(start.elapsed());
    }
    Ok(longest)
}

/// The bot's run is played as a player's own would be, a tick a frame, from the map's first frame on.
pub fn along_a_run(map: &Path, zones: &Path) -> Result<(), Error> {
    let (map, scenery) = load_with_scenery(map, &LoadOptions { zones: Some(zones.into()), ..default() })?;
    let level = Level::new(map);
    let run = solve(&level, Rules::default(), &default(), &default())?.replay;
    let data = tempfile::tempdir().expect("a temporary folder can be made");
    let mut game = game(level.clone(), scenery, data.path(), RUN_SIZE)?;
    let tick_interval = game.0.world().resource::<Session>().simulation().rules().movement.tick_interval;
    game.set_frame_length(Duration::from_secs_f64(tick_interval.into()));

    let mut times = Vec::new();
    while let Some(command) = run.commands.get(game.0.world().resource::<Session>().simulation().tick() as usize) {
        let mut controls = game.0.world_mut().resource_mut::<Controls>();
        controls.snap(command.view);
        controls.tap(command.buttons);
        times.push(game.frame()?.main_thread);
    }
    let phase = game.0.world().resource::<Session>().simulation().timer().phase;
    assert!(matches!(phase, Phase::Finished { .. }), "the run finishes");
    times.extend(frames(&mut game, FRAMES_AFTER_THE_FINISH)?);

    let [median, slow, slowest] = [0.5, 0.99, 1.0].map(|share| percentile(times.iter().copied(), share));
    let detail = format!("{slow:.2?} and {median:.2?}, of {} frames on {}", times.len(), level.name());
    let what = "the slowest 1% of a run's frames, beside the median";
    report(what, slow.div_duration_f64(median), "x", Target::AtMost(2.0), &detail);
    report("  the slowest of all", slowest.div_duration_f64(median), "x", Target::None, &format!("{slowest:.2?}"));
    Ok(())
}

fn frames(app: &mut TimedApp, count: usize) -> Result<Vec<Duration>, Error> {
    (0..count).map(|_| Ok(app.frame()?.main_thread)).collect()
}

/// A 3D camera and egui, and nothing of ours but what `add_more` adds.
fn empty(add_more: impl FnOnce(&mut App)) -> Result<TimedApp, Error> {
    let mut empty = TimedApp::new(App::new(), SIZE, |app| {
        app.add_plugins(bevy_egui::EguiPlugin::default()).init_schedule(bevy_egui::EguiPrimaryContextPass);
        app.world_mut().spawn((Camera3d::default(), bevy::core_pipeline::tonemapping::Tonemapping::None, Msaa::Off));
        add_more(app);
    })?;
    empty.set_frame_length(FRAME);
    Ok(empty)
}

/// With the whole HUD on.
fn game(level: Arc<Level>, scenery: Scenery, data_folder: &Path, size: UVec2) -> Result<TimedApp, Error> {
    let mut settings = super::without_medals();
    settings.set(Layer::SetFlag, "mat_antialias", "0")?;
    let launch = Launch { settings, map: None, options: default(), replay: None, data: DataFolder::at(data_folder) };
    TimedApp::game(launch, level, scenery, size)
}

/// The player hops in a circle at the spawn.
fn hopping(map: &Path, data_folder: &Path) -> Result<TimedApp, Error> {
    let (level, scenery) = super::load_drawn(map);
    let mut game = game(level, scenery, data_folder, SIZE)?;
    game.set_frame_length(FRAME);
    let hop = |mut shell: Shell| shell.type_line("+jump; +moveleft; +left");
    game.0.world_mut().run_system_once(hop).expect("the game has a shell");
    Ok(game)
}
