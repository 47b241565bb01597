//! Finds a file under a folder as Windows would, and never outside that folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// A path with single forward slashes and without `.` or `..`. Nothing if it climbs out of its root or names a drive.
pub fn tidy(path: &str) -> Option<String> {
    let mut steps = Vec::new();
    for step in path.trim().split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()?),
            _ if step.contains([':', '\0']) => return None,
            _ => steps.push(step),
        }
    }
    Some(steps.join("/"))
}

/// Remembers what it has listed: a map asks for thousands of files, and may lie among thousands of other maps.
pub struct Folder {
    pub root: PathBuf,
    /// Each folder's entries, by their names in lower case.
    listings: Mutex<HashMap<PathBuf, HashMap<String, PathBuf>>>,
}

impl Folder {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), listings: Mutex::default() }
    }

    /// The file at `path`, in any letter case.
    pub fn find(&self, path: &str) -> Option<PathBuf> {
        let mut found = self.root.clone();
        for step in tidy(path)?.split('/') {
            found = self.entry_in(found, step)?;
        }
        if found.is_file() { Some(found) } else { None }
    }

    /// The entry of exactly this name, or else one that differs only in letter case.
    fn entry_in(&self, folder: PathBuf, name: &str) -> Option<PathBuf> {
        let exact = folder.join(name);
        if exact.exists() {
            return Some(exact);
        }
        let mut listings = self.listings.lock().ok()?;
        let by_name = listings.entry(folder).or_insert_with_key(|folder| listing(folder));
        by_name.get(&name.to_lowercase()).cloned()
    }
}

fn listing(folder: &Path) -> HashMap<String, PathBuf> {
    let mut paths = entries(folder);
    // Of two names that differ only in case, the one that sorts first wins.
    paths.reverse();
    paths
        .into_iter()
        .map(|path| (path.file_name().unwrap_or_default().to_string_lossy().to_lowercase(), path))
        .collect()
}

/// What is in a folder, sorted. One that cannot be read is empty.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The nearest folder above a map that is named `maps` or `mapsrc`.
pub fn maps_folder_above(map: &Path) -> Option<&Path> {
    let is_named = |folder: &Path, name| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    map.ancestors().skip(1).find(|folder| is_named(folder, "maps") || is_named(folder, "mapsrc"))
}
