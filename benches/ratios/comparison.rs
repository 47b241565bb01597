//! Comparing two runs of ten minutes, and following one live.

use crate::{Target, best_times, load, long_ramp, report, timed};
use std::path::Path;
use wishdir::runs::{Ghost, Pace, compare};

const RAMP_LENGTH: u32 = 20_000;

/// Rides of the ramp joined by teleports. They all cross the same ground, which is the hard case for matching.
fn run_of(minutes: f64, rides: &[Ghost], first: usize) -> Ghost {
    let ticks = (minutes * 60.0 / rides[0].tick_interval) as usize;
    let frames = rides.iter().cycle().skip(first).flat_map(|ride| &ride.frames).take(ticks + 1).copied().collect();
    Ghost { seconds: Some(ticks as f64 * rides[0].tick_interval), clock_start: 0.0, frames, ..rides[0].clone() }
}

pub fn measure(folder: &Path) {
    let level = load(&long_ramp::write(folder, RAMP_LENGTH));
    let rides: Vec<Ghost> = (0..8).map(|seed| long_ramp::run(&level, seed).ghost()).collect();
    let [short, long] = [1.0, 10.0].map(|minutes| [0, 3].map(|first| run_of(minutes, &rides, first)));
    let time =
        |[mine, theirs]: &[Ghost; 2]| timed(|| compare(mine, theirs, Some(&level)).expect("they are of one route"));
    let mut follow = || {
        let (mut pace, run) = (Pace::new(&long[1]), long[0].frames.iter().zip(0_u32..));
        timed(|| {
            run.filter_map(|(frame, tick)| pace.gap(frame.origin, f64::from(tick) * long[0].tick_interval)).sum::<f64>()
        })
    };
    let [one, ten, live] = best_times(3, [&mut || time(&short), &mut || time(&long), &mut follow]);
    report("comparing two runs of ten minutes", ten, "s", Target::AtMost(1.0), "");
    report("  beside two of one minute", ten / one, "x", Target::None, "");
    report("the live gap to a ghost, a tick", live * 1e6 / long[0].frames.len() as f64, "µs", Target::None, "");
}
