//! What players' own configs use: `wait`, `+strafe`, and binds that only CS:S understands.

use super::headless::{Game, TICK, Ticks, yard};
use crate::support::corpus;
use bevy::prelude::*;
use wishdir::Buttons;

fn held(game: &Game, button: Buttons) -> Vec<bool> {
    game.get::<Ticks>().0.iter().map(|player| player.held.has(button)).collect()
}

#[test]
fn wait_counts_ticks_even_when_one_frame_has_them_all() {
    let mut game = Game::in_a_new_yard();
    game.console("alias tap \"+duck; wait 2; -duck\"; bind k \"tap; wait; +use; wait; -use\"");
    game.ticks(1);
    game.tap(KeyCode::KeyK);
    game.frame(TICK * 5);
    assert_eq!(held(&game, Buttons::DUCK), [false, true, true, false, false, false]);
    assert_eq!(held(&game, Buttons::USE), [false, false, false, false, true, false]);
}

#[test]
fn wait_ends_while_time_stands_still_and_a_loop_that_multiplies_is_stopped() {
    let mut game = Game::in_a_new_yard();
    game.console("pause; wait 3; echo later");
    game.wait_for("later");
    game.console(&format!("alias grow \"wait; grow; echo {}\"; grow", "x".repeat(10_000)));
    game.wait_for("commands follow a `wait`");
}

#[test]
fn under_strafe_the_mouse_and_the_turn_keys_move_the_player_and_leave_the_view() {
    let mut game = Game::in_a_new_yard();
    game.ticks(2);
    game.console("+strafe");
    game.mouse(500.0, 0.0);
    game.ticks(1);
    // One tick of running: `sv_accelerate` × the tick × the running speed. The player faces +X, so right is -Y.
    assert!((game.player().velocity.y + 5.0 * 0.015 * 260.0).abs() < 1e-3);
    game.console("+left");
    game.ticks(20);
    assert!(game.player().velocity.y > 100.0 && game.player().view.yaw == 0.0);
}

fn with_autoexec(name: &str) -> (Game, crate::support::Sandbox) {
    let sandbox = yard();
    sandbox.write("data/autoexec.cfg", std::fs::read(corpus(name)).unwrap());
    let game = Game::open(&sandbox);
    assert!(!game.log().contains("error:"), "{}", game.log());
    (game, sandbox)
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn with_the_config_that_css_wrote_the_player_moves_saves_and_restarts() {
    let (mut game, _sandbox) = with_autoexec("more-cfg/game-written.cfg");
    game.key(KeyCode::KeyS, true);
    game.key(KeyCode::ShiftLeft, true);
    game.ticks(100);
    assert!(game.player().ducked && game.seconds() > 0.0, "its own bind of Shift to +duck holds");
    game.tap(KeyCode::Digit1);
    game.wait_for("Position 1 saved");
    game.tap(KeyCode::KeyR);
    game.ticks(1);
    assert_eq!(game.seconds(), 0.0);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn a_real_wait_loop_runs_while_its_key_is_held_and_real_timer_binds_work() {
    let (mut game, _sandbox) = with_autoexec("more-cfg/wait-aliases.cfg");
    game.ticks(1);
    game.key(KeyCode::KeyX, true);
    game.ticks(16);
    game.key(KeyCode::KeyX, false);
    game.ticks(20);
    let ducked = held(&game, Buttons::DUCK);
    assert_eq!(ducked[1..17], [true, true, false, false].repeat(4));
    assert!(!ducked[25..].contains(&true));

    let (mut game, _sandbox) = with_autoexec("more-cfg/timer-binds.cfg");
    for (key, x) in [(KeyCode::Comma, (-2048.0 - 448.0) / 2.0), (KeyCode::Period, -64.0)] {
        game.tap(key);
        game.ticks(1);
        assert_eq!(game.player().origin.x, x);
    }
}
