//! Other games' replays. They hold positions and no more, so they are read as ghosts.

mod cursor;
mod ksf;
mod momentum;
mod shavit;
mod surftimer;

use super::Ghost;
use crate::files::{Error, Result, limits};
use crate::source::Bytes;
use cursor::Cursor;

const TICK_INTERVALS: std::ops::RangeInclusive<f64> = 0.001..=0.1;
/// No map reaches this far, and the squares of such distances still fit an `f32`.
const FARTHEST: f32 = 100.0 * limits::COORDINATE;

pub struct Format {
    /// Whose replay it is, as in "this is a … replay".
    pub name: &'static str,
    recognises: fn(&[u8]) -> bool,
    read: fn(Cursor, file_name: &str) -> Result<Ghost>,
}

const FORMATS: [Format; 4] = [
    Format { name: "shavit timer", recognises: shavit::recognises, read: shavit::read },
    Format { name: "Momentum Mod", recognises: momentum::recognises, read: momentum::read },
    Format { name: "SurfTimer", recognises: surftimer::recognises, read: surftimer::read },
    Format { name: "KSF", recognises: ksf::recognises, read: ksf::read },
];

pub fn format_of(bytes: &[u8]) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(bytes))
}

fn check_ranges(ghost: Ghost) -> Result<Ghost> {
    if !TICK_INTERVALS.contains(&ghost.tick_interval) {
        Err(Error::new("its tick rate is not from 10 to 1,000"))
    } else if ghost.seconds.is_some_and(|seconds| seconds < 0.0) {
        Err(Error::new("its time is below 0"))
    } else if ghost.frames.iter().any(|frame| frame.origin.abs().max_element() > FARTHEST) {
        Err(Error::new("one of its positions is out of range"))
    } else {
        Ok(ghost)
    }
}

impl Format {
    /// `file_name` has no extension. It gives the map and the course where the file itself does not.
    pub fn read(&self, bytes: &[u8], file_name: &str) -> Result<Ghost> {
        let checked = (self.read)(Cursor(Bytes(bytes)), file_name).and_then(check_ranges);
        checked.map_err(|cause| Error::new(format!("the {} replay cannot be read: {cause}", self.name)))
    }
}
