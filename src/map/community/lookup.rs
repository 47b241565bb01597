//! Finds what servers add to a map among what the library has stored. Nothing here asks the network.

use super::{Index, Installation, KnownMap, ServerSetup};
use crate::files::Result;
use crate::map::catalogue::name_of;
use crate::map::{LoadOptions, Map};
use sha1::{Digest, Sha1};
use std::path::Path;

/// A file that the list of maps has by its hash.
pub struct ListedBuild {
    name: String,
    global_filters: String,
    is_competitive: bool,
    /// Whether it is a build that `get` would install.
    is_wanted: bool,
}

impl ListedBuild {
    /// `bytes` are the compiled map at `path`, unpacked. A map that has its setup beside it needs no list.
    pub fn of(bytes: &[u8], path: &Path, options: &LoadOptions) -> Result<Option<Self>> {
        let Some(index) = &options.listed_maps else { return Ok(None) };
        if Installation::path_beside(path).is_file() {
            return Ok(None);
        }
        let Some(index) = Index::open_file(index)? else { return Ok(None) };
        // Hashing a large map takes a while, and its size rules out nearly every other.
        let has_its_size = |map: &&KnownMap| map.builds.iter().any(|build| build.bytes == bytes.len() as u64);
        let mut maps: Vec<&KnownMap> = index.maps.iter().filter(has_its_size).collect();
        if maps.is_empty() {
            return Ok(None);
        }
        let sha1 = hex::encode(Sha1::digest(bytes));
        maps.retain(|map| map.has_build(&sha1));
        // One file may be listed under several names.
        let own_name = name_of(path).to_lowercase();
        let rank = |map: &&KnownMap| {
            (map.name != own_name, !map.is_competitive_build(&sha1), !map.is_competitive, map.zones_from.is_none())
        };
        Ok(maps.into_iter().min_by_key(rank).map(|map| Self {
            name: map.name.clone(),
            global_filters: index.global_filters.clone(),
            is_competitive: map.is_competitive_build(&sha1),
            is_wanted: map.is_wanted_build(&sha1),
        }))
    }
}

pub enum FoundSetup {
    /// All that an installed map has.
    OfThisFile(ServerSetup),
    /// What the lists have for a map of this name, which may be another build.
    OfThisName(ServerSetup),
}

/// A listed build takes its name from the list, so that its records and the player's own files are the installed map's.
pub fn find_setup(map: &mut Map, listed: Option<ListedBuild>, options: &LoadOptions) -> Result<Option<FoundSetup>> {
    if let Some(listed) = &listed
        && !map.name.eq_ignore_ascii_case(&listed.name)
    {
        map.name.clone_from(&listed.name);
    }
    if let Some(setup) = setup_beside(map)?.or_else(|| setup_of_installed_copy(map, options)) {
        return Ok(Some(FoundSetup::OfThisFile(setup)));
    }
    if let Some(ListedBuild { name, global_filters, is_competitive, is_wanted }) = listed {
        let mut setup = setup_in_lists(map, options).unwrap_or_default();
        if !is_competitive {
            setup = setup.for_another_build();
        }
        if !is_wanted {
            map.tell_the_player(format!(
                "this is not the competitive build of {name}: `wishdir get {name}` fetches that"
            ));
        } else if setup.has_own_zone_list && options.zones.is_none() {
            map.tell_the_player(format!(
                "{name} is played with other zones once it is installed, and times on the two may not compete: `wishdir get {name}` fetches them"
            ));
        }
        return Ok(Some(FoundSetup::OfThisFile(setup.for_listed_name(&name, &global_filters))));
    }
    // A call that names its own zones or patches for an unknown file is not changed by what the lists guess.
    if options.zones.is_some() || options.patches.is_some() {
        return Ok(None);
    }
    Ok(setup_in_lists(map, options).map(|setup| FoundSetup::OfThisName(setup.for_another_build())))
}

fn setup_beside(map: &mut Map) -> Result<Option<ServerSetup>> {
    let Some(file) = map.sources.first().cloned() else { return Ok(None) };
    let Some(installation) = Installation::beside(&file)? else { return Ok(None) };
    map.sources.push(Installation::path_beside(&file));
    if !installation.is_for(map.digest) {
        let file = file.display();
        map.tell_the_player(format!("{file} is not the file that was installed, so its patches are left out"));
        return Ok(None);
    }
    if installation.lacks_own_files {
        let name = &installation.setup.name;
        map.tell_the_player(format!(
            "{name} may have better zones or patches, whose host did not answer: `wishdir get {name}` asks again"
        ));
    }
    Ok(Some(installation.setup))
}

/// Only an installation has the files that the publishers keep for one map alone.
fn setup_of_installed_copy(map: &mut Map, options: &LoadOptions) -> Option<ServerSetup> {
    let copy = options.installed_maps.as_ref()?.join(format!("{}.bsp", map.name.to_lowercase()));
    let installation = or_tell_the_player(Installation::beside(&copy), map)?;
    if !installation.is_for(map.digest) {
        return None;
    }
    map.sources.push(Installation::path_beside(&copy));
    Some(installation.setup)
}

fn setup_in_lists(map: &mut Map, options: &LoadOptions) -> Option<ServerSetup> {
    or_tell_the_player(ServerSetup::find(options.listed_setups.as_ref()?, &map.name), map)
}

/// Damage to what the library has stored does not keep a map of the player's own from opening.
pub fn or_tell_the_player<T>(found: Result<Option<T>>, map: &mut Map) -> Option<T> {
    found.unwrap_or_else(|error| {
        map.tell_the_player(error.in_one_line());
        None
    })
}
