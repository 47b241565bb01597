//! A data folder that the first release wrote, with bests on a shipped map and on one with a community zone file.

use super::faults;
use crate::support::{Sandbox, fixture};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use wishdir::runs::{Course, Ghost, RecordKey};
use wishdir::store::{DataFolder, RecordStore};
use wishdir::{Level, LevelOptions, Rules};

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let maps = folder.join("records").read_dir().unwrap();
    let files = maps.flat_map(|map| map.unwrap().path().read_dir().unwrap()).map(|file| file.unwrap().path());
    files.map(|file| (file.strip_prefix(folder).unwrap().into(), std::fs::read(&file).unwrap())).collect()
}

fn old_folder() -> (Sandbox, BTreeMap<PathBuf, Vec<u8>>) {
    let (sandbox, files) = (Sandbox::new(), files_in(fixture("data").as_ref()));
    files.iter().for_each(|(name, bytes)| drop(sandbox.write(name.to_str().unwrap(), bytes)));
    (sandbox, files)
}

fn opened(sandbox: &Sandbox) -> RecordStore {
    let (store, faults) = RecordStore::open(&DataFolder::at(sandbox.path("")));
    assert_eq!(faults, []);
    store
}

/// The run on it was thrown through stage 2's zone at 1,469 u/s, which a server's zone no longer allows.
fn community_map() -> Arc<Level> {
    let [map, zones] = ["map.vmf", "zones.json"].map(|name| faults::file("stage-prespeed", name));
    LevelOptions::new().zones(zones).load(map).unwrap()
}

fn has_best(store: &RecordStore, level: &Arc<Level>, stage: Option<u32>) -> bool {
    store.best(&RecordKey::new(level, Rules::default()), Course { track: 0, stage }).is_some()
}

#[test]
fn old_bests_that_still_hold_compete_and_the_others_are_listed_as_set_under_older_rules() {
    let ((sandbox, files), shipped, community) =
        (old_folder(), wishdir::load_level("test_yard").unwrap(), community_map());
    let mut store = opened(&sandbox);
    assert_eq!([store.carry_over(&shipped), store.carry_over(&community)], [[], []]);
    // The new keys are on the disk, beside old files that are as they were.
    let store = opened(&sandbox);
    assert!(has_best(&store, &shipped, None));
    assert_eq!([Some(1), Some(2), None].map(|stage| has_best(&store, &community, stage)), [true, false, false]);
    assert_eq!(store.all().len(), files.keys().filter(|name| name.extension().unwrap() == "json").count());
    assert_eq!(store.all().iter().filter(|record| record.is_under_older_rules()).count(), 2);
    assert!(store.all().iter().all(|record| Ghost::load(record.replay.as_ref().unwrap()).is_ok()));
    let now = files_in(&sandbox.path(""));
    assert!(files.iter().all(|(name, bytes)| now[name] == *bytes));
}

#[test]
fn whatever_a_kill_leaves_of_the_migration_it_is_done_again() {
    let ((sandbox, files), level) = (old_folder(), wishdir::load_level("test_yard").unwrap());
    opened(&sandbox).carry_over(&level);
    let added: Vec<PathBuf> =
        files_in(&sandbox.path("")).into_keys().filter(|name| !files.contains_key(name)).collect();
    assert_eq!(added.len(), 1);
    // A save is atomic, so a kill leaves at most a temporary file. A failing disk could leave a cut-off one.
    sandbox.write("records/test_yard/.saving-x", "{");
    sandbox.write(added[0].to_str().unwrap(), "{\"vers");
    let mut store = opened(&sandbox);
    assert!(!has_best(&store, &level, None) && store.carry_over(&level).is_empty());
    assert!(has_best(&opened(&sandbox), &level, None));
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
