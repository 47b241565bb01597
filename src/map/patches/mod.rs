//! What servers change in a map: its entities, its cvars, the player's starting name, and its zones.

mod fixes;
mod stripper;

use super::{Format, LoadOptions, Map, read_zones, zone_file_in};
use crate::files::{Error, Result, read_text};
use crate::source::folder::Folder;
use sha2::{Digest, Sha256};
use std::path::PathBuf;

pub(super) fn apply(map: &mut Map, options: &LoadOptions) -> Result<()> {
    if let Some(missing) = options.patches.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Error::new("cannot find the folder of patches").in_file(missing));
    }
    let folder =
        options.patches.clone().or_else(|| Some(options.player_files.as_ref()?.patches.clone())).map(Folder::new);
    // A RON map is changed in its own file, and a server's global filters would only break it.
    if let Some(folder) = folder.as_ref().filter(|_| map.format != Format::Ron) {
        patch(map, folder)?;
    }
    choose_zones(map, folder.as_ref(), options)
}

fn patch(map: &mut Map, folder: &Folder) -> Result<()> {
    type Patcher = fn(&str, &mut Map) -> Result<()>;
    let before = (map.entities.clone(), map.main_start.clone(), map.bonus_start.clone());
    let files: [(String, Patcher); 4] = [
        ("stripper/global_filters.cfg".into(), stripper::apply),
        (format!("stripper/maps/{}.cfg", map.name), stripper::apply),
        ("shavit-mapfixes.cfg".into(), fixes::apply_shavit),
        (format!("{}.ron", map.name), fixes::apply_own),
    ];
    for (file, patcher) in files {
        let Some(path) = folder.find(&file) else { continue };
        patcher(&read_text(&path)?, map).map_err(|error| error.in_file(&path))?;
        map.sources.push(path);
    }
    if (&before.0, &before.1, &before.2) != (&map.entities, &map.main_start, &map.bonus_start) {
        map.digest = patched_digest(map);
    }
    Ok(())
}

/// Covers what the patches made of the map, so that a comment or another map's patch changes nothing.
fn patched_digest(map: &Map) -> [u8; 32] {
    let mut digest = Sha256::new_with_prefix(map.digest);
    let mut add = |text: &str| digest.update([text, "\0"].concat());
    for entity in &map.entities {
        add(&entity.class);
        entity.keys.iter().flat_map(|(key, value)| [key, value]).for_each(|text| add(text));
    }
    for start in [&map.main_start, &map.bonus_start] {
        add(&start.name);
        add(start.class.as_deref().unwrap_or_default());
    }
    digest.finalize().into()
}

/// The file that was asked for, else the player's own, else the community's among the patches, else the map's zones.
fn choose_zones(map: &mut Map, patches: Option<&Folder>, options: &LoadOptions) -> Result<()> {
    let own = options.player_files.as_ref().map(|own| zone_file_in(&own.zones, &map.name)).filter(|own| own.is_file());
    if let Some(own) = own.filter(|_| options.zones.is_none()) {
        match use_zones(map, own) {
            Ok(()) => return Ok(()),
            Err(error) => map.warnings.push(format!("your zones for this map are not used: {}", error.in_one_line())),
        }
    }
    let community = || patches?.find(&format!("zones/{}.json", map.name));
    options.zones.clone().or_else(community).map_or(Ok(()), |path| use_zones(map, path))
}

fn use_zones(map: &mut Map, path: PathBuf) -> Result<()> {
    map.zones = read_zones(&path, &mut map.warnings)?;
    map.sources.push(path);
    Ok(())
}
