//! What servers change in a map: its entities, its cvars, the player's starting name, and its zones.

mod fixes;
mod stripper;
mod stripper_text;

pub(crate) use fixes::fixes_by_map;

use super::community::{FoundSetup, ListedBuild, find_setup};
use super::timer_files::use_zone_file;
use super::{Format, LoadOptions, Map, ServerSetup, ZoneOrigin, zone_file_in};
use crate::files::{Error, Result, read_text};
use crate::source::folder::Folder;
use std::path::Path;

/// Lays over the map what the library has for it, and then a folder of patches.
pub(super) fn apply(map: &mut Map, listed: Option<ListedBuild>, options: &LoadOptions) -> Result<()> {
    if let Some(folder) = &options.patches
        && !folder.is_dir()
    {
        return Err(Error::new("cannot find the folder of patches").in_file(folder));
    }
    let folder = options.patches.clone().or_else(|| Some(options.player_files.as_ref()?.patches.clone()));
    let folder = folder.map(Folder::new);
    let mut found = None;
    // A RON map is changed in its own file, and a server's global filters would only break it.
    if map.format != Format::Ron {
        found = find_setup(map, listed, options)?;
        if let Some(FoundSetup::OfThisFile(setup) | FoundSetup::OfThisName(setup)) = &found {
            apply_setup(setup, map)?;
        }
        if let Some(folder) = &folder {
            apply_folder(folder, map)?;
        }
    }
    if use_best_zone_file(map, folder.as_ref(), options)? {
        return Ok(());
    }
    match found {
        Some(FoundSetup::OfThisFile(setup)) => offer_zones(&setup, map),
        Some(FoundSetup::OfThisName(setup)) if !map.entities.iter().any(is_zone_entity) => offer_zones(&setup, map),
        _ => {}
    }
    Ok(())
}

/// Leaves the choice among a setup's zones to the game.
pub(super) fn offer_zones(setup: &ServerSetup, map: &mut Map) {
    if let Some(best) = setup.zones.first() {
        map.zones.clone_from(&best.zones);
        map.zone_origin = ZoneOrigin::Library(setup.zones.clone());
    }
}

fn is_zone_entity(entity: &super::Entity) -> bool {
    entity.class.starts_with("trigger_momentum_timer_") || entity.name().to_lowercase().starts_with("mod_zone_")
}

pub(super) fn apply_setup(setup: &ServerSetup, map: &mut Map) -> Result<()> {
    for file in &setup.stripper {
        stripper::apply(&file.text, Path::new(&file.path), map).map_err(|error| error.in_file(&file.path))?;
    }
    for (key, value) in &setup.fixes {
        fixes::apply_fix(key, value, map);
    }
    if let Some(limit) = setup.max_velocity {
        map.cvars.push(("sv_maxvelocity".into(), limit.to_string()));
    }
    map.tier = setup.tier;
    map.author = setup.author.clone().or(map.author.take());
    Ok(())
}

fn apply_folder(folder: &Folder, map: &mut Map) -> Result<()> {
    type Patcher = fn(&str, &Path, &mut Map) -> Result<()>;
    let files: [(String, Patcher); 4] = [
        ("stripper/global_filters.cfg".into(), stripper::apply),
        (format!("stripper/maps/{}.cfg", map.name), stripper::apply),
        ("shavit-mapfixes.cfg".into(), |text, _, map| fixes::apply_shavit(text, map)),
        (format!("{}.ron", map.name), |text, _, map| fixes::apply_own(text, map)),
    ];
    for (file, patcher) in files {
        let Some(path) = folder.find(&file) else { continue };
        patcher(&read_text(&path)?, &path, map).map_err(|error| error.in_file(&path))?;
        map.sources.push(path);
    }
    Ok(())
}

/// The file that was asked for, else the player's own, else the community's among the patches. Gives whether there is one.
fn use_best_zone_file(map: &mut Map, patches: Option<&Folder>, options: &LoadOptions) -> Result<bool> {
    if let Some(named) = &options.zones {
        return use_zone_file(map, named).map(|()| true);
    }
    let own = options.player_files.as_ref().map(|own| zone_file_in(&own.zones, &map.name));
    if let Some(own) = own
        && own.is_file()
    {
        match use_zone_file(map, &own) {
            Ok(()) => return Ok(true),
            Err(error) => map.tell_the_player(format!("your zones for this map are not used: {}", error.in_one_line())),
        }
    }
    match patches.and_then(|patches| patches.find(&format!("zones/{}.json", map.name))) {
        Some(community) => use_zone_file(map, &community).map(|()| true),
        None => Ok(false),
    }
}
