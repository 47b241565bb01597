//! `wishdir timedemo`: draws a replay as fast as it can, and says how long the frames took.

use super::Context;
use super::output;
use super::screenshot::size;
use crate::client::app::Launch;
use crate::client::replay::ghost_run::open_replay;
use crate::client::timedemo::{FrameTime, TimedApp, percentile};
use crate::files::Error;
use crate::game::Level;
use crate::map;
use crate::settings::Layer;
use crate::store::DataFolder;
use bevy::math::UVec2;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// A replay of this game's, or of another's
    replay: PathBuf,
    /// The map, if it is not installed or where the replay says
    #[arg(long)]
    map: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size, default_value = "1920x1080")]
    size: UVec2,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Nothing may slow the frames down, be heard, or be sent.
const FIXED_CVARS: [(&str, &str); 4] = [("cl_medals", "0"), ("fps_max", "0"), ("volume", "0"), ("net_server", "")];

pub fn run(arguments: Arguments, context: Context) -> output::Result {
    let replay = open_replay(&arguments.replay)?;
    if replay.ghost.frames.is_empty() {
        return Err(Error::new("it has no frames to draw").in_file(&arguments.replay).into());
    }
    // The player's game folders give the map its textures. None of their other settings counts, so that figures compare.
    let mut players_settings = context.settings.clone();
    let (_, faults) = players_settings.load_user_layers();
    output::warn_all(&faults);
    let mut options = context.data.with_player_files(context.load_options());
    options.game_folders = players_settings.preferences().fs_game_folders;
    let (map, scenery) = map::load_with_scenery(arguments.map.as_ref().unwrap_or(&replay.ghost.map_source), &options)?;

    // The game keeps notes of what is played, which must not land among the player's own.
    let scratch = tempfile::tempdir().map_err(|cause| Error::new(format!("cannot make a scratch folder: {cause}")))?;
    let mut settings = context.settings;
    for (name, value) in FIXED_CVARS {
        settings.set(Layer::SetFlag, name, value)?;
    }
    let launch = Launch { settings, map: None, options, replay: Some(replay), data: DataFolder::at(scratch.path()) };
    let mut game = TimedApp::game(launch, Level::new(map), scenery, arguments.size)?;
    let frames = game.time_replay()?;
    report(&frames, &game.gpu_name(), &arguments)
}

fn report(frames: &[FrameTime], gpu: &str, arguments: &Arguments) -> output::Result {
    let figures = |time_of: fn(&FrameTime) -> Duration| {
        [0.5, 0.99].map(|share| percentile(frames.iter().map(time_of), share).as_micros() as f64 / 1000.0)
    };
    let [median, p99] = figures(|frame| frame.whole);
    let [main_median, main_p99] = figures(|frame| frame.main_thread);
    let UVec2 { x: width, y: height } = arguments.size;
    if arguments.json {
        return output::print_json(&json!({
            "frames": frames.len(),
            "median_ms": median,
            "p99_ms": p99,
            "main_thread_median_ms": main_median,
            "main_thread_p99_ms": main_p99,
            "size": [width, height],
            "gpu": gpu,
        }));
    }
    output::print(|out| {
        writeln!(out, "{} frames of {width}x{height} on {gpu}", frames.len())?;
        writeln!(out, "a frame: {median:.2} ms ({:.0} a second); 99% within {p99:.2} ms", 1000.0 / median)?;
        writeln!(out, "the main thread's part: {main_median:.2} ms; 99% within {main_p99:.2} ms")
    })
}
