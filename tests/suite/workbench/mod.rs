//! `check`, `solve`, `sweep`, the plots, the editor's model and the generator.

mod check;
mod editing;
mod export;
mod flights;
mod generate;
mod rate;
mod rider;
mod route;
mod school;
mod solve;
mod sweep;

/// A start, two ramp pieces that meet exactly at x = 1024, an end, and a net under it all. An item a line.
const CLEAN: &str = "
Box(from: (-512, -192, -32), to: (0, 192, 0)),
Zone(kind: Start, from: (-512, -192, 0), to: (0, 192, 128)),
Ramp(at: (64, -160, -32), length: 960, height: 640, angle: 60, sides: Left),
Ramp(at: (1024, -160, -32), length: 1024, height: 640, angle: 60, sides: Left),
Box(from: (2100, -512, -800), to: (2900, 512, -768)),
Zone(kind: End, from: (2100, -512, -768), to: (2900, 512, 0)),
Zone(kind: Respawn, from: (-9000, -9000, -1500), to: (9000, 9000, -1200)),
";
