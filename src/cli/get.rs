//! `wishdir get`: installs community maps with their zones and patches.

use super::progress::with_bar;
use super::{Context, maps, output};
use crate::files::{Job, Result};
use crate::library::{self, Hosts, Index};
use crate::map::Installation;
use crate::store::DataFolder;
use serde_json::json;
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    /// Each a map's name, or a part of it that only one map has
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A map that fails does not keep the others from being installed.
pub fn run(arguments: Arguments, context: Context) -> output::Result {
    let hosts = maps::hosts(&context)?;
    let is_installed = |name: &String| library::installation(&context.data, &name.to_lowercase()).is_some();
    // A damaged index is fetched again, like a missing one.
    let index = match Index::open(&context.data).ok().flatten() {
        None if !arguments.names.iter().all(is_installed) => maps::update(&context, &hosts)?,
        index => index.unwrap_or_default(),
    };
    let mut installed = Vec::new();
    for typed in &arguments.names {
        match get(&context.data, &hosts, &index, typed) {
            Ok(installation) => installed.push(installation),
            Err(error) => output::tell(format_args!("error: {error}")),
        }
    }
    let printed = if arguments.json {
        output::print_json(&installed.iter().map(as_json).collect())
    } else {
        output::print(|out| installed.iter().try_for_each(|map| writeln!(out, "{}", map.describe())))
    };
    output::conclude(printed, installed.len() == arguments.names.len())
}

fn get(data: &DataFolder, hosts: &Hosts, index: &Index, typed: &str) -> Result<Installation> {
    let name = library::resolve_name(typed, index, hosts);
    // A map that came from a server is in no list.
    if let Some(installation) = library::installation(data, name.as_ref().unwrap_or(&typed.to_lowercase())) {
        output::tell(format_args!("{} is already installed", installation.setup.name));
        return Ok(installation);
    }
    let name = name?;
    let installation = with_bar(&name, &Job::default(), |job| library::install(data, hosts, index, &name, job))?;
    installation.notes.iter().for_each(output::warn);
    Ok(installation)
}

fn as_json(map: &Installation) -> serde_json::Value {
    let zones_from = map.setup.zones.first().map(|set| &set.from);
    json!({ "name": map.setup.name, "tier": map.setup.tier, "from": map.from, "zones_from": zones_from })
}
