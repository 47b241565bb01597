//! Jumping, hopping, and the leeway cvars.

use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::Buttons;
use wishdir::collision::Vec3;

#[test]
fn every_standing_jump_rises_equally_far_above_its_take_off() {
    let mut ride = Ride::standing("", "");
    for pause in [0, 0, 1, 0, 7, 0, 30, 0] {
        let take_off = ride.wait(pause).origin.z;
        ride.hold(1, Buttons::JUMP);
        let top = (0..30).map(|_| ride.wait(1).origin.z).fold(0.0, f32::max);
        assert_near(top - take_off, 54.75, 0.01);
        ride.hold_until(Buttons::NONE, |ride| ride.on_ground());
    }
}

#[test]
fn running_jumping_and_landing_keeps_the_run_going() {
    let mut ride = Ride::standing("", "");
    ride.hold(100, Buttons::FORWARD).hold(1, Buttons::FORWARD | Buttons::JUMP);
    for _ in 0..100 {
        assert_near(ride.hold(1, Buttons::FORWARD).speed(), 260.0, 0.01);
    }
    assert!(ride.on_ground() && ride.ticks_of("land").len() == 1);
}

#[test]
fn holding_jump_hops_without_friction_unless_auto_hop_is_off() {
    let hopping = |cvars| {
        Ride::flying(FLOOR, cvars, v(0.0, 0.0, 1.0 / 32.0), v(900.0, 0.0, 0.0)).hold(300, Buttons::JUMP).clone()
    };
    assert_eq!(hopping("").speed(), 900.0);
    assert_eq!(hopping("sv_autobunnyhopping=0").ticks_of("jump"), [1]);
}

#[test]
fn coyote_ticks_give_exactly_their_leeway() {
    let ledge = "Box(from: (-500, -500, -64), to: (0, 500, 0)),";
    for leeway in [0, 1, 5] {
        for late_by in 1..=7 {
            let mut ride =
                Ride::flying(ledge, &format!("sv_coyote_ticks={leeway}"), v(-200.0, 0.0, 1.0 / 32.0), Vec3::ZERO);
            ride.hold_until(Buttons::FORWARD, |ride| !ride.on_ground());
            ride.wait(late_by - 1).hold(1, Buttons::JUMP);
            assert_eq!(ride.velocity.z > 283.0, late_by <= leeway, "{late_by} late with a leeway of {leeway}");
        }
    }
}

#[test]
fn coyote_ticks_give_no_second_jump() {
    let mut ride = Ride::standing("", "sv_coyote_ticks=100");
    assert_eq!(ride.wait(5).hold(1, Buttons::JUMP).wait(30).hold(1, Buttons::JUMP).ticks_of("jump"), [6]);
}

#[test]
fn the_jump_buffer_gives_exactly_its_leeway() {
    // A drop of 100 comes within 2 of the floor on tick 33 (0.09 × 33² = 98.01), so a jump is in time on tick 34.
    for leeway in [0, 1, 5] {
        for early_by in 0..=7 {
            let cvars = format!("sv_autobunnyhopping=0 sv_jump_buffer_ticks={leeway}");
            let mut ride = Ride::flying(FLOOR, &cvars, v(0.0, 0.0, 100.0), Vec3::ZERO);
            let jumps = ride.wait(33 - early_by).hold(1, Buttons::JUMP).wait(20).ticks_of("jump");
            assert_eq!(
                jumps,
                if early_by <= leeway { vec![34] } else { vec![] },
                "{early_by} early with a leeway of {leeway}"
            );
        }
    }
}
