//! How times, tracks and reasons are put to the player.

use crate::map::Track;
pub(crate) use crate::runs::ago;
use crate::runs::{Course, Practice, format_time};

/// A time for the clock. It always has its minutes, so that a running clock keeps its shape.
pub(crate) fn clock_text(seconds: f64) -> String {
    let time = format_time(seconds.max(0.0));
    if time.contains(':') { time } else { format!("0:{time:0>6}") }
}

/// A difference between two times or speeds, always with its sign.
pub(crate) fn difference(value: f64, decimals: usize) -> String {
    let sign = if value < 0.0 { '−' } else { '+' };
    format!("{sign}{:.decimals$}", value.abs())
}

pub(crate) fn track_name(track: Track) -> String {
    Course { track, stage: None }.title()
}

pub(crate) fn practice_reason(practice: Practice) -> &'static str {
    match practice {
        Practice::Noclip => "noclip was used",
        Practice::LoadedPosition => "a position was loaded",
        Practice::ChangedCvar => "a movement cvar was changed",
        Practice::ChangedMap => "the map was reloaded",
        Practice::SlowedTime => "time was slowed or paused",
        Practice::StoppedTime => "time was paused while you were moving",
        Practice::SetView => "a command set the view",
        Practice::TimedInput => "keys or turns were timed with `wait`",
        Practice::TooLong => "the run is too long to record",
    }
}

/// A run's title within a sentence: "your best", but a file's name as it is.
pub(crate) fn in_a_sentence(title: &str) -> String {
    let is_built_in_title = ["Your ", "The ", "A "].iter().any(|start| title.starts_with(start));
    if is_built_in_title { title.to_lowercase() } else { title.to_owned() }
}
