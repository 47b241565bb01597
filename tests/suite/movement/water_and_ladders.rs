//! Swimming and climbing.

use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::Buttons;
use wishdir::collision::Vec3;
use wishdir::movement::{Mode, WaterLevel};

fn in_pool(liquid: &str, z: f32) -> Ride {
    let pool = format!("{FLOOR}Box(from: (-5000, -5000, 0), to: (5000, 5000, 2000), made_of: {liquid}),");
    Ride::flying(&pool, "sv_gravity=800", v(0.0, 0.0, z), Vec3::ZERO)
}

#[test]
fn the_water_level_is_measured_at_the_feet_the_waist_and_the_eyes() {
    for (z, level) in
        [(2000.5, WaterLevel::Dry), (1990.0, WaterLevel::Feet), (1960.0, WaterLevel::Waist), (1930.0, WaterLevel::Eyes)]
    {
        assert_eq!(in_pool("Water", z).wait(1).water_level, level);
    }
}

#[test]
fn a_swimmer_sinks_at_48_and_swims_at_208() {
    assert_near(in_pool("Water", 1500.0).wait(200).velocity.z, -60.0 * 0.8, 0.01);
    assert_near(in_pool("Water", 1500.0).hold(200, Buttons::FORWARD).velocity.x, 260.0 * 0.8, 0.01);
}

#[test]
fn the_jump_key_swims_up_and_slime_is_slower() {
    // The key sets the rise, and rising slowly leaves a quarter of the grip: friction takes 1.5%, and the wish adds 3.9.
    for (liquid, rise) in [("Water", 100.0), ("Slime", 80.0)] {
        assert_near(in_pool(liquid, 500.0).hold(5, Buttons::JUMP).velocity.z, rise * 0.985 + 3.9, 0.01);
    }
}

#[test]
fn a_swimmer_facing_a_low_ledge_climbs_out_and_a_high_wall_keeps_them_in() {
    for (top, gets_out) in [(210, true), (400, false)] {
        let pool = format!(
            "{FLOOR}Box(from: (-500, -500, 0), to: (100, 500, 200), made_of: Water), Box(from: (100, -500, 0), to: (900, 500, {top})),"
        );
        let mut ride = Ride::flying(&pool, "", v(0.0, 0.0, 150.0), Vec3::ZERO);
        assert_eq!(ride.hold(200, Buttons::FORWARD | Buttons::JUMP).origin.x > 100.0, gets_out);
    }
}

fn on_ladder() -> Ride {
    let mut ride = Ride::standing("Box(from: (20, -50, 0), to: (24, 50, 2000), made_of: Ladder),", "");
    ride.hold(40, Buttons::FORWARD);
    ride
}

#[test]
fn walking_into_a_ladder_climbs_it_at_200_and_no_keys_hang_still() {
    let mut ride = on_ladder();
    assert!(ride.velocity.abs_diff_eq(v(0.0, 0.0, 200.0), 1e-3));
    let hanging = ride.origin;
    assert_eq!(ride.wait(50).origin, hanging);
    ride.view.pitch = -45.0;
    assert_near(ride.hold(1, Buttons::FORWARD).velocity.z, 200.0 * 2_f32.sqrt(), 0.01);
}

#[test]
fn heading_into_a_ladder_at_a_slant_keeps_a_fifth_of_the_sideways_motion() {
    let mut ride = on_ladder();
    ride.view.yaw = 30.0;
    assert_near(ride.hold(1, Buttons::FORWARD).velocity.y, 200.0 * 0.5 * 0.2, 0.01);
}

#[test]
fn jumping_leaves_a_ladder_at_270() {
    let mut ride = on_ladder();
    assert_eq!((ride.hold(1, Buttons::JUMP).velocity, ride.mode), (v(-270.0, 0.0, -12.0), Mode::Walk));
}

#[test]
fn the_walk_key_does_not_lower_a_swimmers_lift() {
    // The wish is the walk's 135.2 forward and the full 260 up. One tick from rest adds 5 × 0.015 of a swimming walk.
    let gain = 5.0 * 0.015 * 0.8 * 135.2;
    let keys = Buttons::FORWARD | Buttons::JUMP | Buttons::WALK;
    assert_near(in_pool("Water", 500.0).hold(1, keys).velocity.x, gain * 135.2 / 135.2_f64.hypot(260.0), 1e-3);
}
