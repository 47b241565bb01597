//! The school in the running game.

use super::headless::{Game, without_medals};
use crate::support::Sandbox;
use bevy::prelude::*;
use wishdir::client::app::{self, Launch};
use wishdir::client::replay::school::School;
use wishdir::client::screen::{Menu, Page};
use wishdir::client::shell::config::Config;

fn first_launch(sandbox: &Sandbox) -> Game {
    let launch =
        Launch { settings: without_medals(), map: None, options: default(), replay: None, data: sandbox.data() };
    let mut game = Game::start(app::headless(launch));
    game.wait_until(|game| game.get::<School>().class.is_some());
    game
}

#[test]
fn a_first_launch_asks_its_question_and_a_fall_is_explained_with_the_players_own_keys() {
    let sandbox = Sandbox::new();
    sandbox.write("data/autoexec.cfg", "unbind w; unbind d; bind i +forward; bind l +moveright");
    let mut game = first_launch(&sandbox);
    assert_eq!(game.menu(), Menu::Open(Page::Welcome));
    // A digit may be meant for the sensitivity.
    game.tap(KeyCode::Digit1);
    game.ticks(1);
    game.console("sm_tele");
    game.wait_for("no position is saved");
    game.console("sm_restart");
    game.ticks(1);
    game.key(KeyCode::KeyI, true);
    game.ticks(450);
    game.wait_for("You held I on the ramp. Let go of it as you leave the edge, and hold only L.");
}

#[test]
fn half_speed_ends_with_the_lesson_and_with_the_map() {
    let sandbox = Sandbox::new();
    let mut game = first_launch(&sandbox);
    game.console("sm_restart; sm_slower");
    assert_eq!(game.get::<Config>().host_timescale, 0.5);
    game.console("sm_stage 2");
    game.ticks(6);
    assert_eq!(game.get::<Config>().host_timescale, 1.0);
    game.console("sm_slower; map test_yard");
    game.wait_for("Opened test_yard");
    assert_eq!(game.get::<Config>().host_timescale, 1.0);
}
