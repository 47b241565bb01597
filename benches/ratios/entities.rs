//! How loading and a tick grow with a map's entities.

use super::{Target, best_times, load, report, timed};
use std::path::{Path, PathBuf};
use wishdir::{Buttons, Command, Rules, Simulation, View};

const ROUNDS: usize = 7;

fn cube(x: u32, y: u32) -> String {
    let (right, back) = (x + 64, y + 64);
    let planes = [
        format!("({x} {back} 0) ({right} {back} 0) ({right} {y} 0)"),
        format!("({x} {y} -64) ({right} {y} -64) ({right} {back} -64)"),
        format!("({x} {back} 0) ({x} {y} 0) ({x} {y} -64)"),
        format!("({right} {back} -64) ({right} {y} -64) ({right} {y} 0)"),
        format!("({right} {back} 0) ({x} {back} 0) ({x} {back} -64)"),
        format!("({right} {y} -64) ({x} {y} -64) ({x} {y} 0)"),
    ];
    let sides = planes.map(|plane| format!("side\n{{\n\"plane\" \"{plane}\"\n\"material\" \"wall\"\n}}\n"));
    format!("solid\n{{\n{}}}\n", sides.concat())
}

/// A VMF of a block to stand on, and `count` entities whose keys and solids `entity` gives.
fn write(path: PathBuf, count: u32, entity: impl Fn(u32) -> String) -> PathBuf {
    let spawn = "\"classname\" \"info_player_start\"\n\"origin\" \"32 32 1\"\n".to_owned();
    let entities: String =
        (0..count).map(entity).chain([spawn]).map(|keys| format!("entity\n{{\n{keys}}}\n")).collect();
    let text = format!("world\n{{\n\"classname\" \"worldspawn\"\n{}}}\n{entities}", cube(0, 0));
    std::fs::write(&path, text).expect("the map can be written");
    path
}

fn rotating_brush(index: u32) -> String {
    let (x, y) = (2048 + index % 40 * 256, 2048 + index / 40 * 256);
    let keys = "\"classname\" \"func_rotating\"\n\"spawnflags\" \"1\"\n\"maxspeed\" \"90\"";
    format!("{keys}\n\"origin\" \"{x} {y} 0\"\n{}", cube(x, y))
}

/// Each sets off all the others.
fn wildcard_relay(index: u32) -> String {
    let outputs = "connections\n{\n\"OnTrigger\" \"relay*,Trigger,,1,-1\"\n\"OnSpawn\" \"relay*,Unknown,,1,-1\"\n}";
    format!("\"classname\" \"logic_relay\"\n\"targetname\" \"relay{index}\"\n{outputs}\n")
}

pub fn measure(folder: &Path) {
    const TICKS: u32 = 500;
    let maps = [1000, 100].map(|count| load(&write(folder.join(format!("movers_{count}.vmf")), count, rotating_brush)));
    let [mut many, mut few] = maps.map(|level| {
        let mut simulation = Simulation::new(level, Rules::default());
        move || timed(|| (0..TICKS).for_each(|_| simulation.step(Command::new(View::default(), Buttons::JUMP)))) / TICKS
    });
    let [many, few] = best_times(ROUNDS, [&mut many, &mut few]);
    let detail = format!("{:.1} µs and {:.1} µs", many * 1e6, few * 1e6);
    report("a tick with 1,000 far-off movers, beside 100", many / few, "x", Target::AtMost(10.0), &detail);

    let [many, few] =
        [10_000, 1_000].map(|count| write(folder.join(format!("relays_{count}.vmf")), count, wildcard_relay));
    let [many, few] = best_times(ROUNDS, [&mut || timed(|| load(&many)), &mut || timed(|| load(&few))]);
    let detail = format!("{:.1} ms and {:.1} ms", many * 1e3, few * 1e3);
    report("loading 20,000 wildcard outputs, beside 2,000", many / few, "x", Target::AtMost(12.0), &detail);
}
