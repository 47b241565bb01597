//! Stopping a server, copying its database, its log, and faults of the database.

use super::server::execute;
use super::{Server, Storage, on_both_databases, player, run_at};
use std::path::Path;

on_both_databases!(a_run_that_the_database_fails_on_spoils_none_sent_with_it);

/// The board that a server shows when it is given this one file.
fn names_in(file: &Path) -> Vec<String> {
    let moved = Storage::sqlite();
    moved.sandbox.write("data/board/board.sqlite", std::fs::read(file).unwrap());
    moved.serve(&[]).names()
}

fn files_beside_the_database(storage: &Storage) -> Vec<String> {
    let files = std::fs::read_dir(storage.sandbox.path("data/board")).unwrap();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

#[cfg(unix)]
#[test]
fn a_stop_finishes_the_upload_in_flight_tells_the_rooms_and_leaves_one_whole_file() {
    use super::limits::{begin, connect, status};
    use super::rooms::{enter, next};
    use std::io::{Read, Write};
    use wishdir::board::protocol::{Claim, ToPlayer};
    for signal in ["INT", "TERM"] {
        let storage = Storage::sqlite();
        let mut server = storage.serve(&["--timeout", "3600"]);
        server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
        let (room, ..) = enter(&server, "line", player(1, "Ada"));
        let _idle = connect(&server);

        let replay = run_at(10.0).to_bytes();
        let signed = player(2, "Bo").sign(Claim::Run(&replay));
        let head = [
            "POST /api/v1/runs HTTP/1.1\r\nExpect: 100-continue\r\nWishdir-Name: Bo".to_owned(),
            format!("Wishdir-Key: {}\r\nWishdir-Signature: {}", signed.key, signed.signature),
            format!("Content-Length: {}", replay.len()),
        ];
        let mut upload = begin(&server, &head.join("\r\n"));
        upload.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

        server.signal(signal);
        assert_eq!(next(&room), ToPlayer::Notice("the server is stopping".into()));
        upload.write_all(&replay).unwrap();
        assert_eq!(status(upload), "200");
        assert!(server.process.wait().unwrap().success());
        assert_eq!(files_beside_the_database(&storage), ["board.sqlite"]);
        assert_eq!(names_in(&storage.sandbox.path("data/board/board.sqlite")), ["Ada", "Bo"]);
    }
}

#[test]
fn moderating_leaves_one_whole_file_even_after_a_kill() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
    server.send(&run_at(10.0), &player(2, "Bo")).unwrap();
    drop(server);
    storage.moderate(&["remove-player", "Ada"]).succeeded();
    assert_eq!(files_beside_the_database(&storage), ["board.sqlite"]);
    assert_eq!(names_in(&storage.sandbox.path("data/board/board.sqlite")), ["Bo"]);
}

#[test]
fn a_backup_of_a_running_server_is_whole_and_replaces_only_an_earlier_backup() {
    let storage = Storage::sqlite();
    storage.moderate(&["backup", "none.sqlite"]).refused(&["board.sqlite"]);
    let server = storage.serve(&[]);
    let copy = "copies/Ada's board?.sqlite";
    server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
    storage.moderate(&["backup", copy]).succeeded();
    assert_eq!(names_in(&storage.sandbox.path(copy)), ["Ada"]);
    server.send(&run_at(10.0), &player(2, "Bo")).unwrap();
    storage.moderate(&["backup", copy]).succeeded();
    assert_eq!(names_in(&storage.sandbox.path(copy)), ["Ada", "Bo"]);

    storage.moderate(&["backup", "data/board/board.sqlite"]).refused(&["in use"]);
    storage.moderate(&["backup", "served/line.ron"]).refused(&["line.ron", "not an earlier backup"]);
    storage.moderate(&["backup", "x", "--database", "postgres://127.0.0.1/x"]).refused(&["pg_dump"]);
    assert_eq!(server.names(), ["Ada", "Bo"]);
}

#[test]
fn the_log_gives_the_id_of_each_accepted_run() {
    let storage = Storage::sqlite();
    let log = storage.sandbox.path("log");
    let mut command = storage.serve_command("127.0.0.1:0", &[]);
    command.env_remove("RUST_LOG").stderr(std::fs::File::create(&log).unwrap());
    let server = Server::start(command);
    let accepted = server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
    assert!(std::fs::read_to_string(log).unwrap().contains(&format!("run {}: \"Ada\"", accepted.run)));
}

fn a_run_that_the_database_fails_on_spoils_none_sent_with_it(storage: Storage) {
    let server = storage.serve(&[]);
    // A straight run takes 2.95 s and one at 40° takes 3.86 s, so the table now takes just one slow run.
    execute(&storage.url(), "CREATE UNIQUE INDEX one_slow_run ON runs (board) WHERE seconds > 3.5".into());
    server.send(&run_at(40.0), &player(100, "slow")).unwrap();
    let runs = [run_at(0.0), run_at(40.0)];
    let were_accepted = std::thread::scope(|scope| {
        let send = |key: usize| {
            let (server, run) = (&server, &runs[key % 2]);
            scope.spawn(move || server.send(run, &player(key as u8, &format!("p{key}"))).is_ok())
        };
        std::array::from_fn::<_, 24, _>(send).map(|sent| sent.join().unwrap())
    });
    assert_eq!(were_accepted, std::array::from_fn::<_, 24, _>(|key| key.is_multiple_of(2)));
    assert_eq!(server.board().board.players, 13);
}

mod tls {
    mod postgres {
        use crate::board::{Storage, player, run_at};

        /// `.ci/with-postgres` takes only TLS at this address, with a certificate of its own for `localhost`.
        #[test]
        #[ignore = "needs WISHDIR_POSTGRES_TLS"]
        fn the_database_is_reached_over_tls_and_a_certificate_that_does_not_hold_is_refused() {
            let url = std::env::var("WISHDIR_POSTGRES_TLS").expect("WISHDIR_POSTGRES_TLS is a database's URL");
            let storage = Storage::postgres_at(&url);
            let server = storage.serve(&[]);
            server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
            assert_eq!(server.names(), ["Ada"]);

            let url = storage.url();
            let release = |url: String| storage.sandbox.run(&["moderate", "release", "Ada", "--database", &url]);
            release(url.replace("sslmode=verify-full&", "")).succeeded();
            release(url.replace("verify-full", "disable")).refused(&["no encryption"]);
            release(url.replace("sslrootcert", "application_name")).refused(&["certificate"]);
            release(url.replace("@localhost", "@127.0.0.1")).refused(&["certificate"]);
        }
    }
}
