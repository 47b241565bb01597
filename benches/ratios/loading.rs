//! Loading a map until it is ready to draw. Each load has a process of its own, so that its peak memory is its own.

use super::{Target, load_drawn, report, timed};
use std::path::Path;
use wishdir::client::render::prepare;
use wishdir::settings::Settings;

pub const CHILD: &str = "load-once";

/// Prints the seconds taken, and the peak memory in MiB where the system tells it.
pub fn measure_as_child(map: &Path) {
    let time = timed(|| {
        let (level, scenery) = load_drawn(map);
        (prepare(&scenery, &Settings::default().preferences(), &Default::default()), level)
    });
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    println!("{} {}", time.as_secs_f64(), kib.unwrap_or(f64::NAN) / 1024.0);
}

/// The best of three.
fn seconds_and_memory(map: &Path) -> (f64, f64) {
    let once = |_| {
        let program = std::env::current_exe().expect("the benchmark can find itself");
        let output =
            std::process::Command::new(program).arg(CHILD).arg(map).output().expect("the benchmark can run itself");
        let numbers: Vec<f64> =
            String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
        (numbers[0], numbers[1])
    };
    (0..3).map(once).fold((f64::NAN, f64::NAN), |best, (seconds, memory)| (best.0.min(seconds), best.1.min(memory)))
}

pub fn compare(large: &Path, tenth: &Path, real: &Path) {
    let [large, tenth, real] = [large, tenth, real].map(seconds_and_memory);
    let (times, sizes) =
        (format!("{:.2} s and {:.2} s", large.0, tenth.0), format!("{:.0} MiB and {:.0} MiB", large.1, tenth.1));
    report("loading the large map, beside a tenth of it: time", large.0 / tenth.0, "x", Target::AtMost(12.0), &times);
    report("  peak memory", large.1 / tenth.1, "x", Target::AtMost(12.0), &sizes);
    report("loading the map, ready to draw", real.0, "s", Target::AtMost(0.3), "");
}
