//! A sample of each stored format, as a released version wrote it. These files are never changed, and must always open.

use crate::support::{Sandbox, assert_near, fixture, fixture_v2};
use serde_json::json;
use wishdir::runs::Ghost;
use wishdir::store::{DataFolder, RecordStore};

/// At the map's 250 u/s, over the 1,000 units between its zones for the hull.
const RUN_SECONDS: f64 = 4.0;

#[test]
fn a_version_1_map_opens_whole() {
    let info = Sandbox::new().run(&["info", &fixture("map.ron"), "--json"]).succeeded().json();
    // A floor, 3 ramp pieces, 2 brushes, 2 pools, 4 triggers, a gate and a train.
    assert_eq!(
        [&info["brushes"], &info["warnings"], &info["cvars"]],
        [&json!(14), &json!([]), &json!({ "sv_runspeed": "250" })]
    );
}

#[test]
fn a_version_1_replay_verifies_and_plays_as_a_ghost() {
    let verdict = Sandbox::new()
        .run(&["verify", &fixture("run.replay"), "--map", &fixture("map.ron"), "--json"])
        .succeeded()
        .json();
    assert_near(verdict["time"].as_f64().unwrap(), RUN_SECONDS, 1e-3);
    assert_near(Ghost::load(fixture("run.replay").as_ref()).unwrap().at(2.0).0.origin.x, 216.0 + 500.0, 0.1);
}

#[test]
fn a_version_1_record_is_still_the_best_on_its_map() {
    let sandbox = Sandbox::new();
    sandbox.write("records/map/first.json", std::fs::read(fixture("records/map/first.json")).unwrap());
    sandbox.write("records/map/first.replay", std::fs::read(fixture("run.replay")).unwrap());
    let (level, (mut store, _)) =
        (wishdir::load_level(fixture("map.ron")).unwrap(), RecordStore::open(&DataFolder::at(sandbox.path("")), "map"));
    assert_eq!(store.carry_over(&level), []);
    let key = wishdir::runs::RecordKey::new(&level, Default::default());
    assert_near(store.best(&key, Default::default()).unwrap().outcome().seconds, RUN_SECONDS, 1e-3);
}

#[test]
fn a_version_2_replay_and_record_open() {
    let (sandbox, map) = (Sandbox::new(), fixture("map.ron"));
    let verdict = sandbox.run(&["verify", &fixture_v2("run.replay"), "--map", &map, "--json"]).succeeded().json();
    assert_near(verdict["time"].as_f64().unwrap(), RUN_SECONDS, 1e-3);
    sandbox.write("records/map/first.json", std::fs::read(fixture_v2("record.json")).unwrap());
    sandbox.write("records/map/first.replay", std::fs::read(fixture_v2("run.replay")).unwrap());
    let level = wishdir::load_level(map).unwrap();
    let key = wishdir::runs::RecordKey::new(&level, Default::default());
    let (mut store, _) = RecordStore::open(&DataFolder::at(sandbox.path("")), "map");
    assert_eq!(store.carry_over(&level), []);
    assert_near(store.best(&key, Default::default()).unwrap().outcome().seconds, RUN_SECONDS, 1e-3);
}

#[test]
fn the_rest_of_a_data_folder_of_revision_2_opens() {
    let data = DataFolder::at(fixture_v2("data"));
    assert_eq!(wishdir::store::KeptPractice::open(&data, "ledge").unwrap().positions.len(), 1);
    let recent = std::fs::read_dir(fixture_v2("data/recent/test_yard")).unwrap();
    assert!(recent.map(|file| Ghost::load(&file.unwrap().path()).unwrap()).all(|ghost| ghost.seconds.is_some()));
    assert_eq!(wishdir::store::PlayedMaps::open(&data).maps.len(), 1);
}

#[test]
fn a_version_3_replay_verifies_on_the_course_that_it_names() {
    let replay = format!("{}/tests/fixtures/v3/run.replay", env!("CARGO_MANIFEST_DIR"));
    // If this fails with "map", what a course's id covers has changed, and no replay of today verifies any more.
    let verdict = Sandbox::new().run(&["verify", &replay, "--map", &fixture("map.ron"), "--json"]).succeeded().json();
    assert_near(verdict["time"].as_f64().unwrap(), RUN_SECONDS, 1e-3);
}

#[test]
fn a_version_1_config_opens() {
    let cvars = Sandbox::new().run(&["cvars", "--json", "--config", &fixture("config.ron")]).succeeded().json();
    let value = |name| &cvars.as_array().unwrap().iter().find(|cvar| cvar["name"] == name).unwrap()["value"];
    assert_eq!(["sensitivity", "sv_airaccelerate", "sv_autobunnyhopping"].map(value), [2.5, 100.0, 0.0]);
}

#[test]
fn version_1_zones_and_patches_open() {
    let zones = Sandbox::new()
        .run(&["info", &fixture("map.ron"), "--zones", &fixture("zones.json"), "--json"])
        .succeeded()
        .json()["zones"]
        .take();
    assert_eq!(
        [&zones[1]["track"], &zones[2]["number"], &zones[2]["min"]],
        [&json!(2), &json!(3), &json!([500.0, -64.0, 0.0])]
    );
    let info = Sandbox::new()
        .run(&["info", &fixture("box.vmf"), "--patches", &fixture("patches"), "--json"])
        .succeeded()
        .json();
    assert_eq!([&info["tier"], &info["cvars"]["sv_maxvelocity"]], [&json!(3), &json!("5000")]);
}

#[test]
fn version_1_saved_positions_open_and_the_run_goes_on_from_them() {
    let sandbox = Sandbox::new();
    sandbox.write("data/practice/map.json", std::fs::read(fixture("practice/map.json")).unwrap());
    let kept = wishdir::store::KeptPractice::open(&sandbox.data(), "map").unwrap();
    assert_eq!(kept.starts().map(|(track, start)| (track.0, start.view.yaw)).collect::<Vec<_>>(), [(0, 90.0)]);
    let level = wishdir::load_level(fixture("map.ron")).unwrap();
    let mut simulation = wishdir::Simulation::resumed(level, Default::default(), &kept.positions[0]);
    assert_eq!(simulation.saved_state().origin, [600.0, 0.0, 40.0]);
    simulation.step(wishdir::Command::new(simulation.view(), wishdir::Buttons::DUCK));
    assert_near(simulation.run_seconds(), 1.515, 1e-6);
    assert_near(simulation.velocity()[2], -100.0 - 0.5 * 800.0 * 0.015, 1e-3);
}

#[test]
fn version_2_saved_positions_open_with_their_push_and_their_triggers() {
    let fixture = |name| format!("{}/tests/fixtures/v2/practice/{name}", env!("CARGO_MANIFEST_DIR"));
    let sandbox = Sandbox::new();
    sandbox.write("data/practice/pad.json", std::fs::read(fixture("pad.json")).unwrap());
    let kept = wishdir::store::KeptPractice::open(&sandbox.data(), "pad").unwrap();
    let level = wishdir::load_level(fixture("pad.ron")).unwrap();
    let mut simulation = wishdir::Simulation::resumed(level, Default::default(), &kept.positions[0]);
    simulation.step(wishdir::Command::default());
    assert_near(simulation.origin()[0], 100.0 * 0.015, 1e-4);
    simulation.step(wishdir::Command::default());
    assert_eq!(simulation.velocity()[2], 0.0);
}

#[test]
fn a_version_1_summary_of_the_records_opens_and_stands_in_for_them() {
    let sandbox = Sandbox::new();
    let summary = std::fs::read(format!("{}/tests/fixtures/v3/bests.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let files =
        serde_json::from_slice::<serde_json::Value>(&summary).unwrap()["maps"]["surf_daybreak"]["files"].as_u64();
    sandbox.write("data/bests.json", summary);
    // As many old files as it has counted, and a newer one. None is a record, so the time can only be the summary's.
    (0..files.unwrap())
        .for_each(|number| _ = sandbox.write(&format!("data/records/surf_daybreak/0{number}.replay"), ""));
    sandbox.write("data/records/surf_daybreak/9.replay", "");
    let profile = sandbox.run(&["profile", "--json"]).succeeded().json();
    assert_eq!((&profile["points"], &profile["maps"][0]["medal"]), (&json!(15), &json!("bronze")));
}
