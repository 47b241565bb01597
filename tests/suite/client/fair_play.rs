//! A record is made by hands, in a world that never stands still.

use super::headless::{Game, Ticks, yard};
use crate::support::{Sandbox, corpus};
use bevy::prelude::*;
use bevy::window::WindowFocused;
use wishdir::client::play::session::Session;
use wishdir::client::screen::{Menu, Page};
use wishdir::store::RecordStore;

const NOTICE: &str = "This run is now practice";

fn is_practice(game: &Game) -> bool {
    game.get::<Session>().is_practice()
}

fn sets_a_record(mut game: Game, sandbox: &Sandbox) -> bool {
    game.walk_to_the_end();
    game.quit();
    !RecordStore::open(&sandbox.data(), "yard").0.all().is_empty()
}

/// Walking backwards, with the clock running.
fn in_a_run(sandbox: &Sandbox) -> Game {
    let mut game = Game::open(sandbox);
    game.key(KeyCode::KeyS, true);
    game.ticks(45);
    assert!(game.seconds() > 0.0);
    game
}

fn focus(game: &mut Game, focused: bool) {
    game.send(WindowFocused { window: Entity::PLACEHOLDER, focused });
}

/// Each stops time for some frames, and lets it run again.
const STOPS: [fn(&mut Game); 4] = [
    |game| stop_with(game, KeyCode::Escape),
    |game| stop_with(game, KeyCode::Backquote),
    |game| stop_with(game, KeyCode::KeyP),
    |game| {
        focus(game, false);
        game.ticks(3);
        focus(game, true);
    },
];

fn stop_with(game: &mut Game, key: KeyCode) {
    let ticks = game.get::<Ticks>().0.len();
    game.tap(key);
    game.ticks(3);
    assert_eq!(game.get::<Ticks>().0.len(), ticks);
    game.tap(key);
}

#[test]
fn stopping_time_on_the_move_makes_the_run_practice_and_says_so_at_once() {
    for stop in STOPS {
        let sandbox = yard();
        let mut game = in_a_run(&sandbox);
        game.tap(KeyCode::Space);
        game.ticks(5);
        stop(&mut game);
        assert_eq!(game.log().matches(NOTICE).count(), 1);
        assert!(!sets_a_record(game, &sandbox));
    }
}

#[test]
fn stopping_time_at_rest_on_the_ground_costs_nothing() {
    for stop in STOPS {
        let sandbox = yard();
        let mut game = in_a_run(&sandbox);
        game.key(KeyCode::KeyS, false);
        game.ticks(60);
        assert!(game.player().velocity == Vec3::ZERO && game.seconds() > 0.0);
        stop(&mut game);
        assert!(sets_a_record(game, &sandbox));
    }
}

#[test]
fn a_menu_before_the_clock_starts_or_after_the_finish_leaves_the_next_run_alone() {
    let mut game = Game::in_a_new_yard();
    game.key(KeyCode::KeyS, true);
    game.ticks(5);
    stop_with(&mut game, KeyCode::Escape);
    game.walk_to_the_end();
    game.key(KeyCode::Space, true);
    game.ticks(200);
    assert_eq!(game.menu(), Menu::Open(Page::Review));
    assert!(!is_practice(&game) && !game.log().contains(NOTICE));
}

#[test]
fn pause_in_a_run_up_is_practice_until_the_player_stands_still_in_the_start() {
    let mut game = Game::in_a_new_yard();
    game.key(KeyCode::KeyS, true);
    game.ticks(5);
    stop_with(&mut game, KeyCode::KeyP);
    assert!(is_practice(&game));
    game.key(KeyCode::KeyS, false);
    game.ticks(60);
    assert!(!is_practice(&game));
}

#[test]
fn time_runs_on_during_chat() {
    let sandbox = yard();
    let mut game = in_a_run(&sandbox);
    let before = game.seconds();
    game.tap(KeyCode::KeyY);
    game.ticks(10);
    assert!((game.seconds() - before - 10.0 * 0.015).abs() < 1e-6);
    game.tap(KeyCode::Escape);
    assert!(sets_a_record(game, &sandbox));
}

#[test]
fn letters_that_come_in_the_same_frame_as_the_chat_key_run_no_binds() {
    let sandbox = yard();
    let mut game = in_a_run(&sandbox);
    let before = game.seconds();
    for key in [KeyCode::KeyY, KeyCode::KeyR] {
        game.tap(key);
    }
    game.ticks(1);
    assert!(game.seconds() > before, "R restarted the run");
}

#[test]
fn a_script_that_sets_the_view_or_times_keys_or_turns_sets_no_record_even_if_it_restarts_the_run() {
    let scripts = [
        "setang 0 1",
        "sm_restart; setang 0 1",
        "sm_restart; wait 5; +back",
        "wait; +back; sm_restart",
        "wait; +back; wait 3; sm_restart",
        "+left; wait 2; -left",
        "wait 2; cl_yawspeed 50",
        "wait 2; m_yaw -0.022",
    ];
    for script in scripts {
        let sandbox = yard();
        let mut game = Game::open(&sandbox);
        game.console(&format!("bind k \"{script}\""));
        game.tap(KeyCode::KeyK);
        game.ticks(20);
        assert!(game.log().contains(NOTICE), "{script}");
        assert!(!sets_a_record(game, &sandbox), "{script}");
    }
}

#[test]
fn the_players_own_restart_ends_the_practice_that_a_script_began() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("setang 0 1; +duck; wait; -duck");
    game.ticks(5);
    game.tap(KeyCode::KeyR);
    assert!(sets_a_record(game, &sandbox));
}

#[test]
fn the_binds_that_surfers_use_stay_legal() {
    let sandbox = yard();
    let binds = r#"
        bind 1 +left; bind 2 +right; bind 3 "toggle cl_yawspeed 70 140"
        alias +null "-moveright; +moveleft"; alias -null "-moveleft"; bind 4 +null
        alias +crouchjump "+jump; +duck"; alias -crouchjump "-jump; -duck"; bind 5 +crouchjump
        bind 6 "echo one; wait 2; echo two; hud_keys 0""#;
    sandbox.write("data/autoexec.cfg", binds);
    let mut game = in_a_run(&sandbox);
    for key in [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5, KeyCode::Digit6] {
        game.key(key, true);
        game.ticks(3);
        game.key(key, false);
    }
    assert!(game.log().contains("two") && sets_a_record(game, &sandbox));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_configs_set_records_until_a_wait_loop_of_theirs_presses_keys() {
    for config in ["game-written", "timer-binds", "wait-aliases"] {
        let sandbox = yard();
        sandbox.write("data/autoexec.cfg", std::fs::read(corpus(&format!("more-cfg/{config}.cfg"))).unwrap());
        assert!(sets_a_record(in_a_run(&sandbox), &sandbox), "{config}");
        if config == "wait-aliases" {
            let mut game = in_a_run(&sandbox);
            game.key(KeyCode::KeyX, true);
            game.ticks(8);
            assert!(is_practice(&game));
        }
    }
}
