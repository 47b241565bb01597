//! What servers change in a map: its entities, its cvars, the player's starting name, and its zones.

mod fixes;
mod stripper;
mod stripper_text;

pub(crate) use fixes::fixes_by_map;

use super::community::check_fit;
use super::{Format, Installation, LoadOptions, Map, ServerSetup, ZoneSet, read_any_zones, zone_file_in};
use crate::files::{Error, Result, read_text};
use crate::source::folder::Folder;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

/// What can be settled only once the map's solids are in place.
pub(super) enum Pending {
    Nothing,
    /// Which of the library's zones fit a map that was not installed by it.
    ListedZones(ServerSetup),
    /// Whether the zones of this file, which the player named, fit.
    NamedZones(PathBuf),
}

/// Lays over the map what was installed with it or else what the library lists for it, and then a folder of patches.
pub(super) fn apply(map: &mut Map, options: &LoadOptions) -> Result<Pending> {
    if let Some(missing) = options.patches.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Error::new("cannot find the folder of patches").in_file(missing));
    }
    let folder = options.patches.clone().or_else(|| Some(options.player_files.as_ref()?.patches.clone()));
    let folder = folder.map(Folder::new);
    let (mut installed, mut listed) = (None, None);
    // A RON map is changed in its own file, and a server's global filters would only break it.
    if map.format != Format::Ron {
        installed = installed_setup(map)?;
        listed = installed.is_none().then(|| listed_setup(map, options)).flatten();
        // It brings no entity patches, and whether the lists have been fetched must not change the digest.
        listed.iter().try_for_each(|setup| apply_setup(setup, map))?;
        let before = (map.entities.clone(), map.main_start.clone(), map.bonus_start.clone());
        installed.iter().try_for_each(|setup| apply_setup(setup, map))?;
        folder.iter().try_for_each(|folder| apply_folder(folder, map))?;
        if (&before.0, &before.1, &before.2) != (&map.entities, &map.main_start, &map.bonus_start) {
            map.digest = patched_digest(map);
        }
    }
    if use_zone_file(map, folder.as_ref(), options)? {
        return Ok(options.zones.clone().map_or(Pending::Nothing, Pending::NamedZones));
    }
    installed.iter().flat_map(|setup| setup.zones.first()).for_each(|set| use_zone_set(map, set));
    Ok(listed.filter(|_| !map.entities.iter().any(is_zone_entity)).map_or(Pending::Nothing, Pending::ListedZones))
}

impl Pending {
    pub fn settle(self, map: &mut Map) {
        let mut notes = Vec::new();
        match self {
            Self::Nothing => {}
            Self::ListedZones(setup) => {
                setup.best_zones(map, false, &mut notes).into_iter().for_each(|set| use_zone_set(map, set));
            }
            // Only another timer's files may have been drawn on another build.
            Self::NamedZones(file) if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) => {}
            Self::NamedZones(file) => notes.extend(
                check_fit(map, &map.zones)
                    .err()
                    .map(|why| format!("the zones of {} may be for another build of this map: {why}", file.display())),
            ),
        }
        map.warnings.extend(notes);
    }
}

fn is_zone_entity(entity: &super::Entity) -> bool {
    entity.class.starts_with("trigger_momentum_timer_") || entity.name().to_lowercase().starts_with("mod_zone_")
}

fn installed_setup(map: &mut Map) -> Result<Option<ServerSetup>> {
    let Some(file) = map.sources.first().cloned() else { return Ok(None) };
    let Some(installation) = Installation::beside(&file)? else { return Ok(None) };
    map.sources.push(Installation::path_beside(&file));
    if !installation.is_for(map.digest) {
        map.tell_the_player(format!(
            "{} is not the file that was installed, so its patches are left out",
            file.display()
        ));
        return Ok(None);
    }
    Ok(Some(installation.setup))
}

/// A call that names its own zones or patches gets the same result whether or not the lists have been fetched.
fn listed_setup(map: &mut Map, options: &LoadOptions) -> Option<ServerSetup> {
    let setups = options.listed_setups.as_ref().filter(|_| options.zones.is_none() && options.patches.is_none())?;
    ServerSetup::find(setups, &map.name).unwrap_or_else(|error| {
        map.tell_the_player(error.in_one_line());
        None
    })
}

pub(super) fn apply_setup(setup: &ServerSetup, map: &mut Map) -> Result<()> {
    for file in &setup.stripper {
        stripper::apply(&file.text, Path::new(&file.path), map).map_err(|error| error.in_file(&file.path))?;
    }
    setup.fixes.iter().for_each(|(key, value)| fixes::apply_fix(key, value, map));
    map.cvars.extend(setup.max_velocity.map(|limit| ("sv_maxvelocity".into(), limit.to_string())));
    (map.tier, map.author) = (setup.tier, setup.author.clone());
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

/// The file that was asked for, else the player's own, else the community's among the patches. Gives whether there is one.
fn use_zone_file(map: &mut Map, patches: Option<&Folder>, options: &LoadOptions) -> Result<bool> {
    let own = options.player_files.as_ref().map(|own| zone_file_in(&own.zones, &map.name)).filter(|own| own.is_file());
    if let Some(own) = own.filter(|_| options.zones.is_none()) {
        match use_zones(map, own) {
            Ok(()) => return Ok(true),
            Err(error) => map.tell_the_player(format!("your zones for this map are not used: {}", error.in_one_line())),
        }
    }
    let community = || patches?.find(&format!("zones/{}.json", map.name));
    options.zones.clone().or_else(community).map_or(Ok(false), |path| use_zones(map, path).map(|()| true))
}

fn use_zones(map: &mut Map, path: PathBuf) -> Result<()> {
    map.zones = read_any_zones(&path, &map.name, &mut map.warnings)?;
    map.sources.push(path);
    Ok(())
}

fn use_zone_set(map: &mut Map, set: &ZoneSet) {
    (map.zones, map.zones_from) = (set.zones.clone(), Some(set.from.clone()));
    map.warnings.extend(set.faults.iter().map(|fault| format!("{}: {fault}", set.from)));
}
