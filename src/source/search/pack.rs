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
    pub fn open(file: Arc<Vec<u8>>, range: Range<usize>, warnings: &mut Vec<String>) -> Result<Self> {
        let mended = mended(&file[range.clone()]).map(|pack| (0..pack.len(), pack));
        warnings.extend(
            mended.is_some().then(|| "the count or comment of the packed files was wrong, and is mended".into()),
        );
        let bytes = mended.map_or(Shared(file, range), |(whole, pack)| Shared(Arc::new(pack), whole));
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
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

/// A copy of the archive, if its end record has a fault that the engine never looks at and a zip reader does.
fn mended(pack: &[u8]) -> Option<Vec<u8>> {
    const END_RECORD_SIZE: usize = 22;
    const FILES_ON_THIS_DISK: Range<usize> = 8..10;
    const FILES: Range<usize> = 10..12;
    const COMMENT_LENGTH: Range<usize> = 20..22;
    let start = pack.windows(END_RECORD_SIZE).rposition(|record| record.starts_with(b"PK\x05\x06"))?;
    let (record, comment) = pack[start..].split_at(END_RECORD_SIZE);
    let claimed = u16::from_le_bytes(record[COMMENT_LENGTH].try_into().ok()?);
    (record[FILES_ON_THIS_DISK] != record[FILES] || usize::from(claimed) > comment.len()).then(|| {
        let mut pack = pack[..start + END_RECORD_SIZE].to_vec();
        let record = &mut pack[start..];
        record.copy_within(FILES, FILES_ON_THIS_DISK.start);
        record[COMMENT_LENGTH].fill(0);
        pack
    })
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it cannot be unpacked: {cause}"))
}
