//! Two games that meet with no terminal: one hosts, and the other finds it. All of it stays on loopback.

use super::YARD;
use super::headless::{Game, TICK, TIMEOUT, yard};
use super::menus::open_with_menus;
use super::online::{joined, storage_with_the_yard};
use bevy::prelude::*;
use std::net::{TcpListener, TcpStream};
use std::time::Instant;
use wishdir::client::online::hosting::Hosting;
use wishdir::client::online::race::Race;
use wishdir::client::online::room::Room;
use wishdir::client::online::standings::Standings;
use wishdir::client::play::session::Session;
use wishdir::client::replay::ghost::RacedGhost;
use wishdir::client::screen::{Menu, Page};
use wishdir::client::shell::config::Config;

/// Lets time pass in both games until the second is as wanted.
#[track_caller]
fn run_both(first: &mut Game, second: &mut Game, is_done: impl Fn(&Game) -> bool) {
    let start = Instant::now();
    while !is_done(second) {
        assert!(start.elapsed() < TIMEOUT, "gave up waiting; the console says:\n{}", second.log());
        first.frame(TICK);
        second.frame(TICK);
        // No faster than life, or the server would drop them for too many poses.
        std::thread::sleep(TICK);
    }
}

fn shows(words: &str) -> impl Fn(&Game) -> bool {
    move |game| game.place_of(words).is_some()
}

fn has_company(game: &Game) -> bool {
    game.get::<Room>().roster.names().next().is_some()
}

#[test]
fn one_hosts_and_the_other_finds_it_gets_its_map_spectates_and_takes_the_record() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let homes = [yard(), yard()];
    homes[0].write("data/maps/adas_own.ron", YARD);
    let [mut ada, mut bo] = homes.each_ref().map(open_with_menus);
    ada.console(&format!("name Ada; cl_review 0; net_port {port}; map adas_own"));
    ada.wait_for("Opened adas_own");
    ada.console("sm_online");
    ada.click("Host a server");
    ada.wait_until(shows("Only this machine can reach it"));
    assert!(ada.place_of(&format!("You host at 127.0.0.1:{port}")).is_some());
    ada.wait_until(|game| game.get::<Room>().seat.is_some());
    ada.tap(KeyCode::Escape);
    ada.key(KeyCode::ShiftLeft, true);
    ada.walk_to_the_end();
    ada.wait_for("Ada has set the record on adas_own");

    bo.console(&format!("name Bo; cl_review 0; net_port {port}; sm_online"));
    bo.click("Look for servers");
    bo.click("Join this one");
    bo.wait_for("You are online, with Ada on adas_own");
    bo.click("Spectate");
    run_both(&mut ada, &mut bo, shows("Spectating Ada"));
    assert_eq!(std::fs::read_to_string(homes[1].path("data/maps/adas_own.ron")).unwrap(), YARD);
    run_both(&mut ada, &mut bo, shows("Stage 2"));
    run_both(&mut bo, &mut ada, shows("1 watching"));

    bo.console("sm_restart");
    bo.walk_to_the_end();
    run_both(&mut bo, &mut ada, |game| game.log().contains("Bo has taken your record on adas_own: "));
    ada.wait_until(|game| game.get::<Standings>().of_the_track().is_some_and(|page| page.board.players == 2));
    ada.key(KeyCode::Tab, true);
    ada.wait_until(shows("2 players online"));
    assert!(ada.place_of("Record 0:").is_some() && ada.menu() == Menu::Closed);
    bo.console("sm_rank");
    bo.wait_for("Bo has rank 1, with 60 points");

    ada.console("sm_stophosting");
    bo.wait_for("the server is stopping");
    ada.wait_until(|_| TcpStream::connect(("127.0.0.1", port)).is_err());
    ada.quit();
    let saved = std::fs::read_to_string(homes[0].path("data/config.ron")).unwrap();
    assert!(!saved.contains("127.0.0.1"), "{saved}");
}

#[test]
fn a_port_that_is_taken_is_reported_and_off_a_server_tab_opens_the_records() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut game = Game::in_a_new_yard();
    game.console(&format!("net_port {}; sm_host", taken.local_addr().unwrap().port()));
    game.wait_for("cannot listen on 127.0.0.1:");
    for menu in [Menu::Open(Page::Records), Menu::Closed] {
        game.tap(KeyCode::Tab);
        game.ticks(1);
        assert_eq!(game.menu(), menu);
    }
}

#[test]
fn a_shared_position_is_only_an_offer_until_it_is_taken() {
    let storage = storage_with_the_yard();
    let server = storage.serve(&[]);
    let (mut ada, mut bo) = (joined(&server, "Ada"), joined(&server, "Bo"));
    run_both(&mut bo, &mut ada, has_company);
    ada.console("setpos -900 50 80; sm_saveloc; sm_share");
    bo.wait_for("Ada shares a position");
    bo.console("sm_tele");
    bo.wait_for("no position is saved");
    bo.console("say !take");
    assert_eq!(bo.player().origin, Vec3::new(-900.0, 50.0, 80.0));
    assert!(bo.get::<Session>().is_practice());
}

#[test]
fn a_race_takes_only_those_in_the_start_and_the_record_can_be_the_ghost() {
    let storage = storage_with_the_yard();
    let server = storage.serve(&[]);
    let (mut ada, mut bo) = (joined(&server, "Ada"), joined(&server, "Bo"));
    run_both(&mut bo, &mut ada, has_company);
    bo.console("cl_race_record 1; setpos -900 50 1");
    ada.ticks(3);
    ada.console("sm_countdown");
    bo.wait_for("Ada calls a race");
    run_both(&mut bo, &mut ada, |game| matches!(game.get::<Race>(), Race::RunningSince(_)));
    bo.wait_until(|game| *game.get::<Race>() == Race::None);
    assert_eq!(bo.player().origin.x, -900.0);
    ada.walk_to_the_end();
    bo.wait_for("Ada wins the race");
    run_both(&mut ada, &mut bo, |game| game.get::<RacedGhost>().run.as_ref().is_some_and(|run| run.title == "Ada"));
    bo.console("net_server \"\"");
    bo.wait_until(|game| game.get::<RacedGhost>().run.is_none());
}

#[test]
fn the_last_order_to_a_server_that_is_still_starting_counts_and_the_saved_server_is_kept() {
    let storage = storage_with_the_yard();
    let friends_server = storage.serve(&[]);
    let mut game = joined(&friends_server, "Ada");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    game.console(&format!("net_port {port}; sm_host"));
    game.console("sm_stophosting");
    game.wait_for("Hosting at");
    game.wait_until(|game| !game.get::<Hosting>().is_changing());
    assert!(game.get::<Hosting>().server.is_none() && TcpStream::connect(("127.0.0.1", port)).is_err());
    assert_eq!(game.get::<Config>().net_server, friends_server.url());
}
