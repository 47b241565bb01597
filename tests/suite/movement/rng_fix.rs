//! With `sv_rng_fix 1`, where in a tick something falls no longer matters. Each test shows that it does without.

use crate::support::{FLOOR, Ride, assert_near, v};
use wishdir::Buttons;
use wishdir::collision::Vec3;

/// For 40 starts spread over a tick: how many come out well with the fix off, and with it on.
fn good_outcomes(is_good: impl Fn(&str, f32) -> bool) -> [usize; 2] {
    ["sv_rng_fix=0", "sv_rng_fix=1"]
        .map(|cvars| (0..40_u8).filter(|&start| is_good(cvars, f32::from(start) / 40.0)).count())
}

#[track_caller]
fn assert_fixed([off, on]: [usize; 2]) {
    assert!(off < 40 && on == 40, "{off} good without the fix, {on} with it");
}

const SLOPE: &str = "Ramp(at: (-5000, 0, 0), length: 10000, height: 2000, angle: 20),";

fn landing_speed(cvars: &str, phase: f32, sideways: f32) -> f32 {
    let mut ride = Ride::flying(SLOPE, cvars, v(0.0, 1000.0, -300.0 + phase * 12.0), v(0.0, sideways, -500.0));
    ride.hold_until(Buttons::NONE, |ride| ride.on_ground());
    ride.speed()
}

#[test]
fn landing_downhill_always_gains_speed() {
    assert_fixed(good_outcomes(|cvars, phase| landing_speed(cvars, phase, 200.0) > 300.0));
}

#[test]
fn landing_uphill_never_loses_speed() {
    assert_fixed(good_outcomes(|cvars, phase| landing_speed(cvars, phase, -400.0) > 399.9));
}

#[test]
fn a_landing_on_the_very_edge_of_a_ledge_is_a_landing() {
    let ledge = "Box(from: (-500, -500, -64), to: (0, 500, 0)),";
    // The hull meets the ledge a third of the way through the tick, and would end the tick 15 farther on.
    assert_fixed(good_outcomes(|cvars, phase| {
        Ride::flying(ledge, cvars, v(-5.0 + phase * 15.0, 0.0, 5.0), v(1000.0, 0.0, -1000.0)).wait(1).on_ground()
    }));
}

const FAR_AWAY: &str = r#"Entity(class: "info_target", name: "away", at: (0, 9000, 500)),"#;

#[test]
fn a_trigger_one_unit_thin_fires_at_3500() {
    let items = format!(r#"{FLOOR}{FAR_AWAY}Teleport(from: (500, -100, 0), to: (501, 100, 2000), target: "away"),"#);
    assert_fixed(good_outcomes(|cvars, phase| {
        Ride::flying(&items, cvars, v(phase * 52.5, 0.0, 900.0), v(3500.0, 0.0, 0.0)).wait(20).origin.y == 9000.0
    }));
}

#[test]
fn a_trigger_in_the_gap_under_a_landing_player_is_touched() {
    let items = format!(r#"{FLOOR}{FAR_AWAY}Teleport(from: (-100, -100, 0), to: (100, 100, 0.5), target: "away"),"#);
    assert_fixed(good_outcomes(|cvars, phase| {
        Ride::flying(&items, cvars, v(0.0, 0.0, 50.0 + phase * 4.0), Vec3::ZERO).hold(30, Buttons::JUMP).origin.y
            == 9000.0
    }));
}

#[test]
fn a_wall_behind_a_teleport_costs_no_speed() {
    let items = format!(
        r#"{FAR_AWAY}Box(from: (520, -100, 0), to: (600, 100, 2000)), Teleport(from: (500, -100, 0), to: (520, 100, 2000), target: "away"),"#
    );
    assert_fixed(good_outcomes(|cvars, phase| {
        Ride::flying(&items, cvars, v(phase * 45.0, 0.0, 900.0), v(3000.0, 0.0, 0.0)).wait(20).speed() == 3000.0
    }));
}

#[test]
fn a_hopper_who_meets_a_step_goes_up_it_and_keeps_their_speed() {
    let items = format!("{FLOOR}Box(from: (50, -100, 0), to: (5000, 100, 16)),");
    let keeps_speed = |cvars: &str, phase: f32| {
        let mut ride = Ride::flying(&items, cvars, v(phase * 15.0, 0.0, 12.0), v(1000.0, 0.0, 0.0));
        ride.hold(10, Buttons::JUMP).speed() == 1000.0 && ride.origin.z > 16.0
    };
    assert_fixed(good_outcomes(keeps_speed));
}

#[test]
fn an_uphill_landing_ends_just_above_the_slope_and_does_not_slide_along_it() {
    let mut ride = Ride::flying(SLOPE, "sv_rng_fix=1", v(0.0, 1000.0, -300.0), v(0.0, -2000.0, -500.0));
    ride.hold_until(Buttons::NONE, |ride| ride.on_ground());
    let contacts = &ride.simulation.report().contacts;
    assert_eq!((contacts.len(), ride.velocity), (1, v(0.0, -2000.0, 0.0)));
    assert!(ride.origin.abs_diff_eq(contacts[0].origin + v(0.0, 0.0, 0.1), 1e-4));
}

#[test]
fn a_step_stops_a_player_who_is_rising_and_so_does_one_with_a_trigger_on_it() {
    let x_after = |rise: f32, more: &str| {
        let items = format!("{FLOOR}Box(from: (500, -256, 0), to: (900, 256, 16)),{more}");
        Ride::flying(&items, "sv_rng_fix=1", v(470.0, 0.0, 8.0), v(1000.0, 0.0, rise)).wait(3).origin.x
    };
    let at_the_step = 500.0 - 16.0 - 1.0 / 32.0;
    assert_near(x_after(100.0, ""), at_the_step, 1e-3);
    assert!(x_after(0.0, "") > 510.0);
    let trigger = r#"Entity(class: "trigger_multiple", items: [Box(from: (500, -256, 16), to: (900, 256, 18))]),"#;
    assert_near(x_after(0.0, trigger), at_the_step, 1e-3);
}
