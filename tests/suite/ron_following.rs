//! RON items that follow a ramp: by a flight, by `after` and `offset`, and in a mirror.

use crate::support::{Ride, Sandbox, assert_near, level_of, map_text, v};
use wishdir::Buttons;
use wishdir::collision::{Bounds, Vec3};
use wishdir::map::native::{Layout, lay_out};

/// Riders leave it at (1000, 57.735, -100): a third of the way down a face that is 300 high and 173.2 wide.
const RUNWAY: &str = "Ramp(at: (0, 0, 0), length: 1000, height: 300, angle: 60, sides: Left, speed: 1000),";
/// Its ridge ends at (0, 1000, 0), heading along Y.
const NORTHWARD: &str = "Ramp(name: \"north\", at: (0, 0, 0), yaw: 90, length: 1000, height: 300),";

fn layout_of(items: &str) -> Layout {
    lay_out(&map_text(items)).unwrap()
}

fn bounds_of_last_part(items: &str) -> Bounds {
    level_of(items).world().parts().last().unwrap().shape.bounds()
}

#[track_caller]
fn assert_at(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 0.05), "{actual} is not {expected}");
}

#[test]
fn a_ramp_with_a_flight_lies_where_the_rule_says() {
    let layout = layout_of(&format!("{RUNWAY} Ramp(flight: 1, length: 2000)"));
    let ramp = &layout.ramps[1];
    // After a second the rider is at (2000, 57.735, -500), and falls at atan(800 / 1000) = 38.66°.
    assert_near(ramp.start.pitch, 38.66 - 12.0, 0.01);
    let (sin, cos) = 26.66_f32.to_radians().sin_cos();
    assert_at(ramp.start.ridge, v(2000.0 - 200.0 * cos, 0.0, -500.0 + 200.0 * sin + 100.0));
    assert_near(ramp.end.pitch, 0.0, 1e-3);
}

#[test]
fn a_rider_who_leaves_at_the_rules_speed_lands_after_that_flight_and_keeps_their_speed() {
    let level = level_of(&format!("{RUNWAY} Ramp(flight: 1.2, length: 2000)"));
    // The hull touches the face with its edge, 16 from its middle.
    let mut ride = Ride::on(level, "", v(1020.0, 57.735 + 16.0, -100.0), v(1000.0, 0.0, 0.0));
    let ticks = ride.hold_until(Buttons::NONE, |ride| !ride.ticks_of("ramp").is_empty());
    assert_near(f64::from(ticks) * 0.015, 1.2, 0.1);
    let falling = 800.0 * 0.015 * ticks as f32;
    assert!(ride.simulation.player().velocity.length() > 0.98 * 1000_f32.hypot(falling));
}

#[test]
fn without_a_speed_riders_have_what_the_drop_from_the_start_gives() {
    let items = "Zone(kind: Start, from: (-100, -100, 0), to: (0, 100, 100)),
        Ramp(at: (0, 0, -500), length: 1000, height: 300),";
    // They ride 600 under the start's floor, and their run-up is worth 64 more.
    assert_near(layout_of(items).ramps[0].speed_at_end(), (2.0 * 800.0 * 0.9 * 664.0_f32).sqrt(), 0.01);
    let on_the_moon = lay_out(&format!("(version: 1, cvars: (sv_gravity: 200), items: [{items}])")).unwrap();
    assert_near(on_the_moon.ramps[0].speed_at_end(), (2.0 * 200.0 * 0.9 * 664.0_f32).sqrt(), 0.01);
}

#[test]
fn a_booster_that_follows_the_ramp_lengthens_the_flight() {
    let booster =
        "Group(offset: (32, 0, 0), items: [Booster(from: (0, -300, -300), to: (64, 300, 0), velocity: (500, 0, 0))]),";
    let layout = layout_of(&format!("{RUNWAY} {booster} Ramp(flight: 1, length: 2000, pitch: 0)"));
    assert_at(layout.ramps[1].start.ridge, v(1000.0 + 1500.0 - 300.0, 0.0, -400.0));
}

#[test]
fn a_flight_to_another_yaw_is_an_arc() {
    // A quarter circle of length 1,000 has a radius of 636.62. The ridge lies 57.735 to the right of the landing.
    let layout = layout_of(&format!("{RUNWAY} Ramp(flight: 1, length: 2000, yaw: 90, pitch: 0)"));
    assert_at(layout.ramps[1].start.ridge, v(1000.0 + 636.62 + 57.735, 57.735 + 636.62 - 200.0, -400.0));
}

#[test]
fn boxes_groups_and_triggers_move_and_turn_with_the_ramp_that_they_follow() {
    let corners = "from: (0, 0, 0), to: (100, 10, 1)";
    let items = [
        format!("Box(offset: (50, 20, -5), {corners})"),
        format!(
            "Ramp(at: (9000, 0, 0), length: 10, height: 10), Box(after: \"north\", offset: (50, 20, -5), {corners})"
        ),
        format!("Group(offset: (50, 20, -5), items: [Box({corners})])"),
        format!("Teleport(offset: (50, 20, -5), {corners}, target: \"start\")"),
        format!("Booster(offset: (50, 20, -5), {corners}, velocity: (1, 0, 0))"),
        format!("Hint(offset: (50, 20, -5), {corners}, text: \"hello\")"),
    ];
    let zone = level_of(&format!("{NORTHWARD} Zone(kind: End, offset: (50, 20, -5), {corners})")).zones()[0].bounds;
    for bounds in items.map(|item| bounds_of_last_part(&format!("{NORTHWARD} {item}"))).into_iter().chain([zone]) {
        assert_at(bounds.min, v(-30.0, 1050.0, -5.0));
        assert_at(bounds.max, v(-20.0, 1150.0, -4.0));
    }
}

#[test]
fn a_square_group_turns_only_by_right_angles() {
    let ramp = "Ramp(at: (0, 0, 0), yaw: 60, length: 1000, height: 300),";
    let bounds = bounds_of_last_part(&format!(
        "{ramp} Group(offset: (0, 0, 0), square: true, items: [Box(from: (0, 0, 0), to: (100, 10, 1))])"
    ));
    assert_at(bounds.min, v(490.0, 866.025, 0.0));
    assert_at(bounds.max, v(500.0, 966.025, 1.0));
}

#[test]
fn a_mirrored_group_is_the_mirror_image_of_its_items() {
    let items = "Ramp(at: (0, 100, 0), yaw: 20, length: 2000, height: 300, turn: 30, sides: Left, speed: 900),
        Ramp(flight: 0.5, length: 1000),
        Box(offset: (100, 200, -400), from: (0, 0, 0), to: (100, 50, 10)),
        Brush(planes: [((0,0,0),(10,0,0),(0,10,0)), ((0,0,0),(0,0,10),(10,0,0)), ((0,0,0),(0,10,0),(0,0,10)), ((10,0,0),(0,0,10),(0,10,0))]),
        Spawn(at: (5, 60, 500), yaw: 40),";
    let plain = level_of(items);
    let mirrored = level_of(&format!("Group(mirror: true, items: [{items}])"));
    assert!(plain.map().warnings.is_empty() && mirrored.map().warnings.is_empty());
    assert_eq!(plain.world().parts().len(), mirrored.world().parts().len());
    let flip = v(1.0, -1.0, 1.0);
    for (part, image) in plain.world().parts().iter().zip(mirrored.world().parts()) {
        let expected = Bounds::between(part.shape.bounds().min * flip, part.shape.bounds().max * flip);
        assert_at(image.shape.bounds().min, expected.min);
        assert_at(image.shape.bounds().max, expected.max);
    }
    assert_eq!((mirrored.spawn().origin.y, mirrored.spawn().view.yaw), (-60.0, -40.0));
}

#[test]
fn info_names_the_author() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.ron", format!("(version: 1, author: \"Åsa\", items: [{RUNWAY}])"));
    assert_eq!(sandbox.run(&["info", "mine.ron", "--json"]).succeeded().json()["author"], "Åsa");
}

#[test]
fn a_flight_or_an_anchor_that_cannot_be_is_refused_with_its_line() {
    let uphill = "Ramp(at: (0, 0, 0), length: 2000, height: 300, pitch: -30),";
    let cases = [
        (RUNWAY, "Ramp(flight: 1, at: (0, 0, 0), length: 9, height: 9)", "no `at` or `offset`"),
        (RUNWAY, "Ramp(flight: 1, offset: (0, 0, 0), length: 9)", "no `at` or `offset`"),
        (RUNWAY, "Ramp(flight: 0, length: 900)", "from 0.1 to 10 seconds"),
        (RUNWAY, "Ramp(length: 900, speed: -5)", "`speed` must be above 0"),
        (uphill, "Ramp(flight: 1, length: 900)", "no rider can climb"),
        ("", "Ramp(flight: 1, length: 900, height: 300)", "the first ramp needs `at`"),
        ("", "Box(offset: (1, 0, 0), from: (0, 0, 0), to: (1, 1, 1))", "no ramp above"),
        (NORTHWARD, "Group(after: \"nroth\", items: [])", "did you mean `north`"),
    ];
    let sandbox = Sandbox::new();
    for (before, item, words) in cases {
        sandbox.write("bad.ron", map_text(&format!("{before}\n{item}")));
        sandbox.run(&["info", "bad.ron"]).refused(&[words, "bad.ron:2"]);
    }
}

#[test]
fn a_shapes_line_is_found_past_nested_comments_and_raw_text() {
    let items = "/* Box( /* Ramp( */ Box( */\nHint(from: (0, 0, 0), to: (1, 1, 1), text: r#\"\" Box( \"#),\nBox(from: (0, 0, 0), to: (1, 1, 1))";
    assert_eq!(level_of(items).world().parts().iter().map(|part| part.id).collect::<Vec<_>>(), [2, 3]);
}
