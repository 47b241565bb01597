//! Today's CS:S, the stock game and CS:GO: the cvars in which they differ from the defaults.

use super::recordings::{cases_in, simulate};
use crate::support::{FAR_BOX, Ride, Sandbox, assert_near, corpus, rows, rules_with, v};
use wishdir::Buttons;

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn captures_from_a_current_server_are_matched_in_position_and_velocity() {
    let cases = [cases_in("captures"), cases_in("more-captures")].concat();
    assert_eq!(cases.len(), 9 + 3);
    for folder in cases {
        let ours = rows(&simulate(&folder, &[]).0);
        let mut worst = [0.0_f32; 2];
        for real in rows(&std::fs::read_to_string(corpus(&format!("{folder}/expected.csv"))).unwrap()) {
            let ours = &ours[real.number("tick") as usize - 1];
            for (worst, columns) in worst.iter_mut().zip([["x", "y", "z"], ["vx", "vy", "vz"]]) {
                *worst = columns
                    .map(|column| (ours.number(column) - real.number(column)).abs())
                    .into_iter()
                    .fold(*worst, f32::max);
            }
            assert_eq!(ours.text("on_ground"), real.text("on_ground"), "{folder} at tick {}", real.text("tick"));
        }
        println!("{folder}: {} ticks, largest error {} in position and {} in velocity", ours.len(), worst[0], worst[1]);
        assert!(worst[0].max(worst[1]) <= 0.005, "{folder}: {worst:?}");
    }
}

#[test]
fn sv_clip_push_adds_a_little_speed_away_from_a_wall() {
    let wall = "Box(from: (20, -900, -900), to: (99, 900, 900)),";
    let mut ride = Ride::flying(wall, "sv_clip_push=0.03125", v(0.0, 0.0, 0.0), v(500.0, 100.0, 0.0));
    assert_eq!(ride.wait(1).velocity, v(-0.03125, 100.0, -12.0));
}

#[test]
fn stamina_weakens_a_second_jump() {
    let mut ride = Ride::standing("", "sv_stamina=1");
    ride.hold_until(Buttons::JUMP, |ride| ride.ticks_of("jump").len() == 2);
    let jumps = ride.ticks_of("jump");
    let stamina = 25_000.0 / 19.0 - 15.0 * (jumps[1] - jumps[0]) as f64;
    assert_near(ride.velocity.z, (301.993_377 - 6.0) * (1.0 - 0.000_19 * stamina) - 12.0, 1e-3);
}

#[test]
fn the_hop_cap_scales_the_whole_velocity_down_to_286() {
    let mut ride =
        Ride::flying(crate::support::FLOOR, "sv_enablebunnyhopping=0", v(0.0, 0.0, 1.0 / 32.0), v(600.0, 0.0, 0.0));
    // Half a tick of gravity is in the velocity by then.
    assert_near(ride.hold(1, Buttons::JUMP).speed(), 600.0 * 286.0 / 600.0_f64.hypot(6.0), 1e-3);
}

#[test]
fn csgos_hull_is_taller_and_an_air_duck_lifts_it_by_9() {
    const CSGO: &str = "sv_hull_height=72 sv_duck_hull_height=54 sv_duck_eye_height=46";
    let beam = "Box(from: (100, -99, 70), to: (120, 99, 99)),";
    assert_eq!(
        ["", CSGO].map(|cvars| Ride::standing(beam, cvars).hold(80, Buttons::FORWARD).origin.x > 120.0),
        [true, false]
    );
    let mut ride = Ride::flying(FAR_BOX, &format!("{CSGO} sv_gravity=0"), v(0.0, 0.0, 0.0), v(0.0, 0.0, 0.0));
    assert_eq!((ride.hold(1, Buttons::DUCK).origin.z, ride.eye_height()), (9.0, 46.0));
}

#[test]
fn the_duck_water_and_ladder_numbers_are_cvars() {
    let mut ducking = Ride::standing("", "sv_duck_time=0.1 sv_duck_speed_scale=0.5");
    assert!(ducking.hold(8, Buttons::DUCK).ducked);
    assert_near(ducking.hold(200, Buttons::DUCK | Buttons::FORWARD).speed(), 130.0, 0.01);
    let ladder = r#"Entity(class: "func_ladder", items: [Box(from: (17, -50, 0), to: (30, 50, 900))]),"#;
    let mut climbing = Ride::standing(ladder, "sv_ladder_speed=120 sv_ladder_jump_speed=500");
    assert_near(climbing.hold(10, Buttons::FORWARD).velocity.z, 120.0, 1e-3);
    assert_near(climbing.hold(1, Buttons::JUMP).velocity.x, -500.0, 1e-3);
    let pool = "Box(from: (-900, -900, -900), to: (900, 900, 900), made_of: Water),";
    let mut sinking =
        Ride::flying(pool, "sv_water_sink_speed=100 sv_swim_speed_scale=0.5", v(0.0, 0.0, 0.0), v(0.0, 0.0, 0.0));
    assert_near(sinking.wait(1).velocity.z, -5.0 * 50.0 * 0.015, 1e-4);
}

#[test]
fn a_tick_rate_is_another_way_to_give_the_interval() {
    assert_eq!(rules_with("sv_tickrate=102.4"), rules_with("sv_tick_interval=0.009765625"));
    assert_eq!(rules_with("sv_tickrate=100"), rules_with("sv_tick_interval=0.01"));
    let cvars =
        Sandbox::new().run(&["cvars", "--json", "--config", "csgo", "--set", "sv_tickrate=128"]).succeeded().json();
    let value = |name| &cvars.as_array().unwrap().iter().find(|cvar| cvar["name"] == name).unwrap()["value"];
    assert_eq!(["sv_tickrate", "sv_tick_interval", "sv_hull_height"].map(value), [128.0, 0.007_812_5, 72.0]);
}
