//! Runs that come after a long time on the map.

use super::server::{LINE, ZONES, seconds_at};
use super::{Server, Storage, player};
use crate::support::{FLOOR, assert_near, map_text};
use wishdir::runs::{Attempt, Replay};
use wishdir::{Buttons, Command, Rules, View};

/// Records `table` on the served map, sends it, and gives the replay that the server keeps.
fn kept_by(server: &Server, storage: &Storage, table: &str) -> Replay {
    storage.sandbox.write("stay.csv", table);
    let mut sim =
        storage.sandbox.command(&["sim", "served/line.ron", "--input", "stay.csv", "--record", "stay.replay"]);
    assert!(sim.stdout(std::process::Stdio::null()).status().unwrap().success());
    let replay = Replay::load(&storage.sandbox.path("stay.replay")).unwrap();
    let accepted = server.remote.submit(&replay, &player(1, "Ada")).unwrap();
    assert_eq!(accepted.time, replay.header.outcome.unwrap().seconds);
    Replay::load(&server.remote.download(&accepted.run, &storage.sandbox.data()).unwrap()).unwrap()
}

#[test]
fn a_run_after_six_hours_on_the_map_is_accepted_and_costs_the_server_only_its_own_ticks() {
    let storage = Storage::sqlite();
    let kept = kept_by(&storage.serve(&[]), &storage, "ticks,keys\n30,left\n1440000,\n400,forward\n");
    assert_eq!(kept.commands.len(), 400);
    assert_near(kept.header.outcome.unwrap().seconds, seconds_at(0.0), 1e-3);
}

#[test]
fn a_run_that_depends_on_the_stay_before_it_is_accepted_whole() {
    let storage = Storage::sqlite();
    let gate = r#"Entity(class: "func_brush", name: "gate", items: [Box(from: (500, -999, 0), to: (510, 999, 200))]),
        Entity(class: "logic_auto", outputs: [("OnMapSpawn", "gate,Disable,,20")]),"#;
    storage.sandbox.write("served/line.ron", map_text(&format!("{FLOOR}{ZONES}{gate}")));
    let kept = kept_by(&storage.serve(&[]), &storage, "ticks,keys\n5000,\n400,forward\n");
    assert_eq!(kept.commands.len(), 5400);
}

#[test]
fn the_games_recording_begins_again_in_the_start_zone_after_a_long_stay() {
    const TICKS_A_MINUTE: usize = 4_000;
    // One player rests there, and the other never stops walking in circles.
    for (keys, minutes, begins_again_after) in [(Buttons::NONE, 16, 15), (Buttons::FORWARD, 121, 120)] {
        let mut attempt = Attempt::new(LINE.clone(), Rules::default());
        for tick in 0..minutes * TICKS_A_MINUTE {
            attempt.step(Command::new(View { pitch: 0.0, yaw: (tick % 40) as f32 * 9.0 }, keys));
        }
        let forward = Command::new(View::default(), Buttons::FORWARD);
        let run = (0..1_000).find_map(|_| attempt.step(forward).pop()).unwrap();
        assert_eq!(run.replay.commands.len() / TICKS_A_MINUTE, minutes - begins_again_after);
    }
}
