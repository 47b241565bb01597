//! The values that can be worked out by hand.

use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::movement::clip_velocity;
use wishdir::{Buttons, Command, View};

fn in_the_air(cvars: &str, vx: f32, vz: f32) -> Ride {
    Ride::flying(FLOOR, cvars, v(0.0, 0.0, 2000.0), v(vx, 0.0, vz))
}

#[test]
fn a_fall_from_rest_is_an_exact_parabola() {
    let mut ride = in_the_air("", 0.0, 0.0);
    for n in 1..=100_u8 {
        let n = f32::from(n);
        assert_near(ride.wait(1).velocity.z, -12.0 * n, 1e-3);
        assert_near(2000.0 - ride.origin.z, 0.09 * n * n, 5e-3);
    }
}

#[test]
fn a_strafe_at_right_angles_adds_thirty_sideways() {
    assert_near(in_the_air("", 1000.0, 0.0).hold(1, Buttons::LEFT).speed(), 1000.0_f32.hypot(30.0), 1e-3);
}

#[test]
fn low_air_acceleration_limits_the_gain_and_rising_slowly_quarters_it() {
    assert_near(in_the_air("sv_airaccelerate=5", 1000.0, 0.0).hold(1, Buttons::LEFT).velocity.y, 19.5, 1e-4);
    assert_near(in_the_air("sv_airaccelerate=5", 1000.0, 100.0).wait(1).hold(1, Buttons::LEFT).velocity.y, 4.875, 1e-4);
}

#[test]
fn a_run_starts_at_19_5_and_tops_out_at_260() {
    let mut ride = Ride::standing("", "");
    assert_near(ride.hold(1, Buttons::FORWARD).speed(), 19.5, 1e-4);
    assert_near(ride.hold(200, Buttons::FORWARD).speed(), 260.0, 1e-3);
    assert_near(ride.hold(200, Buttons::FORWARD | Buttons::LEFT).speed(), 260.0, 1e-2);
    assert_near(ride.hold(200, Buttons::FORWARD | Buttons::WALK).speed(), 260.0 * 0.52, 1e-2);
}

#[test]
fn a_standing_jump_leaves_at_283_99_and_tops_out_at_54_75() {
    let mut ride = Ride::standing("", "");
    assert_near(ride.hold(1, Buttons::JUMP).velocity.z, 301.993_38 - 18.0, 1e-3);
    let top = (0..60).map(|_| ride.wait(1).origin.z).fold(0.0, f32::max);
    assert_near(top - 1.0 / 32.0, 54.75, 0.01);
}

#[test]
fn clipping_takes_off_the_part_that_goes_into_the_plane() {
    assert!(clip_velocity(v(0.0, 0.0, -100.0), v(0.0, 0.8, 0.6), 1.0).abs_diff_eq(v(0.0, 48.0, -64.0), 1e-4));
}

#[test]
fn the_velocity_limit_holds_on_each_axis_and_not_on_the_length() {
    let mut ride = Ride::flying(FLOOR, "", v(0.0, 0.0, 2000.0), v(5000.0, -5000.0, 0.0));
    assert_eq!(ride.wait(1).velocity.truncate().to_array(), [3500.0, -3500.0]);
}

#[test]
fn a_command_that_is_not_a_number_moves_nobody_to_nowhere() {
    let mut ride = Ride::standing("", "");
    let mut command = Command::new(View { pitch: f32::NAN, yaw: f32::INFINITY }, Buttons::NONE);
    command.forward_move = f32::NAN;
    ride.simulation.step(command);
    assert_eq!(ride.origin, v(0.0, 0.0, 1.0 / 32.0));
}

#[test]
fn noclip_flies_through_walls_at_five_times_the_top_speed_and_comes_to_rest() {
    let mut ride = Ride::standing("Box(from: (100, -500, 0), to: (200, 500, 500)),", "");
    ride.simulation.set_noclip(true);
    assert_near(ride.hold(100, Buttons::FORWARD).speed(), 1600.0, 0.01);
    assert!(ride.origin.x > 1000.0);
    assert_eq!(ride.wait(100).speed(), 0.0);
}
