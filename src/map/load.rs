//! Finds a map by path or name, and hands it to the loader for its format.

use super::catalogue::{MapEntry, name_of};
use super::community::{ListedBuild, or_tell_the_player};
use super::draft::{Draft, Wanted};
use super::sniff::{Sniffed, sniff};
use super::unpacked::UnpackedCopy;
use super::{Map, Scenery, ServedCourse, ServerSetup, available_maps, bsp, native, patches, quake, shipped_text, vmf};
use crate::files::{Error, Job, Result, limits, read_bytes, read_text, suggestion};
use crate::source::GameFolders;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// A zone file, which replaces the map's own zones.
    pub zones: Option<PathBuf>,
    /// A folder of server patches.
    pub patches: Option<PathBuf>,
    /// The folder of installed maps, in which a map is found by its name.
    pub installed_maps: Option<PathBuf>,
    /// The library's list of maps, in which a map that it did not install is found by its hash.
    pub listed_maps: Option<PathBuf>,
    /// The library's file of zones and cvars for every listed map, for a map that it did not install.
    pub listed_setups: Option<PathBuf>,
    /// The folder in which a `.bsp.bz2` is kept unpacked.
    pub unpacked_maps: Option<PathBuf>,
    /// Left out where everyone must get the same result.
    pub player_files: Option<PlayerFiles>,
    /// Whether to search a CS:S that Steam has installed, as the game and a server do.
    pub finds_installed_css: bool,
    /// The folder of the courses of the server that the player has joined. One there replaces their zones and patches.
    pub served_courses: Option<PathBuf>,
    /// A RON map whose items are added, as when an author tries new ramps in a Hammer map.
    pub additions: Option<PathBuf>,
    /// The value of `fs_game_folders`, where the models of solid props may be.
    pub game_folders: String,
    /// Rises to 1 as the map loads, and can stop the loading.
    pub progress: Job,
}

/// The folders in which the player keeps their own changes to maps.
#[derive(Clone, Debug)]
pub struct PlayerFiles {
    pub zones: PathBuf,
    pub patches: PathBuf,
}

impl LoadOptions {
    pub(super) fn games(&self) -> GameFolders<'_> {
        GameFolders { named: &self.game_folders, finds_installed: self.finds_installed_css }
    }
}

/// Loads what is played of `map`: a path, or the name of a shipped or installed map.
pub fn load(map: &Path, options: &LoadOptions) -> Result<Map> {
    let (map, _) = load_parts(map, options, Wanted::PlayOnly)?;
    Ok(map)
}

/// Loads `map` and what is drawn of it. The scenery keeps the map's archives open.
pub fn load_with_scenery(map: &Path, options: &LoadOptions) -> Result<(Map, Scenery)> {
    load_parts(map, options, Wanted::SceneryToo)
}

fn load_parts(map: &Path, options: &LoadOptions, wanted: Wanted) -> Result<(Map, Scenery)> {
    let (name, path) = locate(map, options)?;
    let MapFile { mut draft, listed } = match &path {
        Some(path) => read_file(path, options, wanted).map_err(|error| error.in_file(path))?,
        None => {
            let text = shipped_text(&name).unwrap_or_default();
            read_ron(&text.replace("\r\n", "\n")).map_err(|error| error.in_file(&name))?.into()
        }
    };
    draft.map.name = name;
    draft.map.is_built_in = path.is_none();
    draft.map.sources.splice(0..0, path);
    patches::apply(&mut draft.map, listed, options)?;
    let served = options.served_courses.as_ref().and_then(|folder| ServedCourse::kept_for(&draft.map, folder));
    if let Some(course) = served {
        course.lay_over(&mut draft);
    }
    if let Some(file) = &options.additions {
        native::add_items(&read_text(file)?, &mut draft.map, &mut draft.scenery)
            .map_err(|error| error.in_file(file))?;
        draft.map.sources.push(file.clone());
    }
    options.progress.reach(0.9)?;
    let loaded = draft.finish(wanted).map_err(|error| error.in_file(map))?;
    options.progress.reach(1.0)?;
    Ok(loaded)
}

/// A file that is about to be installed, with its patches and zones, and the SHA-256 of the file itself.
pub(crate) fn load_with_setup(path: &Path, setup: &ServerSetup) -> Result<(Map, [u8; 32])> {
    let mut draft = read_file(path, &LoadOptions::default(), Wanted::PlayOnly)?.draft;
    let digest = draft.map.digest;
    patches::apply_setup(setup, &mut draft.map)?;
    patches::offer_zones(setup, &mut draft.map);
    let (map, _) = draft.finish(Wanted::PlayOnly)?;
    Ok((map, digest))
}

/// The map's name, and its file unless it is built in.
fn locate(map: &Path, options: &LoadOptions) -> Result<(String, Option<PathBuf>)> {
    const NAMES_IN_A_HINT: usize = 12;
    let is_bare_name = map.components().count() == 1;
    if !is_bare_name || (map.exists() && !map.is_dir()) {
        return Ok((name_of(map), Some(map.to_owned())));
    }
    let known = available_maps(options.installed_maps.as_deref());
    let typed = map.to_string_lossy();
    let is_its_file = |path: &PathBuf| path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(map));
    let is_meant =
        |entry: &&MapEntry| entry.name.eq_ignore_ascii_case(&typed) || entry.path.as_ref().is_some_and(is_its_file);
    if let Some(entry) = known.iter().find(is_meant) {
        return Ok((entry.name.clone(), entry.path.clone()));
    }
    let names = || known.iter().map(|entry| entry.name.as_str());
    let some_names = || names().take(NAMES_IN_A_HINT).collect::<Vec<_>>().join(", ");
    let hint = suggestion(&name_of(map), names()).unwrap_or_else(|| format!("known maps: {}", some_names()));
    let hint = hint + "\n  `wishdir get NAME` downloads one of the community's";
    Err(Error::new(format!("cannot find the map `{typed}`: no file or installed map has that name")).hint(hint))
}

/// A map as its own file has it, and what the library lists that file as.
struct MapFile {
    draft: Draft,
    listed: Option<ListedBuild>,
}

impl From<Draft> for MapFile {
    fn from(draft: Draft) -> Self {
        Self { draft, listed: None }
    }
}

fn read_file(path: &Path, options: &LoadOptions, wanted: Wanted) -> Result<MapFile> {
    let copy = options.unpacked_maps.as_ref().and_then(|folder| UnpackedCopy::of(path, folder));
    if let Some((bytes, digest)) = copy.as_ref().and_then(UnpackedCopy::read)
        && let Ok(file) = read_bsp(bytes, copy.as_ref().and_then(UnpackedCopy::open), path, options, wanted)
        && file.draft.map.digest == digest
    {
        return Ok(file);
    }
    let bytes = read_bytes(path, limits::MAP_FILE_BYTES)?;
    options.progress.reach(0.02)?;
    match sniff(&bytes)? {
        Sniffed::Ron(text) => read_ron(&text).map(MapFile::from),
        Sniffed::Vmf(text) => {
            drop(bytes);
            vmf::parse(&text, path, options).map(MapFile::from)
        }
        Sniffed::Map(text) => {
            drop(bytes);
            quake::parse(&text, path, options).map(MapFile::from)
        }
        Sniffed::Bsp => {
            // A pipe cannot be read twice.
            let on_disk = if path.is_file() { File::open(path).ok() } else { None };
            read_bsp(bytes, on_disk, path, options, wanted)
        }
        Sniffed::Bzip2 => {
            let mut unpacked = bsp::download::unpack(Cursor::new(bytes), &options.progress)?;
            let kept = copy.and_then(|copy| copy.keep(&mut unpacked));
            read_bsp(unpacked, kept, path, options, wanted)
        }
    }
}

fn read_bsp(
    bytes: Vec<u8>,
    on_disk: Option<File>,
    path: &Path,
    options: &LoadOptions,
    wanted: Wanted,
) -> Result<MapFile> {
    let listed = ListedBuild::of(&bytes, path, options);
    let mut draft = bsp::parse(bytes, on_disk, path, options, wanted)?;
    let listed = or_tell_the_player(listed, &mut draft.map);
    Ok(MapFile { draft, listed })
}

fn read_ron(text: &str) -> Result<Draft> {
    let (map, scenery) = native::parse(text)?;
    Ok(Draft { map: Map { digest: Sha256::digest(text).into(), ..map }, scenery, ..Draft::default() })
}
