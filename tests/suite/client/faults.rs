//! What can go wrong around the game. Each ends in a clear message or carries on.

use super::headless::{Game, TIMEOUT, Ticks, yard};
use crate::support::{Sandbox, fixture};
use bevy::prelude::*;
use bevy::window::WindowFocused;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use wishdir::client::play::records::Records;
use wishdir::client::shell::config::Config;
use wishdir::map::{read_zones, save_zones};
use wishdir::settings::{Edit, Layer, Settings, Value, save_edits};

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_game_says_so_unless_the_call_itself_is_wrong() {
    let sandbox = yard();
    sandbox.run(&[]).refused(&["no display"]);
    sandbox.run(&["play", "yard.ron"]).refused(&["no display"]);
    sandbox.run(&["play", "missing.vmf"]).refused(&["missing.vmf"]);
    sandbox.run(&["watch", "yard.ron"]).refused(&["yard.ron", "replay"]);
}

#[test]
fn losing_focus_lets_go_of_every_key() {
    let mut game = Game::in_a_new_yard();
    game.key(KeyCode::KeyS, true);
    game.ticks(10);
    for focused in [false, true] {
        game.send(WindowFocused { window: Entity::PLACEHOLDER, focused });
        game.mouse(f32::from(!focused) * 500.0, 0.0);
        game.ticks(50);
    }
    assert_eq!(game.get::<Ticks>().0.len(), 60, "no time passes behind another window");
    assert_eq!((game.player().speed(), game.player().view.yaw), (0.0, 0.0));
}

#[test]
fn a_stall_of_seconds_costs_a_quarter_of_a_second_and_the_run_still_counts() {
    let mut game = Game::in_a_new_yard();
    game.key(KeyCode::KeyS, true);
    game.ticks(45);
    game.frame(Duration::from_secs(8));
    assert_eq!(game.get::<Ticks>().0.len(), 45 + 250 / 15);
    game.walk_to_the_end();
    game.wait_for("New best");
}

#[test]
fn with_a_data_folder_that_cannot_be_written_the_game_says_so_and_plays_on() {
    let sandbox = yard();
    sandbox.write("data", "a file where the folder should be");
    let mut game = Game::open(&sandbox);
    game.console("fov 100");
    game.wait_for("your settings were not saved");
    game.walk_to_the_end();
    game.wait_for("your run was not saved");
    game.wait_until(|game| game.get::<Records>().store.all().len() == 3);
    assert_eq!(game.get::<Config>().fov, 100.0);
}

#[test]
fn damaged_saved_settings_are_set_aside_and_reported() {
    let sandbox = yard();
    sandbox.write("data/config.ron", "(cvars: (fov: 1");
    let mut game = Game::open(&sandbox);
    game.wait_for("config.ron.damaged-1");
    game.console("fov 100");
    game.quit();
    assert_eq!(std::fs::read_to_string(sandbox.path("data/config.ron.damaged-1")).unwrap(), "(cvars: (fov: 1");
    assert_eq!(Game::open(&sandbox).get::<Config>().fov, 100.0);
}

/// The test runs itself again as the process to kill, which saves again and again.
#[test]
fn a_kill_during_a_save_leaves_whole_settings_and_zones() {
    const SAVE_TO: &str = "WISHDIR_TEST_SAVE_TO";
    let zones = read_zones(fixture("zones.json").as_ref(), &mut Vec::new()).unwrap();
    let save = |path: &Path, fov: u8| {
        save_zones(&path.with_extension("json"), &zones).unwrap();
        save_edits(path, &[Edit::Cvar("fov", Value::Number(fov.into()))]).unwrap();
    };
    if let Some(path) = std::env::var_os(SAVE_TO) {
        return (0..1_000).flat_map(|_| 100..=120).for_each(|fov| save(Path::new(&path), fov));
    }
    let sandbox = Sandbox::new();
    for round in 0..16 {
        let path = sandbox.write("config.ron", "(cvars: (volume: 0.25))");
        let mut saver = Command::new(std::env::current_exe().unwrap());
        let mut saver = saver
            .arg("a_kill_during_a_save_leaves_whole_settings_and_zones")
            .env(SAVE_TO, &path)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let start = Instant::now();
        while !std::fs::read_to_string(&path).unwrap().contains("fov") && start.elapsed() < TIMEOUT {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_micros(round * 370));
        saver.kill().unwrap();
        saver.wait().unwrap();
        let mut settings = Settings::default();
        settings.apply_config(Layer::UserConfig, &path).unwrap();
        assert!(settings.preferences().volume == 0.25 && (100.0..=120.0).contains(&settings.preferences().fov));
        assert_eq!(read_zones(&path.with_extension("json"), &mut Vec::new()).unwrap(), zones);
    }
}
