//! Which entities stop the player.

use super::{AHEAD, at_start, entity};
use crate::support::{Ride, assert_near, v};
use wishdir::Buttons;
use wishdir::movement::{Mode, WaterLevel};

fn blocks(class: &str, keys: &str, inputs: &str) -> bool {
    let items = entity(class, &format!("targetname=it|{keys}"), "", AHEAD) + &at_start(inputs);
    Ride::standing(&items, "").hold(80, Buttons::FORWARD).origin.x < 84.0
}

#[test]
fn walls_details_and_breakables_are_solid_and_illusions_are_not() {
    for class in
        ["func_detail", "func_wall", "func_breakable", "func_physbox", "func_button", "func_conveyor", "prop_dynamic"]
    {
        assert!(blocks(class, "", ""), "{class}");
        assert!(!blocks(class, "", "it,Kill"), "{class}");
    }
    assert!(
        !blocks("func_illusionary", "", "")
            && !blocks("func_buyzone", "", "")
            && !blocks("func_conveyor", "spawnflags=2", "")
    );
    assert!(!blocks("func_breakable", "", "it,Break") && !blocks("func_physbox", "", "it,Break"));
}

#[test]
fn monitors_are_solid_and_classes_that_css_lacks_are_not() {
    assert!(["func_monitor", "func_reflective_glass", "func_lod"].iter().all(|class| blocks(class, "", "")));
    assert!(!blocks("func_monitor", "", "it,Disable"));
    assert!(!["func_respawnroom", "func_nobuild", "func_novelty"].iter().any(|class| blocks(class, "", "")));
    assert!(
        !blocks("func_physbox", "notsolid=1", "") && blocks("prop_dynamic", "spawnflags=256", "it,EnableCollision")
    );
}

#[test]
fn a_func_brush_is_solid_by_its_solidity() {
    let cases = [
        ("Solidity=0", "", true),
        ("Solidity=0", "it,Disable", false),
        ("StartDisabled=1", "", false),
        ("StartDisabled=1", "it,Enable", true),
        ("", "it,Toggle", false),
        ("Solidity=1", "", false),
        ("Solidity=2", "it,Disable", true),
    ];
    for (keys, inputs, expected) in cases {
        assert_eq!(blocks("func_brush", keys, inputs), expected, "{keys} {inputs}");
    }
}

#[test]
fn a_toggle_wall_is_solid_while_on() {
    let cases =
        [("", "", true), ("spawnflags=1", "", false), ("spawnflags=1", "it,Toggle", true), ("", "it,Toggle", false)];
    for (keys, inputs, expected) in cases {
        assert_eq!(blocks("func_wall_toggle", keys, inputs), expected, "{keys} {inputs}");
    }
}

#[test]
fn movers_are_solid_unless_flagged() {
    for (class, flag) in [
        ("func_door", 4),
        ("func_door", 8),
        ("func_door_rotating", 8),
        ("func_rotating", 64),
        ("func_movelinear", 8),
        ("func_tracktrain", 8),
        ("func_tanktrain", 8),
        ("func_rot_button", 1),
        ("prop_dynamic", 256),
    ] {
        assert!(blocks(class, "", "") && !blocks(class, &format!("spawnflags={flag}"), ""), "{class}");
    }
}

#[test]
fn a_conveyor_carries_the_player_and_lends_its_speed_when_they_leave() {
    let belt =
        entity("func_conveyor", "speed=200|movedir=0 90 0", "", "Box(from: (-50, -50, 100), to: (50, 200, 110))");
    let mut ride = Ride::flying(&belt, "", v(0.0, 0.0, 110.031_25), v(0.0, 0.0, 0.0));
    // The first tick finds the ground, and each one after moves 200 × 0.015.
    assert_near(ride.wait(11).origin.y, 30.0, 1e-3);
    assert_eq!(ride.speed(), 0.0);
    ride.hold_until(Buttons::NONE, |ride| !ride.on_ground());
    assert_near(ride.wait(1).velocity.y, 200.0 * 1.0075, 1e-3);
}

#[test]
fn water_and_ladder_entities_have_their_contents() {
    for class in ["func_water", "func_water_analog"] {
        let mut ride = Ride::standing(&entity(class, "", "", AHEAD), "");
        ride.hold_until(Buttons::FORWARD, |ride| ride.origin.x > 120.0);
        assert_eq!(ride.water_level, WaterLevel::Eyes);
    }
    let mut ride = Ride::standing(&entity("func_ladder", "", "", AHEAD), "");
    assert_eq!(ride.hold(40, Buttons::FORWARD).mode, Mode::Ladder { normal: v(-1.0, 0.0, 0.0) });
}
