//! `wishdir info`: describes a map.

use super::Context;
use super::options::MapOptions;
use super::output::{self, json_number, json_numbers};
use crate::game::Level;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    // The scenery is loaded for its faults and the files that it lacks.
    let (map, _) = crate::map::load_with_scenery(&arguments.map.map, &arguments.map.load_options(context))?;
    let level = Level::new(map);
    if arguments.json { output::print_json(&as_json(&level)) } else { output::print(|out| describe(out, &level)) }
}

fn class_counts(level: &Level) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for entity in &level.map().entities {
        *counts.entry(entity.class.as_str()).or_default() += 1;
    }
    counts
}

fn as_json(level: &Level) -> serde_json::Value {
    let map = level.map();
    let spawn = level.spawn();
    let support = level.support();
    let zones = level.zones().iter().map(|zone| {
        let min = json_numbers(zone.bounds.min.to_array());
        let max = json_numbers(zone.bounds.max.to_array());
        json!({ "type": zone.kind.name(), "track": zone.track, "number": zone.number, "min": min, "max": max })
    });
    let ramps = map.ramps.iter().map(|ramp| {
        json!({
            "line": ramp.line,
            "name": ramp.name,
            "end": json_numbers(ramp.end.to_array()),
            "yaw": json_number(ramp.end_yaw),
            "pitch": json_number(ramp.end_pitch),
        })
    });
    let unsupported = || support.unsupported.iter();
    json!({
        "name": map.name,
        "format": map.format.name(),
        "tier": map.tier,
        "author": map.author,
        "zones_from": map.zones_from,
        "brushes": map.brush_count,
        "displacements": map.displacement_count,
        "entities": class_counts(level),
        "spawn": { "origin": json_numbers(spawn.origin.to_array()), "angles": json_numbers([spawn.view.pitch, spawn.view.yaw, 0.0]) },
        "zones": zones.collect::<Vec<_>>(),
        "ramps": ramps.collect::<Vec<_>>(),
        "cvars": map.cvars.iter().cloned().collect::<BTreeMap<_, _>>(),
        "unsupported": unsupported().map(|(class, listed)| (class, listed.count)).collect::<BTreeMap<_, _>>(),
        "affects_run": unsupported().filter(|(_, listed)| listed.affects_run).map(|(class, _)| class).collect::<Vec<_>>(),
        "missing_solid_props": map.missing_solid_props,
        "missing_files": map.missing_files,
        "round_timers": support.round_timers,
        "warnings": level.warnings().collect::<Vec<_>>(),
    })
}

fn describe(out: &mut impl Write, level: &Level) -> io::Result<()> {
    write_summary(out, level)?;
    write_sections(out, level)
}

fn write_summary(out: &mut impl Write, level: &Level) -> io::Result<()> {
    let map = level.map();
    let spawn = level.spawn();
    let tier = map.tier.map_or(String::new(), |tier| format!(", tier {tier}"));
    writeln!(out, "{} ({}{tier})", map.name, map.format.name())?;
    if let Some(author) = &map.author {
        writeln!(out, "by {}", author.replace(char::is_control, " "))?;
    }
    if let Some(publisher) = &map.zones_from {
        writeln!(out, "zones from {publisher}")?;
    }
    if !map.description.is_empty() {
        writeln!(out, "{}", map.description)?;
    }
    writeln!(
        out,
        "{} brushes, {} displacements, {} entities",
        map.brush_count,
        map.displacement_count,
        map.entities.len()
    )?;
    writeln!(out, "spawn at {},{},{}, facing yaw {}", spawn.origin.x, spawn.origin.y, spawn.origin.z, spawn.view.yaw)
}

fn write_sections(out: &mut impl Write, level: &Level) -> io::Result<()> {
    let map = level.map();
    let zones = level.zones().iter().map(|zone| {
        let number = if zone.number == 0 { String::new() } else { format!(" {}", zone.number) };
        let track = if zone.track.is_main() { "main track".to_owned() } else { format!("bonus {}", zone.track) };
        format!("{}{number} ({track})", zone.kind.name())
    });
    let decoration = level.support().unsupported.iter().filter(|(_, listed)| !listed.affects_run);
    section(out, "zones", zones)?;
    let ramps = map.ramps.iter().map(|ramp| {
        let name = ramp.name.as_ref().map_or(String::new(), |name| format!(" ({name})"));
        // Rounded to hundredths. Adding zero turns -0 into 0.
        let [x, y, z] = ((ramp.end * 100.0).round() / 100.0 + 0.0).to_array();
        format!("line {}{name} ends at {x},{y},{z}, with yaw {} and pitch {}", ramp.line, ramp.end_yaw, ramp.end_pitch)
    });
    section(out, "ramps", ramps)?;
    section(out, "cvars", map.cvars.iter().map(|(name, value)| format!("{name} {value}")))?;
    section(out, "entities", class_counts(level).iter().map(|(class, count)| format!("{count:>5} {class}")))?;
    section(
        out,
        "unsupported, and only decoration",
        decoration.map(|(class, listed)| format!("{:>5} {class}", listed.count)),
    )?;
    section(out, "materials and models not found", map.missing_files.iter().cloned())?;
    section(out, "warnings", level.warnings())
}

fn section(out: &mut impl Write, title: &str, lines: impl Iterator<Item = String>) -> io::Result<()> {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        writeln!(out, "\n{title}:")?;
    }
    for line in lines {
        writeln!(out, "  {line}")?;
    }
    Ok(())
}
