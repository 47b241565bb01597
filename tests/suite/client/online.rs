//! Two games on one server, without windows.

use super::YARD;
use super::headless::Game;
use crate::board::{Server, Storage};
use bevy::prelude::*;
use wishdir::board::protocol::BoardQuery;
use wishdir::client::online::room::Room;
use wishdir::client::online::standings::{OpenBoardRun, RunUse, Standings};
use wishdir::client::play::camera::Viewpoint;
use wishdir::client::play::session::Session;
use wishdir::client::replay::ghost::RacedGhost;
use wishdir::client::replay::review::Review;
use wishdir::client::replay::viewer::Viewer;
use wishdir::settings::Action;

pub fn storage_with_the_yard() -> Storage {
    let storage = Storage::sqlite();
    storage.sandbox.write("served/yard.ron", YARD);
    storage
}

pub fn joined(server: &Server, name: &str) -> Game {
    let mut game = Game::in_a_new_yard();
    game.console(&format!("name {name}; cl_review 0; net_server \"{}\"", server.url()));
    game.wait_for("You are online");
    game
}

#[test]
fn a_best_is_sent_by_itself_and_another_player_can_race_watch_and_compare_it() {
    let storage = storage_with_the_yard();
    let server = storage.serve(&[]);
    let (mut ada, mut bo) = (joined(&server, "Ada"), joined(&server, "Bo"));
    ada.walk_to_the_end();
    ada.wait_for("place 1 of 1 on the main track");
    bo.key(KeyCode::ShiftLeft, true);
    bo.walk_to_the_end();
    bo.wait_for("place 2 of 2 on the main track");

    bo.console("sm_records");
    bo.wait_until(|game| game.get::<Standings>().of_the_track().is_some_and(|page| page.board.players == 2));
    let page = bo.get::<Standings>().page.clone().unwrap().unwrap();
    assert_eq!(page.around.iter().map(|entry| entry.player.as_str()).collect::<Vec<_>>(), ["Ada", "Bo"]);
    let open = |game: &mut Game, purpose| {
        game.0.world_mut().trigger(OpenBoardRun { entry: page.runs[0].clone(), purpose });
    };
    open(&mut bo, RunUse::Race);
    bo.wait_until(|game| game.get::<RacedGhost>().run.as_ref().is_some_and(|run| run.title == "Ada"));
    assert_eq!(bo.get::<RacedGhost>().run.as_ref().unwrap().ghost.seconds, Some(page.runs[0].time));
    open(&mut bo, RunUse::Compare);
    let gap =
        |game: &Game| Some(game.get::<Review>().reviewed.as_ref()?.against.as_ref()?.comparison.as_ref().ok()?.gap());
    bo.wait_until(|game| gap(game) == Some(page.runs[1].time - page.runs[0].time));
    open(&mut bo, RunUse::Watch);
    bo.wait_until(|game| game.0.world().contains_resource::<Viewer>());
}

#[test]
fn joining_changes_to_the_servers_zones_and_leaving_changes_back() {
    let storage = storage_with_the_yard();
    let zones = r#"[{"type": "start", "track": 0, "point_a": [-20, -20, 0], "point_b": [20, 20, 99]},
        {"type": "end", "track": 0, "point_a": [-300, -20, 0], "point_b": [-280, 20, 99]}]"#;
    storage.sandbox.write("patches/zones/yard.json", zones);
    let server = storage.serve(&["--patches", "patches"]);
    let mut game = Game::in_a_new_yard();
    let own_course = game.get::<Session>().level().course_id().to_owned();
    game.console(&format!("name Ada; cl_review 0; net_server \"{}\"", server.url()));
    game.wait_for("You now play the server's zones");
    game.walk_to_the_end();
    game.wait_for("place 1 of 1 on the main track");
    game.console("net_server \"\"");
    game.wait_for("You now play your own zones");
    assert_eq!(game.get::<Session>().level().course_id(), own_course);
}

#[test]
fn a_best_waits_for_a_server_that_is_away_until_the_next_launch() {
    let (storage, sandbox) = (storage_with_the_yard(), super::headless::yard());
    let url = storage.serve(&[]).url().to_owned();
    let mut game = Game::open(&sandbox);
    game.console(&format!("name Ada; net_server \"{url}\""));
    game.wait_for("You are offline");
    game.walk_to_the_end();
    game.wait_for("Your run waits to be sent");
    game.quit();

    let server = storage.serve_at(url.trim_start_matches("http://"), &[]);
    Game::open(&sandbox).wait_for("place 1 of 1 on the main track");
    assert_eq!(server.remote.board("yard", &BoardQuery::default()).unwrap().runs[0].player, "Ada");
}

#[test]
fn players_see_and_spectate_each_other_and_chat_runs_no_command() {
    let storage = storage_with_the_yard();
    let server = storage.serve(&[]);
    let (mut ada, mut bo) = (joined(&server, "Ada"), joined(&server, "Bo"));
    ada.console("setpos -1000 100 1");
    ada.ticks(30);
    let seen = |game: &Game| game.get::<Room>().roster.sightings(f64::MAX).next().map(|seen| seen.frame.origin.x);
    bo.wait_until(|game| seen(game) == Some(-1000.0));

    let own_place = bo.player().origin;
    bo.console("sm_spec ada");
    bo.ticks(60);
    assert_eq!((bo.get::<Viewpoint>().position.x, bo.player().origin), (-1000.0, own_place));

    for text in ["!stage 2", "\"; setpos 0 0 900; sensitivity 9; \""] {
        ada.order(Action::Say(text.into()));
        bo.wait_for(&format!("[chat] Ada: {text}"));
    }
    drop(ada);
    bo.wait_for("Ada left");
    bo.ticks(2);
    assert_eq!(bo.get::<Viewpoint>().position.truncate(), own_place.truncate());
    bo.console("sensitivity");
    assert!(!bo.log().contains('9'), "{}", bo.log());
}

mod desktop {
    use super::storage_with_the_yard;
    use crate::client::desktop::Desktop;
    use crate::client::headless::yard;

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn two_windows_meet_and_chat_and_share_a_board() {
        let (desktop, storage, homes) = (Desktop::new(), storage_with_the_yard(), [yard(), yard()]);
        let server = storage.serve(&[]);
        let start = |home, name: &str| {
            let (name, server) = (format!("name={name}"), format!("net_server={}", server.url()));
            desktop.start(home, &["play", "yard.ron", "--set", &name, "--set", &server, "--set", "fps_max=10"])
        };
        let mut ada = start(&homes[0], "Ada");
        ada.settle();
        ada.xdotool("keydown s");
        ada.wait_for("place 1 of 1 on the main track");
        ada.xdotool("keyup s");
        // Her game goes on out of sight, so that the keys reach his.
        ada.xdotool("search --onlyvisible --name Wishdir windowunmap --sync");

        let mut bo = start(&homes[1], "Bo");
        ada.wait_for("Bo joined");
        bo.settle();
        bo.xdotool("key y g g semicolon q u i t Return");
        ada.wait_for("[chat] Bo: gg;quit");
        bo.settle();
        bo.xdotool("keydown s");
        bo.wait_for(" of 2 on the main track");
        bo.xdotool("keyup s");
        drop(bo);
        ada.wait_for("Bo left");
    }
}
