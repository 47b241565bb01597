//! The bot's runs of the shipped maps, built into the binary.

use super::Replay;
use crate::game::Level;
use crate::map::Track;

macro_rules! shipped {
    ($($map:literal $($suffix:literal)?),*) => {
        &[$(($map, include_bytes!(concat!("../../maps/replays/", $map, $($suffix,)? ".replay")))),*]
    };
}

/// Each map's name, and a replay of one of its tracks.
pub const SHIPPED_REPLAYS: &[(&str, &[u8])] = shipped!["surf_basics", "surf_daybreak", "surf_sandstone", "surf_sandstone" "_bonus1", "surf_afterglow", "test_yard"];

/// The bot's run of a track, if the level is a shipped map as shipped.
pub fn shipped_replay(level: &Level, track: Track) -> Option<Replay> {
    let for_this_map = SHIPPED_REPLAYS.iter().filter(|(name, _)| *name == level.map().name);
    for_this_map
        .filter_map(|(_, bytes)| Replay::from_bytes(bytes).ok())
        .find(|replay| replay.header.is_for(level) && replay.header.start.track == track)
}
