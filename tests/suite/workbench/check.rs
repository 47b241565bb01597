//! Each kind of fault, planted in a clean map, is found where it was put.

use super::CLEAN;
use crate::support::{FLOOR, Sandbox, corpus, map_text, rows, v};
use serde_json::Value;
use wishdir::collision::{Bounds, Vec3};
use wishdir::map::SHIPPED_MAPS;

fn check(sandbox: &Sandbox, map: &str, extra: &[&str]) -> Vec<Value> {
    let outcome = sandbox.run(&[&["check", map, "--json"], extra].concat());
    let findings = outcome.json()["findings"].as_array().unwrap().clone();
    assert_eq!(outcome.status, Some(findings.iter().any(|finding| finding["severity"] == "error").into()));
    findings
}

pub fn findings_in(items: &str, extra: &[&str]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(items));
    check(&sandbox, "map.ron", extra)
}

fn vector(value: &Value) -> Vec3 {
    Vec3::from_array(serde_json::from_value(value.clone()).unwrap())
}

/// Asserts that the map has exactly one finding, of this kind and within this box.
#[track_caller]
fn only(items: &str, kind: &str, from: Vec3, to: Vec3) -> Value {
    let findings = findings_in(items, &[]);
    assert!(findings.len() == 1 && findings[0]["kind"] == kind, "{findings:#?}");
    assert!(Bounds::between(from, to).grown(Vec3::ONE).contains(vector(&findings[0]["position"])), "{findings:#?}");
    findings[0].clone()
}

/// Raising a 60° ramp by twice the lip moves its face out by the lip.
pub fn with_lip(lip: f32) -> String {
    CLEAN.replace("(1024, -160, -32)", &format!("(1024, -160, {})", -32.0 + 2.0 * lip))
}

/// The speed that a finding's rider keeps over a tick of `sim`, as a share of what they came with.
fn speed_kept(sandbox: &Sandbox, map: &str, finding: &Value, ramp_fix: u8) -> f32 {
    let [origin, velocity] = ["origin", "velocity"].map(|key| vector(&finding["rider"][key]));
    let [origin_flag, velocity_flag] =
        [origin, velocity].map(|vector| format!("{},{},{}", vector.x, vector.y, vector.z));
    sandbox.write("coast.csv", "ticks\n1\n");
    let fix = format!("sv_ramp_fix={ramp_fix}");
    let run = sandbox.run(&[
        "sim",
        map,
        "--input",
        "coast.csv",
        "--origin",
        &origin_flag,
        "--velocity",
        &velocity_flag,
        "--set",
        &fix,
    ]);
    Vec3::from(["vx", "vy", "vz"].map(|axis| rows(&run.stdout)[0].number(axis))).length() / velocity.length()
}

#[test]
fn the_clean_map_and_the_shipped_maps_have_no_findings() {
    assert_eq!(findings_in(CLEAN, &[]), [] as [Value; 0]);
    for (name, _) in SHIPPED_MAPS {
        assert_eq!(check(&Sandbox::new(), name, &[]), [] as [Value; 0], "{name}");
    }
}

#[test]
fn one_bad_seam_is_one_finding_with_its_brushes_and_its_lip() {
    for lip in [0.05, 0.5, 3.0, 8.0] {
        let seam = only(&with_lip(lip), "seam", v(1024.0, -160.0, -672.0), v(1024.0, 210.0, -16.0));
        assert_eq!(seam["brushes"], serde_json::json!([4, 5]));
        assert!(seam["message"].as_str().unwrap().contains(&format!("{lip:.2}")), "{seam}");
    }
    assert!(findings_in(&with_lip(0.02), &[]).is_empty());
}

#[test]
fn a_seams_rider_is_stopped_in_sim_with_the_ramp_fix_off_and_not_with_it_on() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(&with_lip(1.0)));
    let seam = &check(&sandbox, "map.ron", &[])[0];
    assert!(speed_kept(&sandbox, "map.ron", seam, 0) < 0.5 && speed_kept(&sandbox, "map.ron", seam, 1) > 0.99);
}

#[test]
fn a_region_limits_the_check() {
    assert_eq!(findings_in(&with_lip(1.0), &["--region", "900,-999,-999,1100,999,999"]).len(), 1);
    assert!(findings_in(&with_lip(1.0), &["--region", "-999,-999,-999,900,999,999"]).is_empty());
}

#[test]
fn a_ramp_that_is_just_walkable_is_found() {
    let items = format!("{CLEAN}Ramp(at: (0, 2000, 0), length: 512, height: 256, angle: 45, sides: Left),");
    assert_eq!(only(&items, "walkable_ramp", v(256.0, 2128.0, -128.0), v(256.0, 2128.0, -128.0))["brushes"][0], 9);
}

#[test]
fn a_broken_brush_is_found() {
    let flat = format!("{CLEAN}Box(from: (0, 2000, 0), to: (100, 2100, 0)),");
    assert_eq!(only(&flat, "broken_brush", v(50.0, 2050.0, 0.0), v(50.0, 2050.0, 0.0))["brushes"][0], 9);
}

#[test]
fn spawns_and_destinations_in_solid_are_found() {
    let buried = v(2500.0, 0.0, -790.0);
    only(&format!("{CLEAN}Spawn(at: (2500, 0, -790)),"), "spawn_in_solid", buried, buried);
    only(
        &format!(r#"{CLEAN}Entity(class: "info_teleport_destination", name: "d", at: (2500, 0, -790)),"#),
        "destination_in_solid",
        buried,
        buried,
    );
    assert!(findings_in(&format!("{CLEAN}Spawn(at: (2500, 0, -768)),"), &[]).is_empty());
}

#[test]
fn a_teleport_with_no_target_is_found() {
    let items = format!(r#"{CLEAN}Teleport(from: (0, 2000, 0), to: (100, 2100, 100), target: "strat"),"#);
    let finding = only(&items, "teleport_without_target", v(50.0, 2050.0, 50.0), v(50.0, 2050.0, 50.0));
    assert!(finding["message"].as_str().unwrap().contains("`strat`"));
}

#[test]
fn missing_zones_are_found() {
    let start = v(-256.0, 0.0, 0.0);
    only(&CLEAN.replace("kind: End", "kind: Autobhop"), "missing_zone", start, start);
    only(
        &format!("{CLEAN}Zone(kind: Stage, number: 3, from: (2200, 0, -768), to: (2300, 99, -700)),"),
        "missing_zone",
        start,
        start,
    );
}

#[test]
fn a_fall_out_of_the_world_or_into_a_pit_is_found_where_the_net_is_missing() {
    let short_net = CLEAN.replace("(-9000, -9000, -1500)", "(-700, -9000, -1500)");
    only(&short_net, "uncaught_fall", v(-3000.0, -1000.0, -1700.0), v(-700.0, 1000.0, -1400.0));

    let floor = FLOOR.replace("-64)", "-1064)").replace(", 0))", ", -1000))");
    let pit = CLEAN.replace(
        "kind: Respawn, from: (-9000, -9000, -1500), to: (9000, 9000, -1200)",
        "kind: NoJump, from: (0, 0, 0), to: (9, 9, 9)",
    ) + &floor;
    assert_eq!(only(&pit, "uncaught_fall", v(-3000.0, -3000.0, -1000.0), v(4000.0, 3000.0, -1000.0))["brushes"][0], 9);
}

#[test]
fn the_number_of_cores_changes_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", map_text(&with_lip(1.0).replace("kind: Respawn", "kind: NoJump")));
    let on = |cores| {
        sandbox.command(&["check", "map.ron", "--json"]).env("RAYON_NUM_THREADS", cores).output().unwrap().stdout
    };
    assert!(on("1") == on("5") && on("1").len() > 500);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_seams_found_in_real_maps_cost_speed_in_sim() {
    let (sandbox, mut seams) = (Sandbox::new(), 0);
    for map in ["maps/surf_beginner.vmf", "maps/surf_tutorial_b2.vmf", "redsky/surf_wip_redsky.vmf"].map(corpus) {
        for seam in check(&sandbox, &map, &[]).iter().filter(|finding| finding["kind"] == "seam") {
            assert!(speed_kept(&sandbox, &map, seam, 0) < 0.995, "{seam}");
            seams += 1;
        }
    }
    println!("{seams} seams confirmed");
    assert!(seams > 0);
}

#[test]
fn a_zone_that_brushes_fill_is_found_and_one_that_sticks_out_is_not() {
    let with_top_at = |top: i32| {
        format!(
            "{CLEAN}Box(from: (0, 2000, 0), to: (400, 2400, 400)),
            Zone(kind: Checkpoint, number: 1, from: (100, 2100, 100), to: (300, 2300, {top})),"
        )
    };
    let centre = v(200.0, 2200.0, 240.0);
    assert_eq!(only(&with_top_at(380), "zone_in_solid", centre, centre)["brushes"][0], 9);
    assert!(findings_in(&with_top_at(401), &[]).is_empty());
}

fn count_of(kind: &str, items: &str, extra: &[&str]) -> usize {
    findings_in(items, extra).iter().filter(|finding| finding["kind"] == kind).count()
}

/// A 45° slope that rises by 256 along X, and runs level along Y between two values.
fn slope_between(from_y: i32, to_y: i32) -> String {
    let end = |y| format!("(0, {y}, 0), (256, {y}, 0), (256, {y}, 256)");
    format!("Brush(points: [{}, {}]),\n", end(from_y), end(to_y))
}

#[test]
fn a_strut_is_no_ramp_but_a_ramp_cut_into_slices_as_narrow_is() {
    let apart = [CLEAN, &slope_between(2000, 2064), &slope_between(2300, 2364)].concat();
    assert_eq!(count_of("walkable_ramp", &apart, &[]), 0);
    let joined = [CLEAN, &slope_between(2000, 2064), &slope_between(2064, 2128)].concat();
    assert_eq!(count_of("walkable_ramp", &joined, &[]), 2);
}

#[test]
fn a_fall_through_the_end_zone_needs_no_net() {
    let with_zone = |kind: &str| {
        format!(
            "Box(from: (-64, -64, -32), to: (64, 64, 0)), Zone(kind: Start, from: (-64, -64, 0), to: (64, 64, 128)),
            Box(from: (-900, -900, -1032), to: (900, 900, -1000)),
            Zone(kind: {kind}, from: (-900, -900, -600), to: (900, 900, -599)),"
        )
    };
    assert_eq!(count_of("uncaught_fall", &with_zone("End"), &[]), 0);
    assert_eq!(count_of("uncaught_fall", &with_zone("NoJump"), &[]), 1);
}

#[test]
fn a_zone_is_in_solid_only_if_no_gap_lets_a_player_touch_it() {
    let zone = "Zone(kind: NoJump, from: (100, 2100, 100), to: (1900, 3900, 1900)),";
    let is_reported = |solids: &str| count_of("zone_in_solid", &format!("{CLEAN}{zone}{solids}"), &[]) == 1;
    let walls = |gap: i32| {
        format!(
            "Box(from: (0, 2000, 0), to: (777, 4000, 2000)), Box(from: ({}, 2000, 0), to: (2000, 4000, 2000)),",
            777 + gap
        )
    };
    let slabs = |gap: i32| {
        format!(
            "Box(from: (0, 2000, 0), to: (2000, 4000, 777)), Box(from: (0, 2000, {}), to: (2000, 4000, 2000)),",
            777 + gap
        )
    };
    // A ducked player is 32 wide and 45 high.
    assert!(!is_reported(&walls(33)) && is_reported(&walls(31)));
    assert!(!is_reported(&slabs(46)) && is_reported(&slabs(44)));
    assert!(!is_reported(r#"Entity(class: "func_door", items: [Box(from: (0, 2000, 0), to: (2000, 4000, 2000))]),"#));
}

#[test]
fn a_flat_zone_on_a_floor_can_be_touched() {
    let flat = "Zone(kind: NoJump, from: (-300, -50, 0), to: (-200, 50, 0)),";
    assert_eq!(count_of("zone_in_solid", &format!("{CLEAN}{flat}"), &[]), 0);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn surf_beginner_has_no_zone_in_solid_and_its_wooden_struts_are_no_ramps() {
    let findings =
        check(&Sandbox::new(), &corpus("maps/surf_beginner.vmf"), &["--zones", &corpus("zones/surf_beginner.json")]);
    // Brush 7023 is a concrete slope, 512 wide.
    assert!(findings.len() == 1 && findings[0]["brushes"][0] == 7023, "{findings:#?}");
}

#[test]
fn the_players_size_comes_from_the_flags_and_from_the_map() {
    let low_roof = format!(
        r#"{CLEAN}Box(from: (2400, -99, -702), to: (2600, 99, -690)),
        Entity(class: "info_teleport_destination", name: "d", at: (2500, 0, -768)),"#
    );
    // The roof is 66 above the floor.
    assert_eq!(count_of("destination_in_solid", &low_roof, &[]), 0);
    assert_eq!(count_of("destination_in_solid", &low_roof, &["--set", "sv_hull_height=72"]), 1);
    let sandbox = Sandbox::new();
    sandbox.write("tall.ron", format!(r#"(version: 1, cvars: {{"sv_hull_height": 72}}, items: [{low_roof}])"#));
    assert_eq!(check(&sandbox, "tall.ron", &[])[0]["kind"], "destination_in_solid");
}

#[test]
fn a_seam_is_found_for_a_player_of_any_width_and_on_a_map_that_turns_the_ramp_fix_on() {
    for width in ["sv_hull_width=16", "sv_hull_width=64"] {
        assert_eq!(count_of("seam", &with_lip(1.0), &["--set", width]), 1, "{width}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("map.ron", format!(r#"(version: 1, cvars: {{"sv_ramp_fix": 1}}, items: [{}])"#, with_lip(1.0)));
    assert_eq!(check(&sandbox, "map.ron", &[])[0]["kind"], "seam");
}

#[test]
fn teleports_that_miss_one_target_are_one_finding() {
    let teleport = |y: i32, target: &str| {
        format!("Teleport(from: (0, {y}, 0), to: (100, {}, 100), target: {target:?}),\n", y + 100)
    };
    let items =
        [CLEAN, &teleport(2000, "strat"), &teleport(3000, "STRAT"), &teleport(4000, "strat"), &teleport(5000, "ned")]
            .concat();
    let brushes =
        |extra: &[&str]| findings_in(&items, extra).iter().map(|finding| finding["brushes"].clone()).collect::<Value>();
    assert_eq!(brushes(&[]), serde_json::json!([[12], [9, 10, 11]]));
    assert_eq!(brushes(&["--region", "0,3900,0,100,4200,100"]), serde_json::json!([[11]]));
}
