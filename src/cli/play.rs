//! `wishdir play`, and `wishdir` alone: opens the game.

use super::Context;
use super::options::MapOptions;
use super::output;
use crate::client::app::{self, Launch};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
}

pub fn run(arguments: Option<Arguments>, context: Context) -> output::Result {
    let options = arguments.as_ref().map(|arguments| arguments.map.load_options(&context)).unwrap_or_default();
    let map = arguments.map(|arguments| arguments.map.map);
    Ok(app::run(Launch { settings: context.settings, map, options, replay: None, data: context.data })?)
}
