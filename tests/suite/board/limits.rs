//! Sizes, lengths and rates past which a server refuses.

use super::server::{refusal, run_of};
use super::{Server, Storage, player, run_at};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Duration;
use wishdir::board::RemoteError;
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
    let server = storage.serve(&[]);
    let ada = player(1, "Ada");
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
    // Both runs are made first, so that making one takes none of the limit's minute.
    let first_run = run_at(0.0);
    let second_run = run_at(1.0);
    server.send(&first_run, &player(1, "Ada")).unwrap();
    let answer = server.send(&second_run, &player(2, "Bo"));
    assert!(matches!(&answer, Err(RemoteError::Unavailable(cause)) if cause.contains("limit of 1 runs")), "{answer:?}");

    let post = |server: &Server, address: &str| {
        status(begin(server, &format!("POST /api/v1/runs HTTP/1.1\r\nX-Forwarded-For: 127.0.0.9, {address}")))
    };
    assert_eq!(post(&server, "127.0.0.2"), "429");
    assert!((0..1000).any(|_| server.get("/style.css").0 == 429));
    let proxied = storage.serve(&["--rate", "1", "--behind-proxy"]);
    assert_eq!(["127.0.0.2", "127.0.0.2", "127.0.0.3"].map(|address| post(&proxied, address)), ["400", "429", "400"]);
}

#[test]
fn a_stalled_upload_holds_up_no_other_run() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let run = run_at(20.0);
    let mut stalled = begin(&server, "POST /api/v1/runs HTTP/1.1\r\nContent-Length: 4");
    server.send(&run, &player(2, "Bo")).unwrap();

    // Had the run waited for the stalled upload, that would have timed out with 408. It is only unsigned.
    stalled.write_all(b"junk").unwrap();
    assert_eq!(status(stalled), "400");
}

/// That long runs hold up no short one is tested beside the judge, where it needs no clock.
#[test]
fn a_long_run_is_accepted() {
    const CIRCLING_TICKS: usize = 100_000;
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let long = run_of(|tick| {
        let yaw = if tick < CIRCLING_TICKS { tick as f32 * 9.0 } else { 0.0 };
        Command::new(View { pitch: 0.0, yaw }, Buttons::FORWARD)
    });
    assert!(long.header.ticks > CIRCLING_TICKS);
    server.send(&long, &player(1, "Ada")).unwrap();
}
