//! The bot's runs of the shipped maps, built into the binary.

use super::Replay;
use crate::game::Level;

/// Each map's name and replay.
pub const SHIPPED_REPLAYS: &[(&str, &[u8])] = &[];

/// The bot's run of a track, if the level is a shipped map as shipped.
pub fn shipped_replay(level: &Level, track: u32) -> Option<Replay> {
    let for_this_map = SHIPPED_REPLAYS.iter().filter(|(name, _)| *name == level.map().name);
    for_this_map
        .filter_map(|(_, bytes)| Replay::from_bytes(bytes).ok())
        .find(|replay| replay.header.is_for(level) && replay.header.start.track == track)
}
