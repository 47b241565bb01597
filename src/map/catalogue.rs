//! The maps that can be opened by name: those in `maps/`, then the installed ones, then the built-in ones.

use super::SHIPPED_MAPS;
use crate::source::folder;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Where two files have one name, the earlier ending wins: a compiled map has the lighting that its source lacks.
pub const ENDINGS: [&str; 5] = [".ron", ".bsp", ".bsp.bz2", ".vmf", ".map"];

#[derive(Clone, Debug, PartialEq)]
pub struct MapEntry {
    pub name: String,
    /// A built-in map has none.
    pub path: Option<PathBuf>,
}

/// Sorted by name. Each name is listed once, with the file that it opens.
pub fn available_maps(installed: Option<&Path>) -> Vec<MapEntry> {
    let files = [Path::new("maps")].into_iter().chain(installed).flat_map(maps_in);
    let built_in = SHIPPED_MAPS.iter().map(|&(name, _)| MapEntry { name: name.into(), path: None });
    let mut by_name = BTreeMap::new();
    for entry in files.chain(built_in) {
        by_name.entry(entry.name.to_lowercase()).or_insert(entry);
    }
    by_name.into_values().collect()
}

pub fn maps_in(folder: &Path) -> Vec<MapEntry> {
    let paths = folder::entries(folder).into_iter();
    let mut ranked: Vec<_> =
        paths.filter(|path| path.is_file()).filter_map(|path| Some((ending_of(&path)?, path))).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, path)| MapEntry { name: name_of(&path), path: Some(path) }).collect()
}

/// The index in [`ENDINGS`].
pub fn ending_of(path: &Path) -> Option<usize> {
    let file = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    ENDINGS.iter().position(|ending| file.ends_with(ending))
}

/// A map file's name without its extensions.
pub(super) fn name_of(path: &Path) -> String {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    match ending_of(path) {
        Some(ending) => file[..file.len() - ENDINGS[ending].len()].to_owned(),
        None => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    }
}
