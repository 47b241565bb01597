//! The web pages, and names that look like code.

use super::server::{ZONES, execute, line_text};
use super::{Server, Storage, on_both_databases, player, run_at};
use crate::support::{FLOOR, map_text, wait_until};
use wishdir::board::protocol::escaped;
use wishdir::runs::Attempt;
use wishdir::{Buttons, Command, Rules, View};

on_both_databases!(
    a_name_stays_text_in_pages_and_queries_and_every_link_leads_somewhere,
    a_board_is_paged_both_ways_and_no_cut_off_link_makes_it_look_empty,
    search_takes_its_text_literally_and_a_removed_player_is_nowhere,
    every_page_says_so_while_the_database_fails
);

/// Follows every link from some pages, but those to the shipped maps. Gives all the paths.
fn crawl(server: &Server, first: &[&str]) -> Vec<String> {
    let link = regex::Regex::new(r##"href="(/[^"#]*)"##).unwrap();
    let mut paths: Vec<String> = first.iter().map(|&path| path.to_owned()).collect();
    for index in 0.. {
        let Some(path) = paths.get(index).cloned() else { break };
        let (status, page) = server.get(&path);
        assert!(status == 200 && !page.contains("<script") && !page.contains("\" onclick"), "{path}: {page}");
        for found in link.captures_iter(&page).map(|found| found[1].replace("&amp;", "&")) {
            paths.extend((!paths.contains(&found) && !found.starts_with("/maps/surf_")).then_some(found));
        }
    }
    paths
}

/// A page's words, without its markup.
fn words_of(server: &Server, path: &str) -> String {
    let (status, page) = server.get(path);
    assert_eq!(status, 200, "{path}: {page}");
    regex::Regex::new("(<[^>]*>| )+").unwrap().replace_all(&page, " ").into_owned()
}

/// Where the link with this label leads.
fn link_named(server: &Server, path: &str, label: &str) -> Option<String> {
    let link = regex::Regex::new(&format!(r##"href="([^"#]*)[^>]*>{label}<"##)).unwrap();
    Some(link.captures(&server.get(path).1)?[1].replace("&amp;", "&"))
}

fn a_name_stays_text_in_pages_and_queries_and_every_link_leads_somewhere(storage: Storage) {
    let server = storage.serve(&[]);
    let names = ["<script>alert(1)</script>", "'; DROP TABLE runs; --", "\" onclick=\"x", "../../%00?a=b#"];
    for (number, name) in (1..).zip(names) {
        server.send(&run_at(f32::from(number)), &player(number, name)).unwrap();
        assert_eq!(server.json(&format!("/players/{}", escaped(name)))["player"], name);
    }
    assert_eq!(server.names(), names);
    assert!(server.get("/maps/line").1.contains("&lt;script&gt;alert(1)&lt;/script&gt;"));

    let paths = crawl(&server, &["/", "/maps/line?limit=2"]);
    let count = |word| paths.iter().filter(|path| path.contains(word)).count();
    assert_eq!((count("/players/"), count("/replay"), count("/runs/"), count("&after=")), (4, 4, 8, 1));

    for path in ["/maps/%3Cscript%3E", "/players/%00", "/maps/line?board=%00'", "/maps/line?stage=9", "/absent"] {
        let (status, page) = server.get(path);
        assert!(status == 404 && !page.contains("<script"), "{path}: {page}");
    }
    assert_eq!(server.json("/maps/line?rules=sv_gravity=up")["refused"], "bad_request");
    assert_eq!(server.json("/maps/line?limit=x")["refused"], "bad_request");
}

fn a_board_is_paged_both_ways_and_no_cut_off_link_makes_it_look_empty(storage: Storage) {
    let server = storage.serve(&["--rate", "10000"]);
    for number in 1..=60 {
        server.send(&run_at(f32::from(number - 1) / 2.0), &player(number, &format!("p{number}"))).unwrap();
    }
    let mut paths = vec!["/maps/line?limit=20".to_owned()];
    while let Some(next) = link_named(&server, paths.last().unwrap(), "Next") {
        paths.push(next);
    }
    assert_eq!(paths.len(), 3);
    // At 20° a run takes 768 ÷ 260 ÷ cos 20° = 3.143 s, which is 0.190 s more than the record.
    assert!(words_of(&server, &paths[2]).contains(" 41 p41 3.143 +0.190 "));
    assert_eq!(link_named(&server, &paths[2], "Previous").as_ref(), Some(&paths[1]));
    let first_again = link_named(&server, &paths[1], "Previous").unwrap();
    assert_eq!(words_of(&server, &first_again), words_of(&server, &paths[0]));

    for path in
        ["/maps/line?after=8a88", "/maps/line?after=", "/maps/line?limit=0", "/maps/line/", "/maps/line/?limit=3"]
    {
        assert!(words_of(&server, path).contains(" 1 p1 2.954 "), "{path}");
    }
    let (status, page) = server.get("/maps/line?track=0&limit=abc");
    assert!(status == 400 && page.contains("the address has limit=abc, where a whole number belongs"), "{page}");
    assert_eq!(server.get("//localhost/").0, 404);

    let own_place = link_named(&server, "/players/p58", "line").unwrap();
    assert!(server.get(&own_place).1.contains(r#"id="place"><td class="number rank">58<"#));
    let second_page = link_named(&server, "/players", "Next").unwrap();
    assert_eq!(server.get(&second_page).1.matches("/players/").count(), 10);
}

fn search_takes_its_text_literally_and_a_removed_player_is_nowhere(storage: Storage) {
    let server = storage.serve(&[]);
    let runs = [(1, "Ada"), (2, "100% Bo"), (3, "A_a")]
        .map(|(key, name)| server.send(&run_at(key.into()), &player(key, name)).unwrap().run);
    let found = |text: &str| {
        let words = words_of(&server, &format!("/search?q={}", escaped(text)));
        let results = words.split_once(" Players ").unwrap().1.to_owned();
        ["Ada", "100% Bo", "A_a"].map(|name| results.contains(name))
    };
    assert_eq!(
        ["AD", "%", "a_a", "'\0!"].map(found),
        [[true, false, false], [false, true, false], [false, false, true], [false; 3]]
    );
    assert!(words_of(&server, "/search?q=LIN").contains(" line 3 times "));
    assert_eq!(server.get(&format!("/search?q={}", "x".repeat(65))).0, 400);

    storage.moderate(&["remove-player", "Ada"]).succeeded();
    for path in crawl(&server, &["/", "/search?q=a"]).iter().filter(|path| !path.ends_with("/replay")) {
        assert!(!server.get(path).1.contains("Ada"), "{path}");
    }
    assert_eq!([format!("/runs/{}", runs[0]), "/players/Ada".into()].map(|path| server.get(&path).0), [404, 404]);
}

fn every_page_says_so_while_the_database_fails(storage: Storage) {
    let server = storage.serve(&[]);
    let run = server.send(&run_at(0.0), &player(1, "Ada")).unwrap().run;
    for table in ["players", "boards"] {
        execute(&storage.url(), format!("ALTER TABLE {table} RENAME TO {table}_away"));
    }
    for path in ["/", "/maps", "/maps/line", "/players", "/players/Ada", "/search?q=a", &format!("/runs/{run}")] {
        let (status, page) = server.get(path);
        assert!(status == 500 && page.contains("database has a fault") && !page.contains("SELECT"), "{path}: {page}");
    }
}

#[test]
fn a_runs_page_has_its_splits_and_speed_against_the_records_on_stages_bonuses_and_old_editions() {
    let storage = Storage::sqlite();
    let more_zones = "Zone(kind: Stage, number: 2, from: (500, -9000, 0), to: (600, 9000, 100)),
        Zone(kind: Start, track: 1, from: (-200, 9800, 0), to: (200, 10200, 100)),
        Zone(kind: End, track: 1, from: (700, 9500, 0), to: (800, 12000, 100)),";
    let text = |wall: &str| map_text(&format!("{FLOOR}{wall}{ZONES}{more_zones}"));
    let level = wishdir::load_level(storage.sandbox.write("served/line.ron", text(""))).unwrap();
    let server = storage.serve(&["--rate", "10000"]);
    let send_all = |track: u32, yaw: f32, key: u8, name: &str| {
        let mut attempt = Attempt::new(level.clone(), Rules::default());
        attempt.go_to(wishdir::map::Track(track), 1).unwrap();
        let runs = (0..600).flat_map(|_| attempt.step(Command::new(View { pitch: 0.0, yaw }, Buttons::FORWARD)));
        let accepted: Vec<_> = runs.map(|run| server.send(&run.replay, &player(key, name)).unwrap()).collect();
        accepted.into_iter().find(|accepted| accepted.board.course.stage.is_none()).unwrap()
    };
    let record = send_all(0, 0.0, 1, "Ada");
    let slower = send_all(0, 30.0, 2, "Bo");
    send_all(1, 0.0, 1, "Ada");
    let path = format!("/runs/{}", slower.run);
    let words = words_of(&server, &path);
    // Stage 2 begins 268 units on, and the finish 768. At 30° each takes 1 ÷ cos 30° as long.
    for part in [
        "place 2 of 2",
        "The record is 2.954 by Ada",
        "Stage 2 1.190 +0.159 260 Finish 3.411 +0.457 260",
        "wishdir watch",
    ] {
        assert!(words.contains(part), "{part}: {words}");
    }
    let lines_on = |run: &str| server.get(&format!("/runs/{run}")).1.matches("<polyline").count();
    assert_eq!((lines_on(&slower.run), lines_on(&record.run)), (2, 1));
    assert!(words_of(&server, "/maps/line").contains(" Main Stage 1 Stage 2 Bonus 1 "));
    crawl(&server, &["/"]);

    storage.sandbox.write("served/line.ron", text("Box(from: (700, -10, 0), to: (720, 10, 100)),"));
    wait_until(|| words_of(&server, &format!("/maps/line?board={}", record.board.id)).contains("Does not count today"));
    assert!(words_of(&server, "/maps/line").contains("(older version)"));
    crawl(&server, &["/"]);
}

#[test]
fn with_900_maps_the_first_page_stays_short_and_every_map_can_be_found() {
    let storage = Storage::sqlite();
    for number in 0..900 {
        storage.sandbox.write(&format!("served/map_{number:03}.ron"), line_text());
    }
    let server = storage.serve(&[]);
    let tiles = |path| server.get(path).1.matches("href=\"/maps/map_").count();
    assert!(tiles("/") <= 20 && words_of(&server, "/").contains("How to join"));
    assert_eq!(["/maps", "/search?q=map+89", "/search?q=map_"].map(tiles), [900, 10 + 9, 50]);
}
