//! The bot's runs of the shipped maps, built into the binary.

use super::Replay;
use crate::game::Level;
use crate::map::Track;

/// The name of the bot's own skill.
pub const PERFECT_SKILL: &str = "perfect";

macro_rules! shipped {
    ($($map:literal in $file:literal),*) => {
        /// Each map's name, and the perfect rider's replay of one of its tracks.
        pub const SHIPPED_REPLAYS: &[(&str, &[u8])] = &[$(($map, shipped!(@bytes $file))),*];
        /// The same for the riders who set the medals, with their skill after the map's name.
        pub const SHIPPED_RIDES: &[(&str, &str, &[u8])] = &[$(
            ($map, "casual", shipped!(@bytes $file "-casual")),
            ($map, "practised", shipped!(@bytes $file "-practised")),
            ($map, "expert", shipped!(@bytes $file "-expert")),
        )*];
    };
    (@bytes $($name:literal)*) => { include_bytes!(concat!("../../maps/replays/", $($name,)* ".replay")) };
}

shipped![
    "surf_basics" in "surf_basics",
    "surf_daybreak" in "surf_daybreak",
    "surf_sandstone" in "surf_sandstone",
    "surf_sandstone" in "surf_sandstone_bonus1",
    "surf_afterglow" in "surf_afterglow",
    "test_yard" in "test_yard"
];

/// The perfect rider's run of a track, if the level is a shipped map as shipped.
pub fn shipped_replay(level: &Level, track: Track) -> Option<Replay> {
    shipped_run(level, track, PERFECT_SKILL)
}

/// The same for the rider of any skill.
pub fn shipped_run(level: &Level, track: Track, skill: &str) -> Option<Replay> {
    let perfect = SHIPPED_REPLAYS.iter().map(|&(map, bytes)| (map, PERFECT_SKILL, bytes));
    let all = perfect.chain(SHIPPED_RIDES.iter().copied());
    all.filter(|&(map, rider, _)| map == level.map().name && rider == skill)
        .filter_map(|(_, _, bytes)| Replay::from_bytes(bytes).ok())
        .find(|replay| replay.header.is_for(level) && replay.header.start.track == track)
}
