//! Points by tier and place, and the ranking.

use super::server::line_text;
use super::{Server, Storage, on_both_databases, player, run_at};
use crate::support::{FAR_BOX, wait_until};
use std::collections::BTreeMap;
use wishdir::runs::{Attempt, Replay};
use wishdir::{Buttons, Command, View};

on_both_databases!(points_follow_every_change_to_a_board, a_changed_tier_or_course_changes_the_points_with_no_restart);

/// As the manual gives them for a map of tier 1.
const POINTS_BY_PLACE: [u64; 11] = [60, 50, 42, 36, 31, 27, 23, 20, 17, 15, 10];

fn points(server: &Server) -> BTreeMap<String, u64> {
    server.remote.top_players(1000).unwrap().into_iter().map(|ranked| (ranked.player, ranked.points)).collect()
}

fn points_due(server: &Server, tier: u64) -> BTreeMap<String, u64> {
    server.names().into_iter().enumerate().map(|(place, name)| (name, tier * POINTS_BY_PLACE[place.min(10)])).collect()
}

fn points_follow_every_change_to_a_board(storage: Storage) {
    const PLAYERS: u8 = 16;
    let server = storage.serve(&["--rate", "100000"]);
    let mut random = fastrand::Rng::with_seed(7);
    for step in 0..90 {
        let number = random.u8(..PLAYERS);
        if step % 10 == 9 {
            let board = server.board().runs;
            storage.moderate(&["remove-run", &board[random.usize(..board.len())].run]).succeeded();
        } else {
            server.send(&run_at(random.f32() * 40.0), &player(number, &format!("p{number}"))).unwrap();
        }
        assert_eq!(points(&server), points_due(&server, 1), "after step {step}");
    }
    let names = server.names();
    assert!(names.len() > 13);
    storage.moderate(&["remove-player", &names[0]]).succeeded();
    storage.moderate(&["release", &names[1]]).succeeded();
    server.send(&run_at(44.0), &player(99, &names[1])).unwrap();
    assert_eq!(points(&server), points_due(&server, 1));

    // All below the tenth place have equal points, and so share a rank, on whatever page.
    let ranks = |query: &str| -> Vec<u64> {
        server
            .json(&format!("/players{query}"))
            .as_array()
            .unwrap()
            .iter()
            .map(|ranked| ranked["rank"].as_u64().unwrap())
            .collect()
    };
    assert_eq!(ranks("?skip=8&limit=4"), [9, 10, 11, 11]);
    assert_eq!(ranks("?skip=11&limit=1"), [11]);
    assert_eq!(server.json(&format!("/players/{}", names[1]))["rank"], 1);
}

fn a_changed_tier_or_course_changes_the_points_with_no_restart(storage: Storage) {
    let server = storage.serve(&["--rate", "100000"]);
    for number in 0..12 {
        server.send(&run_at(f32::from(number)), &player(number, &format!("p{number}"))).unwrap();
    }
    let of_tier = |tier: u8, more: &str| line_text().replace("items: [", &format!("tier: {tier}, items: [{more}"));
    let [thrice, twice] = [3, 2].map(|tier| points_due(&server, tier));
    storage.sandbox.write("served/line.ron", of_tier(3, ""));
    wait_until(|| points(&server) == thrice);
    // The runs move to a new board, and the old one must not count as well.
    storage.sandbox.write("served/line.ron", of_tier(2, FAR_BOX));
    wait_until(|| points(&server) == twice);
}

#[test]
fn a_style_gives_no_points() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let mut attempt = Attempt::new(super::server::LINE.clone(), crate::support::rules_with("sv_style=sideways"));
    let run = (0..1000).find_map(|_| attempt.step(Command::new(View::default(), Buttons::FORWARD)).pop()).unwrap();
    server.send(&run.replay, &player(1, "Ada")).unwrap();
    assert_eq!(points(&server), BTreeMap::new());
    assert!(server.get("/players/Ada").1.contains("Main · Sideways"));
}

#[test]
fn of_the_generated_courses_only_those_of_a_day_give_points_and_a_played_one_is_stored() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let finish = |name: &str, tier: &str, seed: &str, folder: &str| {
        let file = format!("{folder}/{name}.ron");
        storage.sandbox.run(&["generate", "--tier", tier, "--seed", seed, "--out", &file]).succeeded();
        storage.sandbox.run(&["solve", &file, "--work", "30", "--out", "run.replay"]).succeeded();
        let mut replay = Replay::load(&storage.sandbox.path("run.replay")).unwrap();
        replay.header.by_bot = false;
        wait_until(|| server.get(&format!("/maps/{name}")).0 == 200);
        assert!(!storage.sandbox.path(&format!("data/maps/{name}.ron")).exists());
        server.send(&replay, &player(1, "Ada")).unwrap();
    };
    finish("wd1_t1_500000", "1", "500000", "elsewhere");
    assert!(storage.sandbox.path("data/maps/wd1_t1_500000.ron").is_file());
    assert_eq!(points(&server), BTreeMap::new());
    // Day 20,818 was a Thursday, whose tier is 3. It is served from a file, so that the machine's clock does not matter.
    finish("wd1_t3_20818", "3", "20818", "served");
    assert_eq!(points(&server)["Ada"], 3 * POINTS_BY_PLACE[0]);
    assert_eq!(server.get("/maps/wd1_t3_99995").0, 404, "its day is in the year 2243");
}
