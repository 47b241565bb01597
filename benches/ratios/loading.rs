//! Loading a map. Each load has a process of its own, so that its peak memory is its own.

use super::{Target, load, load_drawn, report, timed};
use bevy::math::UVec2;
use std::path::Path;
use wishdir::client::render::prepare;
use wishdir::client::render::screenshot::{Offscreen, Shot};
use wishdir::settings::Settings;
use wishdir::{Rules, Simulation};

pub const CHILD: &str = "load-once";

/// How far a load goes.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Stage {
    Playable,
    Ready,
    Drawn,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Not a number where the system does not tell it.
    pub peak_mib: f64,
}

fn load_until(stage: Stage, map: &Path) -> impl Sized {
    let preferences = Settings::default().preferences();
    if let Stage::Playable = stage {
        return (load(map), None);
    }
    let (level, scenery) = load_drawn(map);
    let prepared = prepare(&scenery, &preferences, &Default::default()).expect("nothing stops it");
    if let Stage::Ready = stage {
        return (level, Some((prepared, scenery)));
    }
    drop(scenery);
    let mut offscreen = Offscreen::new(UVec2::new(640, 360), &preferences).expect("there is a GPU");
    offscreen.show(prepared).expect("the GPU takes the map");
    let shot = Shot { eyes: level.spawn().origin.with_z(64.0), view: level.spawn().view };
    offscreen.draw(&Simulation::new(level.clone(), Rules::default()), &preferences, shot).expect("the GPU draws");
    (level, None)
}

/// Prints the two numbers of a `Cost`.
pub fn measure_as_child(stage: &str, map: &Path) {
    let time = timed(|| load_until(ron::from_str(stage).expect("it names a stage"), map));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    println!("{} {}", time.as_secs_f64(), kib.unwrap_or(f64::NAN) / 1024.0);
}

/// With 0 `cores`, it has them all.
pub fn in_a_process(map: &Path, stage: Stage, cores: usize) -> Cost {
    let mut command = std::process::Command::new(std::env::current_exe().expect("the benchmark can find itself"));
    command.arg(CHILD).arg(ron::to_string(&stage).expect("a stage is a word")).arg(map);
    let output = command.env("RAYON_NUM_THREADS", cores.to_string()).output().expect("the benchmark can run itself");
    let numbers: Vec<f64> = String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
    let [seconds, peak_mib] = numbers[..] else { panic!("{}", String::from_utf8_lossy(&output.stderr)) };
    Cost { seconds, peak_mib }
}

pub fn best_of(rounds: usize, map: &Path, stage: Stage) -> Cost {
    let least = |a: Cost, b: Cost| Cost { seconds: a.seconds.min(b.seconds), peak_mib: a.peak_mib.min(b.peak_mib) };
    (0..rounds).map(|_| in_a_process(map, stage, 0)).reduce(least).expect("there is a round")
}

pub fn compare(large: &Path, tenth: &Path, real: &Path) {
    let [large, tenth, real] = [large, tenth, real].map(|map| best_of(3, map, Stage::Ready));
    let times = format!("{:.2} s and {:.2} s", large.seconds, tenth.seconds);
    let sizes = format!("{:.0} MiB and {:.0} MiB", large.peak_mib, tenth.peak_mib);
    let time = large.seconds / tenth.seconds;
    report("loading the large map, beside a tenth of it: time", time, "x", Target::AtMost(12.0), &times);
    report("  peak memory", large.peak_mib / tenth.peak_mib, "x", Target::AtMost(12.0), &sizes);
    report("loading the map, ready to draw", real.seconds, "s", Target::AtMost(0.3), "");
}
