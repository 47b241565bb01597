//! `wishdir verify`: simulates a replay again, and says whether it is ranked.

use super::Context;
use super::output;
use crate::map::{self, LoadOptions};
use crate::runs::{Course, Fault, Replay, Verdict, format_time, verify_with_its_own_zones_too};
use serde_json::json;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A replay that the game, `sim --record` or `solve` wrote
    replay: PathBuf,
    /// The map, if it is not where the replay says
    #[arg(long)]
    map: Option<PathBuf>,
    /// The zone file to rank it by, in place of the map's own zones
    #[arg(long, value_name = "FILE")]
    zones: Option<PathBuf>,
    /// The folder of server patches that it was recorded with
    #[arg(long, value_name = "FOLDER")]
    patches: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let replay = Replay::load(&arguments.replay)?;
    let options = LoadOptions { zones: arguments.zones, patches: arguments.patches, ..context.load_options() };
    let map = map::load(arguments.map.as_deref().unwrap_or(&replay.header.map_to_load()), &options)?;
    let map_name = map.name.clone();
    let verdict = verify_with_its_own_zones_too(&replay, map)?;
    if let Some(fault) = &verdict.fault {
        output::tell(format_args!("error: the replay does not hold: {fault}\n  {}", arguments.replay.display()));
    }
    let course = verdict.outcome.as_ref().map_or(replay.header.course(), |outcome| outcome.course);
    let printed = if arguments.json {
        output::print_json(&json!({
            "valid": verdict.fault.is_none(),
            "finished": verdict.outcome.is_some(),
            "time": verdict.outcome.as_ref().map(|outcome| outcome.seconds),
            "ticks": verdict.ticks,
            "map": map_name,
            "changed": verdict.fault.as_ref().map(Fault::subject),
            "track": course.track,
            "stage": course.stage,
            "cvars": verdict.key.cvars,
            "ranked": verdict.unranked.is_none(),
            "unranked_because": verdict.unranked.as_ref().map(ToString::to_string),
            "physics_revision": replay.header.physics,
            "by_bot": replay.header.by_bot,
        }))
    } else {
        output::print(|out| describe(out, &verdict, &map_name, course))
    };
    output::conclude(printed, verdict.fault.is_none())
}

fn describe(out: &mut impl Write, verdict: &Verdict, map: &str, course: Course) -> io::Result<()> {
    let time = verdict.outcome.as_ref().map(|outcome| format_time(outcome.seconds));
    writeln!(out, "valid: {}\nfinished: {}", verdict.fault.is_none(), time.is_some())?;
    writeln!(out, "time: {}\nticks: {}\nmap: {map}", time.as_deref().unwrap_or("none"), verdict.ticks)?;
    let track = if course.track.is_main() { "main track".to_owned() } else { format!("bonus {}", course.track) };
    writeln!(out, "course: {track}{}", course.stage.map(|stage| format!(", stage {stage}")).unwrap_or_default())?;
    writeln!(out, "cvars: {}", verdict.key.cvars_in_words())?;
    writeln!(out, "ranked: {}", verdict.unranked.is_none())?;
    if let Some(reason) = &verdict.unranked {
        writeln!(out, "unranked because: {reason}")?;
    }
    Ok(())
}
