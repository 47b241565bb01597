//! The replay viewer.

use super::YARD;
use super::headless::{Game, TICK, Ticks, yard};
use crate::support::{Sandbox, assert_near, corpus};
use bevy::prelude::*;
use wishdir::client::play::camera::Viewpoint;
use wishdir::client::play::session::Session;
use wishdir::client::replay::ghost::RacedGhost;
use wishdir::client::replay::viewer::Viewer;
use wishdir::movement::Player;

/// The viewer on a walk through the yard, and the player after each tick of that walk.
fn watching_a_walk(sandbox: &Sandbox) -> (Game, Vec<Player>) {
    let mut game = Game::open(sandbox);
    game.walk_to_the_end();
    game.wait_until(|game| game.get::<RacedGhost>().run.is_some());
    game.console("sm_restart; watch");
    game.wait_until(|game| game.get::<Viewer>().is_ready());
    let walk = game.get::<Ticks>().0.clone();
    (game, walk)
}

fn press(game: &mut Game, key: KeyCode, times: usize) {
    (0..times).for_each(|_| game.tap(key));
    game.frame(std::time::Duration::ZERO);
}

#[test]
fn the_viewer_plays_pauses_and_seeks_while_the_players_own_run_waits() {
    let mut game = Game::in_a_new_yard();
    game.walk_to_the_end();
    game.wait_until(|game| game.get::<RacedGhost>().run.is_some());
    let (player, ticks) = (game.player(), game.get::<Ticks>().0.len());
    game.console("watch");
    let start = game.get::<Viewer>().seconds;
    game.ticks(10);
    game.tap(KeyCode::ArrowUp);
    game.ticks(10);
    game.tap(KeyCode::Space);
    game.ticks(10);
    assert!((game.get::<Viewer>().seconds - start - 30.0 * TICK.as_secs_f64()).abs() < 1e-5);
    (0..2).for_each(|_| {
        game.tap(KeyCode::ArrowRight);
        game.ticks(1);
    });
    assert!(
        (game.get::<Viewpoint>().position.x + 448.0 - 16.0).abs() < 5.0,
        "the replay ends at the edge of the end zone"
    );
    assert_eq!((game.player(), game.get::<Ticks>().0.len()), (player, ticks));
    game.tap(KeyCode::Backspace);
    game.ticks(2);
    assert!(game.get::<Ticks>().0.len() > ticks);
}

#[test]
fn the_viewer_steps_single_ticks_and_to_each_stage_whatever_those_keys_are_bound_to() {
    let sandbox = yard();
    let (mut game, walk) = watching_a_walk(&sandbox);
    game.console("bind , \"say !end\"; bind . \"say !n\"");
    press(&mut game, KeyCode::Period, 30);
    press(&mut game, KeyCode::Comma, 3);
    game.ticks(5);
    assert_near(game.get::<Viewpoint>().position.x, walk[27].origin.x, 1e-3);
    press(&mut game, KeyCode::PageDown, 1);
    assert_near(game.get::<Viewpoint>().position.x, -256.0 + 16.0, 0.1);
}

#[test]
fn saving_a_position_in_the_viewer_saves_the_run_on_screen() {
    let sandbox = yard();
    let (mut game, walk) = watching_a_walk(&sandbox);
    press(&mut game, KeyCode::Period, 50);
    press(&mut game, KeyCode::Digit1, 1);
    let seconds = game.get::<Viewer>().seconds;
    game.console("sm_tele");
    assert_eq!(game.player(), walk[50]);
    assert_near(game.seconds(), seconds, 1e-6);
}

#[test]
fn what_moved_in_a_run_moves_in_its_replay_backwards_too() {
    let sandbox = yard();
    let fan = r#"items: [Entity(class: "func_rotating", keys: {"spawnflags": "1", "maxspeed": "40"}, items: [Box(from: (0, 900, 0), to: (99, 999, 8))]),"#;
    sandbox.write("yard.ron", YARD.replace("items: [", fan));
    let (mut game, _) = watching_a_walk(&sandbox);
    let level = game.get::<Session>().level().clone();
    let fan = level
        .map()
        .entities
        .iter()
        .position(|entity| entity.class == "func_rotating")
        .map(wishdir::collision::EntityId::new)
        .unwrap();
    let after = |ticks| {
        let mut simulation = wishdir::Simulation::new(level.clone(), default());
        (0..ticks).for_each(|_| simulation.step(default()));
        simulation.entity_pose(fan)
    };
    for (key, presses, ticks) in [(KeyCode::Period, 80, 81), (KeyCode::Comma, 50, 31)] {
        press(&mut game, key, presses);
        let shown = game.get::<Viewer>().playback.moment().unwrap().simulation.entity_pose(fan);
        assert!(shown == after(ticks) && shown != after(0));
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn another_games_run_has_stage_marks_and_can_be_practised_from_any_place() {
    let sandbox = yard();
    sandbox.write("data/zones/surf_beginner.json", std::fs::read(corpus("zones/surf_beginner.json")).unwrap());
    let mut game = Game::open(&sandbox);
    game.console(&format!("map \"{}\"", corpus("maps/surf_beginner.vmf")));
    game.wait_for("Opened surf_beginner");
    game.console(&format!("watch \"{}\"", corpus("more-runs/surf_beginner.mrf")));
    game.wait_until(|game| game.0.world().get_resource::<Viewer>().is_some_and(Viewer::is_ready));
    let stages: Vec<u32> = game.get::<Viewer>().playback.splits.stages.iter().map(|split| split.number).collect();
    assert_eq!(stages, [2, 3, 4, 5, 6, 7]);

    press(&mut game, KeyCode::PageDown, 2);
    press(&mut game, KeyCode::ArrowRight, 1);
    let viewer = game.get::<Viewer>();
    let (frame, velocity) = viewer.playback.run.ghost.at(viewer.seconds);
    press(&mut game, KeyCode::Enter, 1);
    let player = game.player();
    assert!(
        player.origin.distance(frame.origin) < 16.0 && player.velocity.distance(velocity) < 30.0,
        "{player:?} {velocity}"
    );
    assert_eq!(game.get::<Session>().simulation().timer().stage, 3);
}
