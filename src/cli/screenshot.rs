//! `wishdir screenshot`: draws one frame of a map.

use super::Context;
use super::options::{MapOptions, check_writable, numbers, vector};
use super::output;
use crate::client::render::screenshot::{Shot, draw};
use crate::client::render::{self, axes};
use crate::collision::Vec3;
use crate::files::write_atomic;
use crate::game::{Level, Simulation};
use crate::map::{self, Progress};
use bevy::math::UVec2;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    /// Where to save the picture
    #[arg(long, value_name = "PNG")]
    out: PathBuf,
    /// Where the player stands, if not at the spawn; the eyes are 64 above it
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    origin: Option<Vec3>,
    /// Where the player looks; a positive pitch is down
    #[arg(long, value_name = "PITCH,YAW", value_parser = numbers::<2>, allow_hyphen_values = true)]
    angles: Option<[f32; 2]>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size, default_value = "1280x720")]
    size: UVec2,
}

pub fn run(arguments: Arguments, mut context: Context) -> output::Result {
    context.settings.load_user_layers().1.iter().for_each(output::warn);
    let options = context.data.with_player_files(arguments.map.load_options(&context));
    let (map, scenery) = map::load_with_scenery(&arguments.map.map, &options)?;
    let (level, settings) = (Level::new(map), context.settings);
    check_writable(&arguments.out, &level.map().sources)?;
    let preferences = settings.preferences();
    let prepared = render::prepare(&scenery, &preferences, &Progress::default());
    prepared.warnings.iter().for_each(output::warn);
    let simulation = Simulation::new(level.clone(), settings.rules());
    let player = simulation.player();
    let eyes = arguments.origin.unwrap_or(player.origin) + Vec3::Z * player.eye_height();
    let [pitch, yaw] = arguments.angles.unwrap_or([player.view.pitch, player.view.yaw]);
    let shot = Shot { view: axes::view_transform(eyes, pitch, yaw), fov: preferences.fov, size: arguments.size };
    Ok(write_atomic(&arguments.out, &draw(prepared, &simulation, &shot)?)?)
}

fn size(text: &str) -> Result<UVec2, String> {
    const LONGEST_SIDE: u32 = 8192;
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', ',']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(format!("expected a width and a height from 1 to {LONGEST_SIDE}, such as 1280x720"))
}
