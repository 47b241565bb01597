//! Bests that were set on another course or under earlier physics, in data folders that released versions wrote too.

use super::course::{lane, stock_prop};
use super::{faults, finish};
use crate::formats::make_vmf::{STONE, entity, solid};
use crate::support::{Sandbox, fixture, fixture_v2};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use wishdir::map::{LoadOptions, Track};
use wishdir::runs::{Attempt, Course, Ghost, RecordKey};
use wishdir::store::{DataFolder, RecordStore};
use wishdir::{Level, LevelOptions, Rules};

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let maps = folder.join("records").read_dir().unwrap();
    let files = maps.flat_map(|map| map.unwrap().path().read_dir().unwrap()).map(|file| file.unwrap().path());
    files.map(|file| (file.strip_prefix(folder).unwrap().into(), std::fs::read(&file).unwrap())).collect()
}

fn copy_of(folder: &str) -> (Sandbox, BTreeMap<PathBuf, Vec<u8>>) {
    let (sandbox, files) = (Sandbox::new(), files_in(folder.as_ref()));
    files.iter().for_each(|(name, bytes)| drop(sandbox.write(name.to_str().unwrap(), bytes)));
    (sandbox, files)
}

fn opened(sandbox: &Sandbox, level: &Level) -> RecordStore {
    let (store, faults) = RecordStore::open_for(&DataFolder::at(sandbox.path("")), level);
    assert_eq!(faults, []);
    store
}

/// The store as the next launch reads it, after `level` has been opened.
fn carried_to(sandbox: &Sandbox, level: &Arc<Level>) -> RecordStore {
    assert_eq!(opened(sandbox, level).carry_over(level), []);
    opened(sandbox, level)
}

fn reasons(store: &RecordStore, level: &Level) -> Vec<String> {
    let of_this_map = store.all().iter().filter(|record| record.map == level.map().name);
    of_this_map.filter_map(|record| record.kept_apart_because(level)).map(String::from).collect()
}

/// The run on it was thrown through stage 2's zone at 1,469 u/s, which a server's zone no longer allows.
fn community_map() -> Arc<Level> {
    let [map, zones] = ["map.vmf", "zones.json"].map(|name| faults::file("stage-prespeed", name));
    LevelOptions::new().zones(zones).load(map).unwrap()
}

fn has_best(store: &RecordStore, level: &Arc<Level>, stage: Option<u32>) -> bool {
    store.best(&RecordKey::new(level, Rules::default()), Course { track: Track::MAIN, stage }).is_some()
}

#[test]
fn old_bests_that_still_hold_compete_and_the_others_are_listed_as_set_under_older_rules() {
    let (sandbox, files) = copy_of(&fixture("data"));
    let (shipped, community) = (wishdir::load_level("test_yard").unwrap(), community_map());
    let yard_store = carried_to(&sandbox, &shipped);
    let store = carried_to(&sandbox, &community);
    assert!(has_best(&yard_store, &shipped, None));
    assert_eq!([Some(1), Some(2), None].map(|stage| has_best(&store, &community, stage)), [true, false, false]);
    assert_eq!(reasons(&store, &community).iter().filter(|reason| reason.contains("older rules")).count(), 2);
    let records = [yard_store.all(), store.all()].concat();
    assert_eq!(records.len(), files.keys().filter(|name| name.extension().unwrap() == "json").count());
    assert!(records.iter().all(|record| Ghost::load(record.replay.as_ref().unwrap()).is_ok()));
    // The new keys are beside old files that are as they were.
    let now = files_in(&sandbox.path(""));
    assert!(files.iter().all(|(name, bytes)| now[name] == *bytes));
}

/// On `ledge` the floor is a `func_brush`, which is half a unit lower since revision 3.
#[test]
fn bests_of_revision_2_stay_bests_with_their_ghosts_unless_the_new_physics_move_them() {
    let (sandbox, files) = copy_of(&fixture_v2("data"));
    let [yard, ledge] = ["test_yard".to_owned(), fixture_v2("ledge.vmf")].map(|map| wishdir::load_level(map).unwrap());
    let yard_store = carried_to(&sandbox, &yard);
    let store = carried_to(&sandbox, &ledge);
    let best = yard_store.best(&RecordKey::new(&yard, Rules::default()), Course::default()).unwrap();
    assert_eq!(Ghost::load(best.replay.as_ref().unwrap()).unwrap().seconds, Some(best.outcome().seconds));
    assert!(!has_best(&store, &ledge, None));
    assert!(reasons(&store, &ledge)[0].contains("physics revision 2, now 3"));
    let now = files_in(&sandbox.path(""));
    assert!(files.iter().all(|(name, bytes)| now[name] == *bytes));
}

fn with_a_best_on(sandbox: &Sandbox, level: &Arc<Level>) {
    opened(sandbox, level).add(&finish(&mut Attempt::new(level.clone(), Rules::default())).unwrap()).unwrap();
}

#[test]
fn installing_css_keeps_a_best_that_no_stock_prop_stands_in_the_way_of() {
    for (origin, holds) in [("400 300 0", true), ("400 -20 0", false)] {
        let sandbox = Sandbox::new();
        let map = sandbox.write("maps/lane.vmf", lane(&stock_prop(&sandbox, origin)));
        let without = wishdir::load_level(&map).unwrap();
        let options = LoadOptions { game_folders: sandbox.path("css").display().to_string(), ..Default::default() };
        let with = Level::new(wishdir::map::load(&map, &options).unwrap());
        with_a_best_on(&sandbox, &without);
        let store = carried_to(&sandbox, &with);
        assert_eq!(has_best(&store, &with, None), holds);
        assert_eq!(reasons(&store, &with).iter().any(|reason| reason.contains("solid props")), !holds);
        assert!(has_best(&carried_to(&sandbox, &without), &without, None), "removing it again");
    }
}

#[test]
fn newer_zones_and_patches_keep_a_best_whose_time_they_leave_as_it_was() {
    let sandbox = Sandbox::new();
    let map = sandbox.write("lane.vmf", lane(""));
    let load = |end_x: u32, end_y: u32, patch: &str| {
        let start = r#"{"type": "start", "track": 0, "point_a": [-50, -99, 0], "point_b": [50, 99, 99]}"#;
        let end =
            format!(r#"{{"type": "end", "track": 0, "point_a": [{end_x}, -99, 0], "point_b": [999, {end_y}, 99]}}"#);
        let zones = sandbox.write("zones.json", format!("[{start}, {end}]"));
        sandbox.write("patches/lane.ron", format!("(version: 1, cvars: ({patch}))"));
        LevelOptions::new().zones(zones).patches(sandbox.path("patches")).load(&map).unwrap()
    };
    with_a_best_on(&sandbox, &load(900, 99, "sv_maxvelocity: 5000"));
    for level in [load(900, 199, "sv_maxvelocity: 5000"), load(900, 99, "sv_maxvelocity: 7000"), load(900, 99, "")] {
        assert!(has_best(&carried_to(&sandbox, &level), &level, None));
    }
    let nearer_end = load(899, 99, "sv_maxvelocity: 5000");
    assert!(reasons(&carried_to(&sandbox, &nearer_end), &nearer_end)[0].contains("zones"));
    let slower = load(900, 99, "sv_runspeed: 200");
    assert!(reasons(&carried_to(&sandbox, &slower), &slower)[0].contains("the map is not the one"));
}

/// The test runs itself again as the game, which goes from one version of a map to the other until it is killed.
#[test]
fn a_kill_while_bests_are_carried_over_loses_none() {
    const CARRY_IN: &str = "WISHDIR_TEST_CARRY_IN";
    const BESTS: usize = 12;
    let version = |folder: &Path, number: u8| wishdir::load_level(folder.join(format!("{number}/lane.vmf"))).unwrap();
    if let Some(folder) = std::env::var_os(CARRY_IN).map(PathBuf::from) {
        let versions = [1, 2].map(|number| version(&folder, number));
        let mut store = RecordStore::open(&DataFolder::at(folder), "lane").0;
        for level in versions.iter().cycle().take(10_000) {
            println!("\ncarrying");
            store.carry_over(level);
        }
        return;
    }
    let sandbox = Sandbox::new();
    for number in 0..3 {
        let far_wall = solid(5, [0, 300, 0], [64, 364, 64 + number], STONE);
        sandbox.write(&format!("{number}/lane.vmf"), lane(&entity("func_wall", &[], &far_wall)));
    }
    let run = finish(&mut Attempt::new(version(&sandbox.path(""), 0), Rules::default())).unwrap();
    // A store that knows of no other finish keeps the replay.
    let stores = vec![opened(&sandbox, &version(&sandbox.path(""), 0)); BESTS];
    stores.into_iter().for_each(|mut store| store.add(&run).unwrap());
    let (files, last) = (files_in(&sandbox.path("")), version(&sandbox.path(""), 2));
    for round in 0..8 {
        let mut game = Command::new(std::env::current_exe().unwrap());
        game.args(["a_kill_while_bests_are_carried_over", "--nocapture"]).env(CARRY_IN, sandbox.path(""));
        let mut game = game.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(game.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "carrying"));
        std::thread::sleep(Duration::from_micros(1_700 * round));
        game.kill().unwrap();
        game.wait().unwrap();
        let store = carried_to(&sandbox, &last);
        assert_eq!(store.all().iter().filter(|record| record.key().is_for(&last)).count(), BESTS);
    }
    let now = files_in(&sandbox.path(""));
    assert!(files.iter().all(|(name, bytes)| now[name] == *bytes));
}

#[test]
fn a_damaged_note_of_a_carried_best_is_worked_out_again() {
    let ((sandbox, files), level) = (copy_of(&fixture("data")), wishdir::load_level("test_yard").unwrap());
    opened(&sandbox, &level).carry_over(&level);
    let added: Vec<PathBuf> =
        files_in(&sandbox.path("")).into_keys().filter(|name| !files.contains_key(name)).collect();
    assert_eq!(added.len(), 1);
    // A save is atomic, so a kill leaves at most a temporary file. A failing disk could leave a cut-off one.
    sandbox.write("records/test_yard/.saving-x", "{");
    sandbox.write(added[0].to_str().unwrap(), "{\"vers");
    let mut store = opened(&sandbox, &level);
    assert!(!has_best(&store, &level, None) && store.carry_over(&level).is_empty());
    assert!(has_best(&opened(&sandbox, &level), &level, None));
}

#[test]
fn verify_says_that_the_rules_have_changed_and_does_not_blame_the_inputs() {
    let map = faults::file("output-order", "map.vmf");
    let outcome = Sandbox::new().run(&["verify", &fixture("output-order.replay"), "--map", &map, "--json"]);
    let outcome = outcome.refused(&["older rules"]);
    assert!(outcome.json()["changed"] == "rules" && !outcome.stderr.contains("inputs"));
}

#[test]
fn a_run_under_an_old_preset_is_ranked_under_that_preset_as_it_is_today() {
    let map = faults::file("forged-start", "map.ron");
    let verdict =
        Sandbox::new().run(&["verify", &fixture("competitive.replay"), "--map", &map, "--json"]).succeeded().json();
    assert_eq!([&verdict["ranked"], &verdict["cvars"]["sv_trigger_hurt"]], [&serde_json::json!(true), &"0".into()]);
}
