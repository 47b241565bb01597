//! `wishdir profile`: sums up the player's records.

use super::Context;
use super::output;
use crate::runs::{counted, format_time};
use crate::store::Profile;
use serde_json::{Value, json};
use std::io::{self, Write};

const RECENT_BESTS: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let (profile, faults) = Profile::open(&context.data);
    output::warn_all(&faults);
    if arguments.json { output::print_json(&as_json(&profile)) } else { output::print(|out| describe(out, &profile)) }
}

fn as_json(profile: &Profile) -> Value {
    let maps = profile.maps.iter().map(|map| {
        json!({
            "name": map.name,
            "tier": map.tier,
            "time": map.seconds,
            "medal": map.medal.map(|medal| medal.name().to_lowercase()),
            "points": map.points(),
            "finished_at": map.finished_at,
        })
    });
    json!({ "points": profile.points(), "maps": maps.collect::<Value>(), "next": profile.next_map(None) })
}

fn describe(out: &mut impl Write, profile: &Profile) -> io::Result<()> {
    writeln!(out, "{} points from {}\n", profile.points(), counted(profile.maps.len(), "map"))?;
    for (tier, progress) in profile.by_tier() {
        let ladder = format!("{} of {} on the ladder", progress.finished_on_the_ladder, progress.on_the_ladder);
        writeln!(out, "tier {tier}: {} finished, {ladder}, {} points", progress.finished, progress.points)?;
    }
    if !profile.maps.is_empty() {
        writeln!(out, "\nrecent bests:")?;
    }
    for map in profile.maps.iter().take(RECENT_BESTS) {
        let medal = map.medal.map_or(String::new(), |medal| format!(", {}", medal.name().to_lowercase()));
        writeln!(out, "  {}: {}{medal}", map.name.replace(char::is_control, " "), format_time(map.seconds))?;
    }
    match profile.next_map(None) {
        Some(name) => writeln!(out, "\nnext: {name}"),
        None => writeln!(out, "\nyou have gold on the whole ladder"),
    }
}
