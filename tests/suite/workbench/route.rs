//! `check` tells the faults that a run would meet from the rest.

use super::CLEAN;
use super::check::{findings_in, with_lip};
use crate::support::{Sandbox, fixture, map_text};
use serde_json::{Value, json};

fn report(items: &str, extra: &[&str]) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(items));
    sandbox.run(&[&["check", "map.ron", "--json"], extra].concat()).json()
}

/// Two pieces of a 60° ramp along +X, the second with a lip of 1.
fn bad_ramp_at(x: i32, y: i32, z: i32) -> String {
    let piece = |x, z| format!("Ramp(at: ({x}, {y}, {z}), length: 300, height: 256, angle: 60, sides: Left),\n");
    piece(x, z) + &piece(x + 300, z + 2)
}

#[test]
fn a_step_down_is_met_only_against_the_course_and_is_no_error() {
    let summed = report(&with_lip(-6.0), &[]);
    assert_eq!((&summed["findings"], &summed["other_seams"]["wrong_way"]), (&json!([]), &json!(1)));
    let listed = findings_in(&with_lip(-6.0), &["--all"]);
    assert!(listed.len() == 1 && listed[0]["severity"] == "warning", "{listed:?}");
}

#[test]
fn a_seam_behind_the_start_that_is_met_only_on_the_way_back_is_no_error() {
    // Its riders head for the end, but from the start a player comes to it the other way.
    let report = report(&format!("{CLEAN}{}", bad_ramp_at(-1000, 400, -100)), &[]);
    assert_eq!((&report["findings"], &report["other_seams"]["wrong_way"]), (&json!([]), &json!(1)));
}

#[test]
fn a_seam_inside_a_teleport_or_far_above_the_start_or_off_the_route_is_no_error() {
    let net = "Zone(kind: Respawn, from: (0, 600, -600), to: (1200, 1400, 200)),";
    let beside_the_course = format!("{CLEAN}{}", bad_ramp_at(300, 700, -100));
    assert_eq!(
        [findings_in(&beside_the_course, &[]).len(), findings_in(&(beside_the_course + net), &[]).len()],
        [1, 0]
    );
    for (extra, reason) in [(bad_ramp_at(300, 0, 4000), "unreachable"), (bad_ramp_at(300, 5000, -100), "off_the_route")]
    {
        let report = report(&format!("{CLEAN}{extra}"), &[]);
        assert_eq!((&report["findings"], &report["other_seams"][reason]), (&json!([]), &json!(1)), "{extra}");
    }
}

#[test]
fn the_seam_that_catches_more_riders_comes_first() {
    let third = "Ramp(at: (1536, -160, -23.8), length: 512, height: 640, angle: 60, sides: Left),";
    let items = with_lip(0.1).replace("length: 1024", "length: 512") + third;
    let findings = findings_in(&items, &[]);
    assert_eq!(findings.iter().map(|it| it["brushes"].clone()).collect::<Vec<_>>(), [json!([5, 9]), json!([4, 5])]);
}

#[test]
fn the_nose_of_a_ramp_beyond_a_gap_is_no_seam() {
    let apart = with_lip(6.0).replace("length: 960", "length: 912");
    assert_eq!(findings_in(&apart, &["--all"]), [] as [Value; 0]);
}

#[test]
fn a_chamfer_is_no_walkable_ramp() {
    for size in [32, 128] {
        let ends = [2000, 3000]
            .map(|y| format!("(0, {y}, -400), (400, {y}, -400), (400, {y}, 0), ({size}, {y}, 0), (0, {y}, -{size}),"));
        let findings = findings_in(&format!("{CLEAN}Brush(points: [{}]),", ends.concat()), &[]);
        assert_eq!(findings, [] as [Value; 0], "{size}");
    }
}

#[test]
fn a_ramp_has_no_seam_however_it_twists_or_chains() {
    for ramp in [
        "Spawn(at: (2500, 7900, 3500)),
         Ramp(at: (2500, 7808, 3400), length: 7540, height: 640, angle: 58, pitch: 10, turn: 360, sides: Left),",
        "Spawn(at: (0, 99, 99)), Ramp(at: (0, 0, 0), length: 900, height: 400, pitch: 30, bend: 30, turn: -60),
         Ramp(length: 700, height: 600, angle: 62, turn: 45), Ramp(length: 400),",
    ] {
        let findings = findings_in(ramp, &["--all"]);
        assert!(findings.iter().all(|finding| finding["kind"] != "seam"), "{findings:#?}");
    }
}

#[test]
fn a_stage_that_is_sealed_off_or_too_high_is_reported_until_a_teleport_leads_there() {
    let stage = |z: i32| {
        format!(
            "Group(at: (1000, 1500, {z}), items: [Box(from: (0, 0, -32), to: (256, 256, 0)),
                Zone(kind: Stage, number: 2, from: (0, 0, 0), to: (256, 256, 99))]),"
        )
    };
    let net = "Zone(kind: Respawn, from: (800, 1300, -200), to: (1456, 1956, 300)),";
    let unreachable = |items: String| {
        let findings = findings_in(&format!("{CLEAN}{items}"), &[]);
        let found =
            findings.into_iter().find(|it| it["message"].as_str().unwrap().starts_with("stage 2 cannot be reached"));
        found.map(|finding| finding["severity"].as_str().unwrap().to_owned())
    };
    assert_eq!(unreachable(stage(0) + net).as_deref(), Some("error"));
    assert_eq!(unreachable(stage(4000)).as_deref(), Some("warning"));
    assert_eq!(
        unreachable(stage(4000) + r#"Teleport(from: (1900, 0, -600), to: (2000, 300, 0), target: "stage2"),"#),
        None
    );
}

#[test]
fn along_a_replay_only_the_seams_on_its_line_count() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(&(with_lip(1.0) + &bad_ramp_at(300, 700, -100))));
    sandbox.write("hold.csv", "ticks,yaw,keys\n70,0,right\n");
    let ride = ["--input", "hold.csv", "--origin", "600,20,-290", "--velocity", "900,0,0", "--record", "line.replay"];
    sandbox.run(&[&["sim", "map.ron"], &ride[..]].concat()).succeeded();
    let seams = |extra: &[&str]| {
        let report = sandbox.run(&[&["check", "map.ron", "--json"], extra].concat()).json();
        report["findings"].as_array().unwrap().iter().map(|finding| finding["brushes"].clone()).collect::<Vec<_>>()
    };
    assert_eq!((seams(&[]).len(), seams(&["--along", "line.replay"])), (2, vec![json!([4, 5])]));
}

#[test]
fn a_finding_is_accepted_in_a_file_beside_the_map_until_it_is_gone() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(&with_lip(1.0)));
    let advice = sandbox.run(&["check", "map.ron"]).stdout;
    for text in
        [advice.split("beside the map: ").nth(1).unwrap(), &std::fs::read_to_string(fixture("map.accepted")).unwrap()]
    {
        sandbox.write("map.accepted", text);
        let report = sandbox.run(&["check", "map.ron", "--json"]).succeeded().json();
        assert_eq!((&report["findings"], &report["accepted"]), (&json!([]), &json!(1)));
    }
    sandbox.write("map.ron", map_text(CLEAN));
    assert!(
        sandbox.run(&["check", "map.ron"]).succeeded().stdout.contains("accepts a seam here (a bump that is meant)")
    );
    sandbox.write("map.accepted", "(version: 1, accepted: [\n(kind: \"seem\", at: (0, 0, 0))])");
    sandbox.run(&["check", "map.ron"]).refused(&["map.accepted:2", "did you mean `seam`"]);
}
