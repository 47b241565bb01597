//! Runs that all differ, by a surfer who weaves along one long ramp.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use wishdir::runs::{Attempt, Replay};
use wishdir::{Buttons, Command, Level, Rules, View};

pub const NAME: &str = "long_ramp";

const MAP: &str = "(version: 1, items: [
    Box(from: (-1200, -200, -64), to: (0, 200, 0)),
    Zone(kind: Start, from: (-1200, -200, 0), to: (-800, 200, 100)),
    Brush(points: [(20, -4000, 5050), (20, 4000, -5350), (20, -4000, -5350),
        (LENGTH, -4000, 4050), (LENGTH, 4000, -6350), (LENGTH, -4000, -6350)]),
    Zone(kind: End, from: (END, -4000, -9000), to: (LENGTH, 4000, 9000)),
])";

pub fn write(folder: &Path, length: u32) -> PathBuf {
    let path = folder.join(NAME).with_extension("ron");
    let text = MAP.replace("LENGTH", &length.to_string()).replace("END", &(length - 500).to_string());
    std::fs::write(&path, text).expect("the map can be written");
    path
}

pub fn run(level: &Arc<Level>, seed: u64) -> Replay {
    let (mut attempt, mut random) = (Attempt::new(level.clone(), Rules::default()), fastrand::Rng::with_seed(seed));
    let (line, swing) = (random.f32() * 400.0 - 200.0, 40.0 + random.f32() * 40.0);
    let step = |tick: u16| {
        let player = *attempt.simulation().player();
        // A hand's, in degrees. Without it, surfers on like lines give the same inputs, which a board takes for a copy.
        let tremor = (random.f32() - 0.5) * 0.5;
        let wanted = (line - player.origin.y) / 100.0 + 4.0 * (f32::from(tick) / swing).sin() + tremor;
        let heading = player.velocity.y.atan2(player.velocity.x).to_degrees();
        let (yaw, keys) = match player.origin.x {
            ..20.0 => (line / 40.0, Buttons::FORWARD),
            _ => (heading, if heading < wanted { Buttons::LEFT } else { Buttons::RIGHT }),
        };
        attempt.step(Command::new(View { pitch: heading, yaw: yaw + tremor }, keys)).pop()
    };
    (0..u16::MAX).find_map(step).expect("the surfer reaches the end").replay
}
