//! Records, ghosts, practice and the replay viewer, as the player meets them.

use super::headless::{Game, yard};
use bevy::prelude::*;
use wishdir::client::play::records::Records;
use wishdir::client::play::session::Session;
use wishdir::client::replay::ghost::RacedGhost;
use wishdir::runs::Course;
use wishdir::store::RecordStore;

/// The two stages and the whole track.
const RECORDS_A_RUN: usize = 3;

fn best(game: &Game) -> Option<f64> {
    let records =
        game.get::<Records>().store.all().iter().filter(|record| record.outcome().course == Course::default());
    records.map(|record| record.outcome().seconds).min_by(f64::total_cmp)
}

#[test]
fn a_finish_is_a_best_with_a_ghost_now_and_after_the_game_is_started_again() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.walk_to_the_end();
    let seconds = game.get::<Session>().simulation().run_seconds();
    game.wait_for("New best");
    game.wait_until(|game| game.get::<RacedGhost>().run.is_some());
    game.quit();

    let mut game = Game::open(&sandbox);
    game.wait_until(|game| game.get::<RacedGhost>().run.is_some());
    assert_eq!(
        (best(&game), game.get::<RacedGhost>().run.as_ref().unwrap().ghost.seconds),
        (Some(seconds), Some(seconds))
    );
    game.console("+speed");
    game.walk_to_the_end();
    let log = game.log();
    let is_behind = |title| log.lines().any(|line| line.starts_with(title) && line.contains("(+"));
    assert!(is_behind("Stage 2:") && is_behind("Finished:"), "{log}");
}

#[test]
fn noclip_a_loaded_position_slow_motion_a_pause_and_a_movement_cvar_set_no_record_but_a_view_cvar_does() {
    let cases = [
        ("noclip; noclip", Some("noclip")),
        ("sm_saveloc; sm_tele", Some("position was loaded")),
        ("sm_rewind 0.1", Some("position was loaded")),
        ("host_timescale 0.5", Some("slowed")),
        ("pause; pause", Some("paused")),
        ("sv_gravity 700", Some("movement cvar")),
        ("fov 110; sensitivity 1; hud_keys 0", None),
    ];
    for (line, reason) in cases {
        let sandbox = yard();
        let mut game = Game::open(&sandbox);
        game.key(KeyCode::KeyS, true);
        game.ticks(45);
        assert!(game.get::<Session>().simulation().timer().is_running());
        game.console(line);
        game.walk_to_the_end();
        game.wait_for(reason.unwrap_or("New best"));
        game.quit();
        let kept = RecordStore::open(&sandbox.data(), "yard").0.all().len();
        assert_eq!(kept, if reason.is_some() { 0 } else { RECORDS_A_RUN }, "after `{line}`");
    }
}

#[test]
fn two_games_at_once_lose_neither_records_nor_settings() {
    let sandbox = yard();
    let mut games = [Game::open(&sandbox), Game::open(&sandbox)];
    games.iter_mut().for_each(Game::walk_to_the_end);
    games[0].console("fov 100");
    games[1].console("volume 0.25");
    games.into_iter().for_each(Game::quit);
    let game = Game::open(&sandbox);
    assert_eq!(game.get::<Records>().store.all().len(), 2 * RECORDS_A_RUN);
    let config = game.get::<wishdir::client::shell::config::Config>();
    assert_eq!((config.fov, config.volume), (100.0, 0.25));
}
