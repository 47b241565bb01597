//! From keys and mouse to ticks and the camera, at any frame rate.

use super::headless::{Game, TICK, Ticks, yard};
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use std::time::Duration;
use wishdir::client::platform::window::MouseEcho;
use wishdir::client::play::camera::Viewpoint;
use wishdir::client::play::meters::Meters;

/// 0.022 degrees at the default sensitivity of 3.
const DEGREES_A_COUNT: f32 = 0.066;

#[test]
fn the_same_keys_give_the_same_positions_at_30_60_and_240_frames_a_second_and_in_sim() {
    // Each stretch is 0.3 s: 20 ticks, and a whole number of frames at each rate. L turns left at 40 degrees a second.
    let (walk, hop) = (("forward", &[KeyCode::KeyW][..]), ("forward jump", &[KeyCode::KeyW, KeyCode::Space][..]));
    let (surf, turn) =
        (("right", &[KeyCode::KeyD][..]), ("right duck", &[KeyCode::KeyD, KeyCode::ControlLeft, KeyCode::KeyL][..]));
    let stretches = [walk, hop, walk, surf, surf, turn, surf, surf, surf];
    let sandbox = yard();
    let row = |(words, keys): &(&str, &[KeyCode])| {
        format!("20,{},{words}\n", f32::from(keys.contains(&KeyCode::KeyL)) * 40.0 * 0.015)
    };
    sandbox.write("keys.csv", format!("ticks,turn,keys\n{}", stretches.iter().map(row).collect::<String>()));
    let table = sandbox.run(&["sim", "yard.ron", "--input", "keys.csv"]).succeeded().stdout;
    assert!(table.contains("jump") && table.contains("ramp"), "{table}");
    let bits = |row: &str| row.split(',').skip(1).take(3).map(|cell| cell.parse::<f32>().unwrap().to_bits()).collect();
    let expected: Vec<Vec<u32>> = table.lines().skip(1).map(bits).collect();

    for rate in [30, 60, 240] {
        let mut game = Game::open(&sandbox);
        game.console("bind l +left; cl_yawspeed 40");
        for (_, keys) in stretches {
            let every_key = [KeyCode::KeyW, KeyCode::KeyD, KeyCode::Space, KeyCode::ControlLeft, KeyCode::KeyL];
            every_key.into_iter().for_each(|key| game.key(key, keys.contains(&key)));
            (0..rate * 3 / 10).for_each(|_| game.frame(Duration::from_nanos(1_000_000_000_u64.div_ceil(rate))));
        }
        let positions = game.get::<Ticks>().0.iter().map(|player| player.origin.to_array().map(f32::to_bits).to_vec());
        assert_eq!(positions.collect::<Vec<_>>(), expected, "at {rate} frames a second");
    }
}

#[test]
fn mouse_movement_reaches_the_very_next_frame_even_with_no_tick_in_it() {
    let mut game = Game::in_a_new_yard();
    game.mouse(100.0, 50.0);
    game.frame(Duration::from_millis(1));
    assert!(game.get::<Ticks>().0.is_empty());
    let view = game.get::<Viewpoint>().view;
    assert!((view.yaw + 100.0 * DEGREES_A_COUNT).abs() < 1e-4 && (view.pitch - 50.0 * DEGREES_A_COUNT).abs() < 1e-4);
    game.mouse(0.0, -1e5);
    game.frame(TICK - Duration::from_millis(1));
    assert!((game.player().view.pitch + 89.0).abs() < 1e-4);
}

#[test]
fn a_slow_frames_turn_is_shared_among_its_ticks() {
    let mut game = Game::in_a_new_yard();
    game.mouse(-400.0, 0.0);
    game.frame(TICK * 4);
    let yaws: Vec<f32> =
        game.get::<Ticks>().0.iter().map(|player| (player.view.yaw / DEGREES_A_COUNT).round()).collect();
    assert_eq!(yaws, [100.0, 200.0, 300.0, 400.0]);
}

#[test]
fn a_steady_mouse_turns_every_tick_alike_at_any_frame_rate() {
    const COUNTS_A_SECOND: f32 = 1000.0;
    let steady_rates = [30, 60, 100, 144, 300, 1000].map(|rate| vec![1_000_000 / rate]);
    for microseconds in steady_rates.into_iter().chain([vec![2_000, 9_000, 3_100, 24_000]]) {
        let mut game = Game::in_a_new_yard();
        let mut counts = 0.0;
        for &length in microseconds.iter().cycle() {
            let frame = Duration::from_micros(length);
            counts += COUNTS_A_SECOND * frame.as_secs_f32();
            game.mouse(-COUNTS_A_SECOND * frame.as_secs_f32(), 0.0);
            game.frame(frame);
            // The picture does not wait for a tick.
            assert!((game.get::<Viewpoint>().view.yaw - counts * DEGREES_A_COUNT).abs() < 1e-3);
            if game.get::<Ticks>().0.len() >= 40 {
                break;
            }
        }
        for pair in game.get::<Ticks>().0.windows(2) {
            let turn = pair[1].view.yaw - pair[0].view.yaw;
            assert!((turn - COUNTS_A_SECOND * 0.015 * DEGREES_A_COUNT).abs() < 1e-3, "{turn} at {microseconds:?}");
        }
    }
}

#[test]
fn a_turn_that_is_over_before_a_tick_ends_reaches_that_tick_whole() {
    let mut game = Game::in_a_new_yard();
    game.mouse(-100.0, 0.0);
    game.frame(Duration::from_millis(10));
    game.frame(Duration::from_millis(10));
    assert_eq!(game.get::<Ticks>().0.len(), 1);
    assert!((game.player().view.yaw - 100.0 * DEGREES_A_COUNT).abs() < 1e-4);
}

#[test]
fn motion_that_x11_reports_twice_counts_once() {
    let mut game = Game::in_a_new_yard();
    game.0.world_mut().resource_mut::<MouseEcho>().0 = true;
    [5.0, 5.0, 5.0, 5.0, 7.0, 7.0].into_iter().for_each(|counts| game.mouse(counts, 0.0));
    game.frame(TICK);
    assert_eq!((game.player().view.yaw / DEGREES_A_COUNT).round(), -17.0);
}

#[test]
fn a_wheel_notch_between_two_ticks_jumps_on_the_next() {
    let mut game = Game::in_a_new_yard();
    game.ticks(3);
    let (unit, window, phase) = (MouseScrollUnit::Line, Entity::PLACEHOLDER, TouchPhase::Moved);
    game.send(MouseWheel { unit, x: 0.0, y: -1.0, window, phase });
    (0..3).for_each(|_| game.frame(TICK / 4));
    assert!(game.player().on_ground());
    game.frame(TICK / 4);
    assert!(game.player().velocity.z > 250.0);
    game.ticks(100);
    assert!(game.player().on_ground(), "one notch is one jump");
}

#[test]
fn a_turn_bind_turns_at_cl_yawspeed_and_slower_under_speed() {
    let mut game = Game::in_a_new_yard();
    game.console("cl_yawspeed 100; +left");
    game.ticks(20);
    assert!((game.player().view.yaw - 30.0).abs() < 1e-3);
    game.console("+speed");
    game.ticks(20);
    assert!((game.player().view.yaw - 30.0 * 1.67).abs() < 1e-3);
}

#[test]
fn the_camera_glides_between_ticks_but_not_across_a_teleport() {
    let mut game = Game::in_a_new_yard();
    game.key(KeyCode::KeyS, true);
    game.ticks(10);
    game.frame(TICK / 2);
    let [.., before, now] = game.get::<Ticks>().0[..] else { panic!("ten ticks ran") };
    assert!((game.get::<Viewpoint>().position.x - (before.origin.x + now.origin.x) / 2.0).abs() < 1e-3);

    game.mouse(300.0, 0.0);
    game.tap(KeyCode::KeyT);
    game.frame(TICK);
    assert_eq!((game.get::<Viewpoint>().position.x, game.get::<Viewpoint>().view.yaw), (-64.0, 0.0));
}

#[test]
fn time_stands_still_in_the_menu_and_a_paused_game_runs_single_ticks() {
    let mut game = Game::in_a_new_yard();
    game.tap(KeyCode::Escape);
    game.ticks(5);
    game.tap(KeyCode::Escape);
    game.tap(KeyCode::KeyP);
    game.ticks(5);
    assert_eq!(game.get::<Ticks>().0.len(), 0);
    game.console("tick 2");
    game.ticks(5);
    assert_eq!(game.get::<Ticks>().0.len(), 2);
}

#[test]
fn a_strafe_from_rest_has_full_gain_and_turning_without_one_has_no_sync() {
    let mut game = Game::in_a_new_yard();
    game.console("setpos -1000 0 2000; +left; +moveleft");
    game.ticks(1);
    assert!((game.get::<Meters>().gain().unwrap() - 1.0).abs() < 1e-4);
    game.ticks(30);
    assert_eq!(game.get::<Meters>().sync(), Some(1.0));
    game.console("-moveleft");
    game.ticks(30);
    assert_eq!(game.get::<Meters>().sync(), Some(0.5));
}

#[test]
fn dropping_straight_onto_a_ramp_costs_all_but_the_sine_of_its_angle() {
    let mut game = Game::in_a_new_yard();
    game.console("setpos 1000 50 200");
    game.ticks(70);
    let landing = game.get::<Meters>().landing.unwrap();
    assert!((landing.cost / landing.speed_before - (1.0 - 55_f32.to_radians().sin())).abs() < 2e-3, "{landing:?}");
}
