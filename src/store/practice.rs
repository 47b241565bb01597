//! What is kept of the practice on one map: saved positions, and the player's own start on each track.

use super::DataFolder;
use super::folder::remove_abandoned_saves;
use crate::files::{IfDamaged, Result, Versioned, limits};
use crate::game::{Placement, SavedState};
use crate::map::Track;
use crate::movement::View;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeptPractice {
    /// The oldest first.
    pub positions: Vec<SavedState>,
    /// By track.
    starts: BTreeMap<Track, OwnStart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct OwnStart {
    origin: [f32; 3],
    pitch: f32,
    yaw: f32,
}

impl Versioned for KeptPractice {
    /// Version 1 lacks the base velocity and the triggers that a position was in.
    const VERSION: u32 = 2;
    const WHAT: &str = "the file of saved positions";
    const IF_DAMAGED: IfDamaged = IfDamaged::SetAside;
    const LARGEST_FILE: u64 = limits::PRACTICE_FILE_BYTES;

    fn flaw(&self) -> Option<String> {
        if self.is_in_range() { None } else { Some("a number is out of range".to_owned()) }
    }
}

impl KeptPractice {
    /// A map with no file has nothing kept.
    pub fn open(data: &DataFolder, map: &str) -> Result<Self> {
        Ok(Self::read(&data.practice(map))?.unwrap_or_default())
    }

    /// Changes what the file holds now, so that what another copy of the game has saved survives.
    pub fn update(data: &DataFolder, map: &str, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut kept = Self::open(data, map)?;
        change(&mut kept);
        kept.positions.retain(SavedState::is_in_range);
        kept.positions.drain(..kept.positions.len().saturating_sub(limits::SAVED_POSITIONS));
        let path = data.practice(map);
        if let Some(folder) = path.parent() {
            remove_abandoned_saves(folder);
        }
        kept.save(&path)
    }

    /// Only one of several that are alike.
    pub fn forget(&mut self, position: &SavedState) {
        if let Some(index) = self.positions.iter().position(|kept| kept == position) {
            self.positions.remove(index);
        }
    }

    pub fn starts(&self) -> impl Iterator<Item = (Track, Placement)> {
        let placement = |start: &OwnStart| Placement {
            origin: start.origin.into(),
            view: View { pitch: start.pitch, yaw: start.yaw },
        };
        self.starts.iter().map(move |(&track, start)| (track, placement(start)))
    }

    pub fn set_start(&mut self, track: Track, placement: Option<Placement>) {
        match placement {
            Some(Placement { origin, view }) => {
                self.starts.insert(track, OwnStart { origin: origin.into(), pitch: view.pitch, yaw: view.yaw })
            }
            None => self.starts.remove(&track),
        };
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
