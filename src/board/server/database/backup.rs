//! Copying an SQLite database while it is in use.

use super::connection::{IfMissing, cannot_open, connect_once, is_sqlite, url_of};
use crate::files::{Error, Result};
use sqlx::Connection;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

const SQLITE_SIGNATURE: &[u8] = b"SQLite format 3\0";

/// Writes the database as it is at one moment, without migrating it. `file` is replaced only by a whole copy.
pub async fn back_up(address: &str, file: &Path) -> Result<()> {
    let url = url_of(address, IfMissing::Fail)?;
    if !is_sqlite(&url) {
        return Err(Error::new("only an SQLite database can be copied").hint("use `pg_dump` for PostgreSQL".to_owned()));
    }
    let cannot_write = |cause: io::Error| Error::io("write", file, &cause);
    let target = fs::canonicalize(file).or_else(|_| std::path::absolute(file)).map_err(cannot_write)?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder).map_err(cannot_write)?;
    let copy = tempfile::Builder::new().prefix(".saving-").make_in(folder, |path| File::create_new(path));
    let copy = copy.map_err(cannot_write)?;

    let mut database = connect_once(&url).await.map_err(cannot_open)?;
    let vacuum = sqlx::query("VACUUM INTO $1").bind(copy.path().to_string_lossy().into_owned());
    let copied = vacuum.execute(&mut database).await;
    // Checked before closing: an open database has a write-ahead log, by which the check refuses to overwrite it.
    let replaceable = check_is_replaceable(&target);
    _ = database.close().await;
    copied.map_err(|cause| Error::new(format!("cannot copy the database: {cause}")).in_file(file))?;
    replaceable.map_err(cannot_write)?;

    copy.as_file().sync_all().map_err(cannot_write)?;
    copy.persist(&target).map_err(|failure| cannot_write(failure.error))?;
    Ok(())
}

/// A backup may replace an earlier one, and nothing else.
fn check_is_replaceable(file: &Path) -> io::Result<()> {
    let mut log = file.as_os_str().to_owned();
    log.push("-wal");
    if Path::new(&log).exists() {
        return Err(io::Error::other("it is a database that is in use"));
    }
    if !file.exists() {
        return Ok(());
    }
    if !file.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut start = Vec::new();
    File::open(file)?.take(SQLITE_SIGNATURE.len() as u64).read_to_end(&mut start)?;
    if !start.is_empty() && start != SQLITE_SIGNATURE {
        return Err(io::Error::other("it exists, and is not an earlier backup"));
    }
    Ok(())
}
