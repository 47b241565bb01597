//! The props that the compiler took out of the entity list and put in the game lump.

use super::lumps::{Lump, Lumps};
use crate::collision::{Pose, rotation_from_angles};
use crate::files::check_count;
use crate::files::{Error, Result, decode_text, limits};
use crate::map::Prop;
use crate::map::props::{Placed, Solidity};
use crate::source::Bytes;
use crate::source::vmt::asset_name;

const NAME_SIZE: usize = 128;
const SMALLEST_RECORD: usize = 56;
/// Version 11 with records of this size ends each with a scale.
const SCALED_RECORD: usize = 80;

pub fn read(lumps: &mut Lumps) -> Result<Vec<Placed>> {
    let directory = lumps.table(Lump::Game, 1)?.bytes;
    if directory.is_empty() {
        return Ok(Vec::new());
    }
    let directory = Bytes(&directory);
    let Some(entry) = directory.records(4, directory.u32(0)?, 16)?.find(|entry| entry.0.starts_with(b"prps")) else {
        return Ok(Vec::new());
    };
    // The length of a packed entry is that of its unpacked data.
    let rest = lumps.file.from(entry.u32(8)?)?;
    let stored = if rest.0.starts_with(b"LZMA") { rest } else { rest.slice(0, entry.u32(12)?)? };
    parse(Bytes(&lumps.unpack(stored)?), entry.u16(6)?)
}

/// The models' names, then a list of leaves, then the props. Each version's record starts as the one before.
fn parse(lump: Bytes, version: usize) -> Result<Vec<Placed>> {
    let names = lump.slice(4, lump.u32(0)? * NAME_SIZE)?;
    let leaves = lump.from(4 + names.0.len())?;
    let props = leaves.from(4 + 2 * leaves.u32(0)?)?;
    let count = props.u32(0)?;
    check_count(count, limits::PROPS, "props")?;
    let size = (props.0.len() - 4).checked_div(count).unwrap_or(SMALLEST_RECORD);
    if size < SMALLEST_RECORD {
        return Err(Error::new("its list of props is cut off"));
    }
    let prop = |record: Bytes| {
        let name = names.slice(record.u16(24)? * NAME_SIZE, NAME_SIZE)?.name(0)?;
        let prop = Prop {
            model: asset_name(&decode_text(name)),
            pose: Pose { rotation: rotation_from_angles(record.vec3(12)?), shift: record.vec3(0)? },
            scale: if (version, size) == (11, SCALED_RECORD) { record.f32(size - 4)? } else { 1.0 },
            skin: record.u32(32)?,
            entity: None,
            in_backdrop: false,
        };
        Ok(Placed { prop, solidity: Solidity::of(record.u8(30)?.into()) })
    };
    props.records(4, count, size)?.map(prop).collect()
}
