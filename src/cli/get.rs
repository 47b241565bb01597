//! `wishdir get`: installs community maps with their zones and patches.

use super::progress::with_bar;
use super::{Context, output};
use crate::files::{Job, Result};
use crate::library::{self, Hosts, Index};
use crate::map::Installation;
use crate::store::DataFolder;
use serde_json::json;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    /// Each a map's name, or a part of it that only one surf map has
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A map that fails does not keep the others from being installed.
pub fn run(arguments: Arguments, context: Context) -> output::Result {
    let hosts = hosts(&context)?;
    let is_whole = |name: &String| library::is_whole(&context.data, &name.to_lowercase());
    let job = Job::default();
    let announce = || announce_update(&hosts);
    // A map that is installed needs no lists, so their absence sends no request.
    let has_no_lists = matches!(Index::open(&context.data), Ok(None));
    let index = if has_no_lists && arguments.names.iter().all(is_whole) {
        Index::default()
    } else {
        let open = |job: &Job| library::index_for_installing(&context.data, &hosts, job, announce);
        let (index, warnings) = with_bar("lists", &job, open)?;
        output::warn_all(&warnings);
        index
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
        output::print(|out| describe(out, &installed))
    };
    output::conclude(printed, installed.len() == arguments.names.len())
}

fn get(data: &DataFolder, hosts: &Hosts, index: &Index, typed: &str) -> Result<Installation> {
    let exact = typed.to_lowercase();
    // A map that came from a server is in no list.
    let is_installed = library::installation(data, &exact).is_some();
    let name = if is_installed { exact } else { library::resolve_name(typed, index, hosts)? };
    let installed = with_bar(&name, &Job::default(), |job| library::install(data, hosts, index, &name, job))?;
    if installed.is_unchanged {
        output::tell(format_args!("{name} is already installed"));
    }
    output::warn_all(&installed.warnings);
    Ok(installed.installation)
}

fn describe(out: &mut impl Write, maps: &[Installation]) -> io::Result<()> {
    for map in maps {
        writeln!(out, "{}", map.describe())?;
    }
    Ok(())
}

fn as_json(map: &Installation) -> serde_json::Value {
    let zones_from = map.setup.zones.first().map(|set| &set.from);
    json!({ "name": map.setup.name, "tier": map.setup.tier, "from": map.from, "zones_from": zones_from })
}

/// The hosts that the flags and the player's own settings give.
pub(super) fn hosts(context: &Context) -> Result<Hosts> {
    let mut settings = context.settings.clone();
    // A mistake could hide the line that sets a mirror, and so send requests where the player does not want them.
    let (_, faults) = settings.load_user_layers();
    if let Some(fault) = faults.into_iter().next() {
        return Err(fault);
    }
    Hosts::new(&settings.preferences())
}

fn announce_update(hosts: &Hosts) {
    output::tell(format_args!("fetching the lists from {}", hosts.names().join(", ")));
}

pub(super) fn update_lists(context: &Context) -> Result<Index> {
    let hosts = &hosts(context)?;
    announce_update(hosts);
    let (index, warnings) = with_bar("lists", &Job::default(), |job| library::refresh(&context.data, hosts, job))?;
    output::warn_all(&warnings);
    Ok(index)
}
