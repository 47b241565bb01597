//! The replay file: a version line, a JSON header line, then the inputs and positions, compressed.

use super::tables::{self, BYTES_A_POSITION, BYTES_AN_INPUT};
use super::{Frame, Ghost, Header, upgrade};
use crate::files::{Error, Result, check_version, read_bytes, write_atomic};
use crate::movement::Command;
use sha2::{Digest, Sha256};
use std::io::{self, Write};
use std::path::Path;

pub(super) const MAGIC: &str = "wishdir replay ";
const VERSION: u32 = 3;
pub(super) const LARGEST_FILE: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub header: Header,
    /// Every command since the simulation started.
    pub commands: Vec<Command>,
    /// Where the player was after each of the last commands.
    pub frames: Vec<Frame>,
}

/// The three parts of a file, of which only the first has been read.
struct FileParts<'a> {
    version: u32,
    header: &'a [u8],
    tables: &'a [u8],
}

impl Replay {
    pub fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&read_bytes(path, LARGEST_FILE)?).map_err(|error| error.in_file(path))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomic(path, &self.to_bytes())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let inputs = tables::pack_inputs(&self.commands);
        let positions = tables::pack_positions(&self.frames);
        let mut header = self.header.clone();
        if header.inputs_digest.is_empty() {
            header.inputs_digest = hex::encode(Sha256::digest(&inputs));
        }
        let lines = format!("{MAGIC}{VERSION}\n{}\n", serde_json::to_string(&header).expect("a header is plain data"));
        append_compressed(lines.into_bytes(), &[inputs, positions].concat()).expect("memory takes every write")
    }

    /// Reads a replay's header, without unpacking the rest.
    pub fn header_of(bytes: &[u8]) -> Result<Header> {
        FileParts::of(bytes)?.read_header()
    }

    /// Whether a file has the version that this release writes.
    pub(crate) fn has_todays_version(bytes: &[u8]) -> bool {
        FileParts::of(bytes).is_ok_and(|parts| parts.version == VERSION)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let parts = FileParts::of(bytes)?;
        let header = parts.read_header()?;
        let input_bytes = header.ticks * BYTES_AN_INPUT;
        let tables = parts.read_tables(input_bytes + header.frames * BYTES_A_POSITION)?;
        let (inputs, positions) = tables.split_at(input_bytes);
        let commands = tables::unpack_inputs(inputs);
        let frames = tables::unpack_positions(positions, &commands[header.ticks - header.frames..]);
        if !frames.iter().all(|frame| frame.origin.is_finite() && frame.eye_height.is_finite()) {
            return Err(damaged("one of its positions is not a number"));
        }
        Ok(Self { header, commands, frames })
    }

    pub fn ghost(&self) -> Ghost {
        let header = &self.header;
        // Frame 0 is the state after tick `ticks - frames + 1`.
        let clock_start = (header.clock_start - (header.ticks - header.frames + 1) as f64).max(0.0);
        Ghost {
            map: header.map.clone(),
            map_source: header.map_to_load(),
            course: header.course(),
            seconds: header.outcome.as_ref().map(|outcome| outcome.seconds),
            tick_interval: header.tick_interval(),
            clock_start,
            frames: self.frames.clone(),
        }
    }

    /// Whether the inputs are those that it was saved with. One that has not been saved yet has nothing to differ from.
    pub(super) fn inputs_are_intact(&self) -> bool {
        self.header.inputs_digest.is_empty()
            || self.header.inputs_digest == hex::encode(Sha256::digest(tables::pack_inputs(&self.commands)))
    }
}

impl<'a> FileParts<'a> {
    fn of(bytes: &'a [u8]) -> Result<Self> {
        let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
        let first_line = parts.next().map(String::from_utf8_lossy).unwrap_or_default();
        match first_line.strip_prefix(MAGIC).map(|version| version.trim().parse::<u32>()) {
            Some(Ok(version)) => {
                check_version("the replay", version, VERSION)?;
                Ok(Self { version, header: parts.next().unwrap_or_default(), tables: parts.next().unwrap_or_default() })
            }
            _ if let Some(format) = super::foreign::format_of(bytes) => {
                let uses = "it can be watched, raced and compared, but holds too little to simulate";
                Err(Error::new(format!("this is a {} replay: {uses}", format.name)))
            }
            _ => Err(Error::new("this is not a Wishdir replay")),
        }
    }

    fn read_header(&self) -> Result<Header> {
        let unreadable = |cause: serde_json::Error| damaged(&format!("in its header, {cause}"));
        let header: Header = if self.version == VERSION {
            serde_json::from_slice(self.header).map_err(unreadable)?
        } else {
            let mut fields = serde_json::from_slice(self.header).map_err(unreadable)?;
            upgrade::upgrade_header(&mut fields, self.version);
            serde_json::from_value(fields.into()).map_err(unreadable)?
        };
        header.check()?;
        Ok(header)
    }

    fn read_tables(&self, length: usize) -> Result<Vec<u8>> {
        let unpacked = match self.version {
            VERSION => zstd::bulk::decompress(self.tables, length),
            _ => upgrade::unpack_bzip2(self.tables, length + 1),
        };
        let tables = unpacked.map_err(|cause| damaged(&format!("its inputs cannot be unpacked ({cause})")))?;
        if tables.len() != length {
            return Err(damaged("its inputs are not as long as its header says"));
        }
        Ok(tables)
    }
}

fn append_compressed(file: Vec<u8>, tables: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    // Knowing the length, it sets aside no more memory than a short run needs.
    encoder.set_pledged_src_size(Some(tables.len() as u64))?;
    encoder.write_all(tables)?;
    encoder.finish()
}

fn damaged(cause: &str) -> Error {
    Error::new(format!("the replay is damaged: {cause}"))
}
