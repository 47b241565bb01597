//! A tick allocates nothing.

use crate::support::{Ride, usage_of, v};
use wishdir::runs::{Replay, SHIPPED_REPLAYS};
use wishdir::{Buttons, Command, Simulation, View};

fn allocations_in(work: impl FnOnce()) -> u64 {
    usage_of(work).1.allocations
}

#[test]
fn no_tick_of_a_shipped_run_allocates() {
    assert_eq!(allocations_in(|| drop(std::hint::black_box(vec![1]))), 1);
    for (name, bytes) in SHIPPED_REPLAYS {
        let replay = Replay::from_bytes(bytes).unwrap();
        let mut simulation = Simulation::starting(
            wishdir::load_level(name).unwrap(),
            replay.header.rules().unwrap(),
            replay.header.start(),
        );
        assert_eq!(
            allocations_in(|| replay.commands.iter().for_each(|&command| simulation.step(command))),
            0,
            "{name}"
        );
    }
}

#[test]
fn no_tick_among_triggers_outputs_and_movers_allocates() {
    let mut ride = Ride::standing(
        r#"Entity(class: "logic_timer", keys: {"RefireTime": "0.1"}, outputs: [("OnTimer", "door,Toggle,,0.05"), ("OnTimer", "push,AddOutput,OnUser1 door:Open::0:1"), ("OnTimer", "push,FireUser1")]),
           Entity(class: "func_door", name: "door", keys: {"movedir": "-90 0 0"}, items: [Box(from: (200, -50, 0), to: (300, 50, 10))]),
           Entity(class: "trigger_push", name: "push", items: [Box(from: (50, -50, 0), to: (90, 50, 50))]),
           Entity(class: "info_target", name: "home", at: (0, 0, 1)), Teleport(from: (500, -50, 0), to: (600, 50, 200), target: "home"),
           Box(from: (350, -50, 0), to: (400, 50, 50), made_of: Water), Booster(from: (420, -50, 0), to: (440, 50, 50), velocity: (50, 0, 0)),"#,
        "sv_rng_fix=1",
    );
    let (run, mut teleports) = (Command::new(View::default(), Buttons::FORWARD), 0);
    let allocations = allocations_in(|| {
        for _ in 0..2000 {
            ride.simulation.step(run);
            teleports += u32::from(ride.origin == v(0.0, 0.0, 1.0));
        }
    });
    assert!(allocations == 0 && teleports > 3, "{allocations} allocations, {teleports} laps");
}
