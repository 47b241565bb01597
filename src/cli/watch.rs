//! `wishdir watch`: plays a replay in the window.

use super::Context;
use super::output;
use crate::client::app::{self, Launch};
use crate::client::replay::ghost_run::open_replay;
use crate::map::LoadOptions;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A replay of this game's, a shavit timer's, Momentum Mod's, SurfTimer's or KSF's
    replay: PathBuf,
    /// The map, if it is not installed or where the replay says
    #[arg(long)]
    map: Option<PathBuf>,
}

pub fn run(arguments: Arguments, Context { settings, data }: Context) -> output::Result {
    let replay = open_replay(&arguments.replay)?;
    let map = arguments.map.or(Some(replay.ghost.map_source.clone()));
    let options = LoadOptions::default();
    Ok(app::run(Launch { settings, map, options, replay: Some(replay), data })?)
}
