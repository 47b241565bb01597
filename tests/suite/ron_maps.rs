//! The RON map format.

use crate::support::{FLOOR, Ride, Sandbox, assert_near, level_of, map_text, v};
use wishdir::collision::{Bounds, Shape, Vec3};

fn bounds_of(items: &str) -> Vec<Bounds> {
    level_of(items).world().parts().iter().map(|part| part.shape.bounds()).collect()
}

#[test]
fn a_ramp_has_the_size_and_angle_that_it_states() {
    let level = level_of("Ramp(at: (0, 0, 0), yaw: 90, length: 1000, height: 400, angle: 60, sides: Left),");
    let Shape::Convex(ramp) = &level.world().parts()[0].shape else { panic!("a ramp is convex") };
    assert!(ramp.faces.iter().any(|face| face.normal.abs_diff_eq(v(-0.866_025, 0.0, 0.5), 1e-5)));
    assert!(
        ramp.bounds.min.abs_diff_eq(v(-230.94, 0.0, -400.0), 0.01)
            && ramp.bounds.max.abs_diff_eq(v(0.0, 1000.0, 0.0), 0.01)
    );
}

#[test]
fn a_curved_ramp_follows_its_arc_in_pieces_of_three_degrees() {
    // A quarter circle of radius 2,000.
    let pieces = bounds_of("Ramp(at: (0, 0, 0), length: 3141.6, height: 400, turn: 90, sides: Left),");
    assert_eq!(pieces.len(), 30);
    assert!(pieces[29].max.abs_diff_eq(v(2000.0, 2000.0, 0.0), 0.5));
    let scoop = bounds_of("Ramp(at: (0, 0, 0), length: 1047.2, height: 400, pitch: 30, bend: 30),");
    assert_near(scoop[9].min.z + 400.0, -2000.0 * (1.0 - 30_f32.to_radians().cos()), 0.5);
}

#[test]
fn groups_move_turn_and_copy_what_is_in_them() {
    let copies = bounds_of(
        "Group(at: (100, 0, 0), yaw: 90, copies: 3, step: (50, 0, 10), items: [Box(from: (0, 0, 0), to: (10, 20, 30))]),",
    );
    assert_eq!(copies[2], Bounds { min: v(80.0, 100.0, 20.0), max: v(100.0, 110.0, 50.0) });
}

#[test]
fn a_booster_adds_its_velocity_once_along_its_groups_heading() {
    let mut ride = Ride::flying(
        &format!(
            "{FLOOR}Group(yaw: 90, items: [Booster(from: (-900, -900, 0), to: (900, 900, 900), velocity: (400, 0, 0))]),"
        ),
        "",
        v(0.0, 0.0, 800.0),
        Vec3::ZERO,
    );
    assert_near(ride.wait(30).velocity.y, 400.0 * 1.0075, 0.01);
}

#[test]
fn a_mistake_is_refused_with_its_line_and_cause() {
    let cases = [
        ("Bx(from: (0,0,0), to: (1,1,1))", "`Bx`"),
        ("Box(from: (0,0,0), too: (1,1,1))", "`too`"),
        ("Box(from: (0,0,NaN), to: (1,1,1))", "NaN"),
        ("Box(from: (0,0,0), to: (1,1,1), colour: (255, 0, 0))", "from 0 to 1"),
        ("Ramp(at: (0,0,0), length: 100, height: 100, angle: 95)", "`angle`"),
        ("Ramp(at: (0,0,0), length: 100, height: 900, turn: 90)", "too tight"),
        ("Zone(kind: Stage, from: (0,0,0), to: (1,1,1))", "`number`"),
        ("Group(copies: 4000000000, items: [Group(copies: 4000000000, items: [])])", "limit"),
    ];
    let sandbox = Sandbox::new();
    for (item, cause) in cases {
        sandbox.write("bad.ron", map_text(&format!("// Box( in a comment\n{FLOOR}\n{item},\n")));
        sandbox.run(&["info", "bad.ron"]).refused(&["bad.ron:3", cause]);
    }
    sandbox.write("later.ron", "(version: 2, novelty: 1)");
    sandbox.run(&["info", "later.ron"]).refused(&["later.ron", "version 2"]);
}

#[test]
fn a_maps_cvars_apply_unless_the_user_has_set_them_and_a_bad_one_is_reported() {
    let sandbox = Sandbox::new();
    let level =
        wishdir::load_level(sandbox.write(
            "moon.ron",
            format!(r#"(version: 1, cvars: {{"sv_gravity": 100, "sv_gravty": 1}}, items: [{FLOOR}])"#),
        ))
        .unwrap();
    assert_near(Ride::on(level.clone(), "", v(0.0, 0.0, 99.0), Vec3::ZERO).wait(1).velocity.z, -1.5, 1e-5);
    assert_near(
        Ride::on(level.clone(), "sv_gravity=200", v(0.0, 0.0, 99.0), Vec3::ZERO).wait(1).velocity.z,
        -3.0,
        1e-5,
    );
    assert!(level.warnings().any(|warning| warning.contains("sv_gravty")));
}

#[test]
fn copies_of_long_text_are_refused_and_dense_wiring_and_a_far_spawn_are_survived() {
    let sandbox = Sandbox::new();
    let copies = |count: u32, item: &str| map_text(&format!("{FLOOR}Group(copies: {count}, items: [{item}]),"));
    sandbox
        .write("text.ron", copies(60_000, &format!(r#"Entity(class: "a", keys: {{"k": "{}"}})"#, "x".repeat(100_000))));
    sandbox.run(&["info", "text.ron"]).refused(&["text.ron", "limit"]);
    sandbox.write(
        "wired.ron",
        copies(5000, r#"Entity(class: "logic_relay", name: "a", outputs: [("OnSpawn", "a,Trigger,,9")])"#),
    );
    assert_eq!(sandbox.run(&["info", "wired.ron", "--json"]).succeeded().json()["entities"]["logic_relay"], 5000);
    sandbox.write("far.ron", copies(1, r#"Entity(class: "info_player_start", keys: {"origin": "1e30 0 0"})"#));
    assert!(sandbox.run(&["check", "far.ron"]).succeeded().stdout.contains("uncaught_fall"));
}

#[test]
fn a_maps_cvars_are_written_as_a_configs_are() {
    let sandbox = Sandbox::new();
    let open = |cvars: &str| {
        wishdir::load_level(sandbox.write("a.ron", format!("(version: 1, cvars: {cvars}, items: [{FLOOR}])")))
    };
    let wanted = [("sv_gravity", "100"), ("sv_ramp_fix", "0")].map(|(name, value)| (name.to_owned(), value.to_owned()));
    for cvars in ["(sv_gravity: 100.0, sv_ramp_fix: false)", r#"{"SV_Gravity": "100", "sv_ramp_fix": 0}"#] {
        assert_eq!(open(cvars).unwrap().map().cvars, wanted);
    }
    assert!(open("(sv_gravity: NaN)").err().unwrap().to_string().contains("NaN"));
}

#[test]
fn a_ramp_without_a_place_carries_on_from_another_and_info_says_where_each_ends() {
    let sandbox = Sandbox::new();
    let items = r#"Ramp(name: "first", at: (0, 0, 0), length: 1000, height: 400, pitch: 30, sides: Left),
        Ramp(length: 3141.6, pitch: 0, turn: 90),
        Group(at: (5, 5, 5), yaw: 45, items: [Ramp(offset: (100, 10, -50), length: 500)]),
        Ramp(after: "first", length: 1000),"#;
    sandbox.write("map.ron", map_text(items));
    let info = sandbox.run(&["info", "map.ron", "--json"]).succeeded().json();
    // 1,000 × cos 30° = 866, and then a quarter circle of radius 2,000.
    let ends = [
        (866.0, 0.0, -500.0, 0.0),
        (2866.0, 2000.0, -500.0, 90.0),
        (2856.0, 2600.0, -550.0, 90.0),
        (1732.0, 0.0, -1000.0, 0.0),
    ];
    for (index, (x, y, z, yaw)) in ends.into_iter().enumerate() {
        let end = Vec3::from_array(serde_json::from_value(info["ramps"][index]["end"].clone()).unwrap());
        assert!(end.abs_diff_eq(v(x, y, z), 0.5) && info["ramps"][index]["yaw"] == yaw, "{}", info["ramps"][index]);
    }
    assert!(
        sandbox
            .run(&["info", "map.ron"])
            .stdout
            .contains("line 1 (first) ends at 866.03,0,-500, with yaw 0 and pitch 30")
    );
    for (ramp, cause) in [
        (items.replace(r#"after: "first""#, r#"after: "frist""#), "did you mean `first`"),
        (items.replace("after:", "at: (0, 0, 0), after:"), "either `at` or `after`"),
        (items.replace("at: (0, 0, 0), ", ""), "the first ramp needs `at`"),
    ] {
        sandbox.write("map.ron", map_text(&ramp));
        sandbox.run(&["info", "map.ron"]).refused(&[cause]);
    }
}
