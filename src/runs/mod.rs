//! Runs: playing one, and keeping it as a replay and a ghost.

mod attempt;
mod compare;
mod fall;
mod fingerprint;
mod foreign;
mod ghost;
mod header;
mod key;
mod map_path;
mod medals;
mod positions;
mod ranking;
mod recorder;
mod replay;
mod rest;
mod script;
mod shipped;
mod splits;
mod tables;
mod upgrade;
mod verify;
mod words;

pub(crate) use attempt::Practice;
pub use attempt::{Attempt, FinishedRun};
pub use compare::{Cause, Comparison, CurvePoint, Pace, Section, SectionKind, compare};
pub use fingerprint::Fingerprint;
pub(crate) use ghost::Frame;
pub use ghost::Ghost;
pub(crate) use header::Header;
pub use header::{Course, Outcome};
pub use key::{PHYSICS_REVISION, RecordKey};
pub use medals::{Medal, MedalTimes};
pub use positions::Position;
pub use ranking::Unranked;
pub(crate) use ranking::unranked_by_header;
pub use recorder::Recorder;
pub use replay::Replay;
pub use script::Script;
pub(crate) use script::{Inputs, OUTPUT_HEADER, TickCounter};
pub use shipped::{
    PERFECT_SKILL, SHIPPED_REPLAYS, SHIPPED_RIDES, school_demonstration, shipped_replay, shipped_run, shipped_times,
};
pub use splits::Splits;
pub(crate) use verify::verify_with_its_own_zones_too;
pub use verify::{Fault, Verdict, carry_over, verify};
pub(crate) use words::{ago, counted};

/// A time as a surfer reads it: 12.345 or 1:02.345.
pub fn format_time(seconds: f64) -> String {
    let millis = (seconds.abs() * 1000.0).round() as u64;
    let sign = if seconds < 0.0 && millis > 0 { "-" } else { "" };
    match (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60, millis % 1000) {
        (0, 0, seconds, millis) => format!("{sign}{seconds}.{millis:03}"),
        (0, minutes, seconds, millis) => format!("{sign}{minutes}:{seconds:02}.{millis:03}"),
        (hours, minutes, seconds, millis) => format!("{sign}{hours}:{minutes:02}:{seconds:02}.{millis:03}"),
    }
}

/// Whether a dropped file is named as this game's replays are, or another timer's.
pub(crate) fn has_replay_ending(path: &std::path::Path) -> bool {
    let Some(ending) = path.extension() else { return false };
    ["replay", "mrf", "rec"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}
