//! What is remembered of each map that has been opened, so that the map list need not load it again.

use super::DataFolder;
use crate::files::{IfDamaged, Result, Versioned};
use crate::game::Level;
use crate::map::{Colour, Theme, Track, ZoneKind};
use crate::runs::RecordKey;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
pub struct PlayedMaps {
    pub maps: BTreeMap<String, PlayedMap>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PlayedMap {
    pub name: String,
    /// What opens it.
    pub source: PathBuf,
    /// The zone file that it was last played with.
    pub zones: Option<PathBuf>,
    pub summary: Option<MapSummary>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MapSummary {
    pub description: String,
    pub tier: Option<u8>,
    /// 0 if the map has no timer.
    pub stages: usize,
    pub bonuses: usize,
    pub key: RecordKey,
    /// The sky's zenith and horizon, and the ramps.
    pub colours: [Colour; 3],
}

impl MapSummary {
    pub(crate) fn of(level: &Level, theme: &Theme, key: RecordKey) -> Self {
        Self {
            description: level.map().description.clone(),
            tier: level.map().tier,
            stages: if level.has_zone(ZoneKind::End, Track::MAIN) { level.stages(Track::MAIN).count() } else { 0 },
            bonuses: level.tracks().count() - 1,
            key,
            colours: [theme.zenith, theme.horizon, theme.ramp],
        }
    }
}

impl Versioned for PlayedMaps {
    const VERSION: u32 = 1;
    const WHAT: &str = "the list of played maps";
    const IF_DAMAGED: IfDamaged = IfDamaged::SetAside;
}

impl PlayedMaps {
    /// Empty if the file cannot be read, since the map list does without it.
    pub fn open(data: &DataFolder) -> Self {
        Self::read(&data.played_maps()).ok().flatten().unwrap_or_default()
    }

    pub fn remember(data: &DataFolder, map: PlayedMap) -> Result<()> {
        // JSON cannot hold a path that is not Unicode.
        if map.zones.iter().chain([&map.source]).any(|path| path.to_str().is_none()) {
            return Ok(());
        }
        let mut played = Self::read(&data.played_maps())?.unwrap_or_default();
        played.maps.insert(map.name.clone(), map);
        played.save(&data.played_maps())
    }
}
