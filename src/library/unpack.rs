//! Unpacking a map's file, packed or plain, and taking its SHA-1 on the way.

use super::update::{is_web_page, web_page};
use crate::files::Error;
use bzip2::bufread::MultiBzDecoder;
use sha1::{Digest, Sha1};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

const CHUNK_BYTES: usize = 1 << 20;

/// Whose fault it is that a map could not be had.
pub(super) enum Failure {
    /// Another source may do better.
    Source(Error),
    /// A full disk, or the player's cancelling. No other source would help.
    Here(Error),
}

/// Writes the plain map to `out`, and gives its SHA-1. It may have `limit` bytes.
/// `goes_on` hears how many have been written, and answers false to cancel.
pub(super) fn unpack(stored: &File, out: &Path, limit: u64, goes_on: impl Fn(u64) -> bool) -> Result<String, Failure> {
    let damaged = |cause| Failure::Source(Error::new(format!("it is cut off or damaged: {cause}")));
    let unwritable = |cause| Failure::Here(Error::new(format!("cannot save the map: {cause}")).in_file(out));
    let mut stored = BufReader::new(stored);
    stored.rewind().map_err(damaged)?;
    let start = stored.fill_buf().map_err(damaged)?;
    if start.is_empty() {
        return Err(Failure::Source(Error::new("it is empty")));
    }
    if is_web_page(&String::from_utf8_lossy(start)) {
        return Err(Failure::Source(web_page()));
    }
    let is_packed = start.starts_with(b"BZh");
    let mut map: Box<dyn Read> = if is_packed { Box::new(MultiBzDecoder::new(stored)) } else { Box::new(stored) };

    fs::create_dir_all(out.parent().unwrap_or(out)).map_err(unwritable)?;
    let mut file = File::create(out).map_err(unwritable)?;
    let mut hash = Sha1::new();
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut done = 0;
    while goes_on(done) {
        let count = map.read(&mut chunk).map_err(damaged)?;
        if count == 0 {
            file.sync_all().map_err(unwritable)?;
            return Ok(hex::encode(hash.finalize()));
        }
        done += count as u64;
        if done > limit {
            return Err(Failure::Source(Error::new(format!("it unpacks to more than the {limit} bytes expected"))));
        }
        hash.update(&chunk[..count]);
        file.write_all(&chunk[..count]).map_err(unwritable)?;
    }
    Err(Failure::Here(cancelled()))
}

pub(super) fn cancelled() -> Error {
    Error::new("the download was cancelled")
}
