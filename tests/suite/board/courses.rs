//! The course that a server gives its players.

use super::{Server, Storage, player};
use crate::runs::course::{lane, stock_prop};
use crate::support::Sandbox;
use std::sync::Arc;
use wishdir::files::Versioned;
use wishdir::map::{LoadOptions, Scenery, ServedCourse, load_with_scenery};
use wishdir::runs::Attempt;
use wishdir::{Buttons, Command, Level, Rules, View};

/// The player has the map's file, and CS:S if `has_css`.
fn joined(server: &Server, map: &str, has_css: bool) -> (Arc<Level>, Scenery) {
    let mine = Sandbox::new();
    stock_prop(&mine, "");
    let course = server.remote.fetch_course("lane", &mine.data()).unwrap().unwrap();
    let game_folders = if has_css { mine.path("css").display().to_string() } else { String::new() };
    let served_courses = Some(server.remote.course_folder(&mine.data()));
    let options = LoadOptions { game_folders, served_courses, ..Default::default() };
    let (map, scenery) = load_with_scenery(&mine.write("maps/lane.vmf", map), &options).unwrap();
    let level = Level::new(map);
    assert_eq!(level.course_id(), course.course_id);
    (level, scenery)
}

/// How far a player gets in four seconds of holding W.
fn reach(level: &Arc<Level>) -> f32 {
    let mut attempt = Attempt::new(level.clone(), Rules::default());
    (0..266).for_each(|_| drop(attempt.step(Command::new(View::default(), Buttons::FORWARD))));
    attempt.simulation().origin()[0]
}

#[test]
fn a_stock_prop_stops_everyone_if_the_server_has_it_and_nobody_if_it_has_not() {
    for (server_has_css, player_has_css) in [(true, false), (true, true), (false, true), (false, false)] {
        let storage = Storage::sqlite();
        let map = lane(&stock_prop(&storage.sandbox, "400 -20 0"));
        storage.sandbox.write("served/lane.vmf", &map);
        let server = storage.serve(if server_has_css { &["--set", "fs_game_folders=css"] } else { &[] });
        let (level, scenery) = joined(&server, &map, player_has_css);
        assert_eq!(reach(&level) < 400.0, server_has_css);
        // What stops nobody is marked, and what stops a player who lacks its model is drawn all the same.
        assert_eq!(scenery.props[0].lacks_collision, !server_has_css);
        let has_a_face_at_the_prop = scenery.faces.iter().any(|face| face.bounds().max.x == 400.0);
        assert_eq!(has_a_face_at_the_prop, server_has_css && !player_has_css);
    }
}

#[test]
fn a_player_plays_the_servers_zones_and_patches_and_is_ranked_by_them() {
    let storage = Storage::sqlite();
    storage.sandbox.write("served/lane.vmf", lane(""));
    let zone = |kind, x: i32| {
        format!(r#"{{"type": "{kind}", "track": 0, "point_a": [{x}, -99, 0], "point_b": [{}, 99, 99]}}"#, x + 100)
    };
    storage.sandbox.write("patches/zones/lane.json", format!("[{}, {}]", zone("start", 0), zone("end", 532)));
    storage.sandbox.write("patches/lane.ron", "(version: 1, cvars: (sv_runspeed: 200))");
    storage.sandbox.write("patches/stripper/maps/lane.cfg", "filter:\n{\n\"classname\" \"trigger_multiple\"\n}\n");
    let server = storage.serve(&["--patches", "patches"]);
    let (level, _) = joined(&server, &lane(""), false);
    assert!(level.map().entities.iter().all(|entity| entity.class != "trigger_multiple"));
    let mut attempt = Attempt::new(level, Rules::default());
    let run = (0..400).find_map(|_| attempt.step(Command::new(View::default(), Buttons::FORWARD)).pop()).unwrap();
    let accepted = server.remote.submit(&run.replay, &player(1, "Ada")).unwrap();
    crate::support::assert_near(accepted.time, 400.0 / 200.0, 1e-3);
}

#[test]
fn a_course_is_not_laid_over_another_file_and_a_later_or_wild_one_is_refused() {
    let (storage, mine) = (Storage::sqlite(), Sandbox::new());
    storage.sandbox.write("served/lane.vmf", lane(""));
    let server = storage.serve(&[]);
    server.remote.fetch_course("lane", &mine.data()).unwrap().unwrap();
    assert_eq!(server.remote.fetch_course("absent", &mine.data()), Ok(None));
    let options = LoadOptions { served_courses: Some(server.remote.course_folder(&mine.data())), ..Default::default() };
    let other_build = wishdir::map::load(&mine.write("lane.vmf", lane("// Edited.\n")), &options).unwrap();
    assert_eq!(other_build.served_course, None);

    let sample =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v3/course.json")).unwrap();
    ServedCourse::from_json(&sample).unwrap();
    for (from, to, cause) in [(r#""version":1"#, r#""version":2"#, "version 2"), ("200.0", "2e9", "out of range")] {
        assert!(ServedCourse::from_json(&sample.replace(from, to)).unwrap_err().to_string().contains(cause));
    }
}
