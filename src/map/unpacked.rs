//! Unpacked copies of `.bsp.bz2` files. Unpacking takes several times as long as the rest of loading, so it is done once.

use crate::files::{limits, read_bytes, write_atomic};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

const DIGEST_BYTES: usize = 32;

/// The place of one file's copy, which holds the map and then its SHA-256. A copy only saves time, so nothing that goes
/// wrong with one is an error.
pub(super) struct UnpackedCopy(PathBuf);

/// A file in the folder of copies. They sort by when they were last used.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StoredCopy {
    last_used: SystemTime,
    size: u64,
    path: PathBuf,
}

impl UnpackedCopy {
    /// It is named by the packed file's path, size and time, so a file that changes gets another.
    pub fn of(packed: &Path, folder: &Path) -> Option<Self> {
        let path = packed.canonicalize().ok()?;
        let metadata = packed.metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        let name = Sha256::new()
            .chain_update(path.as_os_str().as_encoded_bytes())
            .chain_update(metadata.len().to_le_bytes())
            .chain_update(metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().to_le_bytes());
        Some(Self(folder.join(hex::encode(name.finalize()))))
    }

    /// The map, and the digest that it must have. The loader works that out anyway, so the caller compares them.
    pub fn read(&self) -> Option<(Vec<u8>, [u8; DIGEST_BYTES])> {
        let mut bytes = read_bytes(&self.0, limits::MAP_FILE_BYTES + DIGEST_BYTES as u64).ok()?;
        let digest = *bytes.last_chunk()?;
        bytes.truncate(bytes.len() - DIGEST_BYTES);
        _ = fs::File::options().write(true).open(&self.0).and_then(|file| file.set_modified(SystemTime::now()));
        Some((bytes, digest))
    }

    pub fn open(&self) -> Option<fs::File> {
        fs::File::open(&self.0).ok()
    }

    /// Gives the copy, if it could be made. `map` is lengthened meanwhile, which spares a second one in memory.
    pub fn keep(&self, map: &mut Vec<u8>) -> Option<fs::File> {
        let length = map.len();
        let digest = Sha256::digest(&map);
        map.extend(digest);
        self.make_room(map.len() as u64);
        let written = write_atomic(&self.0, map);
        map.truncate(length);
        written.ok().and_then(|()| self.open())
    }

    /// Removes the copies that have gone unused for longest.
    fn make_room(&self, mut total: u64) {
        let entries = self.0.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
        let mut copies: Vec<StoredCopy> = entries
            .filter_map(|entry| {
                let metadata = entry.metadata().ok()?;
                Some(StoredCopy { last_used: metadata.modified().ok()?, size: metadata.len(), path: entry.path() })
            })
            .collect();
        copies.sort_unstable();
        for StoredCopy { size, path, .. } in copies.into_iter().rev() {
            total += size;
            if total > limits::UNPACKED_MAPS_BYTES {
                _ = fs::remove_file(path);
            }
        }
    }
}
