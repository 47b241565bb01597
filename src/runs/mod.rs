//! Runs: playing one, and keeping it as a record, a replay and a ghost.

mod attempt;
mod ghost;
mod header;
mod records;
mod replay;
mod script;
mod shavit;
mod shipped;
mod verify;

pub use attempt::{Attempt, FinishedRun, Practice};
pub use ghost::{Frame, Ghost};
pub use header::{Course, Header, Outcome};
pub use records::{Record, RecordKey, RecordStore};
pub use replay::{Recorder, Replay};
pub use script::{Inputs, Script};
pub use shipped::{SHIPPED_REPLAYS, shipped_replay};
pub use verify::{Fault, Verdict, verify};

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

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
