//! `rate`. Its work is set by `--seconds` and not by the clock, so a slow machine changes no result.

use crate::support::{Sandbox, map_text};
use serde_json::Value;
use wishdir::map::LADDER;

fn rating(sandbox: &Sandbox, map: &str, seconds: &str, extra: &[&str]) -> Value {
    sandbox.run(&[&["rate", map, "--json", "--seconds", seconds], extra].concat()).succeeded().json()
}

fn difficulty(sandbox: &Sandbox, map: &str, seconds: &str) -> f64 {
    rating(sandbox, map, seconds, &[])["difficulty"].as_f64().unwrap()
}

/// Three ramps, each `side` to the left of the last, and then a wide floor.
fn course(height: i32, gap: i32, side: i32, turn: i32) -> Sandbox {
    let sandbox = Sandbox::new();
    let items = format!(
        "Box(from: (-512, -192, -32), to: (0, 192, 0)), Zone(kind: Start, from: (-512, -192, 0), to: (0, 192, 128)),
        Ramp(at: (16, -100, 0), length: 2400, height: {height}, pitch: 14),
        Ramp(offset: ({gap}, {side}, -450), length: 2000, pitch: 8, turn: {turn}),
        Ramp(offset: ({gap}, -{side}, -450), length: 2000, pitch: 8, turn: -{turn}),
        Group(at: ({}, 0, -3100), items: [
            Box(from: (0, -3000, -32), to: (3000, 4000, 0)), Zone(kind: End, from: (0, -3000, 0), to: (3000, 4000, 2000)),
        ]),
        Zone(kind: Respawn, from: (-9000, -9000, -3600), to: (19000, 9000, -3200)),",
        6400 + 2 * gap
    );
    sandbox.write("map.ron", map_text(&items));
    sandbox
}

#[test]
fn smaller_ramps_and_longer_gaps_make_a_course_harder() {
    for (side, turn) in [(0, 0), (350, 0), (200, 30)] {
        let [easy, small, far] = [(800, 300), (250, 300), (800, 1500)]
            .map(|(height, gap)| difficulty(&course(height, gap, side, turn), "map.ron", "10"));
        assert!(1.0 <= easy && easy < small && easy < far, "side {side}, turn {turn}: {easy}, {small}, {far}");
    }
}

#[test]
fn the_first_shipped_maps_are_rated_in_the_order_of_the_ladder() {
    // Neighbours differ by about as much as seeds do, so each gets the mean of three.
    let tier_with_seed =
        |map, seed| rating(&Sandbox::new(), map, "30", &["--seed", seed])["difficulty"].as_f64().unwrap();
    let [basics, daybreak, sandstone, afterglow] = ["surf_basics", "surf_daybreak", "surf_sandstone", "surf_afterglow"]
        .map(|map| ["0", "1", "2"].map(|seed| tier_with_seed(map, seed)).iter().sum::<f64>() / 3.0);
    assert!(basics.max(daybreak) < sandstone && sandstone < afterglow, "{basics} {daybreak} {sandstone} {afterglow}");
}

#[test]
fn each_course_of_the_ladder_is_rated_near_its_tier() {
    let sandbox = Sandbox::new();
    for map in LADDER {
        let tier = sandbox.run(&["info", map, "--json"]).json()["tier"].as_f64().unwrap();
        let rated = difficulty(&sandbox, map, "20");
        assert!((rated - tier).abs() <= 0.7, "{map} is of tier {tier}, and rates {rated}");
    }
}

/// A drop-in, a booster, and six flights onto ramps of this height that slope at 56°.
fn fast_hops(height: i32) -> Sandbox {
    let sandbox = Sandbox::new();
    let hops = format!("Ramp(flight: 0.8, length: 1280, height: {height}),").repeat(6);
    let items = format!(
        "Box(from: (-576, -224, -48), to: (0, 224, 0)), Zone(kind: Start, from: (-576, -224, 0), to: (0, 224, 160)),
        Ramp(at: (16, 232, 128), length: 3072, height: 768, angle: 56, pitch: 26, bend: 33),
        Booster(offset: (32, 0, 0), from: (0, -900, -1000), to: (96, 900, 448), velocity: (900, 0, 0)),
        {hops}
        Group(offset: (512, 0, -1536), square: true, items: [
            Box(from: (0, -1280, -64), to: (5000, 1280, 0)), Zone(kind: End, from: (0, -1280, 0), to: (5000, 1280, 2560)),
        ]),
        Zone(kind: Respawn, offset: (0, 0, -2400), from: (-32000, -32000, -512), to: (32000, 32000, 0)),"
    );
    sandbox.write("map.ron", map_text(&items));
    sandbox
}

#[test]
fn landing_fast_on_narrow_faces_adds_two_tiers_for_each_halving() {
    let number = |value: &Value| value.as_f64().unwrap();
    let [wide, narrow] = [768, 128].map(|height| rating(&fast_hops(height), "map.ron", "10", &[]));
    assert_eq!(number(&wide["tiers_for_narrowness"]), 0.0, "{wide:#}");

    let gaps = narrow["gaps"].as_array().unwrap().iter();
    let hops: Vec<&Value> = gaps.filter(|gap| number(&gap["to"][0]) > 3500.0 && !gap["face_width"].is_null()).collect();
    // It is felt for with the player's hull, which is 32 wide.
    let slope = 128.0 / 56_f64.to_radians().sin();
    for hop in &hops {
        assert!((number(&hop["face_width"]) - slope).abs() <= 32.0, "{hop}");
    }
    let mut narrowness: Vec<f64> =
        hops.iter().map(|hop| number(&hop["landing_speed"]) / number(&hop["face_width"])).collect();
    narrowness.sort_by(|a, b| b.total_cmp(a));
    let tiers = 2.0 * (narrowness[2] / 6.0).log2();
    assert!((number(&narrow["tiers_for_narrowness"]) - tiers).abs() < 0.01, "{narrow:#}");
    assert!(number(&narrow["difficulty"]) >= number(&wide["difficulty"]) + 1.5, "{wide:#} {narrow:#}");
}

#[test]
fn a_rating_says_who_finishes_where_they_fall_and_what_each_gap_needs() {
    let sandbox = course(400, 1200, 0, 0);
    let rating = rating(&sandbox, "map.ron", "10", &["--plot", "rate.svg"]);
    let number = |value: &Value| value.as_f64().unwrap();
    assert!(number(&rating["skills"][0]["finished"]) < number(&rating["skills"][3]["finished"]), "{rating:#}");
    assert!((0.0..8900.0).contains(&number(&rating["hard_spots"][0]["position"][0])), "{rating:#}");
    // The first gap is 1,200 long, and the foot of the next ramp at most 450 + 400 + 281 lower: 1.7 s of falling.
    let gap = rating["gaps"].as_array().unwrap().iter().find(|gap| number(&gap["to"][0]) > 3400.0).unwrap();
    assert!((400.0..=number(&gap["speed"])).contains(&number(&gap["least_speed"])), "{gap}");
    assert!(std::fs::read_to_string(sandbox.path("rate.svg")).unwrap().contains("estimated by simulated riders"));
}

#[test]
fn a_map_that_the_bot_cannot_finish_gets_no_rating() {
    course(400, 9000, 0, 0).run(&["rate", "map.ron", "--seconds", "2"]).refused(&["no run found", "map.ron"]);
}

#[test]
fn a_rating_is_steady_across_seeds_and_better_riders_finish_more_often_and_sooner() {
    let sandbox = course(800, 600, 200, 20);
    let ratings = ["0", "1", "2", "3"].map(|seed| rating(&sandbox, "map.ron", "30", &["--seed", seed]));
    let tiers = ratings.each_ref().map(|rating| rating["difficulty"].as_f64().unwrap());
    let spread = tiers.into_iter().fold(0.0, f64::max) - tiers.into_iter().fold(8.0, f64::min);
    assert!(spread <= 0.5, "{tiers:?}");
    for rating in ratings {
        let of_each_skill = |figure: &str| [0, 1, 2, 3].map(|skill| rating["skills"][skill][figure].as_f64().unwrap());
        assert!(of_each_skill("finished").is_sorted(), "{rating:#}");
        let [beginner, .., expert] = of_each_skill("time");
        assert!(expert < beginner, "{rating:#}");
    }
}

#[test]
fn a_map_that_only_the_bot_can_finish_gets_no_number() {
    // The floor turns deadly before anyone but a perfect strafer can have crossed it.
    let sandbox = Sandbox::new();
    let items = r#"Box(from: (-100, -99, -32), to: (3000, 99, 0)), Zone(kind: Start, from: (-100, -99, 0), to: (100, 99, 99)),
        Zone(kind: End, from: (2900, -99, 0), to: (3000, 99, 99)), Zone(kind: Respawn, from: (-900, -900, -400), to: (4000, 900, -200)),
        Entity(class: "trigger_hurt", name: "wall", keys: {"damage": "10000", "spawnflags": "1", "StartDisabled": "1"}, items: [
            Box(from: (-100, -300, -100), to: (2890, 300, 400)),
        ]),
        Entity(class: "logic_auto", outputs: [("OnMapSpawn", "wall,Enable,,8.2")]),"#;
    sandbox.write("map.ron", map_text(items));
    let outcome = sandbox
        .run(&[
            "rate",
            "map.ron",
            "--json",
            "--seconds",
            "20",
            "--set",
            "sv_trigger_hurt=1",
            "--set",
            "sv_round_timers=1",
        ])
        .refused(&[]);
    let rating = outcome.json();
    assert!(rating["difficulty"].is_null() && rating["skills"][3]["time"].is_null(), "{rating:#}");
}
