//! What is kept of the practice on one map: saved positions, and the player's own start on each track.

use super::DataFolder;
use super::folder::remove_abandoned_saves;
use crate::files::{Error, Result, decode_text, limits, read_bytes, set_aside, write_atomic};
use crate::game::{Placement, SavedState};
use crate::movement::View;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// Version 1 lacks the base velocity and the triggers that a position was in.
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptPractice {
    version: u32,
    /// The oldest first.
    pub positions: Vec<SavedState>,
    /// By track.
    starts: BTreeMap<u32, OwnStart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct OwnStart {
    origin: [f32; 3],
    pitch: f32,
    yaw: f32,
}

impl Default for KeptPractice {
    fn default() -> Self {
        Self { version: VERSION, positions: Vec::new(), starts: BTreeMap::new() }
    }
}

impl KeptPractice {
    /// A map with no file has nothing kept. A damaged file is set aside, and one of a later version is left as it is.
    pub fn read(data: &DataFolder, map: &str) -> Result<Self> {
        let path = data.practice(map);
        if path.is_file() { Self::read_file(&path).map_err(|error| error.in_file(path)) } else { Ok(Self::default()) }
    }

    /// Changes what the file holds now, so that what another copy of the game has saved survives.
    pub fn update(data: &DataFolder, map: &str, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut kept = Self::read(data, map)?;
        kept.version = VERSION;
        change(&mut kept);
        kept.positions.retain(SavedState::is_in_range);
        kept.positions.drain(..kept.positions.len().saturating_sub(limits::SAVED_POSITIONS));
        let path = data.practice(map);
        path.parent().into_iter().for_each(remove_abandoned_saves);
        write_atomic(&path, &serde_json::to_vec(&kept).expect("saved positions are plain data"))
    }

    pub fn starts(&self) -> impl Iterator<Item = (u32, Placement)> {
        let placement = |start: &OwnStart| Placement {
            origin: start.origin.into(),
            view: View { pitch: start.pitch, yaw: start.yaw },
        };
        self.starts.iter().map(move |(&track, start)| (track, placement(start)))
    }

    pub fn set_start(&mut self, track: u32, placement: Option<Placement>) {
        match placement {
            Some(Placement { origin, view }) => {
                self.starts.insert(track, OwnStart { origin: origin.into(), pitch: view.pitch, yaw: view.yaw })
            }
            None => self.starts.remove(&track),
        };
    }

    fn read_file(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct VersionOnly {
            version: u32,
        }
        let text = decode_text(&read_bytes(path, limits::PRACTICE_FILE_BYTES)?);
        if let Ok(VersionOnly { version }) = serde_json::from_str(&text)
            && version > VERSION
        {
            let message =
                format!("the saved positions have format version {version}, and this release reads version {VERSION}");
            return Err(Error::new(message));
        }
        let cause = match serde_json::from_str::<Self>(&text) {
            Ok(kept) if kept.is_in_range() => return Ok(kept),
            Ok(_) => "a number is out of range".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(Error::new(format!("the saved positions are damaged ({cause}), and were set aside"))
            .in_file(set_aside(path)?))
    }

    fn is_in_range(&self) -> bool {
        let is_near = |start: &OwnStart| {
            start.origin.iter().chain([&start.yaw]).all(|number| number.abs() <= limits::COORDINATE)
                && start.pitch.abs() <= View::MAX_PITCH
        };
        self.positions.iter().all(SavedState::is_in_range)
            && self.starts.len() <= limits::ZONES
            && self.starts.values().all(is_near)
    }
}
