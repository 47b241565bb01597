//! `wishdir maps`: lists the installed and the known maps, fetches the lists, and removes maps.

use super::Context;
#[cfg(feature = "network")]
use super::get::update_lists;
use super::output;
use crate::library::{self, Index, Listing, Marks, Order, Origin, Query, is_surf_map, list_maps, megabytes};
use serde_json::json;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    /// List only the maps whose names hold this
    word: Option<String>,
    /// List only the maps of this tier
    #[arg(long, value_name = "N")]
    tier: Option<u8>,
    /// List only the maps that are installed
    #[arg(long)]
    installed: bool,
    /// Fetch the community's lists, and sum them up; with a filter or --json, list the maps
    #[arg(long)]
    update: bool,
    /// Remove maps that `get` installed; your records stay
    #[arg(long, value_name = "NAME", num_args = 1.., conflicts_with_all = ["word", "tier", "installed", "update", "json"])]
    remove: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: Context) -> output::Result {
    let data = context.data.clone();
    if !arguments.remove.is_empty() {
        for name in &arguments.remove {
            library::remove(&data, name)?;
            output::tell(format_args!("removed {name}"));
        }
        return Ok(());
    }
    let index = if arguments.update { Some(update_lists(&context)?) } else { Index::open(&data)? };
    if index.is_none() {
        output::tell("`wishdir maps --update` fetches the lists of the community's maps");
    }
    let maps = list_maps(&data, index.as_ref(), context.settings.rules());
    let asks_for_maps = arguments.word.is_some() || arguments.tier.is_some() || arguments.installed || arguments.json;
    if arguments.update && !asks_for_maps {
        return output::print(|out| write_summary(out, &maps));
    }
    let query = Query {
        words: arguments.word.unwrap_or_default(),
        tier: arguments.tier,
        only_installed: arguments.installed,
        order: Order::Name,
        ..Query::default()
    };
    let found = query.find(&maps, &Marks::default()).into_iter().map(|index| &maps[index]);
    if arguments.json {
        output::print_json(&found.map(as_json).collect())
    } else {
        output::print(|out| write_table(out, found))
    }
}

#[cfg(not(feature = "network"))]
fn update_lists(_: &Context) -> crate::files::Result<Index> {
    Err(crate::Error::new("this build downloads nothing: it was made without the `network` feature"))
}

fn as_json(map: &Listing) -> serde_json::Value {
    let from = match &map.origin {
        Origin::BuiltIn => Some("built in".to_owned()),
        Origin::Downloaded(host) => Some(host.clone()),
        Origin::OwnFile(path) => Some(path.display().to_string()),
        Origin::NotInstalled => None,
    };
    json!({
        "name": map.name,
        "tier": map.tier,
        "installed": map.is_installed(),
        "has_zones": map.has_zones,
        "download_bytes": map.download_bytes,
        "author": map.author,
        "competitive": map.is_competitive,
        "stages": map.stages,
        "bonuses": map.bonuses,
        "from": from,
        "zones_from": map.zones_from,
    })
}

fn write_summary(out: &mut impl Write, maps: &[Listing]) -> io::Result<()> {
    let listed: Vec<&Listing> = maps.iter().filter(|map| map.download_bytes.is_some()).collect();
    let count = |test: fn(&Listing) -> bool| listed.iter().filter(|map| test(map)).count();
    writeln!(out, "{} maps are listed, {} of them surf maps", listed.len(), count(|map| is_surf_map(map.key())))?;
    writeln!(
        out,
        "{} are competitive, {} have zones, and {} are installed",
        count(|map| map.is_competitive),
        count(|map| map.has_zones),
        count(Listing::is_installed)
    )?;
    writeln!(out, "`wishdir maps WORD` or `wishdir maps --tier N` finds one, and `wishdir get NAME` installs it")
}

fn write_table<'a>(out: &mut impl Write, maps: impl Iterator<Item = &'a Listing>) -> io::Result<()> {
    writeln!(out, "{:<36} {:<4} {:<9} {:<9} {:>8}  author", "name", "tier", "installed", "zones", "download")?;
    for map in maps {
        let tier = map.tier.map(|tier| tier.to_string()).unwrap_or_default();
        let zones = match map.stages {
            Some(1) => "linear".to_owned(),
            Some(stages) => format!("{stages} stages"),
            None if map.has_zones => "yes".to_owned(),
            None => String::new(),
        };
        let installed = if map.is_installed() { "yes" } else { "" };
        let size = map.download_bytes.map(megabytes).unwrap_or_default();
        // An author's name comes from a list, and must not steer the terminal.
        let author = map.author.as_deref().unwrap_or_default().replace(char::is_control, " ");
        let line = format!("{:<36} {tier:<4} {installed:<9} {zones:<9} {size:>8}  {author}", map.name);
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
