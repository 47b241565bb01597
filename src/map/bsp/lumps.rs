//! A compiled map's table of contents, and its lumps once unpacked.

use super::layout::Layout;
use crate::files::{Error, Result, limits};
use crate::source::Bytes;
use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

pub const HEADER_SIZE: usize = 1036;
const VERSION: usize = 4;
const ENTRIES: usize = 8;
const LUMP_COUNT: usize = 64;
const ENTRY_SIZE: usize = 16;

/// Where an entry of the table of contents has each of its numbers.
struct EntryLayout {
    offset: usize,
    length: usize,
    version: usize,
}

const USUAL_ENTRY: EntryLayout = EntryLayout { offset: 0, length: 4, version: 8 };
const LEFT_4_DEAD_2_ENTRY: EntryLayout = EntryLayout { version: 0, offset: 4, length: 8 };

/// Valve's header on packed bytes.
mod lzma {
    pub const SIZE: usize = 4;
    pub const PACKED_SIZE: usize = 8;
    pub const PROPERTIES: usize = 12;
    pub const DICTIONARY_SIZE: usize = 13;
    pub const DATA: usize = 17;
    pub const SMALLEST_DICTIONARY: usize = 4096;
}

/// The lumps that are read, by their numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lump {
    Entities = 0,
    Planes = 1,
    Textures = 2,
    Vertices = 3,
    Visibility = 4,
    Nodes = 5,
    TextureAxes = 6,
    Faces = 7,
    Lighting = 8,
    Leaves = 10,
    Edges = 12,
    FaceEdges = 13,
    Models = 14,
    Lamps = 15,
    LeafBrushes = 17,
    Brushes = 18,
    BrushSides = 19,
    Displacements = 26,
    PhysicsHulls = 29,
    DisplacementPoints = 33,
    Game = 35,
    Pack = 40,
    Cubemaps = 42,
    Names = 43,
    NameOffsets = 44,
    Overlays = 45,
    HdrAmbientRuns = 51,
    AmbientRuns = 52,
    HdrLighting = 53,
    HdrLamps = 54,
    HdrAmbientLight = 55,
    AmbientLight = 56,
    HdrFaces = 58,
    MapFlags = 59,
}

/// One lump in the table of contents.
struct Entry {
    /// Its place in the file.
    range: Range<usize>,
    version: usize,
}

pub struct Header {
    entries: Vec<Entry>,
    pub layout: &'static Layout,
}

impl Header {
    pub fn parse(file: &[u8]) -> Result<Self> {
        let header = Bytes(file).slice(0, HEADER_SIZE).map_err(|_| Error::new("the map is cut off in its header"))?;
        let version = header.u32(VERSION)?;
        let first = header.from(ENTRIES)?;
        let points_past_header = |layout: &EntryLayout| first.u32(layout.offset).is_ok_and(|at| at >= HEADER_SIZE);
        let is_shifted = version == 21 && !points_past_header(&USUAL_ENTRY) && points_past_header(&LEFT_4_DEAD_2_ENTRY);
        let fields = if is_shifted { LEFT_4_DEAD_2_ENTRY } else { USUAL_ENTRY };
        let entry = |entry: Bytes| {
            let start = entry.u32(fields.offset)?;
            let length = entry.u32(fields.length)?;
            let range = if length == 0 { 0..0 } else { start..start + length };
            Ok(Entry { range, version: entry.u32(fields.version)? })
        };
        let entries = header.records(ENTRIES, LUMP_COUNT, ENTRY_SIZE)?.map(entry).collect::<Result<Vec<_>>>()?;
        let layout = Layout::of(version, entries[Lump::Leaves as usize].version).ok_or_else(|| {
            let message = format!("this is a Source map of BSP version {version}, made for another game");
            Error::new(message).hint("versions 19 to 21 and 25 are supported".to_owned())
        })?;
        Ok(Self { entries, layout })
    }

    /// Where the last lump ends.
    pub fn end(&self) -> usize {
        self.entries.iter().map(|entry| entry.range.end).fold(HEADER_SIZE, usize::max)
    }

    pub fn range(&self, lump: Lump) -> Range<usize> {
        self.entries[lump as usize].range.clone()
    }

    pub fn version(&self, lump: Lump) -> usize {
        self.entries[lump as usize].version
    }
}

pub struct Lumps<'a> {
    pub file: Bytes<'a>,
    pub header: Header,
    unpacked_bytes: usize,
}

impl<'a> Lumps<'a> {
    pub fn new(file: &'a [u8]) -> Result<Self> {
        let header = Header::parse(file)?;
        if let Some(number) = header.entries.iter().position(|entry| entry.range.end > file.len()) {
            let end = header.entries[number].range.end;
            let size = file.len();
            let message =
                format!("the map is cut off or damaged: lump {number} ends at byte {end}, outside the file's {size}");
            return Err(Error::new(message).hint("download it again".to_owned()));
        }
        Ok(Self { file: Bytes(file), header, unpacked_bytes: 0 })
    }

    pub fn has(&self, lump: Lump) -> bool {
        !self.header.range(lump).is_empty()
    }

    /// A lump as a list of records of `size` bytes.
    pub fn table(&mut self, lump: Lump, size: usize) -> Result<Table<'a>> {
        let bytes = self.unpack(Bytes(&self.file.0[self.header.range(lump)])).map_err(|error| in_lump(lump, &error))?;
        if bytes.len() % size != 0 {
            return Err(in_lump(lump, &Error::new(format!("its length is no multiple of {size}"))));
        }
        Ok(Table { lump, bytes, size })
    }

    /// Stored bytes, unpacked if they start with Valve's LZMA header.
    pub fn unpack(&mut self, stored: Bytes<'a>) -> Result<Cow<'a, [u8]>> {
        if !stored.0.starts_with(b"LZMA") {
            return Ok(stored.0.into());
        }
        let size = stored.u32(lzma::SIZE)?;
        let packed = stored.slice(lzma::DATA, stored.u32(lzma::PACKED_SIZE)?)?;
        self.unpacked_bytes += size;
        if self.unpacked_bytes as u64 > limits::UNPACKED_LUMP_BYTES {
            return Err(Error::new(format!("it unpacks past the limit of {} MiB", limits::UNPACKED_LUMP_BYTES >> 20)));
        }
        let properties = stored.u8(lzma::PROPERTIES)?;
        let dictionary = stored.u32(lzma::DICTIONARY_SIZE)?.min(size).max(lzma::SMALLEST_DICTIONARY) as u32;
        let mut bytes = vec![0; size];
        lzma_rust2::LzmaReader::new_with_props(packed.0, size as u64, properties, dictionary, None)
            .and_then(|mut reader| reader.read_exact(&mut bytes))
            .map_err(|cause| Error::new(format!("its LZMA data is damaged: {cause}")))?;
        Ok(bytes.into())
    }
}

pub fn in_lump(lump: Lump, error: &Error) -> Error {
    Error::new(format!("cannot read lump {} ({lump:?}) of the map: {}", lump as usize, error.in_one_line()))
}

pub struct Table<'a> {
    lump: Lump,
    pub bytes: Cow<'a, [u8]>,
    size: usize,
}

impl Table<'_> {
    pub fn len(&self) -> usize {
        self.bytes.len() / self.size
    }

    pub fn get(&self, index: usize) -> Result<Bytes<'_>> {
        Bytes(&self.bytes).slice(index.saturating_mul(self.size), self.size).map_err(|_| self.lacks(index))
    }

    pub fn run(&self, first: usize, count: usize) -> Result<impl ExactSizeIterator<Item = Bytes<'_>>> {
        Bytes(&self.bytes)
            .records(first.saturating_mul(self.size), count, self.size)
            .map_err(|_| self.lacks(first + count))
    }

    pub fn iter(&self) -> impl Iterator<Item = Bytes<'_>> {
        self.bytes.chunks_exact(self.size).map(Bytes)
    }

    fn lacks(&self, index: usize) -> Error {
        let number = self.lump as usize;
        let lump = self.lump;
        let count = self.len();
        Error::new(format!(
            "the map is damaged: it asks for record {index} of lump {number} ({lump:?}), which has {count}"
        ))
    }
}
