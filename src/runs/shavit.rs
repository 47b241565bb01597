//! Replays of the shavit timer, versions 4 to 12, read as ghosts.

use super::{Course, Frame, Ghost};
use crate::files::{Error, Result, limits};
use crate::movement::{Buttons, DUCKED_EYES, STANDING_EYES, View};

const SIGNATURE: &str = ":{SHAVITREPLAYFORMAT}";
const VERSIONS: std::ops::RangeInclusive<u32> = 4..=12;
const DUCKED_FLAG: u32 = 2;
const BUTTONS: [(u32, Buttons); 6] = [
    (2, Buttons::JUMP),
    (4, Buttons::DUCK),
    (8, Buttons::FORWARD),
    (16, Buttons::BACK),
    (512, Buttons::LEFT),
    (1024, Buttons::RIGHT),
];

pub fn is_shavit(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(&bytes[..bytes.len().min(64)]).contains(SIGNATURE)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::new("the shavit replay is cut off"))
    }

    fn text_until(&mut self, end: u8) -> Result<String> {
        let length = self.0.iter().position(|&byte| byte == end).unwrap_or(self.0.len());
        Ok(String::from_utf8_lossy(&self.take(length + 1)?[..length]).into_owned())
    }

    fn byte(&mut self) -> Result<u32> {
        Ok(self.take(1)?[0].into())
    }

    fn word(&mut self) -> Result<u32> {
        Ok(self.take(4)?.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
    }

    fn real(&mut self) -> Result<f32> {
        Some(f32::from_bits(self.word()?))
            .filter(|real| real.is_finite())
            .ok_or_else(|| Error::new("the shavit replay holds a value that is not a number"))
    }
}

pub fn parse(bytes: &[u8]) -> Result<Ghost> {
    let mut reader = Reader(bytes);
    let first_line = reader.text_until(b'\n')?;
    let version = first_line.split(':').next().and_then(|version| version.trim().parse().ok()).unwrap_or(0);
    if !VERSIONS.contains(&version) || !first_line.contains("{FINAL}") {
        return Err(Error::new("this shavit replay is of a version that cannot be read: versions 4 to 12 can"));
    }
    let map = reader.text_until(0)?;
    let (_style, track) = (reader.byte()?, reader.byte()?);
    let (before, during) = ((reader.word()? as i32).max(0) as usize, reader.word()? as usize);
    let (seconds, _account) = (f64::from(reader.real()?), reader.word()?);
    let tick_rate = if version >= 5 { Some((reader.word()?, reader.real()?).1) } else { None };
    reader.take(if version >= 8 { 8 } else { 0 })?;
    let stage = if version >= 10 { reader.byte()? } else { 0 };
    reader.take(if version >= 12 { 4 } else { 0 })?;
    let stage_records = if version >= 11 { reader.byte()?.saturating_sub(1) } else { 0 };
    reader.take(stage_records as usize * 12)?;

    let frame_bytes = 32 + if version >= 6 { 8 } else { 0 } + if version >= 10 { 4 } else { 0 };
    let count = reader.0.len() / frame_bytes;
    if count > limits::REPLAY_TICKS {
        return Err(Error::new(format!("the replay is longer than the limit of {} ticks", limits::REPLAY_TICKS)));
    }
    if count == 0 || count < during {
        return Err(Error::new(format!("the shavit replay is cut off: it has {count} of its {during} frames")));
    }
    // Version 4 states no tick rate, but its time and length give one.
    let tick_interval = tick_rate.map_or(seconds / during as f64, |rate| 1.0 / f64::from(rate));
    if !(0.001..=0.1).contains(&tick_interval) {
        return Err(Error::new("the shavit replay's tick rate is not from 10 to 1,000"));
    }
    Ok(Ghost {
        map_source: map.clone().into(),
        map,
        course: Course { track, stage: (stage > 0).then_some(stage) },
        seconds: Some(seconds),
        tick_interval,
        clock_start: before.min(count - 1) as f64,
        frames: reader.0.chunks_exact(frame_bytes).map(|frame| read_frame(Reader(frame))).collect::<Result<_>>()?,
    })
}

fn read_frame(mut reader: Reader) -> Result<Frame> {
    let origin = [reader.real()?, reader.real()?, reader.real()?].into();
    let view = View { pitch: reader.real()?, yaw: reader.real()? };
    let (held, flags) = (reader.word()?, reader.word()?);
    let buttons =
        BUTTONS.iter().filter(|(bit, _)| held & bit != 0).fold(Buttons::NONE, |all, &(_, button)| all | button);
    Ok(Frame { origin, view, buttons, eye_height: if flags & DUCKED_FLAG == 0 { STANDING_EYES } else { DUCKED_EYES } })
}
