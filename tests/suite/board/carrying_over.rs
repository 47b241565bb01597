//! A server's boards when its course or the physics have changed.

use super::server::{ZONES, seconds_at};
use super::{Server, Storage, on_both_databases, player, run_at};
use crate::support::{FAR_BOX, FLOOR, assert_near, fixture_v2, map_text, wait_until};
use serde_json::Value;
use std::time::Duration;

on_both_databases!(
    runs_that_still_hold_move_to_the_new_board_and_the_others_stay_with_the_reason,
    a_kill_while_boards_are_carried_over_loses_no_run,
);

/// The entries on a map's boards of other editions than today's.
fn older_entries(server: &Server, map: &str) -> Vec<Value> {
    let today = server.json(&format!("/maps/{map}"))["edition"].take();
    let boards = server.json(&format!("/maps/{map}/boards"));
    let older = boards.as_array().unwrap().iter().filter(|board| board["edition"] != today);
    let pages = older.map(|board| server.json(&format!("/maps/{map}?board={}", board["id"].as_str().unwrap())));
    pages.flat_map(|page| page["runs"].as_array().unwrap().clone()).collect()
}

fn wait_for_the_carrying_over(server: &Server, map: &str) {
    wait_until(|| older_entries(server, map).iter().all(|entry| entry["kept_apart_because"].is_string()));
}

fn runs_that_still_hold_move_to_the_new_board_and_the_others_stay_with_the_reason(storage: Storage) {
    let (ada, bo, cy) = (player(1, "Ada"), player(2, "Bo"), player(3, "Cy"));
    let server = storage.serve(&[]);
    server.send(&run_at(20.0), &ada).unwrap();
    server.send(&run_at(0.0), &ada).unwrap();
    let before = server.send(&run_at(-10.0), &bo).unwrap();
    let removed = server.send(&run_at(-5.0), &cy).unwrap();
    storage.moderate(&["remove-run", &removed.run]).succeeded();
    drop(server);

    let post_on_the_straight_way = "Box(from: (600, -10, 0), to: (620, 10, 100)),";
    storage.sandbox.write("served/line.ron", map_text(&format!("{FLOOR}{post_on_the_straight_way}{ZONES}")));
    let server = storage.serve(&["--rate", "10000"]);
    wait_until(|| server.names().len() == 2);
    wait_for_the_carrying_over(&server, "line");
    let board = server.board();
    assert_eq!(board.runs[0], wishdir::board::protocol::Entry { rank: 1, ..before.best });
    assert_near(board.runs[1].time, seconds_at(20.0), 1e-3);
    let [stayed] = &older_entries(&server, "line")[..] else { panic!("only the straight run stays behind") };
    assert!(stayed["player"] == "Ada" && stayed["kept_apart_because"].as_str().unwrap().contains("map"));
    assert!(server.get(&format!("/maps/line?board={}", before.board.id)).1.contains("Does not count today"));

    // A carried run is still itself, its replay is for today's course, and a removed one is still barred.
    assert_eq!(server.send(&run_at(-10.0), &bo).unwrap().run, before.run);
    let file = server.remote.download(&before.run, &storage.sandbox.data()).unwrap();
    storage.sandbox.run(&["verify", file.to_str().unwrap(), "--map", "served/line.ron"]).succeeded();
    assert_eq!(server.refusal(&run_at(-5.0), &cy).refused, "removed");
}

fn a_kill_while_boards_are_carried_over_loses_no_run(storage: Storage) {
    const PLAYERS: u8 = 40;
    let server = storage.serve(&["--rate", "10000"]);
    for number in 0..PLAYERS {
        server.send(&run_at(f32::from(number)), &player(number, &format!("player {number}"))).unwrap();
    }
    let before = server.board().runs;
    drop(server);
    storage.sandbox.write("served/line.ron", map_text(&format!("{FLOOR}{FAR_BOX}{ZONES}")));
    for round in 0..10 {
        let _killed_soon = storage.serve(&[]);
        std::thread::sleep(Duration::from_millis(2 * round));
    }
    let server = storage.serve(&["--rate", "10000"]);
    wait_until(|| server.board().board.players == u64::from(PLAYERS));
    assert_eq!(server.board().runs, before);
    assert_eq!(older_entries(&server, "line"), [Value::Null; 0]);
}

/// On `ledge` the floor is a `func_brush`, which is half a unit lower since revision 3.
#[test]
fn a_database_of_revision_2_keeps_every_run_and_its_boards_are_not_emptied() {
    let storage = Storage::sqlite();
    storage.sandbox.write("data/board/board.sqlite", std::fs::read(fixture_v2("board.sqlite")).unwrap());
    storage.sandbox.write("served/ledge.vmf", std::fs::read(fixture_v2("ledge.vmf")).unwrap());
    let server = storage.serve(&["--rate", "10000"]);
    for map in ["line", "ledge"] {
        wait_for_the_carrying_over(&server, map);
    }
    let times: Vec<_> = server.board().runs.into_iter().map(|entry| (entry.player, entry.time)).collect();
    assert_eq!([&times[0].0, &times[1].0], ["Ada", "Bo"]);
    assert_near(times[0].1, seconds_at(0.0), 1e-3);
    assert_near(times[1].1, seconds_at(10.0), 1e-3);
    // The old boards give no points, and today's gives those of a first and a second place.
    let ranking = server.remote.top_players(10).unwrap();
    assert_eq!(ranking.iter().map(|ranked| ranked.points).collect::<Vec<_>>(), [60, 50]);
    let [stayed] = &older_entries(&server, "ledge")[..] else { panic!("the one run on the ledge stays behind") };
    assert!(stayed["kept_apart_because"].as_str().unwrap().contains("physics revision 2, now 3"));
    server.remote.download(stayed["run"].as_str().unwrap(), &storage.sandbox.data()).unwrap();
}
