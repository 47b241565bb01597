//! Players on one map see and hear each other.

use super::server::execute;
use super::{Server, Storage, on_both_databases, player};
use crate::support::{assert_near, v};
use std::time::{Duration, Instant};
use wishdir::board::protocol::{Claim, Member, Pose, ToPlayer, ToServer};
use wishdir::board::{Player, RoomEvent, RoomLink, Roster};
use wishdir::files::limits;

on_both_databases!(
    players_on_one_map_see_each_other_and_chat_reaches_every_map,
    a_room_goes_on_while_the_database_is_away_and_keeps_known_names_for_their_owners
);

#[track_caller]
pub fn next(link: &RoomLink) -> ToPlayer {
    match link.wait_for_event(Duration::from_secs(120)) {
        Some(RoomEvent::Received(message)) => message,
        other => panic!("{other:?}"),
    }
}

/// Returns the link, the player's own number, and the names of those already there.
#[track_caller]
pub fn enter(server: &Server, map: &str, player: Player) -> (RoomLink, u32, Vec<String>) {
    let link = RoomLink::join(&server.remote, map, player);
    let ToPlayer::Welcome { you, others, .. } = next(&link) else { panic!("no welcome") };
    (link, you, others.into_iter().map(|other| other.name).collect())
}

fn pose(milliseconds: u64, x: f32) -> Pose {
    let mut pose = Pose { milliseconds, ..Pose::default() };
    pose.frame.origin = v(x, 0.0, 0.0);
    pose
}

pub fn chat(name: &str, text: &str) -> ToPlayer {
    ToPlayer::Chat { name: name.into(), text: text.into() }
}

fn players_on_one_map_see_each_other_and_chat_reaches_every_map(storage: Storage) {
    let server = storage.serve(&[]);
    let (ada, _, nobody) = enter(&server, "line", player(1, "Ada"));
    let (elsewhere, ..) = enter(&server, "surf_basics", player(3, "Cy"));
    let (bo, bos_id, others) = enter(&server, "LINE", player(2, "Bo"));
    assert_eq!((nobody, others), (vec![], vec!["Ada".to_owned()]));
    assert_eq!(next(&ada), ToPlayer::Joined(Member { id: bos_id, name: "Bo".into(), watching: None }));
    assert!(server.get("/maps/line").1.contains("<bdi>Ada</bdi>, <bdi>Bo</bdi>"));

    bo.send(ToServer::Pose(pose(5, 12.5)));
    assert_eq!(next(&ada), ToPlayer::Poses(vec![(bos_id, pose(5, 12.5))]));
    bo.send(ToServer::Chat("hi\"; quit; <b>".into()));
    assert_eq!(next(&ada), chat("Bo", "hi\"; quit; <b>"));
    drop(bo);
    assert_eq!(next(&ada), ToPlayer::Left(bos_id));
    // Of all that, only the chat has reached the other map.
    elsewhere.send(ToServer::Chat("anyone?".into()));
    assert_eq!([next(&elsewhere), next(&elsewhere)], [chat("Bo", "hi\"; quit; <b>"), chat("Cy", "anyone?")]);
}

fn a_room_goes_on_while_the_database_is_away_and_keeps_known_names_for_their_owners(storage: Storage) {
    // The server knows Bo only from before its start. He sends a run, because that is answered only once it is stored,
    // while a room stops waiting for a slow database.
    storage.serve(&[]).send(&super::run_at(1.0), &player(2, "Bo")).unwrap();
    let server = storage.serve(&[]);
    let (ada, ..) = enter(&server, "line", player(1, "Ada"));
    execute(&storage.url(), "ALTER TABLE players RENAME TO away".into());
    assert_eq!(server.get("/api/v1/players/Ada").0, 500);

    let _newcomer = enter(&server, "line", player(3, "Cy"));
    for name in ["Ada", "B\u{43e}", "cy"] {
        let stranger = RoomLink::join(&server.remote, "line", player(4, name));
        assert!(matches!(next(&stranger), ToPlayer::Refused(reason) if reason.contains("belongs to another")));
    }
    let (bo, _, others) = enter(&server, "line", player(2, "Bo"));
    assert_eq!(others, ["Ada", "Cy"]);
    bo.send(ToServer::Chat("still here".into()));
    assert_eq!([next(&ada), next(&ada), next(&ada)][2], chat("Bo", "still here"));

    execute(&storage.url(), "ALTER TABLE away RENAME TO players".into());
    assert_eq!(server.send(&super::run_at(0.0), &player(3, "Cy")).unwrap().best.player, "Cy");
}

#[test]
fn chat_that_is_long_hidden_or_too_frequent_is_not_passed_on() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let (ada, ..) = enter(&server, "line", player(1, "Ada"));
    for (text, cause) in [("x".repeat(201), "200 characters"), ("a\nquit".into(), "hidden character")] {
        ada.send(ToServer::Chat(text));
        assert!(matches!(next(&ada), ToPlayer::Notice(notice) if notice.contains(cause)));
    }

    const LINES: u64 = 200;
    const BURST_SECONDS: u64 = 10;
    let start = Instant::now();
    for _ in 0..LINES {
        ada.send(ToServer::Chat("spam".into()));
    }
    let mut passed = 0;
    for _ in 0..LINES {
        if next(&ada) == chat("Ada", "spam") {
            passed += 1;
        }
    }
    // The limit refills while the test runs, so a slow machine is allowed that much more.
    let lines_a_second = u64::from(limits::CHAT_LINES_A_SECOND);
    let burst = BURST_SECONDS * lines_a_second;
    let refilled = (start.elapsed().as_secs() + 1) * lines_a_second;
    assert!((burst..=burst + refilled).contains(&passed), "{passed}");
}

#[test]
fn nobody_enters_as_another_or_with_an_old_answer_or_where_there_is_no_map() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let _ada = enter(&server, "line", player(1, "Ada"));
    for (map, name, cause) in [("line", "ada", "belongs to another"), ("absent", "Bo", "no map")] {
        let link = RoomLink::join(&server.remote, map, player(2, name));
        assert!(matches!(next(&link), ToPlayer::Refused(reason) if reason.contains(cause)));
    }
    let (mut socket, _) = tungstenite::connect(server.url().replace("http", "ws") + "/api/v1/rooms/line").unwrap();
    socket.read().unwrap();
    let stale = ToServer::Join(player(1, "Ada").sign(Claim::Join("an earlier challenge")));
    socket.send(serde_json::to_string(&stale).unwrap().into()).unwrap();
    assert!(socket.read().unwrap().to_text().unwrap().contains("signature"));
}

#[test]
fn a_link_never_waits_on_a_server_that_says_nothing() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let remote = wishdir::board::Remote::new(&silent.local_addr().unwrap().to_string()).unwrap();
    let link = RoomLink::join(&remote, "line", player(1, "Ada"));
    // Far more than its queue holds: if sending waited for room, this would never end.
    for tick in 0..100_000 {
        link.send(ToServer::Pose(pose(tick, 0.0)));
    }
    assert!(!matches!(link.next_event(), Some(RoomEvent::Received(_))));
}

#[test]
fn others_glide_between_poses_that_come_unevenly_but_not_across_a_teleport() {
    let mut roster = Roster::default();
    roster.add(&Member { id: 7, name: "Bo\u{1b}".into(), watching: None });
    // They move at 1,000 u/s, and our clock reads 100 s more than theirs.
    for (sent, late) in [(0, 0.0), (50, 0.04), (100, 0.0), (150, 0.03)] {
        roster.observe(7, pose(sent, sent as f32), 100.0 + sent as f64 / 1000.0 + late);
    }
    roster.observe(7, pose(200, 9000.0), 100.2);
    let seen = |now| roster.sightings(now).next().unwrap();
    assert_eq!(seen(100.0).name, "Bo\u{fffd}");
    assert_near(seen(100.225).frame.origin.x, 75.0, 1.0);
    assert_near(seen(100.225).velocity.x, 1000.0, 0.1);
    assert_eq!([100.33, 100.36, 200.0].map(|now| seen(now).frame.origin.x), [150.0, 9000.0, 9000.0]);
}
