//! SurfTimer's `.rec` replays, version 2. They state no map, course or tick rate.

use super::cursor::{Cursor, course, timer_frame};
use crate::files::{Error, Result};
use crate::runs::fall::{USUAL_GRAVITY, fall_per_tick};
use crate::runs::{Course, Ghost};

const MAGIC: [u8; 4] = 0xBAAD_F00D_u32.to_le_bytes();
const VERSION: u8 = 2;
/// A position and angles that nothing uses.
const UNUSED_BYTES: usize = 24;
const FRAME_BYTES: usize = 32;

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

pub fn read(mut file: Cursor, file_name: &str) -> Result<Ghost> {
    file.take(MAGIC.len())?;
    let version = file.u8()?;
    if version != VERSION {
        return Err(Error::new(format!("it has version {version}, and only version {VERSION} is known")));
    }
    let time = counted_text(&mut file)?;
    let _player = counted_text(&mut file)?;
    let seconds = seconds_of(&time).ok_or_else(|| Error::new(format!("{time:?} is not a time")))?;
    file.take(UNUSED_BYTES)?;
    let count = file.u32()? as usize;
    let frames = file.frames(count, FRAME_BYTES, timer_frame)?;
    let fall =
        fall_per_tick(&frames).ok_or_else(|| Error::new("its tick rate is unknown, for its player never falls"))?;
    let tick_interval = f64::from(fall / USUAL_GRAVITY).sqrt();
    let (map, course) = map_and_course(file_name);
    Ok(Ghost {
        map: map.to_owned(),
        map_source: map.into(),
        course,
        seconds: Some(seconds),
        tick_interval,
        // The recording stops at the finish, and begins some way before the start.
        clock_start: ((frames.len() - 1) as f64 - seconds / tick_interval).max(0.0),
        frames,
    })
}

fn counted_text(file: &mut Cursor) -> Result<String> {
    let length = file.u8()?;
    Ok(String::from_utf8_lossy(file.take(length.into())?.0).into_owned())
}

/// Reads `minutes:seconds:hundredths`, which may have hours before it, and a point before the fraction.
fn seconds_of(time: &str) -> Option<f64> {
    let (whole, fraction) = time.trim_end_matches('\0').trim().rsplit_once([':', '.'])?;
    let mut whole_seconds = 0.0;
    for part in whole.split(':') {
        whole_seconds = whole_seconds * 60.0 + f64::from(part.parse::<u32>().ok()?);
    }
    let fraction = f64::from(fraction.parse::<u32>().ok()?) / 10_f64.powi(fraction.len() as i32);
    let seconds: f64 = whole_seconds + fraction;
    if seconds.is_finite() { Some(seconds) } else { None }
}

/// The timer names its files `MAP`, `MAP_bonus_N` or `MAP_stage_N`, with `_style_N` after any of them.
pub fn map_and_course(file_name: &str) -> (&str, Course) {
    fn without<'a>(name: &'a str, label: &str) -> (&'a str, u32) {
        name.rsplit_once(label).and_then(|(rest, number)| Some((rest, number.parse().ok()?))).unwrap_or((name, 0))
    }
    let (name, _style) = without(file_name, "_style_");
    let (name, stage) = without(name, "_stage_");
    let (map, track) = without(name, "_bonus_");
    (map, course(track, stage))
}
