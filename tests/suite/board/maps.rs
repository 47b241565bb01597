//! Maps that come to a running server, and from it to its players.

use super::lobby::{await_notice, await_seat, connect};
use super::server::line_text;
use super::{Storage, player};
use crate::library::Community;
use crate::library::mirror::{Mirror, Reply};
use crate::support::Sandbox;
use sha2::{Digest, Sha256};
use wishdir::board::Remote;
use wishdir::board::protocol::ToServer;
use wishdir::files::Job;

#[test]
fn a_new_file_is_served_at_once_and_a_player_who_lacks_it_gets_it() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let ada = connect(&server, player(1, "Ada"));
    ada.send(ToServer::Play("Late".into()));
    assert!(await_notice(&ada).contains("no map"));
    storage.sandbox.write("served/Late.ron", line_text());
    await_seat(&ada);

    let home = Sandbox::new();
    let obtain = |name| server.remote.obtain_map(name, &home.data(), &Job::default());
    assert_eq!(obtain("Late").unwrap(), home.path("data/maps/Late.ron"));
    assert_eq!(std::fs::read_to_string(home.path("data/maps/Late.ron")).unwrap(), line_text());
    // A map of the player's own is never replaced.
    let own = home.write("data/maps/line.vmf", "mine");
    assert_eq!(obtain("line").unwrap(), own);
    assert!(obtain("absent").unwrap_err().to_string().contains("no file of such a map"));
    assert_eq!(server.get("/api/v1/maps/..%2Fdata%2Fboard%2Fboard.sqlite/file").0, 404);
}

#[test]
fn a_server_cannot_make_the_game_keep_a_wrong_file_or_write_anywhere_else() {
    let (server, home) = (Mirror::start(None), Sandbox::new());
    let remote = Remote::new(&server.url).unwrap();
    let hash = hex::encode(Sha256::digest("map"));
    let refusal = |name: &str, ending: &str, length: u64, body: &str| {
        let headers = format!("Wishdir-Ending: {ending}\r\nWishdir-Sha256: {hash}\r\nContent-Length: {length}\r\n");
        server.set("api/v1/maps/pit/file", Reply::WithHeaders(headers, body.into()));
        remote.obtain_map(name, &home.data(), &Job::default()).unwrap_err().to_string()
    };
    for name in ["../autoexec", "/tmp/pit", "a\\b", "c:pit", "..", "nul", ""] {
        assert!(refusal(name, ".ron", 3, "map").contains("no file should have"), "{name}");
    }
    assert_eq!(server.requests(), []);
    for ending in [".cfg", "/../../autoexec.ron", ""] {
        assert!(refusal("pit", ending, 3, "map").contains("does not end as a map's does"), "{ending}");
    }
    assert!(refusal("pit", ".ron", 3, "bad").contains("hash"));
    assert!(refusal("pit", ".ron", 9, "map").contains("cut off"));
    assert!(refusal("pit", ".ron", 1 << 31, "map").contains("larger than"));
    server.set("api/v1/maps/pit/file", Reply::Redirect("/elsewhere".into()));
    assert!(remote.obtain_map("pit", &home.data(), &Job::default()).unwrap_err().to_string().contains("302"));
    assert_eq!(home.path("data/maps").read_dir().unwrap().count(), 0);
}

#[test]
fn a_players_choice_fetches_a_listed_map_only_if_the_host_allows_it_and_within_the_limit() {
    let Community { mirror, sandbox } = Community::new();
    sandbox.write("served/line.ron", line_text());
    let storage = Storage { sandbox, flags: Vec::new() };
    let choose = |flags: &[&str], map: &str| {
        let server = storage.serve(flags);
        let ada = connect(&server, player(1, "Ada"));
        ada.send(ToServer::Play(map.into()));
        (await_notice(&ada), ada, server)
    };
    assert!(choose(&[], "surf_pad").0.contains("no map"));
    assert_eq!(mirror.requests(), []);

    let (_, ada, _server) = choose(&["--fetch-maps", "1"], "surf_unlisted");
    assert!(await_notice(&ada).contains("does not list it"));
    let (_, ada, server) = choose(&["--fetch-maps", "1"], "surf_pad");
    await_seat(&ada);
    assert_eq!(server.get("/maps/surf_pad").0, 200);

    storage.sandbox.write("data/maps/large.txt", vec![0; 1 << 20]);
    mirror.requests();
    ada.send(ToServer::Play("surf_pad_csgo".into()));
    await_notice(&ada);
    assert!(await_notice(&ada).contains("limit of 1 MiB"));
    assert_eq!(mirror.requests(), []);
}

#[test]
fn zones_that_change_while_a_map_is_out_of_memory_leave_it_one_board() {
    let storage = Storage::sqlite();
    storage.sandbox.write("patches/zones/other.json", "[]");
    let server = storage.serve(&["--patches", "patches", "--rate", "10000"]);
    let before = server.board().edition;
    let zones = r#"[{"type": "start", "track": 0, "point_a": [-20, -20, 0], "point_b": [20, 20, 99]},
        {"type": "end", "track": 0, "point_a": [280, -20, 0], "point_b": [300, 20, 99]}]"#;
    storage.sandbox.write("patches/zones/line.json", zones);
    // The server keeps eight maps in memory.
    for name in &wishdir::map::LADDER[..8] {
        assert_eq!(server.get(&format!("/api/v1/maps/{name}")).0, 200);
    }
    assert_eq!(server.get("/api/v1/maps/line/course").0, 503);
    crate::support::wait_until(|| server.get("/api/v1/maps/line/course").0 == 200);
    assert_ne!(server.board().edition, before);
}
