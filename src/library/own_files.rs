//! Putting together what servers add to one map: what the lists say, and the files that only that map has.

use super::hosts::Hosts;
use super::index::Index;
use super::publishers::SURF_ZONES;
use super::update::fetch_text;
use crate::files::{Error, Job, Result};
use crate::map::{self, ServerSetup, StripperFile, ZoneSet};
use crate::store::DataFolder;
use std::path::Path;

pub(super) struct Gathered {
    pub setup: ServerSetup,
    /// Why the map's own files could not all be fetched.
    pub missed: Option<Error>,
}

/// A host that is down or limits its rate costs only the map's own files.
pub(super) fn gather(data: &DataFolder, hosts: &Hosts, index: &Index, name: &str, job: &Job) -> Result<Gathered> {
    let listed = ServerSetup::find(&data.library_setups(), name)?.unwrap_or_default();
    let mut setup = listed.for_listed_name(name, &index.global_filters);
    match add_own_files(&mut setup, hosts, job) {
        Err(error) if job.is_stopped() => Err(error),
        added => Ok(Gathered { setup, missed: added.err() }),
    }
}

fn add_own_files(setup: &mut ServerSetup, hosts: &Hosts, job: &Job) -> Result<()> {
    let url = SURF_ZONES.url(&format!("z/{}.json", setup.name));
    if let Some(text) = fetch_text(hosts, &url, job)? {
        let mut faults = Vec::new();
        let zones = map::parse_zone_list(&text, Path::new(url.as_str()), &mut faults)?;
        setup.zones.insert(0, ZoneSet { from: SURF_ZONES.name.into(), is_for_listed_build: true, zones, faults });
    }
    let path = format!("stripper/maps/{}.cfg", setup.name);
    if let Some(text) = fetch_text(hosts, &SURF_ZONES.url(&format!("addons/{path}")), job)? {
        setup.stripper.push(StripperFile { path, text });
    }
    Ok(())
}
