//! The profile: points and medals over all maps.

use crate::support::Sandbox;
use serde_json::{Value, json};
use wishdir::Rules;
use wishdir::map::{LADDER, SCHOOL, Track};
use wishdir::runs::{FinishedRun, RecordKey, shipped_run};
use wishdir::store::RecordStore;

/// Keeps a finish that takes `factor` times as long as the expert rider's, which sets the gold time.
fn finish(sandbox: &Sandbox, map: &str, factor: f64) {
    let level = wishdir::load_level(map).unwrap();
    let time_of = |skill| shipped_run(&level, Track::MAIN, skill).unwrap().header.outcome.unwrap().seconds;
    let fastest = ["casual", "practised", "expert"].map(time_of).into_iter().fold(f64::MAX, f64::min);
    let replay = shipped_run(&level, Track::MAIN, "expert").unwrap();
    let mut outcome = replay.header.outcome.clone().unwrap();
    outcome.seconds = fastest * factor;
    let run = FinishedRun { key: RecordKey::new(&level, Rules::default()), outcome, replay };
    RecordStore::open(&sandbox.data(), map).0.add(&run).unwrap();
}

fn profile(sandbox: &Sandbox) -> Value {
    sandbox.run(&["profile", "--json"]).succeeded().json()
}

#[test]
fn points_are_the_tier_times_the_medals_worth_and_only_a_maps_best_counts() {
    let sandbox = Sandbox::new();
    assert_eq!(profile(&sandbox), json!({ "points": 0, "maps": [], "next": SCHOOL }));
    // Its tier is 3. Silver is at least 8% over gold and at most 14%, and bronze from 18% to 30%.
    for (factor, points) in [(2.0, 3 * 10), (1.17, 3 * 15), (1.07, 3 * 20), (3.0, 3 * 20), (0.9, 3 * 30)] {
        finish(&sandbox, "surf_duskdrop", factor);
        assert_eq!(profile(&sandbox)["points"], points, "{factor}");
    }
    finish(&sandbox, LADDER[0], 2.0);
    let printed = sandbox.run(&["profile"]).succeeded().stdout;
    for line in [
        "100 points from 2 maps",
        "tier 3: 1 finished, 1 of 2 on the ladder, 90 points",
        &format!("next: {}", LADDER[1]),
    ] {
        assert!(printed.contains(line), "{printed}");
    }
}

#[test]
fn the_summary_follows_records_that_are_removed_and_is_made_again_if_it_is_damaged() {
    let sandbox = Sandbox::new();
    finish(&sandbox, "surf_daybreak", 2.0);
    finish(&sandbox, "surf_daybreak", 0.9);
    assert_eq!(profile(&sandbox)["points"], 30);
    let files = sandbox.path("data/records/surf_daybreak").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let newest = files.filter(|path| path.extension().unwrap() == "json").max().unwrap();
    std::fs::remove_file(newest).unwrap();
    assert_eq!(profile(&sandbox)["points"], 10);
    sandbox.write("data/bests.json", "{\"version\": 1, \"ma");
    assert_eq!(profile(&sandbox)["points"], 10);
}

#[test]
fn a_later_releases_summary_is_left_alone() {
    let sandbox = Sandbox::new();
    finish(&sandbox, "surf_daybreak", 2.0);
    let later = sandbox.write("data/bests.json", r#"{"version": 2}"#);
    assert_eq!(profile(&sandbox)["points"], 10);
    assert_eq!(std::fs::read_to_string(later).unwrap(), r#"{"version": 2}"#);
}

#[test]
fn the_ladder_has_twelve_courses_that_rise_from_tier_1_to_5() {
    let tiers: Vec<u8> = LADDER.iter().map(|name| wishdir::load_level(name).unwrap().map().tier.unwrap()).collect();
    assert!(tiers.len() >= 12 && tiers.is_sorted(), "{tiers:?}");
    assert!((1..=5).all(|tier| tiers.contains(&tier)), "{tiers:?}");
}
