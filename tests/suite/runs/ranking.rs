//! Which runs are ranked, and which times compete.

use super::server_zones::{level_with, zone};
use super::{STAGED, faults};
use crate::support::{FLOOR, Sandbox, level_of, map_text};
use serde_json::{Value, json};
use wishdir::Rules;
use wishdir::runs::{Fault, RecordKey, Replay, Unranked, verify};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("line.ron", map_text(&format!("{FLOOR}{STAGED}")));
    sandbox.write("run.csv", "ticks,keys\n500,forward\n");
    sandbox
}

fn verdict(sandbox: &Sandbox, sim_flags: &[&str], verify_flags: &[&str]) -> Value {
    sandbox
        .run(&[&["sim", "line.ron", "--input", "run.csv", "--record", "run.replay"], sim_flags].concat())
        .succeeded();
    sandbox.run(&[&["verify", "run.replay", "--json"], verify_flags].concat()).succeeded().json()
}

fn reason(sim_flags: &[&str]) -> String {
    let verdict = verdict(&sandbox(), sim_flags, &[]);
    assert_eq!(verdict["ranked"], verdict["unranked_because"].is_null());
    verdict["unranked_because"].as_str().unwrap_or("ranked").to_owned()
}

#[test]
fn verify_gives_the_course_the_cvars_and_the_map_that_it_simulated() {
    let sandbox = sandbox();
    let verdict = verdict(&sandbox, &["--set", "sv_style=w_only"], &[]);
    assert_eq!(
        [&verdict["ranked"], &verdict["track"], &verdict["stage"], &verdict["cvars"]],
        [&json!(true), &json!(0), &Value::Null, &json!({ "sv_style": "w_only" })]
    );
    let mut replay = Replay::load(&sandbox.path("run.replay")).unwrap();
    replay.header.map = "surf_utopia".into();
    replay.save(&sandbox.path("run.replay")).unwrap();
    let said = sandbox.run(&["verify", "run.replay"]).succeeded().stdout;
    assert!(said.ends_with("map: line\ncourse: main track\ncvars: sv_style w_only\nranked: true\n"), "{said}");
}

#[test]
fn a_ranked_run_begins_at_rest_at_the_start_or_standing_in_its_zone() {
    assert_eq!(reason(&["--origin", "150,90,0.03125"]), "ranked");
    assert!(reason(&["--velocity", "1,0,0"]).contains("not at rest"));
    for in_the_air_or_outside in ["150,90,50", "-300,0,0.03125"] {
        assert!(reason(&["--origin", in_the_air_or_outside]).contains("standing in that zone"));
    }
}

#[test]
fn a_ranked_run_has_the_defaults_or_a_presets_cvars() {
    for preset in ["default", "competitive", "current", "csgo", "stock"] {
        assert_eq!(reason(&["--config", preset, "--set", "sv_style=sideways"]), "ranked", "{preset}");
    }
    assert!(reason(&["--set", "sv_runspeed=300"]).contains("cvars"));
    assert!(reason(&["--config", "competitive", "--set", "sv_start_speed_limit=0"]).contains("cvars"));
}

#[test]
fn a_maps_own_cvars_are_ranked_and_overriding_them_is_not() {
    let sandbox = sandbox();
    sandbox.write("line.ron", format!("(version: 1, cvars: (sv_runspeed: 300), items: [{FLOOR}{STAGED}])"));
    assert_eq!(verdict(&sandbox, &[], &[])["ranked"], true);
    assert_eq!(verdict(&sandbox, &["--set", "sv_runspeed=280"], &[])["ranked"], false);
}

#[test]
fn a_run_that_does_not_finish_is_not_ranked() {
    let sandbox = sandbox();
    sandbox.write("run.csv", "ticks,keys\n100,forward\n");
    assert_eq!(verdict(&sandbox, &[], &[])["unranked_because"], "it does not finish");
}

#[test]
fn a_run_is_ranked_by_the_verifiers_zones_and_not_by_those_that_it_brings() {
    let sandbox = sandbox();
    let short = [zone("start", -100, ""), zone("end", 300, "")].join(",");
    sandbox.write("short.json", format!("[{short}]"));
    sandbox.write("checked.json", format!("[{short}, {}]", zone("checkpoint", 150, r#""data": 1"#)));
    let brought = verdict(&sandbox, &["--zones", "short.json"], &[]);
    assert_eq!([&brought["valid"], &brought["ranked"]], [true, false]);
    assert!(brought["unranked_because"].as_str().unwrap().contains("zones"));
    for own in ["short.json", "checked.json"] {
        assert_eq!(verdict(&sandbox, &["--zones", "short.json"], &["--zones", own])["ranked"], true, "{own}");
    }
    let replay = Replay::load(&sandbox.path("run.replay")).unwrap();
    let on_the_server = verify(&replay, wishdir::load_level(sandbox.path("line.ron")).unwrap()).unwrap();
    assert_eq!(on_the_server.unranked, Some(Unranked::DoesNotHold(Fault::Zones)));
}

#[test]
fn a_starting_name_that_the_replay_brings_opens_no_filter_for_a_ranked_run() {
    let sandbox = Sandbox::new();
    sandbox.write("patches/map.ron", r#"(version: 1, start_name: Some("lap"))"#);
    let [map, input] = ["map.vmf", "input.csv"].map(|name| faults::file("filtered-end", name));
    let sim = ["sim", &map, "--input", &input, "--record"];
    sandbox.run(&[&sim[..], &["named.replay", "--patches", "patches"]].concat()).succeeded();
    sandbox.run(&[&sim[..], &["plain.replay"]].concat()).succeeded();
    let mut forged = Replay::load(&sandbox.path("named.replay")).unwrap();
    forged.header.course_id = Replay::load(&sandbox.path("plain.replay")).unwrap().header.course_id;
    forged.save(&sandbox.path("forged.replay")).unwrap();
    assert_eq!(sandbox.run(&["verify", "forged.replay", "--json"]).json()["ranked"], false);
    assert_eq!(sandbox.run(&["verify", "named.replay", "--patches", "patches", "--json"]).json()["ranked"], true);
}

#[test]
fn checkpoints_and_looks_leave_a_best_in_place_and_whatever_moves_a_player_does_not() {
    let key = |items: &str| RecordKey::new(&level_of(&format!("{FLOOR}{items}{STAGED}")), Rules::default());
    let checkpoint = r#"Entity(class: "trigger_multiple", name: "mod_zone_checkpoint_7", items: [Box(from: (0, 0, 0), to: (9, 9, 9))]),"#;
    for harmless in
        ["// A note.\n", "Zone(kind: Checkpoint, number: 2, from: (900, 0, 0), to: (901, 9, 9)),", checkpoint]
    {
        assert_eq!(key(""), key(harmless), "{harmless}");
    }
    for felt in [
        "Zone(kind: NoJump, from: (900, 0, 0), to: (901, 9, 9)),",
        "Booster(from: (420, -50, 0), to: (440, 50, 50), velocity: (50, 0, 0)),",
        "Box(from: (350, -50, 0), to: (400, 50, 50), made_of: Water),",
    ] {
        assert_ne!(key(""), key(felt), "{felt}");
    }
    let with_bits = |bits| RecordKey::new(&level_with("", &[zone("start", 0, bits)]), Rules::default());
    assert_ne!(with_bits(""), with_bits(r#""speedlimit": 0"#));
}

#[test]
fn a_floors_friction_is_part_of_the_map_as_played() {
    let key = |surface: &str| {
        let sandbox = Sandbox::new();
        let material = format!("LightmappedGeneric {{ $surfaceprop {surface} }}");
        sandbox.write("materials/dev/dev_measuregeneric01.vmt", material);
        let map = sandbox.write("map.vmf", std::fs::read(faults::file("stop-zone", "map.vmf")).unwrap());
        RecordKey::new(&wishdir::load_level(map).unwrap(), Rules::default())
    };
    assert!(key("concrete") == key("wood") && key("concrete") != key("ice"));
}
