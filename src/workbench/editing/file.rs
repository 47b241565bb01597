//! The file of a map that is being edited. It is written only while it holds what the editor last saw in it.

use crate::files::{Error, Result, decode_text, first_free_path, limits, read_bytes, write_atomic};
use std::path::{Path, PathBuf};

pub struct MapFile {
    path: PathBuf,
    /// What it held when it was last read or written. Nothing for a file that is not there yet.
    known: Option<Vec<u8>>,
    /// Where it is copied before it is first changed.
    backup: Option<PathBuf>,
    /// Where saves go that fail.
    rescue: Option<PathBuf>,
    /// Where saves go while someone else's change is in the way.
    beside: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub enum Saved {
    InPlace,
    /// The file has been changed elsewhere, so the text went into this one.
    Beside(PathBuf),
}

impl MapFile {
    /// `backup` is where a copy of the file goes before it is first changed.
    pub fn open(path: &Path, backup: Option<PathBuf>) -> Result<Self> {
        let rescue = backup.as_deref().map(unsaved_beside);
        Ok(Self { path: path.to_owned(), known: read(path)?, backup, rescue, beside: None })
    }

    /// UTF-8 is kept to the byte, with its line endings. Any other encoding will be saved as UTF-8.
    pub fn text(&self) -> Option<String> {
        let bytes = self.known.as_ref()?;
        let as_utf8 = str::from_utf8(bytes).ok().filter(|text| !text.trim_end_matches('\0').contains('\0'));
        Some(as_utf8.map_or_else(|| decode_text(bytes), str::to_owned))
    }

    /// The file as it now is, if someone else has changed it.
    pub fn changed(&self) -> Result<Option<Self>> {
        let now = Self { rescue: self.rescue.clone(), ..Self::open(&self.path, self.backup.clone())? };
        Ok((now.known != self.known).then_some(now))
    }

    /// If the file cannot be written, the text is kept among the backups, and the error says where.
    pub fn save(&mut self, text: &str) -> Result<Saved> {
        self.write(text).map_err(|error| match &self.rescue {
            Some(rescue) if write_atomic(rescue, text.as_bytes()).is_ok() => {
                error.hint(format!("your edits are in {}", rescue.display()))
            }
            _ => error,
        })
    }

    fn write(&mut self, text: &str) -> Result<Saved> {
        if read(&self.path)? != self.known {
            let beside = self.beside.get_or_insert_with(|| unsaved_beside(&self.path));
            write_atomic(beside, text.as_bytes())?;
            return Ok(Saved::Beside(beside.clone()));
        }
        if self.path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(Error::new("the file is write-protected").in_file(&self.path));
        }
        if let (Some(backup), Some(known)) = (&self.backup, &self.known) {
            write_atomic(backup, known)?;
        }
        self.backup = None;
        write_atomic(&self.path, text.as_bytes())?;
        self.known = Some(text.into());
        Ok(Saved::InPlace)
    }
}

fn unsaved_beside(path: &Path) -> PathBuf {
    first_free_path(|number| path.with_extension(format!("unsaved-{number}.ron")))
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if path.exists() { read_bytes(path, limits::RON_MAP_BYTES).map(Some) } else { Ok(None) }
}
