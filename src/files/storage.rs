//! Reading within a limit, and saving so that a kill at any moment leaves the old file or the new.

use super::{Error, Result};
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |cause| Error::io("read", path, &cause);
    let too_large = || Error::new(format!("the file is larger than the limit of {} MiB", limit >> 20)).in_file(path);
    let file = fs::File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe reports no size, so the limit is also held while reading.
    file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Writes a whole file beside its destination, then renames it into place. Missing folders are made.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // A link is written through, and a device such as /dev/null is never replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return fs::write(&path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().prefix(".saving-").make_in(folder, |path| fs::File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        if let Ok(existing) = path.metadata() {
            // Not every file system has permissions.
            _ = file.as_file().set_permissions(existing.permissions());
        }
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::io("write", path, &cause))
}

/// Renames a damaged file to the first free `NAME.damaged-N`, so that nothing overwrites it.
pub fn set_aside(path: &Path) -> Result<PathBuf> {
    let aside = first_free_path(|number| path.with_added_extension(format!("damaged-{number}")));
    fs::rename(path, &aside).map_err(|cause| Error::io("set aside", path, &cause))?;
    Ok(aside)
}

/// The first path of a series, counted from 1, at which there is nothing yet.
pub fn first_free_path(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !path.exists()).expect("a folder holds fewer files than there are numbers")
}
