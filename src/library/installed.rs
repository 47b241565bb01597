//! The maps that have been installed: what is known of one, and removing it.

use super::index::is_map_name;
use crate::files::{Error, Result};
use crate::map::Installation;
use crate::store::DataFolder;
use std::fs;

/// What `install` wrote for a map that is there.
pub fn installation(data: &DataFolder, name: &str) -> Option<Installation> {
    let file = data.installed_map(name);
    if !is_map_name(name) || !file.is_file() {
        return None;
    }
    Installation::beside(&file).ok().flatten()
}

/// Removes what `install` wrote, and any part of a download. The player's records, zones and configs stay.
pub fn remove(data: &DataFolder, typed: &str) -> Result<()> {
    let name = typed.trim().to_lowercase();
    let file = data.installed_map(&name);
    let partial = data.partial_download(&name);
    let is_ours = Installation::path_beside(&file).is_file();
    if !is_map_name(&name) || !(is_ours || partial.is_file()) {
        let error = Error::new(format!("`{typed}` is not a map that was downloaded here"));
        if is_map_name(&name) && file.is_file() {
            return Err(error.hint(format!("{} is your own file", file.display())));
        }
        return Err(error);
    }
    let mut paths = Vec::new();
    if is_ours {
        paths.extend([file.clone(), Installation::path_beside(&file), data.map_picture(&name)]);
    }
    paths.extend([partial, data.unpacking_map(&name)]);
    for path in paths {
        if path.exists() {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, &cause))?;
        }
    }
    Ok(())
}
