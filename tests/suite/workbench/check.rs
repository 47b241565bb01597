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
