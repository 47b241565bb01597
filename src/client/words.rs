//! How times, tracks and reasons are put to the player.

use crate::runs::{Course, Practice, format_time};

/// Always with its minutes, so that a running clock keeps its shape.
pub(crate) fn clock_text(seconds: f64) -> String {
    let time = format_time(seconds.max(0.0));
    if time.contains(':') { time } else { format!("0:{time:0>6}") }
}

/// Always with its sign.
pub(crate) fn difference(value: f64, decimals: usize) -> String {
    format!("{}{:.decimals$}", if value < 0.0 { '−' } else { '+' }, value.abs())
}

pub(crate) fn track_name(track: u32) -> String {
    if track == 0 { "Main".into() } else { format!("Bonus {track}") }
}

pub(crate) fn course_name(course: Course) -> String {
    match course {
        Course { track, stage: None } => track_name(track),
        Course { track: 0, stage: Some(stage) } => format!("Stage {stage}"),
        Course { track, stage: Some(stage) } => format!("Bonus {track}, stage {stage}"),
    }
}

pub(crate) fn practice_reason(practice: Practice) -> &'static str {
    match practice {
        Practice::Noclip => "noclip was used",
        Practice::LoadedPosition => "a position was loaded",
        Practice::ChangedCvar => "a movement cvar was changed",
        Practice::ChangedMap => "the map was reloaded",
        Practice::SlowedTime => "time was slowed or paused",
        Practice::TooLong => "the run is too long to record",
    }
}

/// How long ago a moment was, given in seconds since 1970.
pub(crate) fn ago(moment: u64) -> String {
    let seconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().saturating_sub(moment);
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    match units.into_iter().map(|(length, unit)| (seconds / length, unit)).find(|(count, _)| *count > 0) {
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
        None => "just now".into(),
    }
}
