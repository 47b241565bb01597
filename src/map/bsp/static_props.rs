//! The props that the compiler took out of the entity list and put in the game lump.

use super::layout::NUMBER_SIZE;
use super::lumps::{Lump, Lumps};
use crate::collision::{Pose, rotation_from_angles};
use crate::files::{Error, Result, check_count, decode_text, limits};
use crate::map::Prop;
use crate::map::prop_collision::Solidity;
use crate::map::props::Placed;
use crate::source::Bytes;
use crate::source::vmt::asset_name;

const NAME_SIZE: usize = 128;
const SMALLEST_RECORD: usize = 56;
/// From version 11 on, a record of at least this size has a scale. Version 13 has one for each axis: the first is taken.
const SCALED_RECORD: usize = 80;
const FIRST_WITH_SCALE: usize = 11;
/// From this version on, a leaf's index has four bytes and not two.
const FIRST_WITH_WIDE_LEAVES: usize = 12;
/// Team Fortress 2's records of versions 7 and 10 have this size, and flags where other games have the tint.
const UNTINTED_RECORD: usize = 72;
const HAS_LIGHTING_ORIGIN: u8 = 0x2;
const NO_VERTEX_LIGHT: u8 = 0x40;
const NO_TINT: [u8; 3] = [u8::MAX; 3];

/// An entry of the game lump's own table of contents.
mod entry {
    pub const SIZE: usize = 16;
    pub const VERSION: usize = 6;
    pub const OFFSET: usize = 8;
    pub const LENGTH: usize = 12;
}

mod field {
    pub const ORIGIN: usize = 0;
    pub const ANGLES: usize = 12;
    pub const MODEL: usize = 24;
    pub const SOLID: usize = 30;
    pub const FLAGS: usize = 31;
    pub const SKIN: usize = 32;
    pub const LIGHTING_ORIGIN: usize = 44;
    pub const TINT: usize = 64;
    pub const SCALE: usize = 76;
}

pub fn read(lumps: &mut Lumps, warnings: &mut Vec<String>) -> Result<Vec<Placed>> {
    let directory = lumps.table(Lump::Game, 1)?.bytes;
    if directory.is_empty() {
        return Ok(Vec::new());
    }
    let directory = Bytes(&directory);
    let mut entries = directory.records(NUMBER_SIZE, directory.u32(0)?, entry::SIZE)?;
    let Some(props) = entries.find(|entry| entry.0.starts_with(b"prps")) else {
        return Ok(Vec::new());
    };
    if props.u32(entry::LENGTH)? == 0 {
        warnings.push("the map's list of static props has no length, and is taken as empty".into());
        return Ok(Vec::new());
    }
    // The length of a packed entry is that of its unpacked data.
    let rest = lumps.file.from(props.u32(entry::OFFSET)?)?;
    let stored = if rest.0.starts_with(b"LZMA") { rest } else { rest.slice(0, props.u32(entry::LENGTH)?)? };
    parse(Bytes(&lumps.unpack(stored)?), props.u16(entry::VERSION)?)
}

/// The models' names, then a list of leaves, then the props, each list after its count.
/// Each version's record starts as the one before.
fn parse(lump: Bytes, version: usize) -> Result<Vec<Placed>> {
    let names = lump.slice(NUMBER_SIZE, lump.u32(0)? * NAME_SIZE)?;
    let leaves = lump.from(NUMBER_SIZE + names.0.len())?;
    let leaf_size = if version >= FIRST_WITH_WIDE_LEAVES { 4 } else { 2 };
    let props = leaves.from(NUMBER_SIZE + leaf_size * leaves.u32(0)?)?;
    let count = props.u32(0)?;
    check_count(count, limits::PROPS, "props")?;
    let size = (props.0.len() - NUMBER_SIZE).checked_div(count).unwrap_or(SMALLEST_RECORD);
    if size < SMALLEST_RECORD {
        return Err(Error::new("its list of props is cut off"));
    }
    let has_tint = version >= 7 && !matches!((version, size), (7 | 10, UNTINTED_RECORD));
    let prop = |(number, record): (usize, Bytes)| {
        let flags = record.u8(field::FLAGS)?;
        let name = names.slice(record.u16(field::MODEL)? * NAME_SIZE, NAME_SIZE)?.name(0)?;
        let prop = Prop {
            model: asset_name(&decode_text(name)),
            pose: Pose {
                rotation: rotation_from_angles(record.vec3(field::ANGLES)?),
                shift: record.vec3(field::ORIGIN)?,
            },
            scale: if version >= FIRST_WITH_SCALE && size >= SCALED_RECORD { record.f32(field::SCALE)? } else { 1.0 },
            skin: record.u32(field::SKIN)?,
            tint: if has_tint { record.array(field::TINT).unwrap_or(NO_TINT) } else { NO_TINT },
            lighting_origin: if flags & HAS_LIGHTING_ORIGIN != 0 {
                record.vec3(field::LIGHTING_ORIGIN).ok()
            } else {
                None
            },
            vertex_light: if flags & NO_VERTEX_LIGHT == 0 { Some(number) } else { None },
            entity: None,
            in_sky_3d: false,
            lacks_collision: false,
        };
        Ok(Placed { solid_scale: prop.scale, prop, solidity: Solidity::of(record.u8(field::SOLID)?.into()) })
    };
    props.records(NUMBER_SIZE, count, size)?.enumerate().map(prop).collect()
}
