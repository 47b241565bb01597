//! `wishdir verify`: simulates a replay again.

use super::Context;
use super::output;
use crate::map::LoadOptions;
use crate::runs::{Fault, Replay, format_time, verify};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A replay that the game, `sim --record` or `solve` wrote
    replay: PathBuf,
    /// The map, if it is not where the replay says
    #[arg(long)]
    map: Option<PathBuf>,
    /// The folder of server patches that it was recorded with
    #[arg(long, value_name = "FOLDER")]
    patches: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let replay = Replay::load(&arguments.replay)?;
    let options = LoadOptions { patches: arguments.patches, ..context.load_options() };
    let verdict = verify(&replay, replay.header.load_level(arguments.map.as_deref(), &options)?)?;
    if let Some(fault) = &verdict.fault {
        output::tell(format_args!("error: the replay does not hold: {fault}\n  {}", arguments.replay.display()));
    }
    let (valid, time) = (verdict.fault.is_none(), verdict.outcome.as_ref().map(|outcome| outcome.seconds));
    let changed = verdict.fault.as_ref().map(Fault::subject);
    let printed = if arguments.json {
        let (map, ticks) = (&replay.header.map, verdict.ticks);
        output::print_json(
            &serde_json::json!({ "valid": valid, "finished": time.is_some(), "time": time, "ticks": ticks, "map": map, "changed": changed }),
        )
    } else {
        output::print(|out| {
            writeln!(out, "valid: {valid}\nfinished: {}", time.is_some())?;
            writeln!(out, "time: {}\nticks: {}", time.map_or("none".into(), format_time), verdict.ticks)
        })
    };
    output::conclude(printed, valid)
}
