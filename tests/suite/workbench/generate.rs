//! `wishdir generate`.

use crate::support::Sandbox;
use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};
use wishdir::workbench::generate::{CourseName, TIERS, generate};

const SEEDS: u64 = 20;

fn write_course(sandbox: &Sandbox, tier: u8, seed: u64) {
    sandbox
        .run(&["generate", "--tier", &tier.to_string(), "--seed", &seed.to_string(), "--out", "course.ron"])
        .succeeded();
}

#[test]
fn a_tier_and_a_seed_give_the_same_course_twice_and_no_other_gives_it() {
    let mut courses = BTreeSet::new();
    for tier in 1..=TIERS {
        for seed in 0..SEEDS {
            let course = generate(tier, seed).unwrap();
            assert_eq!(course.text, generate(tier, seed).unwrap().text);
            assert!(course.ramps >= 3 * course.stages as usize, "{tier} {seed}: {}", course.description);
            let ramps: String = course.text.lines().filter(|line| line.contains("Ramp(")).collect();
            assert!(courses.insert(ramps));
        }
    }
}

#[test]
fn a_course_of_each_tier_has_no_fault_and_the_bot_finishes_it() {
    let sandbox = Sandbox::new();
    for tier in 1..=TIERS {
        write_course(&sandbox, tier, tier.into());
        assert_eq!(sandbox.run(&["info", "course.ron", "--json"]).json()["tier"], tier);
        let checked = sandbox.run(&["check", "course.ron", "--json"]).json();
        assert_eq!(checked["findings"], serde_json::json!([]), "tier {tier}");
        sandbox.run(&["solve", "course.ron", "--work", "60", "--out", "run.replay"]).succeeded();
        sandbox.run(&["export", "course.ron", "--out", "course.vmf"]).succeeded();
    }
}

#[test]
fn a_first_tier_is_rated_under_a_fourth() {
    let sandbox = Sandbox::new();
    let [easy, hard] = [1, 4].map(|tier| {
        write_course(&sandbox, tier, 0);
        sandbox.run(&["rate", "course.ron", "--seconds", "6", "--json"]).json()["difficulty"].as_f64().unwrap()
    });
    assert!(easy < hard, "{easy} and {hard}");
}

#[test]
fn a_course_that_its_author_has_changed_is_not_overwritten() {
    let sandbox = Sandbox::new();
    write_course(&sandbox, 1, 1);
    write_course(&sandbox, 1, 2);
    let changed = std::fs::read_to_string(sandbox.path("course.ron")).unwrap() + "// mine\n";
    sandbox.write("course.ron", &changed);
    sandbox.run(&["generate", "--out", "course.ron"]).refused(&["course.ron", "there already"]);
    assert_eq!(std::fs::read_to_string(sandbox.path("course.ron")).unwrap(), changed);
    assert_eq!(sandbox.run(&["generate", "--tier", "7", "--out", "other.ron"]).status, Some(2));
}

#[test]
fn a_courses_name_gives_the_course_that_it_gave_when_its_version_was_new() {
    // If this fails, the generator has changed: raise the version in its name.rs, and store new samples.
    for name in ["wd1_t2_20818", "wd1_t6_20818"] {
        let sandbox = Sandbox::new();
        CourseName::parse(name).unwrap().store_in(&sandbox.path("")).unwrap();
        let sample = std::fs::read_to_string(format!("{}/tests/fixtures/v3/{name}.ron", env!("CARGO_MANIFEST_DIR")));
        assert_eq!(std::fs::read_to_string(sandbox.path(&format!("{name}.ron"))).unwrap(), sample.unwrap());
    }
}

#[test]
fn the_course_of_the_day_changes_at_midnight_utc() {
    const DAY: u64 = 24 * 60 * 60;
    let course_at = |seconds| CourseName::of_the_day(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).to_string();
    // Day 4 was a Monday.
    assert_eq!([4 * DAY, 5 * DAY - 1, 5 * DAY].map(course_at), ["wd1_t1_4", "wd1_t1_4", "wd1_t2_5"]);
}

#[test]
fn a_stored_course_outlives_its_generator_and_only_one_spelling_names_it() {
    let sandbox = Sandbox::new();
    let old = CourseName::parse("wd0_t1_7").unwrap();
    assert!(old.store_in(&sandbox.path("")).unwrap_err().to_string().contains("generator 0"));
    sandbox.write("wd0_t1_7.ron", "as stored");
    old.store_in(&sandbox.path("")).unwrap();
    assert_eq!(std::fs::read_to_string(sandbox.path("wd0_t1_7.ron")).unwrap(), "as stored");
    assert_eq!(["wd1_t1_07", "wd1_t7_1", "wd1_t1_+7", "wd1_t1_7/..", "wd1_t1_"].map(CourseName::parse), [None; 5]);
}
