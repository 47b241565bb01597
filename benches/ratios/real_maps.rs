//! Ticks on every map of the corpus, with its movers and logic running.

use super::physics::{DT, tick_time};
use super::{Target, best_times, report, rides};
use std::path::Path;

const FOLDERS: [&str; 3] = ["maps", "modern", "mirror/main.fastdl.me/maps"];
const ROUNDS: usize = 7;
const SLOWEST_SHOWN: usize = 4;

pub fn measure(corpus: &Path) {
    let files = FOLDERS.iter().flat_map(|folder| std::fs::read_dir(corpus.join(folder))).flatten().flatten();
    let is_map =
        |path: &Path| path.extension().is_some_and(|ending| ["vmf", "bsp", "bz2"].iter().any(|it| ending == *it));
    let mut speeds = Vec::new();
    for path in files.map(|file| file.path()).filter(|path| is_map(path)) {
        // One is for another engine.
        let Ok(level) = wishdir::load_level(&path) else { continue };
        let rides = rides::find(&level);
        if !rides.is_empty() {
            let [tick] = best_times(ROUNDS, [&mut || tick_time(&level, &rides)]);
            speeds.push((1000.0 / tick * f64::from(DT), level.map().name.clone()));
        }
    }
    speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut slowest = speeds.iter().take(SLOWEST_SHOWN);
    if let Some((speed, name)) = slowest.next() {
        let detail = format!("{name}, of {} maps", speeds.len());
        report("ticks on the slowest real map, beside real time", *speed, "x", Target::AtLeast(15_000.0), &detail);
    }
    slowest.for_each(|(speed, name)| report("  on the next slowest", *speed, "x", Target::None, name));
}
