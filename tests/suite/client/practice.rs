//! Practice that lasts between launches, the timer's practice commands, and the guard on a long run.

use super::YARD;
use super::headless::{Game, TICK, yard};
use crate::support::assert_near;
use bevy::prelude::*;
use wishdir::client::play::meters::Meters;
use wishdir::client::play::session::Session;
use wishdir::game::Phase;
use wishdir::store::{KeptPractice, RecentRun, RecordStore};

fn timer_phase(game: &Game) -> Phase {
    game.get::<Session>().simulation().timer().phase
}

#[test]
fn a_saved_position_is_there_after_another_map_and_after_a_new_launch() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("+back");
    game.ticks(40);
    game.console("+duck; +jump");
    game.ticks(10);
    game.console("sm_saveloc");
    let saved = game.get::<Session>().simulation().saved_state();
    assert!(saved.ducked && saved.run_seconds.is_some() && saved.velocity[0] < 0.0, "{saved:?}");
    game.console("map test_yard");
    game.wait_for("Opened test_yard");
    game.console("sm_tele");
    game.wait_for("no position is saved");
    game.quit();

    let mut game = Game::open(&sandbox);
    game.console("sm_tele");
    let loaded = game.get::<Session>().simulation().saved_state();
    assert_eq!((loaded.origin, loaded.velocity, loaded.ducked), (saved.origin, saved.velocity, true));
    assert_near(game.seconds(), saved.run_seconds.unwrap(), 1e-9);
    assert!(game.get::<Session>().is_practice());
    game.console("sm_clearsavelocs");
    game.quit();
    assert_eq!(KeptPractice::open(&sandbox.data(), "yard").unwrap().positions, []);
}

#[test]
fn two_games_at_once_keep_each_others_positions() {
    let sandbox = yard();
    for (mut game, x) in [Game::open(&sandbox), Game::open(&sandbox)].into_iter().zip([-500, -600]) {
        game.console(&format!("setpos {x} 0 100; sm_saveloc"));
        game.quit();
    }
    let kept = KeptPractice::open(&sandbox.data(), "yard").unwrap().positions;
    assert_eq!(kept.iter().map(|saved| saved.origin[0]).collect::<Vec<_>>(), [-500.0, -600.0]);
}

#[test]
fn the_own_start_is_kept_until_the_start_zone_no_longer_holds_it() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("+moveleft");
    game.ticks(40);
    game.console("-moveleft; sm_setstart");
    let start = game.player().origin;
    assert!(start.y > 100.0);
    game.quit();
    assert_eq!(Game::open(&sandbox).player().origin, start);

    sandbox.write("yard.ron", YARD.replace("to: (0, 256, 128)", "to: (0, 32, 128)"));
    let mut game = Game::open(&sandbox);
    game.wait_for("no longer in the start zone");
    assert!(game.player().origin.y < 0.0);
}

#[test]
fn damaged_positions_are_set_aside_and_those_of_a_later_version_are_left_alone() {
    let sandbox = yard();
    sandbox.write("data/practice/yard.json", "{\"version\": 1, \"posi");
    Game::open(&sandbox).wait_for("yard.json.damaged-1");
    let later = sandbox.write("data/practice/yard.json", "{\"version\": 3}");
    let mut game = Game::open(&sandbox);
    game.console("sm_saveloc");
    game.wait_for("your positions were not saved");
    assert_eq!(std::fs::read_to_string(later).unwrap(), "{\"version\": 3}");
}

#[test]
fn loading_a_position_on_a_ramp_shows_no_landing() {
    let mut game = Game::in_a_new_yard();
    game.console("setpos 1000 50 200; +moveright");
    game.ticks(70);
    assert!(game.get::<Meters>().landing.is_some());
    game.console("sm_saveloc; sm_tele");
    game.ticks(5);
    assert!(game.get::<Meters>().off_ramp == Some(0.0) && game.get::<Meters>().landing.is_none());
}

#[test]
fn repeat_goes_back_to_the_stage_each_time_it_is_finished_and_each_time_counts() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("sm_stage 2; !repeat; +back");
    let mut returns = 0;
    while returns < 3 {
        let before = game.player().origin.x;
        game.ticks(1);
        assert!(game.player().origin.x > -448.0, "the player went on into the end zone");
        returns += u32::from(game.player().origin.x > before + 100.0);
    }
    game.quit();
    let stages: Vec<_> =
        RecordStore::open(&sandbox.data(), "yard").0.all().iter().map(|record| record.outcome().course.stage).collect();
    assert_eq!(stages, [Some(2); 3]);
}

#[test]
fn end_stands_the_player_in_the_end_zone_without_a_finish_and_n_goes_back_to_a_normal_run() {
    let mut game = Game::in_a_new_yard();
    game.console("!sw; host_timescale 0.5; +back");
    game.ticks(90);
    game.console("-back; !end");
    game.ticks(10);
    assert_eq!((game.player().origin.x, timer_phase(&game)), ((-2048.0 - 448.0) / 2.0, Phase::Idle));
    game.console("!n");
    game.walk_to_the_end();
    game.wait_for("New best");
    game.wait_until(|game| !game.get::<wishdir::client::play::records::Records>().store.all().is_empty());
    assert!(game.get::<wishdir::client::play::records::Records>().store.all()[0].key().cvars.is_empty());
}

#[test]
fn a_long_run_is_given_up_only_at_a_second_press_within_two_seconds() {
    let mut game = Game::in_a_new_yard();
    game.console("cl_restart_guard 3; +back");
    game.ticks(35);
    game.console("-back");
    for key in [KeyCode::KeyR, KeyCode::KeyQ, KeyCode::KeyV, KeyCode::KeyR] {
        game.ticks(201);
        game.tap(key);
        game.wait_for("Press it again");
        assert!(game.seconds() > 3.0 && !game.get::<Session>().is_practice());
    }
    game.tap(KeyCode::KeyR);
    game.frame(TICK);
    assert_eq!(timer_phase(&game), Phase::Waiting);
}

#[test]
fn the_last_eight_runs_keep_their_replays_whether_finished_restarted_or_quit() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    let give_up_after = |game: &mut Game, ticks| {
        game.console("sm_restart; +back");
        game.ticks(32);
        game.console("-back");
        game.ticks(ticks);
        game.seconds()
    };
    let given_up: Vec<f64> = (0..8).map(|run| give_up_after(&mut game, 140 + run)).collect();
    assert!(give_up_after(&mut game, 20) < 2.0, "too short to keep");
    game.console("sm_restart");
    game.walk_to_the_end();
    game.ticks(1);
    let (finished, left) = (game.seconds(), give_up_after(&mut game, 200));
    game.quit();

    let (runs, faults) = RecentRun::list(&sandbox.data(), "yard");
    assert_eq!((runs.len(), faults, sandbox.path("data/recent/yard").read_dir().unwrap().count()), (8, vec![], 8));
    for (run, seconds) in runs.iter().zip([left, finished].into_iter().chain(given_up.into_iter().rev())) {
        assert_near(run.seconds, seconds, 1e-6);
        assert_eq!(run.is_finished, seconds == finished);
    }
}

#[test]
fn the_preset_and_the_style_are_kept_between_launches() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("cl_preset 100tick; bind k \"say !lg\"");
    game.tap(KeyCode::KeyK);
    game.ticks(1);
    game.quit();
    let mut game = Game::open(&sandbox);
    game.walk_to_the_end();
    game.wait_for("New best");
    game.console("cl_preset 100tock");
    game.wait_for("did you mean `100tick`?");
    game.quit();
    let cvars = RecordStore::open(&sandbox.data(), "yard").0.all()[0].key().cvars.clone();
    assert_eq!([&cvars["sv_tick_interval"], &cvars["sv_style"]], ["0.01", "low_gravity"]);
}

#[test]
fn a_run_that_is_left_to_watch_another_maps_replay_is_kept() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    game.console("+back");
    game.ticks(32);
    game.console("-back");
    game.ticks(200);
    let seconds = game.seconds();
    game.console(concat!("watch \"", env!("CARGO_MANIFEST_DIR"), "/maps/replays/surf_daybreak.replay\""));
    game.wait_for("Opened surf_daybreak");
    game.quit();
    let (runs, _) = RecentRun::list(&sandbox.data(), "yard");
    assert_eq!(runs.len(), 1);
    assert_near(runs[0].seconds, seconds, 1e-6);
}

#[test]
fn a_map_that_is_asked_for_during_a_load_takes_its_place() {
    let mut game = Game::in_a_new_yard();
    game.console("map surf_daybreak; map surf_basics");
    game.wait_until(|game| game.log().contains("Opened surf_basics"));
    game.ticks(10);
    assert!(!game.log().contains("Opened surf_daybreak"), "{}", game.log());
    assert_eq!(game.get::<Session>().level().map().name, "surf_basics");
}
