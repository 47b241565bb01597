//! What a board accepts, and each way of cheating that it refuses.

use super::server::{ZONES, line_text, refusal, seconds_at};
use super::{Storage, on_both_databases, player, run_at};
use crate::support::{FLOOR, Sandbox, assert_near, map_text};
use wishdir::board::Identity;
use wishdir::board::protocol::{Claim, Signed};
use wishdir::runs::Replay;

on_both_databases!(
    a_run_that_sim_recorded_is_sent_and_listed_by_the_commands,
    a_name_belongs_to_the_key_that_first_used_it,
);

/// A player's folder with the map, and a straight run in `run.replay`, made with these flags.
fn recorded(map: &str, flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("line.ron", map);
    sandbox.write("run.csv", "ticks,keys\n600,forward\n");
    let zone = |kind, x| {
        format!(r#"{{"type": "{kind}", "track": 0, "point_a": [{x}, -99, 0], "point_b": [{}, 99, 99]}}"#, x + 99)
    };
    sandbox.write("zones.json", format!("[{}, {}]", zone("start", 0), zone("end", 400)));
    sandbox.run(&[&["sim", "line.ron", "--input", "run.csv", "--record", "run.replay"], flags].concat()).succeeded();
    sandbox
}

fn a_run_that_sim_recorded_is_sent_and_listed_by_the_commands(storage: Storage) {
    let (server, mine) = (storage.serve(&[]), recorded(&line_text(), &[]));
    mine.write("data/autoexec.cfg", "name \"Ada L\"");
    for _ in 0..2 {
        let told = mine.run(&["submit", "run.replay", "--server", server.url()]).succeeded().stdout;
        assert!(told.contains("by Ada L on line") && told.contains("rank: 1 of 1"), "{told}");
    }
    let board = Sandbox::new().run(&["board", "LINE", "--server", server.url(), "--json"]).succeeded().json();
    assert_eq!((board["runs"].as_array().unwrap().len(), &board["runs"][0]["player"]), (1, &"Ada L".into()));
    assert_near(board["runs"][0]["time"].as_f64().unwrap(), seconds_at(0.0), 1e-3);

    // What is downloaded verifies, and does not tell where the player keeps their maps.
    let path = format!("/api/v1/runs/{}/replay", board["runs"][0]["run"].as_str().unwrap());
    assert!(server.get(&path).1.contains(r#""map_path":null"#));
    let file = server.remote.download(board["runs"][0]["run"].as_str().unwrap(), &mine.data()).unwrap();
    mine.run(&["verify", file.to_str().unwrap(), "--map", "line.ron"]).succeeded();
    mine.run(&["board", "absent", "--server", server.url()]).refused(&["no map \"absent\""]);
}

#[test]
fn a_forged_start_and_other_cvars_zones_or_maps_are_refused_with_the_reason() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let nearer_end = map_text(&format!("{FLOOR}{}", ZONES.replace("1000", "900")));
    let cases: [(&str, &[&str], &str); 5] = [
        (&line_text(), &["--origin", "190,0,50"], "neither at the start"),
        (&line_text(), &["--origin", "190,0,50", "--velocity", "350,0,0"], "not at rest"),
        (&line_text(), &["--set", "sv_runspeed=300"], "sv_runspeed"),
        (&line_text(), &["--zones", "zones.json"], "zones"),
        (&nearer_end, &[], "map"),
    ];
    for (map, flags, reason) in cases {
        let outcome = recorded(map, flags).run(&["submit", "run.replay", "--server", server.url(), "--json"]);
        let answer = outcome.refused(&["run.replay", "refused"]).json();
        assert!(answer["reason"].as_str().unwrap().contains(reason), "{flags:?}: {answer}");
    }
    storage.sandbox.write("short.csv", "ticks,keys\n100,forward\n");
    storage.sandbox.run(&["sim", "served/line.ron", "--input", "short.csv", "--record", "short.replay"]).succeeded();
    storage.sandbox.run(&["submit", "short.replay", "--server", server.url()]).refused(&["does not finish"]);
    assert_eq!(server.json("/maps/line/boards"), serde_json::json!([]));
}

#[test]
fn a_preset_has_a_board_of_its_own() {
    let (storage, mine) = (Storage::sqlite(), recorded(&line_text(), &["--config", "100tick"]));
    let server = storage.serve(&[]);
    mine.run(&["submit", "run.replay", "--server", server.url(), "--set", "name=Ada"]).succeeded();
    assert_eq!(server.names(), [""; 0]);
    let board = mine.run(&["board", "line", "--server", server.url(), "--config", "100tick"]).succeeded().stdout;
    assert!(board.contains("Ada"), "{board}");
}

#[test]
fn an_edited_time_or_input_and_the_bots_run_are_refused() {
    let storage = Storage::sqlite();
    let pad = format!("Box(from: (-200, -200, -64), to: (1100, 200, 0)), {}", ZONES.replace("9000", "200"));
    storage.sandbox.write("served/pad.ron", map_text(&pad));
    let (server, ada) = (storage.serve(&[]), player(1, "Ada"));
    let mut edited = run_at(0.0);
    edited.header.outcome.as_mut().unwrap().seconds -= 0.5;
    assert!(server.refusal(&edited, &ada).reason.contains("its time was changed"));
    let mut edited = run_at(0.0);
    edited.commands[100].forward_move = 0.0;
    assert!(server.refusal(&edited, &ada).reason.contains("inputs"));

    storage.sandbox.run(&["solve", "served/pad.ron", "--out", "bot.replay"]).succeeded();
    storage.sandbox.run(&["submit", "bot.replay", "--server", server.url()]).refused(&["bot's", "solve"]);
    storage.sandbox.run(&["sim", "served/pad.ron", "--input", "bot.replay", "--record", "again.replay"]).succeeded();
    storage.sandbox.run(&["submit", "again.replay", "--server", server.url()]).refused(&["bot's", "solve"]);
    let mut unmarked = Replay::from_bytes(wishdir::runs::SHIPPED_REPLAYS[0].1).unwrap();
    unmarked.header.by_bot = false;
    assert!(server.refusal(&unmarked, &ada).reason.contains("bot's"));
    let mut renamed = run_at(0.0);
    renamed.header.map = "../served/line.ron".into();
    assert_eq!(server.refusal(&renamed, &ada).refused, "not_found");
    assert_eq!(server.names(), [""; 0]);
}

#[test]
fn the_board_keeps_the_servers_own_positions_and_clock() {
    let storage = Storage::sqlite();
    let (server, honest) = (storage.serve(&[]), run_at(0.0));
    let mut bare = honest.clone();
    (bare.frames, bare.header.frames, bare.header.clock_start) = (Vec::new(), 0, 7.0);
    let accepted = server.send(&bare, &player(1, "Ada")).unwrap();
    let kept = Replay::load(&server.remote.download(&accepted.run, &storage.sandbox.data()).unwrap()).unwrap();
    assert_eq!((kept.frames, kept.header.clock_start), (honest.frames, honest.header.clock_start));
}

#[test]
fn a_signature_holds_only_for_its_own_key_name_and_replay() {
    let storage = Storage::sqlite();
    let (server, ada, replay) = (storage.serve(&[]), player(1, "Ada"), run_at(0.0).to_bytes());
    let signed = ada.sign(Claim::Run(&replay));
    let forgeries = [
        Signed { key: ada.identity.id(), ..player(2, "Ada").sign(Claim::Run(&replay)) },
        Signed { name: "Eve".into(), ..signed.clone() },
        ada.sign(Claim::Run(&run_at(1.0).to_bytes())),
        Signed { signature: "zz".into(), ..signed.clone() },
    ];
    for forgery in forgeries {
        assert_eq!(refusal(server.remote.submit_signed(&replay, &forgery)).refused, "signature");
    }
    server.remote.submit_signed(&replay, &signed).unwrap();
}

fn a_name_belongs_to_the_key_that_first_used_it(storage: Storage) {
    let server = storage.serve(&[]);
    server.send(&run_at(5.0), &player(1, "Ada L")).unwrap();
    server.send(&run_at(6.0), &player(2, "Bo")).unwrap();
    for (key, name) in [(3, "Ada L"), (3, "ada  l"), (2, "ADAL")] {
        assert_eq!(server.refusal(&run_at(0.0), &player(key, name)).refused, "name_taken");
    }
    for name in ["Ada L\u{200b}", "\u{1b}[2J", "a\nb", " ", &"x".repeat(33)] {
        assert_eq!(server.refusal(&run_at(0.0), &player(3, name)).refused, "bad_name");
    }
    server.send(&run_at(7.0), &player(1, "Ada 💥")).unwrap();
    assert_eq!(server.names(), ["Ada 💥", "Bo"]);
}

#[test]
fn a_key_is_made_once_and_a_damaged_one_is_never_replaced() {
    let sandbox = Sandbox::new();
    let id = Identity::of(&sandbox.data()).unwrap().id();
    assert_eq!(Identity::of(&sandbox.data()).unwrap().id(), id);
    assert_ne!(Identity::of(&Sandbox::new().data()).unwrap().id(), id);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&sandbox.data().player_key().metadata().unwrap()) & 0o077, 0);
    for (text, cause) in [("{", "damaged"), (r#"{"version": 2}"#, "version 2")] {
        let path = sandbox.write("data/board/key.json", text);
        assert!(Identity::of(&sandbox.data()).err().unwrap().to_string().contains(cause));
        assert_eq!(std::fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn pinning_the_value_that_a_map_starts_with_gives_no_edge_over_what_it_sets_later() {
    let command = |event, speed| format!(r#"outputs: [("{event}", "server,Command,sv_maxspeed {speed}")]"#);
    let logic = format!(
        r#"Entity(class: "point_servercommand", name: "server"), Entity(class: "logic_auto", {}),
        Entity(class: "trigger_multiple", keys: {{"spawnflags": "1"}}, {}, items: [Box(from: (900, -99, 0), to: (910, 99, 99))]),"#,
        command("OnMapSpawn", 300),
        command("OnStartTouch", 100)
    );
    let (storage, map) = (Storage::sqlite(), map_text(&format!("{FLOOR}{ZONES}{logic}")));
    storage.sandbox.write("served/line.ron", &map);
    let server = storage.serve(&[]);
    let submit = |flags: &[&str]| recorded(&map, flags).run(&["submit", "run.replay", "--server", server.url()]);
    submit(&["--set", "sv_maxspeed=300"]).refused(&["sv_maxspeed 300 pinned"]);
    submit(&[]).succeeded();
    // The game asks for its board by the cvars that the map starts with.
    assert_eq!(server.json("/maps/line?rules=sv_maxspeed=300")["board"]["players"], 1);
}
