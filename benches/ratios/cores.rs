//! `check` on two cores beside one, and how much a second core can give on this machine at all.

use super::{Target, report, timed};
use std::path::Path;
use wishdir::workbench::{Job, check};
use wishdir::{LevelOptions, Rules};

const ROUNDS: usize = 11;

/// With `zones`, the map has stages, whose routes are worked out side by side.
pub fn compare(map: &Path, zones: Option<&Path>) {
    let options = zones.into_iter().fold(LevelOptions::new(), LevelOptions::zones);
    let [on_one, on_another, on_two] = [1, 1, 2].map(|cores| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().expect("threads can be started");
        let level = options.load(map).expect("the map opens");
        move || timed(|| pool.install(|| check(&level, Rules::default(), None, &Job::default()))).as_secs_f64()
    });
    let side_by_side = || {
        std::thread::scope(|scope| {
            let other = scope.spawn(&on_another);
            on_one().midpoint(other.join().expect("the check ends"))
        })
    };
    // On a shared machine one core finds a quiet second more often than two do, so best times would not be alike.
    let rounds: Vec<_> = (0..ROUNDS).map(|_| [on_one(), on_two(), side_by_side()]).collect();
    let [one, two, both] = [0, 1, 2].map(|job| rounds.iter().map(|round| round[job]).sum::<f64>() / ROUNDS as f64);
    let times = format!("{two:.2} s and {one:.2} s");
    let what =
        if zones.is_some() { "check with zones on two cores, beside one" } else { "check on two cores, beside one" };
    report(what, one / two, "x", Target::AtLeast(1.8), &times);
    report("  two checks that share nothing, beside one", 2.0 * one / both, "x", Target::None, "the machine's limit");
}
