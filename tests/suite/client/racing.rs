//! What the game says of a run against another: splits, the live gap, the strafe trainer, the bot and the review.

use super::headless::{Game, TICK, Ticks, yard};
use crate::support::{Sandbox, assert_near};
use bevy::prelude::*;
use wishdir::client::play::meters::Meters;
use wishdir::client::play::session::Session;
use wishdir::client::play::targets::Targets;
use wishdir::client::replay::bot::Bot;
use wishdir::client::replay::ghost::RacedGhost;
use wishdir::client::replay::live_gap::LiveGap;
use wishdir::client::replay::review::{Against, Review};
use wishdir::client::screen::{Menu, Page};
use wishdir::map::Track;
use wishdir::runs::{Medal, MedalTimes, shipped_run};
use wishdir::settings::Action;
use wishdir::store::{KeptPractice, RecordStore};

const PAUSE_TICKS: usize = 100;

/// A game in which the player has walked the yard once, and now races that run.
pub fn racing_a_walk(sandbox: &Sandbox) -> Game {
    let mut game = Game::open(sandbox);
    game.walk_to_the_end();
    game.wait_until(|game| game.get::<RacedGhost>().run.is_some());
    game.wait_for("Ghost: Your best");
    game.console("sm_restart");
    game
}

/// Walks as the ghost did, but stops for a while between the start and stage 2. Returns where.
fn walk_with_a_pause(game: &mut Game) -> f32 {
    game.key(KeyCode::KeyS, true);
    game.ticks(35);
    game.key(KeyCode::KeyS, false);
    game.ticks(PAUSE_TICKS);
    let place = game.player().origin.x;
    game.walk_to_the_end();
    place
}

#[test]
fn the_live_gap_is_nothing_on_the_ghosts_own_pace_and_grows_by_the_time_stood_still() {
    let sandbox = yard();
    let mut game = racing_a_walk(&sandbox);
    game.key(KeyCode::KeyS, true);
    game.ticks(35);
    assert_near(game.get::<LiveGap>().seconds.unwrap(), 0.0, 0.01);
    game.key(KeyCode::KeyS, false);
    game.ticks(60);
    let stopped = game.get::<LiveGap>().seconds.unwrap();
    game.ticks(PAUSE_TICKS);
    assert_near(game.get::<LiveGap>().seconds.unwrap() - stopped, PAUSE_TICKS as f64 * TICK.as_secs_f64(), 1e-4);
}

#[test]
fn after_a_finish_the_review_opens_leads_with_the_pause_and_practises_it_from_just_before() {
    let sandbox = yard();
    let mut game = racing_a_walk(&sandbox);
    let paused_at = walk_with_a_pause(&mut game);
    assert_eq!(game.menu(), Menu::Closed);
    game.ticks(110);
    assert_eq!(game.menu(), Menu::Open(Page::Review));
    game.wait_until(|game| game.get::<Review>().reviewed.as_ref().is_some_and(|reviewed| reviewed.against.is_some()));
    let Against { theirs, comparison } = game.get::<Review>().reviewed.as_ref().unwrap().against.clone().unwrap();
    let comparison = comparison.unwrap();
    assert_near(comparison.gap(), game.seconds() - theirs.ghost.seconds.unwrap(), 1e-9);
    let worst = comparison.worst()[0].clone();
    assert!(worst.lost > 1.0 && worst.mine[1] - worst.mine[0] > 1.0, "{worst:?}");

    game.order(Action::PractisePlace { seconds: worst.mine[0] });
    let (place, ticks) = (game.player().origin, game.get::<Ticks>().0.len());
    assert!(game.menu() == Menu::Closed && place.x > paused_at && game.get::<Session>().is_practice());
    game.ticks(5);
    assert_eq!(game.get::<Ticks>().0.len(), ticks, "time waits for the first key");
    game.key(KeyCode::KeyS, true);
    game.ticks(5);
    assert_eq!(game.get::<Ticks>().0.len(), ticks + 5);
    game.quit();
    assert_eq!(KeptPractice::open(&sandbox.data(), "yard").unwrap().positions[0].origin, place.to_array());
}

#[test]
fn the_restart_key_closes_the_review_and_a_quick_restart_keeps_it_from_opening() {
    let mut game = Game::in_a_new_yard();
    for (ticks_before_restart, menu) in [(110, Menu::Open(Page::Review)), (50, Menu::Closed)] {
        game.walk_to_the_end();
        game.ticks(ticks_before_restart);
        assert_eq!(game.menu(), menu);
        game.tap(KeyCode::KeyR);
        game.ticks(110);
        assert_eq!((game.menu(), game.player().origin.x), (Menu::Closed, -64.0));
    }
}

#[test]
fn splits_are_against_whichever_run_is_raced_and_a_file_of_the_games_own_is_not_named_by_its_number() {
    let sandbox = yard();
    let mut game = Game::open(&sandbox);
    walk_with_a_pause(&mut game);
    game.console("sm_restart");
    game.walk_to_the_end();
    game.quit();
    let records = RecordStore::open(&sandbox.data(), "yard").0;
    let whole_runs = records.all().iter().filter(|record| record.outcome().course.stage.is_none());
    let slow = whole_runs.max_by(|a, b| a.outcome().seconds.total_cmp(&b.outcome().seconds)).unwrap();

    let mut game = Game::open(&sandbox);
    game.console(&format!("race \"{}\"", slow.replay.as_ref().unwrap().display()));
    game.wait_for("Ghost: Your run,");
    game.walk_to_the_end();
    let log = game.log();
    let is_ahead = |title| log.lines().any(|line| line.starts_with(title) && line.contains("(−1."));
    assert!(is_ahead("Stage 2:") && is_ahead("Finished:") && log.contains("+0.000 to your best"), "{log}");
}

#[test]
fn a_time_that_another_copy_of_the_game_has_beaten_is_not_announced_as_a_best() {
    let sandbox = yard();
    let [mut fast, mut slow] = [Game::open(&sandbox), Game::open(&sandbox)];
    fast.walk_to_the_end();
    fast.quit();
    walk_with_a_pause(&mut slow);
    assert!(slow.log().contains("Finished:") && !slow.log().contains("New best"), "{}", slow.log());
}

#[test]
fn the_speed_on_leaving_the_start_is_shown_and_the_ideal_turn_is_the_one_that_a_perfect_strafe_makes() {
    let mut game = Game::in_a_new_yard();
    game.console("+back");
    while game.seconds() == 0.0 {
        game.ticks(1);
    }
    assert_eq!(game.get::<Meters>().departure.unwrap().speed, game.player().speed());

    // With the wish direction square to the velocity, a tick adds 30 u/s sideways.
    game.console("-back; +jump");
    game.ticks(1);
    game.console("+moveleft; cl_yawspeed 100; +left");
    game.ticks(30);
    let turn = game.get::<Meters>().turn.unwrap();
    assert_near(turn.actual, 100.0, 0.01);
    assert_near(turn.ideal, f64::from((30.0 / game.player().speed()).atan().to_degrees()) / 0.015, 0.01);
}

const SHORT_WALK: &str = "(version: 1, items: [
    Box(from: (-128, -128, -16), to: (512, 128, 0)),
    Zone(kind: Start, from: (-128, -128, 0), to: (64, 128, 128)),
    Zone(kind: End, from: (192, -128, 0), to: (512, 128, 128)),
])";

#[test]
fn the_bot_finds_a_ghost_in_the_background_and_it_is_there_at_the_next_launch() {
    let sandbox = Sandbox::new();
    sandbox.write("yard.ron", SHORT_WALK);
    let mut game = Game::open(&sandbox);
    game.console("!bot");
    game.wait_until(|game| game.get::<RacedGhost>().run.is_some());
    let seconds = game.get::<RacedGhost>().run.as_ref().unwrap().ghost.seconds;
    game.quit();
    let mut game = Game::open(&sandbox);
    game.wait_for("Ghost: The bot");
    assert!(seconds.is_some() && game.get::<RacedGhost>().run.as_ref().unwrap().ghost.seconds == seconds);
}

#[test]
fn a_shipped_map_comes_with_medals_and_a_persons_ghost_for_the_default_rules() {
    let mut game = Game::in_a_new_yard();
    game.console("map surf_daybreak");
    game.wait_until(|game| game.get::<Targets>().medals.is_some());
    let ghosts_time = |game: &Game| game.get::<Bot>().run.as_ref().and_then(|run| run.ghost.seconds);
    let level = wishdir::load_level("surf_daybreak").unwrap();
    let time_of = |skill| shipped_run(&level, Track::MAIN, skill).unwrap().ghost().seconds;
    assert_eq!(ghosts_time(&game), time_of("expert"));
    game.console("cl_bot_skill perfect");
    game.wait_until(|game| ghosts_time(game) == time_of("perfect"));

    game.console("sv_gravity 400");
    game.ticks(1);
    game.wait_until(|game| game.get::<Bot>().run.is_some());
    assert_eq!(game.get::<Targets>().medals, None);
}

#[test]
fn any_timed_map_gets_medals_in_the_background_and_keeps_them() {
    let sandbox = Sandbox::new();
    sandbox.write("yard.ron", SHORT_WALK.replace("512", "2512").replace("192", "2096"));
    let mut game = Game::open(&sandbox);
    game.console("cl_medals 1");
    game.wait_until(|game| game.get::<Targets>().medals.is_some());
    let medals = game.get::<Targets>().medals.unwrap();
    // The hull has 2,000 units to go: 8 s at a run, and over 3 s however well it hops.
    assert!((3.0..8.5).contains(&medals.seconds(Medal::Gold)), "{medals:?}");
    game.console("cl_medals 0");
    game.quit();

    let mut game = Game::open(&sandbox);
    game.wait_until(|game| game.get::<Targets>().medals.is_some());
    assert_eq!(game.get::<Targets>().medals, Some(medals));
}

#[test]
fn medals_follow_the_riders_times_within_the_spacing_of_real_finishers() {
    let tenths = |times| Medal::ALL.map(|medal| (MedalTimes::of_riders(times).unwrap().seconds(medal) * 10.0).round());
    assert_eq!(tenths([Some(40.01), Some(44.01), Some(50.01)]), [401.0, 441.0, 501.0]);
    // At least 1.08 and 1.18 times gold, and at most 1.14 and 1.3.
    assert_eq!(tenths([Some(40.01), Some(40.5), Some(41.0)]), [401.0, 433.0, 473.0]);
    assert_eq!(tenths([Some(40.01), Some(90.0), None]), [401.0, 457.0, 521.0]);
    assert_eq!(MedalTimes::of_riders([None; 3]), None);
    let medals = MedalTimes::of_riders([Some(40.01), Some(44.01), Some(50.01)]).unwrap();
    let won = [40.0, 44.0, 50.0, 51.0].map(|seconds| medals.won_by(seconds));
    assert_eq!(won, [Some(Medal::Gold), Some(Medal::Silver), Some(Medal::Bronze), None]);
}
