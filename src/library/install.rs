//! Installing a map with its zones and patches.

use super::download::{Accept, Download, Fetched};
use super::hosts::Hosts;
use super::index::{Index, KnownMap, is_map_name};
use super::installed::installation;
use super::own_files::{Gathered, gather};
use super::publishers::MAP_ARCHIVE;
use super::search::is_surf_map;
use crate::files::{Error, Job, Result, limits, read_bytes, set_aside, suggestion};
use crate::game::Level;
use crate::map::{self, Format, Installation};
use crate::store::{DataFolder, PlayedMaps};
use sha1::Sha1;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::Path;

/// The name that `typed` stands for: a listed map's own, or that of the only one that contains it. Surf maps go first.
/// With a server among the hosts, a name that is in no list stands for itself.
pub fn resolve_name(typed: &str, index: &Index, hosts: &Hosts) -> Result<String> {
    const NAMED: usize = 8;
    let name = typed.trim().to_lowercase();
    if index.find(&name).is_some() || (hosts.has_servers() && is_map_name(&name)) {
        return Ok(name);
    }
    let names = || index.maps.iter().map(|map| map.name.as_str());
    let mut matches: Vec<&str> = names().filter(|known| !name.is_empty() && known.contains(&name)).collect();
    if matches.iter().any(|known| is_surf_map(known)) {
        matches.retain(|known| is_surf_map(known));
    }
    match &matches[..] {
        [] => Err(Error::new(format!("no map called `{typed}` is listed")).hint(suggestion(&name, names()))),
        [only] => Ok((*only).to_owned()),
        several => {
            let more = if several.len() > NAMED { " and more" } else { "" };
            let some = several[..several.len().min(NAMED)].join(", ");
            Err(Error::new(format!("{} maps match `{typed}`", several.len())).hint(format!("they are {some}{more}")))
        }
    }
}

/// Whether a map is installed, undamaged, and has all of its files.
pub fn is_whole(data: &DataFolder, name: &str) -> bool {
    let is_complete = installation(data, name).is_some_and(|installed| !installed.lacks_own_files);
    is_complete && Present::read(&data.installed_map(name)).is_ok_and(|present| present.installation.is_some())
}

/// What `install` came to.
pub struct Installed {
    pub installation: Installation,
    /// Whether the map was there already, and nothing was written.
    pub is_unchanged: bool,
    pub warnings: Vec<String>,
}

impl Installed {
    fn unchanged(installation: Installation, warnings: Vec<String>) -> Self {
        Self { installation, is_unchanged: true, warnings }
    }
}

/// A file in the folder of maps.
struct Present {
    sha1: String,
    /// Nothing unless it is whole, and was written for this very file.
    installation: Option<Installation>,
}

impl Present {
    fn read(file: &Path) -> Result<Self> {
        let bytes = read_bytes(file, limits::MAP_FILE_BYTES)?;
        let beside = Installation::beside(file).ok().flatten();
        let installation = beside.filter(|installation| installation.is_for(Sha256::digest(&bytes).into()));
        Ok(Self { sha1: hex::encode(Sha1::digest(&bytes)), installation })
    }
}

/// Installs a map with all that a server would give it, or mends or completes one that is installed. The map appears
/// last and at once, so a failure or a kill leaves no part of one. `name` is one that `resolve_name` gave.
pub fn install(data: &DataFolder, hosts: &Hosts, index: &Index, name: &str, job: &Job) -> Result<Installed> {
    if !is_map_name(name) {
        return Err(Error::new(format!("`{name}` cannot be a map's name")));
    }
    let known = index.find(name);
    let installer = Installer { data, hosts, index, name, known, job };
    let mut download = Download::begin(data, name, known, job)?;
    let file = data.installed_map(name);
    if !file.exists() {
        return installer.download(&mut download, Accept::AnyIfWantedIsGone, Replacing::Nothing);
    }
    let Present { sha1, installation } = Present::read(&file)?;
    let is_wanted = known.is_some_and(|known| known.is_wanted_build(&sha1));
    let has_competitive_build = known.is_some_and(|known| known.builds.iter().any(|build| build.is_competitive));
    match installation {
        Some(old) if has_competitive_build && !is_wanted => {
            match installer.download(&mut download, Accept::OnlyWanted, Replacing::AnotherBuild) {
                Err(error) if !job.is_stopped() => {
                    let mut kept = installer.complete(old, sha1)?;
                    kept.warnings.push(format!("{name} is not the competitive build: {}", error.in_one_line()));
                    Ok(kept)
                }
                replaced => replaced,
            }
        }
        Some(old) => installer.complete(old, sha1),
        // The player put it there, or its setup is damaged. It only lacks its zones and patches.
        None if is_wanted => {
            let fetched = Fetched { from: MAP_ARCHIVE.name.into(), sha1 };
            let installed = installer.describe(&file, fetched, installer.gather()?)?;
            installed.installation.save_beside(&file)?;
            Ok(installed)
        }
        None if Installation::path_beside(&file).is_file() => {
            installer.download(&mut download, Accept::AnyIfWantedIsGone, Replacing::DamagedFile)
        }
        // A file that the player put there is never replaced.
        None => {
            let error = Error::new("another map of that name is in the way").in_file(&file);
            Err(error.hint("move or rename it".to_owned()))
        }
    }
}

/// Asks again for the files that an installed map went without. It never downloads the map.
pub(super) fn fetch_missed_files(data: &DataFolder, hosts: &Hosts, index: &Index, name: &str, job: &Job) -> Result<()> {
    let known = index.find(name);
    let _lock = Download::begin(data, name, known, job)?;
    let Present { sha1, installation } = Present::read(&data.installed_map(name))?;
    let old = installation.ok_or_else(|| Error::new(format!("it is damaged, and `wishdir get {name}` mends it")))?;
    let installer = Installer { data, hosts, index, name, known, job };
    let gathered = installer.gather()?;
    match gathered.missed {
        Some(error) => Err(error),
        None => installer.rewrite_setup(old, sha1, gathered).map(drop),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Replacing {
    Nothing,
    AnotherBuild,
    DamagedFile,
}

struct Installer<'a> {
    data: &'a DataFolder,
    hosts: &'a Hosts,
    index: &'a Index,
    name: &'a str,
    known: Option<&'a KnownMap>,
    job: &'a Job,
}

impl Installer<'_> {
    fn gather(&self) -> Result<Gathered> {
        gather(self.data, self.hosts, self.index, self.name, self.job)
    }

    fn download(&self, download: &mut Download, accept: Accept, replacing: Replacing) -> Result<Installed> {
        let name = self.name;
        // A copy that the player has opened from elsewhere saves the download.
        let played = PlayedMaps::open(self.data).maps;
        let own_copy = played.values().find(|map| map.name.eq_ignore_ascii_case(name));
        let fetched = match own_copy.and_then(|map| download.copy_from(&map.source)) {
            Some(copied) => copied,
            None => download.fetch(self.hosts, accept)?,
        };
        let file = self.data.installed_map(name);
        let unpacked = self.data.unpacking_map(name);
        let gathered = self.gather()?;
        let described = self.describe(&unpacked, fetched, gathered);
        let mut installed = described.map_err(|error| {
            download.discard();
            error.within(&format!("`{name}` was downloaded, but does not open"))
        })?;
        // Mending a map during an outage must not cost it the files that it had.
        if installed.installation.lacks_own_files
            && let Some(old) = Installation::beside(&file).ok().flatten()
            && old.is_for_same_file(&installed.installation)
        {
            installed = Installed { installation: old, is_unchanged: false, warnings: Vec::new() };
        }
        match replacing {
            Replacing::Nothing => {}
            Replacing::AnotherBuild => {
                installed.warnings.push(format!("the competitive build of {name} has replaced another"));
            }
            // The player may have changed it on purpose.
            Replacing::DamagedFile => {
                let aside = set_aside(&file)?;
                installed.warnings.push(format!("{name} was damaged or changed, and is kept as {}", aside.display()));
            }
        }
        installed.installation.save_beside(&file)?;
        fs::rename(&unpacked, &file).map_err(|cause| Error::io("write", &file, &cause))?;
        download.discard();
        Ok(installed)
    }

    /// For a map that is installed and whole: fetches what was missed then, if anything was.
    fn complete(&self, old: Installation, sha1: String) -> Result<Installed> {
        if !old.lacks_own_files {
            return Ok(Installed::unchanged(old, Vec::new()));
        }
        let gathered = self.gather()?;
        match &gathered.missed {
            Some(error) => Ok(Installed::unchanged(old, vec![self.missed_warning(error)])),
            None => self.rewrite_setup(old, sha1, gathered),
        }
    }

    fn rewrite_setup(&self, old: Installation, sha1: String, gathered: Gathered) -> Result<Installed> {
        let file = self.data.installed_map(self.name);
        let installed = self.describe(&file, Fetched { from: old.from, sha1 }, gathered)?;
        installed.installation.save_beside(&file)?;
        Ok(installed)
    }

    /// Opens the map as it will be played, and keeps the best of its zones that fit it.
    fn describe(&self, file: &Path, fetched: Fetched, gathered: Gathered) -> Result<Installed> {
        let mut setup = gathered.setup;
        if !self.known.is_some_and(|known| known.is_competitive_build(&fetched.sha1)) {
            setup = setup.for_another_build();
        }
        let (map, digest) = map::load_with_setup(file, &setup)?;
        if map.format != Format::Bsp {
            return Err(Error::new("it is not a compiled Source map"));
        }
        let level = Level::new(map);
        setup.zones.retain(|set| level.map().zones_from.as_ref() == Some(&set.from));
        let mut installation = Installation::new(digest, fetched.from, setup, level.map().for_the_player.clone());
        installation.lacks_own_files = gathered.missed.is_some();

        let mut warnings = installation.notes.clone();
        if let Some(error) = &gathered.missed {
            warnings.push(self.missed_warning(error));
        }
        if self.known.is_some_and(|known| !known.is_wanted_build(&fetched.sha1)) {
            warnings.push(format!("the host lacks the competitive build of {}, so this is another", self.name));
        }
        Ok(Installed { installation, is_unchanged: false, warnings })
    }

    fn missed_warning(&self, cause: &Error) -> String {
        format!(
            "{} has only what the lists give it, until `get` or `maps --update` can fetch its own zones and patches: {}",
            self.name,
            cause.in_one_line()
        )
    }
}
