//! Valve's textures (VTF 7.0 to 7.5), with their mipmaps, frames and cube faces.

use super::pixels::{format, plain_format};
use crate::files::{Error, Result, limits};
use crate::source::Bytes;

mod header {
    pub const VERSION: usize = 4;
    pub const MINOR_VERSION: usize = 8;
    pub const OWN_SIZE: usize = 12;
    pub const WIDTH: usize = 16;
    pub const HEIGHT: usize = 18;
    pub const FLAGS: usize = 20;
    pub const FRAMES: usize = 24;
    pub const FIRST_FRAME: usize = 26;
    pub const FORMAT: usize = 52;
    pub const LEVELS: usize = 56;
    pub const THUMBNAIL_FORMAT: usize = 57;
    pub const THUMBNAIL_SIZE: usize = 61;
    /// From version 7.2.
    pub const DEPTH: usize = 63;
    /// From version 7.3.
    pub const RESOURCE_COUNT: usize = 68;
    pub const RESOURCES: usize = 80;
}

const POINT_SAMPLED: usize = 0x1;
const CLAMPED: [usize; 2] = [0x4, 0x8];
const CUBE_MAP: usize = 0x4000;
pub const CUBE_FACES: usize = 6;
const RESOURCE_SIZE: usize = 8;
const RESOURCE_OFFSET: usize = 4;
const PICTURE_RESOURCE: [u8; 3] = [0x30, 0, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Rgba,
    Dxt1,
    Dxt3,
    Dxt5,
}

impl Encoding {
    fn bytes(self, [width, height]: [usize; 2]) -> usize {
        match self {
            Self::Rgba => width * height * 4,
            Self::Dxt1 => width.div_ceil(4) * height.div_ceil(4) * 8,
            Self::Dxt3 | Self::Dxt5 => width.div_ceil(4) * height.div_ceil(4) * 16,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub size: [usize; 2],
    pub encoding: Encoding,
    pub levels: usize,
    pub layers: usize,
    /// Layer by layer, each mipmap level, the largest first.
    pub data: Vec<u8>,
    pub is_point_sampled: bool,
    /// Whether it stops at its edges, across and down, and does not repeat.
    pub is_clamped: [bool; 2],
}

/// Which of a file's pictures are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layers {
    First,
    Frames,
    /// In the order +X, -X, +Y, -Y, +Z, -Z.
    CubeFaces,
}

impl Texture {
    /// The file's first picture.
    pub fn parse(file: &[u8]) -> Result<Self> {
        Self::parse_layers(file, Layers::First)
    }

    pub fn parse_layers(file: &[u8], wanted: Layers) -> Result<Self> {
        let file = Bytes(file);
        if !file.0.starts_with(b"VTF\0") || file.u32(header::VERSION)? != 7 {
            return Err(Error::new("it is not a VTF texture of version 7"));
        }
        let size = [file.u16(header::WIDTH)?, file.u16(header::HEIGHT)?];
        let format = file.i32(header::FORMAT)?;
        if size.iter().any(|side| !(1..=limits::TEXTURE_SIDE).contains(side)) {
            return Err(Error::new(format!("its size is not from 1 to the limit of {} pixels", limits::TEXTURE_SIDE)));
        }
        let plain = plain_format(format);
        let encoding = match format {
            format::DXT1 | format::DXT1_WITH_ALPHA => Encoding::Dxt1,
            format::DXT3 => Encoding::Dxt3,
            format::DXT5 => Encoding::Dxt5,
            _ if plain.is_some() => Encoding::Rgba,
            _ => return Err(Error::new(format!("its pixel format, {format}, is not supported"))),
        };
        let stored_bytes =
            |size: [usize; 2]| plain.map_or(encoding.bytes(size), |(bytes, _)| size[0] * size[1] * bytes);
        let layers = stored_layers(file, size, wanted, stored_bytes)?;
        let levels = layers.concat();
        let unpacked =
            (0..levels.len()).map(|at| encoding.bytes(level_size(size, at % layers[0].len()))).sum::<usize>();
        if unpacked as u64 > limits::TEXTURE_BYTES {
            return Err(Error::new(format!("it unpacks past the limit of {} MiB", limits::TEXTURE_BYTES >> 20)));
        }
        let mut data = Vec::with_capacity(unpacked);
        for level in levels {
            match plain {
                Some((bytes, decode)) => {
                    for pixel in level.chunks_exact(bytes) {
                        data.extend(decode(pixel));
                    }
                }
                None => data.extend_from_slice(level),
            }
        }
        let flags = file.u32(header::FLAGS)?;
        let is_point_sampled = flags & POINT_SAMPLED != 0;
        let is_clamped = CLAMPED.map(|flag| flags & flag != 0);
        let levels = layers[0].len();
        let layers = layers.len();
        let texture = Self { size, encoding, levels, layers, data, is_point_sampled, is_clamped };
        // A GPU takes compressed textures only in whole blocks.
        Ok(if size.iter().all(|side| side % 4 == 0) { texture } else { texture.decompressed() })
    }

    pub fn decompressed(self) -> Self {
        let decode = match self.encoding {
            Encoding::Rgba => return self,
            Encoding::Dxt1 => bcdec_rs::bc1,
            Encoding::Dxt3 => bcdec_rs::bc2,
            Encoding::Dxt5 => bcdec_rs::bc3,
        };
        let mut blocks = self.data.chunks_exact(self.encoding.bytes([4, 4]));
        let mut data = Vec::new();
        for [width, height] in (0..self.layers * self.levels).map(|at| level_size(self.size, at % self.levels)) {
            let pitch = width.next_multiple_of(4) * 4;
            let mut rows = vec![0; pitch * 4];
            for top in (0..height).step_by(4) {
                for (left, block) in (0..pitch).step_by(16).zip(&mut blocks) {
                    decode(block, &mut rows[left..], pitch);
                }
                for row in rows.chunks(pitch).take(height - top) {
                    data.extend(&row[..width * 4]);
                }
            }
        }
        Self { encoding: Encoding::Rgba, data, ..self }
    }
}

fn level_size(size: [usize; 2], level: usize) -> [usize; 2] {
    size.map(|side| (side >> level.min(16)).max(1))
}

/// The mipmaps of each wanted layer. The file holds the smallest level first, and within each level every frame, face
/// and slice.
fn stored_layers(
    file: Bytes<'_>,
    size: [usize; 2],
    wanted: Layers,
    bytes: impl Fn([usize; 2]) -> usize,
) -> Result<Vec<Vec<&[u8]>>> {
    let minor_version = file.u32(header::MINOR_VERSION)?;
    let depth = if minor_version >= 2 { file.u16(header::DEPTH)? } else { 1 };
    let frames = file.u16(header::FRAMES)?.max(1);
    let faces = stored_faces(file, minor_version)?;
    let (count, step) = match wanted {
        Layers::First => (1, 0),
        Layers::Frames => (frames.min(limits::TEXTURE_FRAMES), faces),
        Layers::CubeFaces if faces >= CUBE_FACES && size[0] == size[1] => (CUBE_FACES, 1),
        Layers::CubeFaces => return Err(Error::new("it is not a cubemap")),
    };
    let mut offset = picture_offset(file, minor_version)?;
    let mut layers = vec![Vec::new(); count];
    for level in (0..usize::from(file.u8(header::LEVELS)?).max(1)).rev() {
        let length = bytes(level_size(size, level));
        let with_slices = length * level_size([depth; 2], level)[0];
        for (index, layer) in layers.iter_mut().enumerate() {
            layer.insert(0, file.slice(offset.saturating_add(index * step * with_slices), length)?.0);
        }
        offset = offset.saturating_add(with_slices.saturating_mul(frames * faces));
    }
    // A file may claim more levels than it takes to get down to one pixel.
    let most_levels = size[0].max(size[1]).ilog2() as usize + 1;
    for levels in &mut layers {
        levels.truncate(most_levels);
    }
    Ok(layers)
}

/// From version 7.1 to 7.4 a cubemap ends in a seventh picture, a sphere map, unless its first frame is -1.
fn stored_faces(file: Bytes, minor_version: usize) -> Result<usize> {
    let has_sphere = (1..5).contains(&minor_version) && file.u16(header::FIRST_FRAME)? != usize::from(u16::MAX);
    Ok(if file.u32(header::FLAGS)? & CUBE_MAP == 0 { 1 } else { CUBE_FACES + usize::from(has_sphere) })
}

fn picture_offset(file: Bytes, minor_version: usize) -> Result<usize> {
    if minor_version < 3 {
        let thumbnail = if file.i32(header::THUMBNAIL_FORMAT)? < 0 {
            [0; 2]
        } else {
            file.array(header::THUMBNAIL_SIZE)?.map(usize::from)
        };
        return Ok(file.u32(header::OWN_SIZE)? + Encoding::Dxt1.bytes(thumbnail));
    }
    let mut resources = file.records(header::RESOURCES, file.u32(header::RESOURCE_COUNT)?, RESOURCE_SIZE)?;
    let picture = resources.find(|resource| resource.0.starts_with(&PICTURE_RESOURCE));
    picture.ok_or_else(|| Error::new("it holds no picture"))?.u32(RESOURCE_OFFSET)
}
