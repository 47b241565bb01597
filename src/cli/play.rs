//! `wishdir play`, and `wishdir` alone: opens the game.

use super::options::MapOptions;
use super::output;
use crate::client::app::{self, Launch};
use crate::files::data_dir;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
}

pub fn run(arguments: Option<Arguments>, settings: Settings) -> output::Result {
    let options = arguments.as_ref().map(|arguments| arguments.map.load_options(&settings)).unwrap_or_default();
    let map = arguments.map(|arguments| arguments.map.map);
    Ok(app::run(Launch { settings, map, options, replay: None, data_folder: data_dir() })?)
}
