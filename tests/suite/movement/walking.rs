//! On the ground: stairs, slopes, walls and stopping.

use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::Buttons;
use wishdir::collision::{Neighbourhood, Vec3};

/// Twelve steps of 16 up along +X from x = 100, a landing, and a wall along their left side.
const STAIRS: &str = "Group(copies: 12, step: (32, 0, 16), items: [Box(from: (100, -200, 0), to: (1000, 64, 16))]),
                      Box(from: (-2000, 64, 0), to: (2000, 100, 1000)),";

fn stair_height_under(x: f32) -> f32 {
    (((x + 16.0 - 100.0) / 32.0).ceil()).clamp(0.0, 12.0) * 16.0
}

#[test]
fn hopping_up_and_down_stairs_while_pushing_into_the_wall_never_sinks_or_sticks() {
    for (cvars, into_wall) in [("", 10.0), ("", 30.0), ("sv_ramp_fix=0", 20.0), ("sv_tick_interval=0.01", 20.0)] {
        let mut ride = Ride::standing(STAIRS, cvars);
        for (yaw, push, goal) in
            [(into_wall, Buttons::LEFT, 520.0..900.0), (180.0 - into_wall, Buttons::RIGHT, -900.0..0.0)]
        {
            ride.view.yaw = yaw;
            ride.hold_until(Buttons::FORWARD | Buttons::JUMP | push, |ride| {
                assert!(ride.origin.z > stair_height_under(ride.origin.x), "sank at {}", ride.origin);
                assert!(!ride.simulation.scene(&mut Neighbourhood::default()).is_blocked(ride.hull(), ride.origin));
                goal.contains(&ride.origin.x)
            });
        }
        assert!(ride.ticks_of("wall").len() > 20);
    }
}

#[test]
fn stairs_are_run_up_and_down_at_full_speed_without_leaving_the_ground() {
    let mut ride = Ride::standing(STAIRS, "");
    ride.hold_until(Buttons::FORWARD, |ride| ride.origin.x > 520.0);
    assert_near(ride.origin.z, 192.0 + 1.0 / 32.0, 1e-3);
    assert_near(ride.speed(), 260.0, 0.01);
    ride.hold_until(Buttons::BACK, |ride| ride.origin.x < 0.0);
    assert!(ride.ticks_of("land").is_empty() && ride.on_ground());
}

#[test]
fn a_step_of_18_is_climbed_and_one_of_19_is_not() {
    for (height, climbs) in [(18, true), (19, false)] {
        let mut ride = Ride::standing(&format!("Box(from: (100, -200, 0), to: (1000, 200, {height})),"), "");
        assert_eq!(ride.hold(100, Buttons::FORWARD).origin.x > 100.0, climbs);
    }
}

#[test]
fn touching_a_wall_in_the_air_is_no_landing_and_allows_no_jump() {
    let wall = format!("{FLOOR}Box(from: (20, -500, 0), to: (100, 500, 5000)),");
    let mut ride =
        Ride::flying(&wall, "sv_coyote_ticks=10 sv_jump_buffer_ticks=10", v(0.0, 0.0, 3000.0), v(300.0, 0.0, 0.0));
    for tick in 1..=100_u8 {
        ride.hold(1, if tick % 2 == 0 { Buttons::FORWARD | Buttons::JUMP } else { Buttons::FORWARD });
        assert!(!ride.on_ground());
        assert_near(ride.velocity.z, -12.0 * f32::from(tick), 1e-3);
    }
    assert!(ride.ticks_of("wall").len() > 90 && ride.ticks_of("jump").is_empty());
}

#[test]
fn with_no_keys_held_the_player_stops_dead() {
    let mut ride = Ride::standing("", "");
    let resting = ride.hold(100, Buttons::FORWARD).wait(50).origin;
    assert_eq!((ride.wait(100).origin, ride.velocity), (resting, Vec3::ZERO));
}

#[test]
fn the_player_stays_put_on_a_walkable_slope_and_slides_off_a_steeper_one() {
    let dropped_on = |angle: f32| {
        let slope = format!("Ramp(at: (-500, 0, 0), length: 1000, height: 4000, angle: {angle}),");
        let mut ride = Ride::flying(&slope, "", v(0.0, 216.0, -200.0 * angle.to_radians().tan() + 1.0), Vec3::ZERO);
        (ride.wait(60).origin, ride.wait(100).origin, ride.on_ground())
    };
    for angle in [10.0, 30.0, 45.5] {
        let (early, late, on_ground) = dropped_on(angle);
        assert!(on_ground && early == late, "{angle}°");
    }
    let (early, late, on_ground) = dropped_on(45.7);
    assert!(!on_ground && late.z < early.z - 100.0);
}

#[test]
fn a_floor_at_the_foot_of_a_ramp_is_found_by_a_quarter_of_the_hull() {
    let ramp = format!("{FLOOR}Ramp(at: (-500, 0, 100), length: 1000, height: 100, angle: 60),");
    // The hull's side rests on the ramp 1 above the floor.
    let y = 99.0 / 60_f32.to_radians().tan() + 16.05;
    assert!(Ride::flying(&ramp, "", v(0.0, y, 1.0), Vec3::ZERO).wait(1).on_ground());
}
