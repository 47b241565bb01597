//! The bot's runs of the shipped maps, built into the binary.

use super::{Medal, RecordKey, Replay};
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
    "test_yard" in "test_yard",
    "surf_first_steps" in "surf_first_steps",
    "surf_longbend" in "surf_longbend",
    "surf_dipdune" in "surf_dipdune",
    "surf_icehop" in "surf_icehop",
    "surf_vinespine" in "surf_vinespine",
    "surf_duskdrop" in "surf_duskdrop",
    "surf_emberturn" in "surf_emberturn",
    "surf_neonstep" in "surf_neonstep",
    "surf_polarleap" in "surf_polarleap",
    "surf_longhaul" in "surf_longhaul"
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

/// The times of the medals' riders on a shipped map's main track, if they were set on this course under these rules.
pub fn shipped_times(map: &str, key: &RecordKey) -> [Option<f64>; 3] {
    Medal::ALL.map(|medal| {
        let rides = SHIPPED_RIDES.iter().filter(|&&(name, skill, _)| name == map && skill == medal.skill());
        let mut headers = rides.filter_map(|(_, _, bytes)| Some(Replay::from_bytes(bytes).ok()?.header));
        let header = headers.find(|header| header.start.track.is_main())?;
        // No shipped map sets a cvar, so the default rules are those of a key with none.
        let competes = header.course_id == key.course_id && header.physics == key.physics && key.cvars.is_empty();
        Some(header.outcome.filter(|_| competes)?.seconds)
    })
}

/// The school ridden just as its hints say, unless its file has been changed. The bot would dive for speed.
pub fn school_demonstration(level: &Level) -> Option<Replay> {
    let replay = Replay::from_bytes(shipped!(@bytes "surf_first_steps-lessons")).ok()?;
    replay.header.is_for(level).then_some(replay)
}
