//! `wishdir screenshot`: draws a picture of a map.

use super::Context;
use super::options::{MapOptions, check_writable, numbers, vector};
use super::output;
use crate::client::render::screenshot::{Offscreen, Shot, encode};
use crate::client::render::{self, tour};
use crate::collision::Vec3;
use crate::files::{Error, write_atomic};
use crate::game::{Level, Simulation};
use crate::map;
use crate::movement::{Buttons, Command, View};
use bevy::math::UVec2;
use image::RgbImage;
use std::io::{self, Write};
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
    /// How long the map has been running, for what moves, scrolls or switches
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "0")]
    seconds: f32,
    /// Add views along the map's ramps, to make a sheet of up to this many pictures, each of --size
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64), default_value = "1")]
    views: u32,
}

const LONGEST_SIDE: u32 = 8192;

pub fn run(arguments: Arguments, mut context: Context) -> output::Result {
    let columns = (arguments.views as f32).sqrt().ceil() as u32;
    if arguments.size.max_element() * columns > LONGEST_SIDE {
        let message = format!("a sheet of {} such views is more than {LONGEST_SIDE} pixels across", arguments.views);
        return Err(Error::new(message).hint("give a smaller --size".to_owned()).into());
    }
    let (_, faults) = context.settings.load_user_layers();
    output::warn_all(&faults);
    let options = context.data.with_player_files(arguments.map.load_options(&context));
    let (map, scenery) = map::load_with_scenery(&arguments.map.map, &options)?;
    let level = Level::new(map);
    let settings = context.settings;
    check_writable(&arguments.out, &level.map().sources)?;
    let preferences = settings.preferences();
    let prepared = render::prepare(&scenery, &preferences, &Default::default())?;
    output::warn_all(&prepared.warnings);

    let mut simulation = Simulation::new(level.clone(), settings.rules());
    let player = simulation.player();
    let eye_height = player.eye_height();
    let eyes = arguments.origin.unwrap_or(player.origin) + Vec3::Z * eye_height;
    let view = arguments.angles.map_or(player.view, |[pitch, yaw]| View { pitch, yaw });
    let mut shots = vec![Shot { eyes, view }];
    shots.extend(tour::views_along_ramps(&level, &scenery, eyes, arguments.views as usize - 1));
    // It holds the whole of the map's file, which need not stay in memory beside the textures.
    drop(scenery);
    stand_still(&mut simulation, arguments.seconds);

    let mut offscreen = Offscreen::new(arguments.size, &preferences)?;
    offscreen.show(prepared)?;
    let count = shots.len() as u32;
    let [width, height] = arguments.size.to_array();
    let mut sheet = RgbImage::new(width * columns.min(count), height * count.div_ceil(columns));
    for (index, &shot) in (0..).zip(&shots) {
        let left = index % columns * width;
        let top = index / columns * height;
        let picture = offscreen.draw(&simulation, &preferences, shot)?;
        image::imageops::replace(&mut sheet, &picture, left.into(), top.into());
    }
    // The picture is saved first, because a closed pipe ends the command.
    write_atomic(&arguments.out, &encode(&sheet)?)?;
    if arguments.views > 1 {
        output::print(|out| write_flags_of_shots(out, &shots, eye_height))?;
    }
    Ok(())
}

/// Lets the map run while the player presses nothing.
fn stand_still(simulation: &mut Simulation, seconds: f32) {
    let ticks = (seconds / simulation.rules().movement.tick_interval).round() as u32;
    for _ in 0..ticks {
        simulation.step(Command::new(simulation.view(), Buttons::NONE));
    }
}

/// A line for each shot, with the flags that draw it alone.
fn write_flags_of_shots(out: &mut impl Write, shots: &[Shot], eye_height: f32) -> io::Result<()> {
    for Shot { eyes, view } in shots {
        let feet_z = eyes.z - eye_height;
        writeln!(out, "--origin {:.0},{:.0},{feet_z:.0} --angles {:.0},{:.0}", eyes.x, eyes.y, view.pitch, view.yaw)?;
    }
    Ok(())
}

fn seconds(text: &str) -> Result<f32, String> {
    const LONGEST: f32 = 3600.0;
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=LONGEST).contains(seconds));
    seconds.ok_or(format!("expected seconds from 0 to {LONGEST}"))
}

pub(super) fn size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', ',']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(format!("expected a width and a height from 1 to {LONGEST_SIDE}, such as 1280x720"))
}
