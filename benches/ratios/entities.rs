//! How loading and a tick grow with a map's entities.

use super::{Target, best_times, load, report, timed};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use wishdir::collision::Vec3;
use wishdir::game::Placement;
use wishdir::{Buttons, Command, Level, Rules, Simulation, View};

const ROUNDS: usize = 7;
const TICKS: u32 = 500;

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

/// The time of a tick for a player who hops on the spot.
fn hopping_tick(simulation: &mut Simulation) -> Duration {
    let command = Command::new(View::default(), Buttons::JUMP);
    timed(|| (0..TICKS).for_each(|_| simulation.step(command))) / TICKS
}

/// The time of a tick for a player who flies past all the movers at a surfer's top speed, 2,000 units to one side.
fn travelling_tick(simulation: &mut Simulation) -> Duration {
    let start = Placement { origin: Vec3::new(-8000.0, 0.0, 128.0), view: View::default() };
    simulation.place(start, Vec3::X * 3500.0);
    let command = Command::new(View::default(), Buttons::NONE);
    timed(|| (0..TICKS).for_each(|_| simulation.step(command))) / TICKS
}

fn compare_ticks(what: &str, levels: &[Arc<Level>; 2], rules: Rules, tick_time: fn(&mut Simulation) -> Duration) {
    let [mut many, mut few] = levels.clone().map(|level| Simulation::new(level, rules));
    let [many, few] = best_times(ROUNDS, [&mut || tick_time(&mut many), &mut || tick_time(&mut few)]);
    let detail = format!("{:.0} ns and {:.0} ns", many * 1e9, few * 1e9);
    report(what, many / few, "x", Target::AtMost(2.0), &detail);
}

pub fn measure(folder: &Path) {
    let maps = [1000, 100].map(|count| load(&write(folder.join(format!("movers_{count}.vmf")), count, rotating_brush)));
    compare_ticks("a tick with 1,000 far-off movers, beside 100", &maps, Rules::default(), hopping_tick);
    let mut weightless = Rules::default();
    weightless.set("sv_gravity", "0").expect("the cvar exists");
    compare_ticks("  for a player who flies past them", &maps, weightless, travelling_tick);

    let [many, few] =
        [10_000, 1_000].map(|count| write(folder.join(format!("relays_{count}.vmf")), count, wildcard_relay));
    let [many, few] = best_times(ROUNDS, [&mut || timed(|| load(&many)), &mut || timed(|| load(&few))]);
    let detail = format!("{:.1} ms and {:.1} ms", many * 1e3, few * 1e3);
    report("loading 20,000 wildcard outputs, beside 2,000", many / few, "x", Target::AtMost(12.0), &detail);
}
