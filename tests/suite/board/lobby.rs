//! One connection to the whole server.

use super::rooms::{chat, next};
use super::{Server, Storage, on_both_databases, player, run_at};
use crate::support::{assert_near, wait_until};
use serde_json::json;
use wishdir::board::protocol::{NewBest, Readout, ToPlayer, ToServer};
use wishdir::board::{Player, RoomLink, look_for_servers};
use wishdir::game::SavedState;

on_both_databases!(
    players_on_different_maps_are_listed_and_hear_each_other,
    a_record_lost_while_away_is_told_once_unless_its_run_has_been_removed,
    a_new_best_is_announced_once_with_the_record_that_it_beat
);

/// The next message that `pick` takes.
#[track_caller]
pub fn await_message<T>(link: &RoomLink, pick: impl Fn(ToPlayer) -> Option<T>) -> T {
    loop {
        if let Some(picked) = pick(next(link)) {
            return picked;
        }
    }
}

pub fn connect(server: &Server, player: Player) -> RoomLink {
    let link = RoomLink::to_the_lobby(&server.remote, player);
    assert!(matches!(next(&link), ToPlayer::Admitted(_)));
    link
}

/// Gives the player's number in the room.
pub fn play(link: &RoomLink, map: &str) -> u32 {
    link.send(ToServer::Play(map.into()));
    await_seat(link)
}

pub fn await_seat(link: &RoomLink) -> u32 {
    await_message(link, |message| if let ToPlayer::Welcome { you, .. } = message { Some(you) } else { None })
}

pub fn await_notice(link: &RoomLink) -> String {
    await_message(link, |message| if let ToPlayer::Notice(text) = message { Some(text) } else { None })
}

fn await_best(link: &RoomLink) -> NewBest {
    await_message(link, |message| if let ToPlayer::NewBest(best) = message { Some(*best) } else { None })
}

fn await_exactly(link: &RoomLink, wanted: &ToPlayer) {
    await_message(link, |message| (message == *wanted).then_some(()));
}

fn whereabouts(server: &Server) -> Vec<(String, Option<String>)> {
    let players = server.remote.online_players().unwrap().into_iter();
    let mut places: Vec<_> = players.map(|online| (online.visitor.player, online.visitor.map)).collect();
    places.sort();
    places
}

fn players_on_different_maps_are_listed_and_hear_each_other(storage: Storage) {
    let server = storage.serve(&[]);
    let time = server.send(&run_at(0.0), &player(1, "Ada")).unwrap().time;
    let ada = connect(&server, player(1, "Ada"));
    play(&ada, "LINE");
    let bo = RoomLink::to_the_lobby(&server.remote, player(2, "Bo"));
    let ToPlayer::Admitted(others) = next(&bo) else { panic!("not admitted") };
    assert_eq!((others[0].player.as_str(), others[0].map.as_deref(), others.len()), ("Ada", Some("line"), 1));

    play(&bo, "surf_basics");
    bo.send(ToServer::Chat("hello".into()));
    await_exactly(&ada, &chat("Bo", "hello"));
    let online = server.json("/online");
    let figures = |index: usize| ["player", "map", "best", "rank", "points"].map(|field| online[index][field].clone());
    assert_eq!(figures(0), [json!("Ada"), json!("line"), json!(time), json!(1), json!(60)]);
    assert_eq!(figures(1), [json!("Bo"), json!("surf_basics"), json!(null), json!(null), json!(0)]);

    // A name that the server does not know is shown to nobody else.
    bo.send(ToServer::Play("../<b>my secret".into()));
    assert!(await_notice(&bo).contains("no map"));
    assert_eq!(whereabouts(&server), [("Ada".into(), Some("line".into())), ("Bo".into(), None)]);
    drop(bo);
    await_message(&ada, |message| {
        matches!(message, ToPlayer::Departed(visitor) if visitor.player == "Bo").then_some(())
    });
    assert_eq!(whereabouts(&server).len(), 1);
}

fn a_new_best_is_announced_once_with_the_record_that_it_beat(storage: Storage) {
    let server = storage.serve(&[]);
    let listener = connect(&server, player(9, "Zed"));
    let (ada, bo) = (player(1, "Ada"), player(2, "Bo"));
    // The third is sent again, and the fourth is no best.
    for (yaw, runner) in [(30.0, &ada), (20.0, &bo), (20.0, &bo), (25.0, &bo), (10.0, &bo), (15.0, &ada), (5.0, &ada)] {
        server.send(&run_at(yaw), runner).unwrap();
    }
    let heard = [(); 5].map(|()| await_best(&listener)).map(|NewBest { standing, beaten }| {
        format!("{} {} {:?}", standing.entry.player, standing.entry.rank, beaten.map(|beaten| beaten.player))
    });
    assert_eq!(heard, ["Ada 1 None", "Bo 1 Some(\"Ada\")", "Bo 1 None", "Ada 2 None", "Ada 1 Some(\"Bo\")"]);
}

fn a_record_lost_while_away_is_told_once_unless_its_run_has_been_removed(storage: Storage) {
    let server = storage.serve(&[]);
    let news_for = |key, name| {
        let link = connect(&server, player(key, name));
        link.send(ToServer::Chat("back".into()));
        let before_the_chat =
            std::iter::repeat_with(|| next(&link)).take_while(|message| *message != chat(name, "back"));
        let taker =
            |message| if let ToPlayer::NewBest(best) = message { Some(best.standing.entry.player) } else { None };
        before_the_chat.filter_map(taker).collect::<Vec<_>>()
    };
    server.send(&run_at(20.0), &player(1, "Ada")).unwrap();
    server.send(&run_at(10.0), &player(2, "Bo")).unwrap();
    let removed = server.send(&run_at(0.0), &player(3, "Cy")).unwrap();
    storage.moderate(&["remove-run", &removed.run]).succeeded();
    assert_eq!([news_for(1, "Ada"), news_for(1, "Ada"), news_for(2, "Bo")], [vec!["Bo"], vec![], vec![]]);
}

#[test]
fn readouts_go_only_to_a_room_with_a_spectator_and_a_late_comer_learns_who_watches() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let [ada, bo, cy] = [(1, "Ada"), (2, "Bo"), (3, "Cy")].map(|(key, name)| connect(&server, player(key, name)));
    let (adas_id, bos_id) = (play(&ada, "line"), play(&bo, "line"));
    let readout = |milliseconds| Readout { milliseconds, ..Readout::default() };
    ada.send(ToServer::Readout(readout(1)));
    ada.send(ToServer::Chat("sent".into()));
    await_exactly(&ada, &chat("Ada", "sent"));
    bo.send(ToServer::Watch(Some(adas_id)));
    await_exactly(&ada, &ToPlayer::Watching { watcher: bos_id, watched: Some(adas_id) });
    ada.send(ToServer::Readout(readout(2)));
    let first = await_message(&bo, |message| matches!(message, ToPlayer::Readout(..)).then_some(message));
    assert_eq!(first, ToPlayer::Readout(adas_id, readout(2)));

    cy.send(ToServer::Play("line".into()));
    let others =
        await_message(&cy, |message| if let ToPlayer::Welcome { others, .. } = message { Some(others) } else { None });
    assert_eq!(others.iter().map(|member| member.watching).collect::<Vec<_>>(), [None, Some(adas_id)]);
}

#[test]
fn a_position_that_is_out_of_range_or_shared_too_often_is_not_passed_on() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let ada = connect(&server, player(1, "Ada"));
    play(&ada, "line");
    let position = wishdir::Simulation::starting(super::server::LINE.clone(), Default::default(), Default::default())
        .saved_state();
    ada.send(ToServer::Share(Box::new(SavedState { origin: [1e30; 3], ..position.clone() })));
    assert!(await_notice(&ada).contains("out of range"));
    for _ in 0..200 {
        ada.send(ToServer::Share(Box::new(position.clone())));
    }
    assert!(await_notice(&ada).contains("too soon"));
}

#[test]
fn a_race_has_one_countdown_and_counts_each_finisher_once_and_none_before_zero() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let [ada, bo] = [(1, "Ada"), (2, "Bo")].map(|(key, name)| connect(&server, player(key, name)));
    play(&ada, "line");
    play(&bo, "line");
    ada.send(ToServer::StartRace);
    ada.send(ToServer::FinishRace);
    await_message(&bo, |message| matches!(message, ToPlayer::Race(caller) if caller.name == "Ada").then_some(()));
    std::thread::sleep(wishdir::board::protocol::COUNTDOWN);
    bo.send(ToServer::StartRace);
    assert!(await_notice(&bo).contains("under way"));
    let next_finish = || {
        await_message(&ada, |message| {
            if let ToPlayer::RaceFinish { name, place, .. } = message { Some((name, place)) } else { None }
        })
    };
    bo.send(ToServer::FinishRace);
    bo.send(ToServer::FinishRace);
    assert_eq!(next_finish(), ("Bo".into(), 1));
    ada.send(ToServer::FinishRace);
    assert_eq!(next_finish(), ("Ada".into(), 2));
}

#[test]
fn only_a_findable_server_answers_a_look() {
    let storages = [Storage::sqlite(), Storage::sqlite()];
    let servers = [storages[0].serve(&[]), storages[1].serve(&["--findable", "Ada"])];
    let addresses = servers.each_ref().map(|server| server.url().trim_start_matches("http://").parse().unwrap());
    let found =
        std::iter::repeat_with(|| look_for_servers(&addresses).unwrap()).take(60).find(|found| !found.is_empty());
    let found: Vec<_> = found.unwrap().into_iter().map(|server| (server.address, server.beacon.name)).collect();
    assert_eq!(found, [(addresses[1], "Ada".to_owned())]);
}

mod two_servers {
    mod postgres {
        use super::super::*;

        #[test]
        #[ignore = "needs WISHDIR_POSTGRES"]
        fn they_have_one_ranking_one_list_of_players_and_one_chat() {
            let storage = Storage::postgres();
            let servers = [(); 2].map(|()| storage.serve(&["--rate", "100000"]));
            let ada = connect(&servers[0], player(1, "Ada"));
            let bo = connect(&servers[1], player(2, "Bo"));
            play(&ada, "line");
            play(&bo, "surf_basics");
            let both = [("Ada".to_owned(), Some("line".to_owned())), ("Bo".into(), Some("surf_basics".into()))];
            wait_until(|| servers.iter().all(|server| whereabouts(server) == both));
            ada.send(ToServer::Chat("over here".into()));
            await_exactly(&bo, &chat("Ada", "over here"));

            servers[0].send(&run_at(10.0), &player(1, "Ada")).unwrap();
            servers[1].send(&run_at(0.0), &player(2, "Bo")).unwrap();
            let beaten =
                await_message(&ada, |message| if let ToPlayer::NewBest(best) = message { best.beaten } else { None });
            assert_near(beaten.time, crate::board::server::seconds_at(10.0), 1e-3);
            for server in &servers {
                let ranking =
                    server.remote.top_players(10).unwrap().into_iter().map(|ranked| (ranked.player, ranked.points));
                assert_eq!(ranking.collect::<Vec<_>>(), [("Bo".to_owned(), 60), ("Ada".to_owned(), 50)]);
            }
            drop(bo);
            wait_until(|| whereabouts(&servers[0]).len() == 1);
        }
    }
}
