//! Installing a map with its zones and patches, and removing it again.

use super::download::{Download, sha1_of};
use super::hosts::{Hosts, MAP_ARCHIVE, SURF_ZONES};
use super::index::{Index, KnownMap, is_map_name};
use super::update::fetch_text;
use crate::files::{Error, Job, Result, suggestion};
use crate::game::Level;
use crate::map::{self, Format, Installation, ServerSetup, StripperFile, ZoneSet};
use crate::store::DataFolder;
use std::fs;
use std::path::Path;

/// The name that `typed` stands for: a listed map's own, or that of the only one that contains it.
/// With a server among the hosts, a name that is in no list stands for itself.
pub fn resolve_name(typed: &str, index: &Index, hosts: &Hosts) -> Result<String> {
    const NAMED: usize = 8;
    let name = typed.trim().to_lowercase();
    if index.find(&name).is_some() || (hosts.has_servers() && is_map_name(&name)) {
        return Ok(name);
    }
    let names = || index.maps.iter().map(|map| map.name.as_str());
    match &names().filter(|known| !name.is_empty() && known.contains(&name)).collect::<Vec<_>>()[..] {
        [] => Err(Error::new(format!("no map called `{typed}` is listed")).hint(suggestion(&name, names()))),
        [only] => Ok((*only).to_owned()),
        several => {
            let more = if several.len() > NAMED { " and more" } else { "" };
            let some = several[..several.len().min(NAMED)].join(", ");
            Err(Error::new(format!("{} maps match `{typed}`", several.len())).hint(format!("they are {some}{more}")))
        }
    }
}

/// What `install` wrote for a map that is there.
pub fn installation(data: &DataFolder, name: &str) -> Option<Installation> {
    let file = is_map_name(name).then(|| data.installed_map(name)).filter(|file| file.is_file())?;
    Installation::beside(&file).ok().flatten()
}

/// Downloads a map and all that a server would give it. The map appears last and at once, so a failure or a kill at any
/// moment leaves it not installed. `name` is one that `resolve_name` gave.
pub fn install(data: &DataFolder, hosts: &Hosts, index: &Index, name: &str, job: &Job) -> Result<Installation> {
    if !is_map_name(name) {
        return Err(Error::new(format!("`{name}` cannot be a map's name")));
    }
    let (known, file) = (index.find(name), data.installed_map(name));
    let mut download = Download::begin(data, name, known)?;
    if file.exists() {
        check_is_listed_build(&file, known)?;
        let installation = describe(&file, MAP_ARCHIVE.name.into(), true, gather(data, hosts, index, name, job)?)?;
        return installation.save_beside(&file).map(|()| installation);
    }
    let from = download.fetch(hosts, job).map_err(|error| match download.can_resume() {
        true => error.hint("ask for the map again, and it goes on from where it stopped".to_owned()),
        false => error,
    })?;
    let setup = gather(data, hosts, index, name, job)?;
    let unpacked = data.unpacking_map(name);
    let finish = || {
        let unwritable = |cause| Error::io("write", &unpacked, &cause);
        let mut out = fs::create_dir_all(data.maps()).and_then(|()| fs::File::create(&unpacked)).map_err(unwritable)?;
        download.unpack(&mut out, job)?;
        out.sync_all().map_err(unwritable)?;
        drop(out);
        let installation = describe(&unpacked, from, known.is_some(), setup).map_err(|error| {
            download.discard();
            error.within(&format!("`{name}` was downloaded, but does not open"))
        })?;
        installation.save_beside(&file)?;
        fs::rename(&unpacked, &file).map_err(unwritable)?;
        download.discard();
        Ok(installation)
    };
    finish().inspect_err(|_| _ = fs::remove_file(&unpacked))
}

/// A file that the player put there is never replaced. If it is the listed map, it only lacks its zones and patches.
fn check_is_listed_build(file: &Path, known: Option<&KnownMap>) -> Result<()> {
    let sha1 = sha1_of(file)?;
    if known.is_some_and(|known| known.has_build(&sha1)) {
        return Ok(());
    }
    Err(Error::new("another map of that name is in the way").in_file(file).hint("move or rename it".to_owned()))
}

/// What the lists say of a map, with the files that only it has.
fn gather(data: &DataFolder, hosts: &Hosts, index: &Index, name: &str, job: &Job) -> Result<ServerSetup> {
    let listed = ServerSetup::find(&data.library_setups(), name)?.unwrap_or_default();
    let mut setup = listed.for_listed_name(name, &index.global_filters);
    let url = SURF_ZONES.url(&format!("z/{name}.json"));
    if let Some(text) = fetch_text(hosts, &url, job)? {
        let mut faults = Vec::new();
        let zones = map::parse_zone_list(&text, Path::new(url.as_str()), &mut faults)?;
        setup.zones.insert(0, ZoneSet { from: SURF_ZONES.name.into(), is_for_listed_build: true, zones, faults });
    }
    let own_path = format!("stripper/maps/{name}.cfg");
    let own = fetch_text(hosts, &SURF_ZONES.url(&format!("addons/{own_path}")), job)?;
    setup.stripper.extend(own.map(|text| StripperFile { path: own_path, text }));
    Ok(setup)
}

/// Opens the map as it will be played, and keeps the best of its zones that fit it.
fn describe(file: &Path, from: String, is_listed_build: bool, setup: ServerSetup) -> Result<Installation> {
    let mut setup = if is_listed_build { setup } else { setup.for_another_build() };
    let (map, digest) = map::load_with_setup(file, &setup)?;
    if map.format != Format::Bsp {
        return Err(Error::new("it is not a compiled Source map"));
    }
    let level = Level::new(map);
    setup.zones.retain(|set| level.map().zones_from.as_ref() == Some(&set.from));
    Ok(Installation::new(digest, from, setup, level.map().for_the_player.clone()))
}

/// Removes what `install` wrote, and any part of a download. The player's records, zones and configs stay.
pub fn remove(data: &DataFolder, typed: &str) -> Result<()> {
    let name = typed.trim().to_lowercase();
    let (file, partial) = (data.installed_map(&name), data.partial_download(&name));
    let is_ours = Installation::path_beside(&file).is_file();
    if !is_map_name(&name) || !(is_ours || partial.is_file()) {
        let hint = (is_map_name(&name) && file.is_file()).then(|| format!("{} is your own file", file.display()));
        return Err(Error::new(format!("`{typed}` is not a map that was downloaded here")).hint(hint));
    }
    let installed = [file.clone(), Installation::path_beside(&file), data.map_picture(&name)];
    for path in installed.into_iter().filter(|_| is_ours).chain([partial, data.unpacking_map(&name)]) {
        if path.exists() {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, &cause))?;
        }
    }
    Ok(())
}
