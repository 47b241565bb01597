//! Replays of the shavit timers, versions 4 to 12. From version 10 the surf timer and bhoptimer lay them out differently.

use super::cursor::{Cursor, course, timer_frame};
use crate::files::{Error, Result};
use crate::runs::Ghost;

const SIGNATURE: &str = ":{SHAVITREPLAYFORMAT}";
const VERSIONS: std::ops::RangeInclusive<u32> = 4..=12;

/// The version that brought each field.
const TICK_RATE_FROM: u32 = 5;
const MOVES_FROM: u32 = 6;
const ZONE_OFFSETS_FROM: u32 = 8;
const STAGE_FROM: u32 = 10;
const STAGE_TABLE_FROM: u32 = 11;
const TIMESTAMP_FROM: u32 = 12;

const FRAME_BYTES: usize = 32;
const MOVES_BYTES: usize = 8;
const FRAME_STAGE_BYTES: usize = 4;
const ZONE_OFFSETS_BYTES: usize = 8;
const TIMESTAMP_BYTES: usize = 4;
const STAGE_ROW_BYTES: usize = 12;

pub fn recognises(bytes: &[u8]) -> bool {
    const FIRST_LINE: usize = 64;
    String::from_utf8_lossy(&bytes[..bytes.len().min(FIRST_LINE)]).contains(SIGNATURE)
}

pub fn read(mut file: Cursor, _file_name: &str) -> Result<Ghost> {
    let first_line = file.text_until(b'\n')?;
    let version = first_line.split(':').next().and_then(|version| version.trim().parse().ok()).unwrap_or(0);
    if !VERSIONS.contains(&version) || !first_line.contains("{FINAL}") {
        return Err(Error::new("its version is not from 4 to 12"));
    }
    let since = |first_version: u32, bytes: usize| if version >= first_version { bytes } else { 0 };
    let map = file.text_until(0)?;
    let _style = file.u8()?;
    let track = file.u8()?;
    let frames_before_run = file.u32()?.cast_signed().max(0) as usize;
    let frames_of_run = file.u32()? as usize;
    let seconds = f64::from(file.f32()?);
    let _account = file.u32()?;
    let frames_after_run = if version >= TICK_RATE_FROM { file.u32()? as usize } else { 0 };
    let tick_interval =
        if version >= TICK_RATE_FROM { 1.0 / f64::from(file.f32()?) } else { seconds / frames_of_run as f64 };
    file.take(since(ZONE_OFFSETS_FROM, ZONE_OFFSETS_BYTES))?;

    // Only the length tells the two timers apart: bhoptimer's frames have no stage, and fill the rest exactly.
    let mut frame_bytes = FRAME_BYTES + since(MOVES_FROM, MOVES_BYTES);
    let timestamp_bytes = since(TIMESTAMP_FROM, TIMESTAMP_BYTES);
    let frame_count = frames_before_run + frames_of_run + frames_after_run;
    let has_stages = version >= STAGE_FROM && file.left() != timestamp_bytes + frame_count * frame_bytes;
    let stage = if has_stages { file.u8()? } else { 0 };
    file.take(timestamp_bytes)?;
    if has_stages {
        let stage_rows = if version >= STAGE_TABLE_FROM { file.u8()?.saturating_sub(1) } else { 0 };
        file.take(usize::from(stage_rows) * STAGE_ROW_BYTES)?;
        frame_bytes += FRAME_STAGE_BYTES;
    }

    let frames = file.frames((file.left() / frame_bytes).max(frames_of_run), frame_bytes, timer_frame)?;
    Ok(Ghost {
        map_source: map.clone().into(),
        map,
        course: course(track, stage),
        seconds: Some(seconds),
        tick_interval,
        clock_start: frames_before_run.min(frames.len() - 1) as f64,
        frames,
    })
}
