//! Ducking and standing up.

use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::Buttons;
use wishdir::collision::Vec3;

#[test]
fn on_the_ground_ducking_takes_0_4_seconds_and_standing_0_2() {
    let mut ride = Ride::standing("", "");
    // The clock starts on the tick of the key: 0.4 / 0.015 rounds up to 27 more, and 0.2 / 0.015 to 14.
    assert_eq!(ride.hold_until(Buttons::DUCK, |ride| ride.ducked), 28);
    assert_eq!(ride.eye_height(), 47.0);
    assert_eq!(ride.hold_until(Buttons::NONE, |ride| !ride.ducked), 15);
    assert_eq!((ride.eye_height(), ride.origin.z), (64.0, 1.0 / 32.0));
}

#[test]
fn reversing_half_way_goes_back_from_where_the_eyes_are() {
    let mut ride = Ride::standing("", "sv_tick_interval=0.01");
    assert_near(ride.hold(21, Buttons::DUCK).eye_height(), 55.5, 0.01);
    assert_near(ride.wait(1).eye_height(), 55.5, 0.01);
    assert_near(ride.wait(10).eye_height(), 64.0, 0.01);
}

#[test]
fn in_the_air_ducking_is_instant_and_keeps_the_hulls_centre() {
    let mut ride = Ride::flying(FLOOR, "sv_gravity=0", v(0.0, 0.0, 100.0), Vec3::ZERO);
    assert_eq!((ride.hold(1, Buttons::DUCK).origin.z, ride.ducked), (108.5, true));
    assert_eq!((ride.wait(1).origin.z, ride.ducked), (100.0, false));
}

#[test]
fn a_ducked_player_is_slow_and_stays_ducked_under_a_low_roof() {
    let mut ride = Ride::standing("Box(from: (50, -100, 50), to: (300, 100, 100)),", "");
    assert_near(ride.hold(200, Buttons::DUCK | Buttons::FORWARD).speed(), 260.0 * 0.34, 0.01);
    assert!(ride.wait(100).ducked && ride.origin.x > 100.0);
    ride.hold_until(Buttons::FORWARD, |ride| !ride.ducked);
    assert!(ride.origin.x > 316.0);
}

#[test]
fn a_ducked_jump_wipes_out_the_first_half_of_gravity() {
    assert_near(Ride::standing("", "").hold(1, Buttons::DUCK | Buttons::JUMP).velocity.z, 301.993_38 - 12.0, 1e-3);
}
