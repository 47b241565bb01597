//! Finds a map by path or name, and hands it to the loader for its format.

use super::catalogue::name_of;
use super::draft::Draft;
use super::sniff::{Sniffed, sniff};
use super::{Map, Progress, SHIPPED_MAPS, available_maps, bsp, native, patches, vmf};
use crate::files::{Error, Result, limits, read_bytes, suggestion};
use sha2::{Digest, Sha256};
use std::io::Cursor;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// A zone file, which replaces the map's own zones.
    pub zones: Option<PathBuf>,
    /// A folder of server patches.
    pub patches: Option<PathBuf>,
    /// Also use the zones and patches in the player's data folder, and an installed CS:S.
    /// Off where all must get the same result.
    pub use_player_data: bool,
    /// The value of `fs_game_folders`, where the models of solid props may be.
    pub game_folders: String,
    /// Rises to 1 as the map loads.
    pub progress: Progress,
}

/// Loads `map`: a path, or the name of a shipped or installed map.
pub fn load(map: &Path, options: &LoadOptions) -> Result<Map> {
    let (name, path) = locate(map)?;
    let mut draft = match &path {
        Some(path) => read_file(path, options).map_err(|error| error.in_file(path))?,
        None => {
            let text = SHIPPED_MAPS.iter().find(|(shipped, _)| *shipped == name).map_or("", |(_, text)| text);
            read_ron(&text.replace("\r\n", "\n")).map_err(|error| error.in_file(&name))?
        }
    };
    draft.map.name = name;
    draft.map.sources.splice(0..0, path);
    patches::apply(&mut draft.map, options)?;
    let map = draft.finish().map_err(|error| error.in_file(map))?;
    options.progress.reach(1.0);
    Ok(map)
}

/// The map's name, and its file unless it is built in.
fn locate(map: &Path) -> Result<(String, Option<PathBuf>)> {
    let is_bare_name = map.components().count() == 1;
    if !is_bare_name || (map.exists() && !map.is_dir()) {
        return Ok((name_of(map), Some(map.to_owned())));
    }
    let (known, typed) = (available_maps(), map.to_string_lossy());
    let is_its_file = |path: &PathBuf| path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(map));
    let found = known
        .iter()
        .find(|entry| entry.name.eq_ignore_ascii_case(&typed) || entry.path.as_ref().is_some_and(is_its_file));
    found.map(|entry| (entry.name.clone(), entry.path.clone())).ok_or_else(|| {
        let names = || known.iter().map(|entry| entry.name.as_str());
        let some_names = || names().take(12).collect::<Vec<_>>().join(", ");
        let hint = suggestion(&name_of(map), names()).or_else(|| Some(format!("known maps: {}", some_names())));
        Error::new(format!("cannot find the map `{typed}`: no file or installed map has that name")).hint(hint)
    })
}

fn read_file(path: &Path, options: &LoadOptions) -> Result<Draft> {
    let bytes = read_bytes(path, limits::MAP_FILE_BYTES)?;
    options.progress.reach(0.02);
    match sniff(&bytes)? {
        Sniffed::Ron(text) => read_ron(&text),
        Sniffed::Vmf(text) => {
            drop(bytes);
            vmf::parse(&text, path, options)
        }
        Sniffed::Bsp => bsp::parse(bytes, path, options),
        Sniffed::Bzip2 => bsp::parse(bsp::download::unpack(Cursor::new(bytes), &options.progress)?, path, options),
    }
}

fn read_ron(text: &str) -> Result<Draft> {
    let map = Map { digest: Sha256::digest(text).into(), ..native::parse(text)? };
    Ok(Draft { map, ..Draft::default() })
}
