//! The zip archive that a compiled map carries.

use super::{check_length, key_of_bytes};
use crate::files::{Error, Result, check_count, limits};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use zip::ZipArchive;

/// A stretch of a file that several threads read at once, each from its own place.
#[derive(Clone)]
struct Stretch {
    file: Arc<Mutex<dyn Seekable>>,
    range: Range<u64>,
    /// Within the file.
    position: u64,
}

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

impl Stretch {
    fn of(file: impl Seekable + 'static, range: Range<usize>) -> Self {
        let range = range.start as u64..range.end as u64;
        Self { file: Arc::new(Mutex::new(file)), position: range.start, range }
    }
}

impl Read for Stretch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let count = (&mut *file).take(self.range.end.saturating_sub(self.position)).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Stretch {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => self.range.start.checked_add(offset),
            SeekFrom::End(offset) => self.range.end.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.filter(|&position| position >= self.range.start).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position - self.range.start)
    }
}

pub struct Pack {
    archive: ZipArchive<Stretch>,
    indices: HashMap<String, usize>,
}

impl Pack {
    /// A large map is mostly its pack, so that is read as it is needed from `on_disk`, if the map's bytes are there too.
    pub fn open(map: &[u8], range: Range<usize>, on_disk: Option<File>, warnings: &mut Vec<String>) -> Result<Self> {
        let in_memory = |pack: Vec<u8>| {
            let whole = 0..pack.len();
            Stretch::of(Cursor::new(pack), whole)
        };
        let bytes = match (mended(&map[range.clone()]), on_disk) {
            (Some(pack), _) => {
                warnings.push("the count or comment of the packed files was wrong, and is mended".into());
                in_memory(pack)
            }
            (None, Some(file)) => Stretch::of(file, range),
            (None, None) => in_memory(map[range].to_vec()),
        };
        let archive = ZipArchive::new(bytes).map_err(damaged)?;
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
            let mut bytes = Vec::with_capacity(size as usize);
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
    let is_sound = record[FILES_ON_THIS_DISK] == record[FILES] && usize::from(claimed) <= comment.len();
    if is_sound {
        return None;
    }
    let mut pack = pack[..start + END_RECORD_SIZE].to_vec();
    let record = &mut pack[start..];
    record.copy_within(FILES, FILES_ON_THIS_DISK.start);
    record[COMMENT_LENGTH].fill(0);
    Some(pack)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it cannot be unpacked: {cause}"))
}
