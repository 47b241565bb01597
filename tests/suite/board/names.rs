//! Names that look alike, and giving a name back to a player who has lost their key.

use super::copies::by_hand;
use super::server::{execute, refusal, run_of, seconds_at};
use super::{Storage, on_both_databases, player, run_at};
use crate::support::{assert_near, fixture_v2};
use wishdir::board::protocol::Claim;

on_both_databases!(
    a_name_that_looks_like_anothers_is_taken_and_a_blank_one_is_refused,
    a_released_name_goes_with_its_times_to_the_next_key_that_uses_it,
    a_removed_player_and_a_taken_name_are_refused_before_the_replay_is_looked_at,
);

fn a_name_that_looks_like_anothers_is_taken_and_a_blank_one_is_refused(storage: Storage) {
    let server = storage.serve(&[]);
    let run = run_at(0.0);
    let honest = ["Ada", "Jos\u{e9}", "Bill", "Jose", "Аня", "波乗り", "🌊"];
    for (key, name) in (1..).zip(honest) {
        server.send(&run, &player(key, name)).unwrap();
    }
    // A Cyrillic A, an empty Braille cell, a separate accent, capital I's, and full-width letters.
    for name in ["\u{410}da", "Ada\u{2800}", "Jose\u{301}", "BiII", "Ａｄａ"] {
        assert_eq!(server.refusal(&run, &player(20, name)).refused, "name_taken", "{name}");
    }
    for name in ["\u{2800}", "\u{3164}", "\u{301}", "\u{2800} \u{2800}"] {
        assert_eq!(server.refusal(&run, &player(20, name)).refused, "bad_name", "{name:?}");
    }
    assert_eq!(server.names(), honest);
    assert_eq!(server.json("/players/%D0%90da")["player"], "Ada");
}

#[test]
fn players_of_an_earlier_release_whose_names_look_alike_both_keep_them() {
    let storage = Storage::sqlite();
    storage.sandbox.write("data/board/board.sqlite", std::fs::read(fixture_v2("board.sqlite")).unwrap());
    let latin = player(11, "Eve");
    let cyrillic = player(12, "\u{415}ve");
    for eve in [&latin, &cyrillic] {
        let row = format!("'{}', '{}', '{}'", eve.identity.id(), eve.name, eve.name.to_lowercase());
        execute(&storage.url(), format!("INSERT INTO players (id, name, folded_name) VALUES ({row})"));
    }
    let server = storage.serve(&[]);
    for eve in [&latin, &cyrillic] {
        assert_eq!(server.send(&run_at(30.0), eve).unwrap().best.player, eve.name);
    }
    assert_eq!(server.json("/players/Eve")["player_id"], latin.identity.id());
    assert_eq!(server.json("/players/%D0%95ve")["player_id"], cyrillic.identity.id());
    assert_eq!(server.refusal(&run_at(30.0), &player(13, "Ev\u{435}")).refused, "name_taken");

    storage.moderate(&["release", &cyrillic.name]).succeeded();
    assert_eq!(server.refusal(&run_at(40.0), &player(13, "Eve")).refused, "name_taken");
    assert_near(server.send(&run_at(40.0), &player(13, &cyrillic.name)).unwrap().best.time, seconds_at(30.0), 2e-3);
}

fn a_released_name_goes_with_its_times_to_the_next_key_that_uses_it(storage: Storage) {
    let server = storage.serve(&[]);
    let lost_key = player(1, "Ada");
    let new_key = player(2, "Ada");
    let run = run_of(by_hand(1));
    let first = server.send(&run, &lost_key).unwrap();
    server.send(&run_at(40.0), &player(2, "Ada for now")).unwrap();
    server.send(&run_at(30.0), &player(3, "Bo")).unwrap();
    assert_eq!(server.refusal(&run, &new_key).refused, "name_taken");

    storage.moderate(&["release", "Nobody"]).refused(&["no player"]);
    storage.moderate(&["release", "ada"]).succeeded();
    // Her old run is her own, not a copy of another player's.
    let again = server.send(&run, &new_key).unwrap();
    assert_eq!([&again.run, &again.best.run], [&first.run; 2]);
    assert_eq!(again.best.player_id, new_key.identity.id());
    assert_eq!(server.names(), ["Ada", "Bo"]);
    assert_eq!(server.board().board.players, 2);
    assert_eq!(server.json("/players/Bo")["bests"][0]["rank"], 2);
    for latecomer in [lost_key, player(4, "Ada")] {
        assert_eq!(server.refusal(&run_at(5.0), &latecomer).refused, "name_taken");
    }
}

fn a_removed_player_and_a_taken_name_are_refused_before_the_replay_is_looked_at(storage: Storage) {
    let server = storage.serve(&[]);
    server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
    server.send(&run_at(0.0), &player(2, "Bo")).unwrap();
    storage.moderate(&["remove-player", "Bo"]).succeeded();
    for (key, name, word) in [(1, "Ada", "invalid"), (2, "Bo", "removed"), (3, "Ada", "name_taken")] {
        let signed = player(key, name).sign(Claim::Run(b"junk"));
        assert_eq!(refusal(server.remote.submit_signed(b"junk", &signed)).refused, word);
    }
}
