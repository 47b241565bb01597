//! Momentum Mod's `.mrf` replays, version 1.

use super::cursor::{Cursor, course};
use crate::files::{Error, Result};
use crate::runs::{Frame, Ghost};

const MAGIC: &[u8] = b"MOMR";
const VERSION: u8 = 1;
const ZONE_STATS_BYTES: usize = 56;
const FRAME_BYTES: usize = 32;

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub fn read(mut file: Cursor, _file_name: &str) -> Result<Ghost> {
    file.take(MAGIC.len())?;
    let version = file.u8()?;
    if version != VERSION {
        return Err(Error::new(format!("it has version {version}, and only version {VERSION} is known")));
    }
    let map = file.text_until(0)?;
    let _map_hash = file.text_until(0)?;
    let _player = file.text_until(0)?;
    let _player_id = file.text_until(0)?;
    let tick_interval = f64::from(file.f32()?);
    let _flags = file.u32()?;
    let _date = file.text_until(0)?;
    let start = f64::from(file.u32()?);
    let stop = f64::from(file.u32()?);
    let track = file.u8()?;
    let stage = file.u8()?;
    let has_stats = file.u8()? != 0;
    if has_stats {
        // One row for the whole run, and one for each zone.
        let rows = 1 + usize::from(file.u8()?);
        file.take(rows * ZONE_STATS_BYTES)?;
    }
    let count = file.u32()? as usize;
    let frames = file.frames(count, FRAME_BYTES, frame)?;
    if start >= frames.len() as f64 {
        return Err(Error::new("its clock starts after its last frame"));
    }
    Ok(Ghost {
        map_source: map.clone().into(),
        map,
        course: course(track, stage),
        seconds: Some((stop - start) * tick_interval),
        tick_interval,
        clock_start: start,
        frames,
    })
}

fn frame(mut frame: Cursor) -> Result<Frame> {
    let view = frame.view()?;
    let _roll = frame.f32()?;
    Ok(Frame { view, origin: frame.vec3()?, eye_height: frame.f32()?, buttons: frame.buttons()? })
}
