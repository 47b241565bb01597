//! What is remembered of each map that has been opened, so that the map list need not load it again.

use super::DataFolder;
use crate::files::{Result, read_text, write_atomic};
use crate::game::Level;
use crate::map::{Colour, Theme, ZoneKind};
use crate::runs::RecordKey;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

const VERSION: u32 = 1;

/// Nothing is lost with this file, so one that cannot be read is begun again.
#[derive(Serialize, Deserialize)]
pub struct PlayedMaps {
    version: u32,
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
            stages: if level.has_zone(ZoneKind::End, 0) { level.stages(0).count() } else { 0 },
            bonuses: level.tracks().count() - 1,
            key,
            colours: [theme.zenith, theme.horizon, theme.ramp],
        }
    }
}

impl PlayedMaps {
    pub fn open(data: &DataFolder) -> Self {
        let stored = read_text(&data.played_maps()).ok().and_then(|text| serde_json::from_str::<Self>(&text).ok());
        stored.filter(|stored| stored.version == VERSION).unwrap_or(Self { version: VERSION, maps: BTreeMap::new() })
    }

    pub fn remember(data: &DataFolder, map: PlayedMap) -> Result<()> {
        let mut played = Self::open(data);
        played.maps.insert(map.name.clone(), map);
        // A path that is not Unicode cannot be listed.
        serde_json::to_vec_pretty(&played).map_or(Ok(()), |json| write_atomic(&data.played_maps(), &json))
    }
}
