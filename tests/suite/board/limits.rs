//! Sizes, lengths and rates past which a server refuses.

use super::server::{refusal, run_of};
use super::{Server, Storage, player, run_at};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Duration;
use wishdir::board::Setback;
use wishdir::board::protocol::Claim;
use wishdir::files::limits;
use wishdir::{Buttons, Command, View};

/// Only a test that has failed waits as long as the stream's timeouts.
pub fn connect(server: &Server) -> TcpStream {
    let stream = TcpStream::connect(server.url().trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream.set_write_timeout(Some(Duration::from_secs(120))).unwrap();
    stream
}

/// Sends the head of a request and nothing more.
pub fn begin(server: &Server, head: &str) -> TcpStream {
    let mut stream = connect(server);
    write!(stream, "{head}\r\nHost: test\r\n\r\n").unwrap();
    stream
}

pub fn status(stream: TcpStream) -> String {
    BufReader::new(stream).lines().next().unwrap().unwrap()[9..12].to_owned()
}

#[test]
fn a_large_replay_is_refused_before_it_is_sent_and_a_long_one_before_it_is_unpacked() {
    let storage = Storage::sqlite();
    let (server, ada) = (storage.serve(&[]), player(1, "Ada"));
    let head = format!("POST /api/v1/runs HTTP/1.1\r\nContent-Length: {}", limits::SUBMITTED_BYTES + 1);
    assert_eq!(status(begin(&server, &head)), "413");
    let mut long = run_at(0.0);
    long.header.ticks = limits::SUBMITTED_TICKS + 1;
    assert_eq!(server.refusal(&long, &ada).refused, "too_long");
    assert_eq!(refusal(server.remote.submit_signed(b"junk", &ada.sign(Claim::Run(b"junk")))).refused, "invalid");
}

#[test]
fn an_address_past_its_rate_is_told_to_wait_and_only_a_trusted_proxy_can_name_another() {
    let storage = Storage::sqlite();
    let server = storage.serve(&["--rate", "1"]);
    server.send(&run_at(0.0), &player(1, "Ada")).unwrap();
    let answer = server.send(&run_at(1.0), &player(2, "Bo"));
    assert!(matches!(&answer, Err(Setback::Away(cause)) if cause.contains("limit of 1 runs")), "{answer:?}");

    let post = |server: &Server, address: &str| {
        status(begin(server, &format!("POST /api/v1/runs HTTP/1.1\r\nX-Forwarded-For: 127.0.0.9, {address}")))
    };
    assert_eq!(post(&server, "127.0.0.2"), "429");
    assert!((0..60).any(|_| server.get("/style.css").0 == 429));
    let proxied = storage.serve(&["--rate", "1", "--behind-proxy"]);
    assert_eq!(["127.0.0.2", "127.0.0.2", "127.0.0.3"].map(|address| post(&proxied, address)), ["400", "429", "400"]);
}

#[test]
fn a_stalled_upload_and_a_queue_of_long_replays_hold_up_no_short_one() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let _stalled = begin(&server, "POST /api/v1/runs HTTP/1.1\r\nContent-Length: 1000");
    let circling = |tick: usize| Command::new(View { pitch: 0.0, yaw: tick as f32 * 9.0 }, Buttons::FORWARD);
    let long =
        run_of(|tick| if tick < 100_000 { circling(tick) } else { Command::new(View::default(), Buttons::FORWARD) });
    let (bytes, short) = (long.to_bytes(), run_at(20.0));
    let signed = player(1, "Ada").sign(Claim::Run(&bytes));
    let (answers, answered) = std::sync::mpsc::channel();
    let waiting = 16.min(4 * std::thread::available_parallelism().unwrap().get());
    std::thread::scope(|scope| {
        for _ in 0..waiting {
            let remote = server.remote.clone();
            let (answers, bytes, signed) = (&answers, &bytes, &signed);
            scope.spawn(move || answers.send(remote.submit_signed(bytes, signed).is_ok()));
        }
        // Each long one is 300 times the short one's work, and it is sent behind them all.
        assert!(answered.recv().unwrap());
        server.send(&short, &player(2, "Bo")).unwrap();
        assert!(answered.try_iter().count() < waiting - 1);
        drop(server);
    });
}
