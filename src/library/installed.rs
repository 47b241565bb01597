//! The maps that have been installed: what is known of one, and removing it.

use super::index::is_map_name;
use crate::files::{Error, Result};
use crate::map::Installation;
use crate::store::DataFolder;
use std::fs;

/// What `install` wrote for a map that is there.
pub fn installation(data: &DataFolder, name: &str) -> Option<Installation> {
    let file = is_map_name(name).then(|| data.installed_map(name)).filter(|file| file.is_file())?;
    Installation::beside(&file).ok().flatten()
}

/// Removes what `install` wrote, and any part of a download. The player's records, zones and configs stay.
pub fn remove(data: &DataFolder, typed: &str) -> Result<()> {
    let name = typed.trim().to_lowercase();
    let (file, partial) = (data.installed_map(&name), data.partial_download(&name));
    let is_ours = Installation::path_beside(&file).is_file();
    if !is_map_name(&name) || !(is_ours || partial.is_file()) {
        let hint = (is_map_name(&name) && file.is_file()).then(|| format!("{} is your own file", file.display()));
        return Err(Error::new(format!("`{typed}` is not a map that was downloaded here")).hint(hint));
    }
    let installed = [file.clone(), Installation::path_beside(&file), data.map_picture(&name)];
    for path in installed.into_iter().filter(|_| is_ours).chain([partial, data.unpacking_map(&name)]) {
        if path.exists() {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, &cause))?;
        }
    }
    Ok(())
}
