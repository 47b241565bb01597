//! `wishdir generate`.

use crate::support::Sandbox;
use std::collections::BTreeSet;
use wishdir::workbench::generate::{TIERS, generate};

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
