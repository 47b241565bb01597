//! Styles: which keys work in the air.

use super::server_zones::{level_with, zone};
use crate::support::{FAR_BOX, Ride, assert_near, rules_with, v};
use wishdir::Buttons;
use wishdir::runs::RecordKey;

const W: Buttons = Buttons::FORWARD;
const S: Buttons = Buttons::BACK;
const A: Buttons = Buttons::LEFT;
const D: Buttons = Buttons::RIGHT;

fn floating(style: &str, zones: &[String]) -> Ride {
    Ride::on(level_with("", zones), &format!("sv_gravity=0 sv_style={style}"), v(0.0, 0.0, 50.0), v(0.0, 0.0, 0.0))
}

/// Holds each set of keys for a tick, and gives the signs of the wish direction: X is forward, and Y is left.
fn wishes<const COUNT: usize>(ride: &mut Ride, keys: [Buttons; COUNT]) -> [[i8; 2]; COUNT] {
    keys.map(|keys| ride.hold(1, keys).simulation.report().wishdir.truncate().to_array().map(|part| part.round() as i8))
}

#[test]
fn sideways_has_no_strafe_keys_and_w_only_has_no_back_key_either() {
    assert_eq!(wishes(&mut floating("normal", &[]), [W | A, S, D]), [[1, 1], [-1, 0], [0, -1]]);
    assert_eq!(wishes(&mut floating("sideways", &[]), [W | A, S, D]), [[1, 0], [-1, 0], [0, 0]]);
    assert_eq!(wishes(&mut floating("W-Only", &[]), [W | A, S, D]), [[1, 0], [0, 0], [0, 0]]);
}

#[test]
fn the_first_side_or_diagonal_that_is_pressed_is_the_only_one_allowed() {
    assert_eq!(wishes(&mut floating("a_or_d", &[]), [W, W | D, A, D]), [[0, 0], [0, -1], [0, 0], [0, -1]]);
    assert_eq!(
        wishes(&mut floating("half_sideways", &[]), [W, W | A, S | D, W | D, S | A, A]),
        [[0, 0], [1, 1], [-1, -1], [0, 0], [0, 0], [0, 0]]
    );
}

#[test]
fn the_start_zone_frees_the_choice_and_a_freestyle_zone_the_keys() {
    assert_eq!(wishes(&mut floating("a_or_d", &[zone("start", -100, "")]), [D, A]), [[0, -1], [0, 1]]);
    assert_eq!(wishes(&mut floating("sideways", &[zone("freestyle", -100, "")]), [D]), [[0, -1]]);
}

#[test]
fn backwards_moves_only_while_the_view_is_against_the_velocity() {
    // The cosine of 143° is -0.799, and that of 144° is -0.809.
    let moves = |yaw| {
        let mut ride = Ride::flying(FAR_BOX, "sv_style=backwards", v(0.0, 0.0, 900.0), v(500.0, 0.0, 0.0));
        ride.view.yaw = yaw;
        ride.hold(1, D).velocity.y != 0.0 || ride.hold(1, A).velocity.y != 0.0
    };
    assert_eq!([0.0, 143.0, 144.0, 180.0].map(moves), [false, false, true, true]);
}

#[test]
fn backwards_leaves_air_control_to_a_player_who_is_no_faster_than_a_run() {
    let gain = |speed: f32| {
        Ride::flying(FAR_BOX, "sv_style=backwards", v(0.0, 0.0, 900.0), v(speed, 0.0, 0.0)).hold(1, A).velocity.y
    };
    assert_eq!([0.0, 260.0, 261.0].map(gain), [30.0, 30.0, 0.0]);
}

#[test]
fn key_rules_do_not_hold_on_the_ground_and_low_gravity_is_six_tenths() {
    assert_near(Ride::standing("", "sv_style=sideways").wait(1).hold(1, A).velocity.y, 19.5, 1e-3);
    let mut falling = Ride::flying(FAR_BOX, "sv_style=low_gravity", v(0.0, 0.0, 900.0), v(0.0, 0.0, 0.0));
    assert_near(falling.wait(10).velocity.z, -10.0 * 12.0 * 0.6, 1e-3);
}

#[test]
fn each_style_has_its_own_records() {
    let key = RecordKey::new(&level_with("", &[]), rules_with("sv_style=sideways"));
    assert_eq!(Vec::from_iter(key.cvars), [("sv_style".to_owned(), "sideways".to_owned())]);
    let error = wishdir::Rules::default().set("sv_style", "sidewys").unwrap_err().to_string();
    assert!(error.contains("did you mean `sideways`"), "{error}");
}
