//! The order of a board, through improvements, removals, kills and several servers.

use super::copies::{by_hand, looking};
use super::server::{execute, run_of, seconds_at};
use super::{Server, Storage, on_both_databases, player, run_at};
use crate::support::{assert_near, fixture};
use std::sync::mpsc;
use wishdir::board::protocol::{BoardQuery, Entry};

on_both_databases!(
    a_board_lists_each_players_best_and_the_places_round_any_of_them,
    the_host_can_remove_a_run_or_a_player,
    a_kill_loses_no_accepted_run,
    runs_sent_to_two_servers_at_once_give_one_right_board,
);

fn places(entries: &[Entry]) -> Vec<(u64, &str)> {
    entries.iter().map(|entry| (entry.rank, entry.player.as_str())).collect()
}

fn a_board_lists_each_players_best_and_the_places_round_any_of_them(storage: Storage) {
    let server = storage.serve(&[]);
    // The first few times are within one band of the table of counts, and the others each in their own.
    let yaws = [("e", 10.0), ("b", 1.0), ("h", 40.0), ("a", 0.5), ("g", 30.0), ("d", 2.0), ("f", 20.0), ("c", 1.5)];
    let named = |name: &str| player(name.as_bytes()[0], name);
    for (name, yaw) in yaws {
        assert_near(server.send(&run_at(yaw), &named(name)).unwrap().time, seconds_at(yaw), 2e-3);
    }
    let slower = server.send(&run_at(35.0), &named("b")).unwrap();
    assert_eq!((slower.best.rank, slower.board.players), (2, 8));
    assert_ne!(slower.run, slower.best.run);
    assert_eq!(server.send(&run_at(1.25), &named("h")).unwrap().best.rank, 3);

    let ask = |query| server.remote.board("line", &query).unwrap();
    let page = ask(BoardQuery { limit: Some(2), around: Some(named("e").identity.id()), ..Default::default() });
    assert_eq!(places(&page.runs), [(1, "a"), (2, "b")]);
    assert_eq!(places(&page.around), [(3, "h"), (4, "c"), (5, "d"), (6, "e"), (7, "f"), (8, "g")]);
    let next = ask(BoardQuery { limit: Some(2), after: Some(named("b").identity.id()), ..Default::default() });
    assert_eq!(places(&next.runs), [(3, "h"), (4, "c")]);
    assert_eq!(server.json("/players/F")["bests"][0]["rank"], 7);
    let records = server.json("/records");
    let holders: Vec<_> = records.as_array().unwrap().iter().map(|record| record["player"].as_str().unwrap()).collect();
    assert_eq!(holders, ["a", "b", "e"]);
}

fn the_host_can_remove_a_run_or_a_player(storage: Storage) {
    let (server, ada, bo) = (storage.serve(&[]), player(1, "Ada"), player(2, "Bo"));
    server.send(&run_at(20.0), &ada).unwrap();
    server.send(&run_at(10.0), &bo).unwrap();
    let doubted = server.send(&run_at(0.0), &ada).unwrap().run;
    storage.moderate(&["remove-run", &doubted]).succeeded();
    assert_eq!(server.names(), ["Bo", "Ada"]);
    assert_eq!(server.get(&format!("/api/v1/runs/{doubted}/replay")).0, 404);
    assert_eq!(server.refusal(&run_at(0.0), &ada).refused, "removed");
    storage.moderate(&["remove-run", &doubted]).refused(&["no run"]);

    storage.moderate(&["remove-player", "bo"]).succeeded();
    assert_eq!((server.board().board.players, server.json("/players/Ada")["bests"][0]["rank"].as_u64()), (1, Some(1)));
    assert_eq!(server.refusal(&run_at(5.0), &player(2, "Bo again")).refused, "removed");
    assert!(!server.get("/").1.contains(">Bo<"));
    assert_eq!(server.send(&run_at(5.0), &player(3, "Bo")).unwrap().best.rank, 1);
}

fn numbered(number: u8) -> wishdir::board::Player {
    player(number, &format!("p{number}"))
}

/// The board must hold just these players, in this order, and know the rank of each.
#[track_caller]
fn assert_order(server: &Server, numbers: &[u8]) {
    assert_eq!(server.names(), numbers.iter().map(|number| numbered(*number).name).collect::<Vec<_>>());
    assert_eq!(server.board().board.players, numbers.len() as u64);
    for (rank, number) in (1..).zip(numbers) {
        assert_eq!(server.json(&format!("/players/p{number}"))["bests"][0]["rank"], rank);
    }
}

fn a_kill_loses_no_accepted_run(storage: Storage) {
    let mut accepted = Vec::new();
    for round in 0..3 {
        let (server, (answers, answered)) = (storage.serve(&[]), mpsc::channel());
        std::thread::scope(|scope| {
            for number in 12 * round..12 * (round + 1) {
                let (remote, answers) = (server.remote.clone(), answers.clone());
                scope.spawn(move || {
                    let answer = remote.submit(&run_at(f32::from(number)), &numbered(number));
                    answer.map(|accepted| answers.send(accepted.run))
                });
            }
            // The others are at every stage of being taken in.
            accepted.extend(answered.iter().take(usize::from(round) * 2 + 1));
            drop(server);
        });
        accepted.extend(answered.try_iter());
    }
    let server = storage.serve(&[]);
    let listed = server.board().runs;
    for run in accepted {
        assert!(listed.iter().any(|entry| entry.run == run));
        server.remote.download(&run, &storage.sandbox.data()).unwrap();
    }
    let mut numbers: Vec<u8> = listed.iter().map(|entry| entry.player[1..].parse().unwrap()).collect();
    numbers.sort();
    assert_order(&server, &numbers);
}

fn runs_sent_to_two_servers_at_once_give_one_right_board(storage: Storage) {
    let servers = [storage.serve(&[]), storage.serve(&[])];
    let thieves = std::thread::scope(|scope| {
        // Each player sends a slow run to one server and a fast one to the other.
        for (number, which) in (0..12).flat_map(|number| [(number, 0), (number, 1)]) {
            let (server, yaw) =
                (&servers[usize::from((number + which) % 2)], [number + 1, 40 - number][usize::from(which)]);
            scope.spawn(move || server.send(&run_at(f32::from(yaw)), &numbered(number)).unwrap());
        }
        let send = |number: u8| {
            let server = &servers[usize::from(number % 2)];
            // The same run from four players at once: the check for copies must let exactly one of them in.
            let hand = by_hand(1);
            let run = run_of(|tick| looking(hand(tick), 0.0, 20.0));
            scope.spawn(move || server.send(&run, &numbered(number)).ok().map(|_| number))
        };
        [20, 21, 22, 23].map(send).map(|sent| sent.join().unwrap())
    });
    let owners: Vec<u8> = thieves.into_iter().flatten().collect();
    assert_eq!(owners.len(), 1);
    for server in &servers {
        assert_order(server, &(0..12).chain(owners.clone()).collect::<Vec<_>>());
    }
}

#[test]
fn the_first_versions_database_and_key_open_and_a_later_database_is_left_alone() {
    let storage = Storage::sqlite();
    let database =
        storage.sandbox.write("data/board/board.sqlite", std::fs::read(fixture("board/board.sqlite")).unwrap());
    storage.sandbox.write("data/board/key.json", std::fs::read(fixture("board/key.json")).unwrap());
    // The first test vector of RFC 8032.
    let id = wishdir::board::Identity::of(&storage.sandbox.data()).unwrap().id();
    assert_eq!(id, "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");
    let server = storage.serve(&[]);
    let best = &server.json(&format!("/players/{id}"))["bests"][0];
    assert_near(best["time"].as_f64().unwrap(), seconds_at(0.0), 1e-3);
    server.remote.download(best["run"].as_str().unwrap(), &storage.sandbox.data()).unwrap();
    drop(server);

    execute(
        &format!("sqlite:{}", database.display()),
        "UPDATE _sqlx_migrations SET version = 99 WHERE version = 1".into(),
    );
    storage.sandbox.run(&["serve", "--listen", "127.0.0.1:0"]).refused(&["version 99", "later release"]);
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let serve = |flags: &[&str]| storage.sandbox.run(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat());
    storage.sandbox.run(&["serve", "--listen", server.url().trim_start_matches("http://")]).refused(&["cannot listen"]);
    serve(&["--maps", "absent"]).refused(&["absent"]);
    serve(&["--database", "served/line.ron"]).refused(&["not a database"]);
    serve(&["--database", "mysql://localhost/x"]).refused(&["SQLite or PostgreSQL"]);
    let no_socket = format!("postgres://user:secret@localhost/x?host={}", storage.sandbox.path("served").display());
    assert!(!serve(&["--database", &no_socket]).refused(&["cannot open the database"]).stderr.contains("secret"));
}
