//! Finds a file under a folder as Windows would, and never outside that folder.

use std::path::{Path, PathBuf};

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

/// The file at `path` under `root`, in any letter case.
pub fn find(root: &Path, path: &str) -> Option<PathBuf> {
    let found = tidy(path)?.split('/').try_fold(root.to_owned(), |folder, step| {
        let exact = folder.join(step);
        if exact.exists() {
            return Some(exact);
        }
        let step = step.to_lowercase();
        let entries = folder.read_dir().ok()?.flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == step).map(|e| e.path()).min()
    });
    found.filter(|path| path.is_file())
}

/// The nearest folder above a map that is named `maps` or `mapsrc`.
pub fn maps_folder_above(map: &Path) -> Option<&Path> {
    let is_named = |folder: &Path, name| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    map.ancestors().skip(1).find(|folder| is_named(folder, "maps") || is_named(folder, "mapsrc"))
}
