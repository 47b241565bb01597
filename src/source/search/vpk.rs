//! Valve's game archives: an index file, `NAME_dir.vpk`, and the numbered files that hold the data.

use super::{check_length, key_of_bytes};
use crate::files::{Error, Result, check_count, limits};
use crate::source::Bytes;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

const SIGNATURE: usize = 0x55aa_1234;
/// The archive number of data that follows the tree in the index file itself.
const IN_INDEX_FILE: usize = 0x7fff;
const ENTRY_SIZE: usize = 18;

/// Where each field lies in an entry of the tree.
mod field {
    pub const PRELOADED_LENGTH: usize = 4;
    pub const ARCHIVE: usize = 6;
    pub const OFFSET: usize = 8;
    pub const LENGTH: usize = 12;
}

struct Entry {
    /// The file's first bytes, within the tree.
    preloaded: Range<usize>,
    archive: usize,
    offset: usize,
    length: usize,
}

pub struct Vpk {
    path: PathBuf,
    tree: Vec<u8>,
    tree_end: usize,
    entries: HashMap<String, Entry>,
}

/// Whether a file is a VPK with an index, rather than one of the numbered ones.
pub fn is_index(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
    let is_numbered = matches!(stem, [.., b'_', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']);
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vpk")) && !is_numbered
}

impl Vpk {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let header = read_range(path, 0, 12)?;
            let header = Bytes(&header);
            let tree_start = match (header.u32(0)?, header.u32(4)?) {
                (SIGNATURE, 1) => 12,
                (SIGNATURE, 2) => 28,
                _ => return Err(Error::new("this is not the index of a VPK of version 1 or 2")),
            };
            check_length(header.u32(8)? as u64, limits::ASSET_BYTES)?;
            let tree = read_range(path, tree_start, header.u32(8)?)?;
            Ok(Self { path: path.to_owned(), entries: entries(Bytes(&tree))?, tree_end: tree_start + tree.len(), tree })
        };
        open().map_err(|error| error.in_file(path))
    }

    pub fn has(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    pub fn read(&self, path: &str, limit: u64) -> Option<Result<Vec<u8>>> {
        let entry = self.entries.get(path)?;
        let rest = if let Err(error) = check_length(entry.length as u64, limit) {
            Err(error)
        } else if entry.length == 0 {
            Ok(Vec::new())
        } else if entry.archive == IN_INDEX_FILE {
            read_range(&self.path, self.tree_end + entry.offset, entry.length)
        } else {
            let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
            let name = format!("{}_{:03}.vpk", stem.strip_suffix("_dir").unwrap_or(&stem), entry.archive);
            read_range(&self.path.with_file_name(name), entry.offset, entry.length)
        };
        Some(rest.map(|rest| [&self.tree[entry.preloaded.clone()], &rest].concat()))
    }
}

/// The tree lists extensions, each with its folders, each with its files. An empty name ends a list.
fn entries(tree: Bytes) -> Result<HashMap<String, Entry>> {
    let next_name = |at: &mut usize| -> Result<Option<&[u8]>> {
        let name = tree.name(*at)?;
        *at += name.len() + 1;
        Ok(if name.is_empty() { None } else { Some(name) })
    };
    let mut entries = HashMap::new();
    let mut at = 0;
    while let Some(extension) = next_name(&mut at)? {
        while let Some(folder) = next_name(&mut at)? {
            while let Some(name) = next_name(&mut at)? {
                let start = at + ENTRY_SIZE;
                let archive = tree.u16(at + field::ARCHIVE)?;
                let offset = tree.u32(at + field::OFFSET)?;
                let length = tree.u32(at + field::LENGTH)?;
                let preloaded = tree.slice(start, tree.u16(at + field::PRELOADED_LENGTH)?)?;
                at = start + preloaded.0.len();
                if let Some(path) = key_of_bytes(&[folder, b"/", name, b".", extension].concat()) {
                    entries.insert(path, Entry { preloaded: start..at, archive, offset, length });
                }
                check_count(entries.len(), limits::ARCHIVE_FILES, "files")?;
            }
        }
    }
    Ok(entries)
}

fn read_range(path: &Path, offset: usize, length: usize) -> Result<Vec<u8>> {
    let read = || {
        let mut file = File::open(path)?;
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(offset as u64))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    read().map_err(|cause| Error::io("read", path, &cause))
}
