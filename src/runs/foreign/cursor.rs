//! Reads the fields that these replays have in common, one after another.

use crate::collision::Vec3;
use crate::files::{Error, Result, limits};
use crate::map::Track;
use crate::movement::{Buttons, DUCKED_EYES, STANDING_EYES, View};
use crate::runs::{Course, Frame};
use crate::source::Bytes;

/// Source's bit for each key.
const BUTTONS: [(u32, Buttons); 6] = [
    (2, Buttons::JUMP),
    (4, Buttons::DUCK),
    (8, Buttons::FORWARD),
    (16, Buttons::BACK),
    (512, Buttons::LEFT),
    (1024, Buttons::RIGHT),
];
const DUCKED_FLAG: u32 = 2;

/// What is left of a file whose fields follow each other.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub Bytes<'a>);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Result<Bytes<'a>> {
        let taken = self.0.slice(0, length).map_err(|_| Error::new("it is cut off"))?;
        self.0 = self.0.from(length)?;
        Ok(taken)
    }

    pub fn left(&self) -> usize {
        self.0.0.len()
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.take(1)?.u8(0)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.take(4)?.array(0).map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.take(4)?.f32(0)
    }

    pub fn vec3(&mut self) -> Result<Vec3> {
        self.take(12)?.vec3(0)
    }

    pub fn view(&mut self) -> Result<View> {
        Ok(View { pitch: self.f32()?, yaw: self.f32()? })
    }

    pub fn buttons(&mut self) -> Result<Buttons> {
        let held = self.u32()?;
        let mut buttons = Buttons::NONE;
        for (bit, button) in BUTTONS {
            if held & bit != 0 {
                buttons |= button;
            }
        }
        Ok(buttons)
    }

    pub fn text_until(&mut self, end: u8) -> Result<String> {
        let length = self.0.0.iter().position(|&byte| byte == end).unwrap_or(self.left());
        Ok(String::from_utf8_lossy(&self.take(length + 1)?.0[..length]).into_owned())
    }

    pub fn frames<T>(self, count: usize, size: usize, read: fn(Cursor) -> Result<T>) -> Result<Vec<T>> {
        let present = self.left() / size;
        if count == 0 || present < count {
            return Err(Error::new(format!("it is cut off: it has {present} of its {count} frames")));
        }
        if count > limits::REPLAY_TICKS {
            return Err(Error::new(format!("it is longer than the limit of {} ticks", limits::REPLAY_TICKS)));
        }
        self.0.records(0, count, size)?.map(|frame| read(Cursor(frame))).collect()
    }
}

/// A frame as the SourceMod timers begin theirs.
pub fn timer_frame(mut frame: Cursor) -> Result<Frame> {
    let origin = frame.vec3()?;
    let view = frame.view()?;
    let buttons = frame.buttons()?;
    let flags = frame.u32()?;
    let eye_height = if flags & DUCKED_FLAG == 0 { STANDING_EYES } else { DUCKED_EYES };
    Ok(Frame { origin, view, buttons, eye_height })
}

/// In these formats stage 0 is the whole track.
pub fn course(track: impl Into<u32>, stage: impl Into<u32>) -> Course {
    let stage: u32 = stage.into();
    Course { track: Track(track.into()), stage: if stage > 0 { Some(stage) } else { None } }
}
