//! Each branch of the slide.

use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::collision::Vec3;
use wishdir::{Buttons, Event};

const WALL_AHEAD: &str = "Box(from: (100, -5000, -5000), to: (200, 5000, 5000)),";
const NO_GRAVITY: &str = "sv_gravity=0";

#[test]
fn a_player_deep_in_solid_is_stuck_and_loses_their_velocity() {
    for cvars in ["sv_ramp_fix=0", "sv_ramp_fix=1"] {
        let mut ride = Ride::flying(WALL_AHEAD, cvars, v(150.0, 0.0, 0.0), v(500.0, 500.0, 0.0));
        assert_eq!((ride.wait(1).origin, ride.speed()), (v(150.0, 0.0, 0.0), 0.0));
    }
}

#[test]
fn a_player_put_exactly_on_the_floor_is_nudged_up_and_keeps_their_speed() {
    let mut ride = Ride::flying(FLOOR, "sv_friction=0", Vec3::ZERO, v(400.0, 0.0, 0.0));
    assert_eq!((ride.wait(1).origin.z, ride.speed()), (1.0 / 32.0, 400.0));
}

#[test]
fn two_ramps_in_a_v_leave_the_way_along_their_crease() {
    let ramps = "Ramp(at: (-1000, -200, 0), length: 9000, height: 1000, angle: 60, sides: Left),
                 Ramp(at: (-1000, 200, 0), length: 9000, height: 1000, angle: 60, sides: Right),";
    let mut ride = Ride::flying(ramps, "", v(0.0, 10.0, -200.0), v(500.0, 0.0, 0.0));
    ride.wait(200);
    assert_near(ride.velocity.x, 500.0, 0.01);
    assert_near(ride.origin.y, 0.0, 0.1);
    // The hull's sides rest on the ramps, 184 in from each ridge.
    assert_near(ride.origin.z, -184.0 * 60_f32.to_radians().tan(), 0.2);
    assert!(ride.ticks_of("land").is_empty());
}

#[test]
fn three_ramps_in_a_pit_stop_the_player_dead() {
    let pit = "Group(copies: 3, step_yaw: 120, items: [Ramp(at: (-1000, -200, 0), length: 2000, height: 1000, angle: 60, sides: Left)]),";
    let mut ride = Ride::flying(pit, "", v(3.0, 5.0, -100.0), Vec3::ZERO);
    let resting = ride.wait(200).origin;
    // All that is left is the half of gravity that follows the slide.
    assert_eq!((ride.wait(20).velocity, ride.on_ground()), (v(0.0, 0.0, -6.0), false));
    assert!(ride.origin.abs_diff_eq(resting, 0.1));
}

#[test]
fn a_slide_that_would_turn_the_runner_back_stops_them() {
    // The wall turns the runner by 60°, and the second wall would turn them 60° more, to face back.
    let walls = "Group(at: (100, 0, 0), yaw: 60, items: [Box(from: (-400, -50, 0), to: (400, 0, 200))]),
                 Group(at: (130, 52, 0), yaw: 120, items: [Box(from: (-400, -50, 0), to: (400, 0, 200))]),";
    let mut ride = Ride::flying(
        &format!("{FLOOR}{walls}"),
        "sv_friction=0 sv_tick_interval=0.1",
        v(0.0, 0.0, 1.0 / 32.0),
        v(3000.0, 0.0, 0.0),
    );
    ride.wait(1);
    assert_eq!(ride.simulation.report().contacts.len(), 2);
    assert_eq!(ride.velocity, Vec3::ZERO);
}

#[test]
fn sv_bounce_throws_back_only_a_player_with_little_grip() {
    let cvars = "sv_gravity=0 sv_bounce=1";
    // Rising slowly gives a grip of 0.25, so the overbounce is 1.75.
    assert_near(Ride::flying(WALL_AHEAD, cvars, Vec3::ZERO, v(400.0, 0.0, 50.0)).wait(30).velocity.x, -300.0, 1e-3);
    assert_eq!(Ride::flying(WALL_AHEAD, cvars, Vec3::ZERO, v(400.0, 0.0, -50.0)).wait(30).velocity.x, 0.0);
}

#[test]
fn a_slam_is_reported_by_how_much_speed_it_cost() {
    for (speed, expected) in [(570.0, None), (590.0, Some(0.85)), (1170.0, Some(1.0))] {
        let mut ride = Ride::flying(WALL_AHEAD, NO_GRAVITY, Vec3::ZERO, v(speed, 0.0, 0.0));
        let slam = ride
            .wait(30)
            .events
            .iter()
            .find_map(|(_, event)| if let Event::Slam { strength } = event { Some(*strength) } else { None });
        assert_eq!(slam, expected);
        assert_near(ride.origin.x, 84.0 - 1.0 / 32.0, 1e-4);
    }
}

#[test]
fn holding_into_a_ramp_keeps_the_player_on_it_and_letting_go_does_not() {
    let ramp = "Ramp(at: (-100, 0, 0), length: 9000, height: 512, angle: 55),";
    let start = || Ride::flying(ramp, "", v(0.0, 200.0, -250.0), v(800.0, 0.0, 0.0));
    let mut holding = start();
    assert!(holding.hold(150, Buttons::RIGHT).origin.z > -300.0);
    assert!(holding.ticks_of("ramp").len() > 130 && holding.ticks_of("land").is_empty());
    assert_near(holding.velocity.x, 800.0, 0.01);
    assert!(start().wait(150).origin.z < -600.0);
}

#[test]
fn a_lip_of_up_to_four_is_ridden_over_and_a_higher_one_is_a_wall() {
    let speed_after = |lip: f32, cvars| {
        let raised = lip / 60_f32.to_radians().cos();
        let ramps = format!(
            "Ramp(at: (0, 0, 0), length: 1000, height: 1000, angle: 60), Ramp(at: (1000, 0, {raised}), length: 2000, height: 1000, angle: 60),"
        );
        Ride::flying(&ramps, cvars, v(100.0, 305.0, -500.0), v(1000.0, 0.0, 0.0)).hold(100, Buttons::RIGHT).velocity.x
    };
    for lip in [0.1, 1.0, 3.9] {
        assert_near(speed_after(lip, ""), 1000.0, 0.01);
        assert_eq!(speed_after(lip, "sv_ramp_fix=0"), 0.0);
    }
    assert_eq!(speed_after(4.2, ""), 0.0);
}
