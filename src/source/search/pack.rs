//! The zip archive that a compiled map carries.

use super::{check_length, key_of_bytes};
use crate::files::check_count;
use crate::files::{Error, Result, limits};
use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::sync::Arc;
use zip::ZipArchive;

/// A stretch of a file in memory. A large map is mostly its pack, which is therefore not copied.
#[derive(Clone)]
struct Shared(Arc<Vec<u8>>, Range<usize>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

pub struct Pack {
    archive: ZipArchive<Cursor<Shared>>,
    indices: HashMap<String, usize>,
}

impl Pack {
    pub fn open(file: Arc<Vec<u8>>, range: Range<usize>) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(Shared(file, range))).map_err(damaged)?;
        check_count(archive.len(), limits::ARCHIVE_FILES, "files")?;
        let names = archive.file_names_raw().enumerate();
        let indices = names.filter_map(|(index, name)| Some((key_of_bytes(name)?, index))).collect();
        Ok(Self { archive, indices })
    }

    pub fn has(&self, path: &str) -> bool {
        self.indices.contains_key(path)
    }

    pub fn read(&self, path: &str, limit: u64) -> Option<Result<Vec<u8>>> {
        self.indices.get(path).map(|&index| {
            let mut archive = self.archive.clone();
            let size = archive.by_index_raw(index).map_err(damaged)?.size();
            check_length(size, limit)?;
            let mut bytes = Vec::new();
            archive.by_index(index).map_err(damaged)?.take(size).read_to_end(&mut bytes).map_err(damaged)?;
            Ok(bytes)
        })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it cannot be unpacked: {cause}"))
}
