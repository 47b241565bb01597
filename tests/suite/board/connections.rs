//! Connections that are idle, slow or too many, and uploads that would fill the memory.

use super::limits::{begin, connect, status};
use super::{Storage, player, run_at};
use crate::support::wait_until;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use wishdir::files::limits;

const REQUEST: &[u8] = b"GET /style.css HTTP/1.1\r\nHost: test\r\n\r\n";

#[track_caller]
fn read_until_closed(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).expect("the server closes the connection");
    text
}

#[test]
fn a_connection_that_sends_nothing_or_half_a_request_or_no_second_one_is_closed() {
    let storage = Storage::sqlite();
    let server = storage.serve(&["--timeout", "1"]);
    let streams = [b"", &REQUEST[..20], REQUEST].map(|bytes| {
        let mut stream = connect(&server);
        stream.write_all(bytes).unwrap();
        stream
    });
    let were_served = streams.map(|stream| read_until_closed(stream).starts_with("HTTP/1.1 200"));
    assert_eq!(were_served, [false, false, true]);
}

#[test]
fn a_caller_who_asks_and_never_reads_is_cut_off() {
    let storage = Storage::sqlite();
    let server = storage.serve(&["--timeout", "1", "--rate", "1000000"]);
    let mut stream = connect(&server);
    let cause = loop {
        if let Err(cause) = stream.write_all(&REQUEST.repeat(100)) {
            break cause;
        }
    };
    assert!(!matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut), "{cause}");
}

/// 128 open files leave 64 for connections, of which one address may have half unless it is a proxy.
#[cfg(unix)]
#[test]
fn connections_are_capped_within_the_limit_on_open_files() {
    use std::os::unix::process::CommandExt;
    let storage = Storage::sqlite();
    for (flags, cap) in [(&["--timeout", "3600"][..], 32), (&["--timeout", "3600", "--behind-proxy"], 64)] {
        let mut command = storage.serve_command("127.0.0.1:0", flags);
        // SAFETY: setrlimit may be called between fork and exec.
        unsafe { command.pre_exec(|| rlimit::Resource::NOFILE.set(128, 128)) };
        let server = super::Server::start(command);
        let held: Vec<TcpStream> = (0..cap).map(|_| connect(&server)).collect();
        for _ in 0..200 {
            assert_eq!(read_until_closed(connect(&server)), "");
        }
        for mut stream in held {
            stream.write_all(b"GET /api/v1/maps HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
            assert_eq!(status(stream), "200");
        }
        wait_until(|| server.send(&run_at(0.0), &player(1, "Ada")).is_ok());
    }
}

#[test]
fn an_address_whose_uploads_hold_all_of_its_memory_must_wait_to_download() {
    let storage = Storage::sqlite();
    let server = storage.serve(&["--rate", "100000"]);
    let path = format!("/api/v1/runs/{}/replay", server.send(&run_at(0.0), &player(1, "Ada")).unwrap().run);
    let head = format!("POST /api/v1/runs HTTP/1.1\r\nContent-Length: {}", limits::SUBMITTED_BYTES);
    let uploads = limits::TRANSFER_BYTES_OF_AN_ADDRESS / limits::SUBMITTED_BYTES;
    let stalled: Vec<TcpStream> = (0..uploads).map(|_| begin(&server, &head)).collect();
    wait_until(|| server.get(&path).0 == 429);
    drop(stalled);
    wait_until(|| server.get(&path).0 == 200);
}

#[test]
fn uploads_past_the_servers_memory_are_refused_and_the_memory_comes_back() {
    let storage = Storage::sqlite();
    let server = storage.serve(&["--behind-proxy", "--rate", "100000"]);
    let all_but_a_byte = vec![0; limits::SUBMITTED_BYTES - 1];
    let mut stalled = Vec::new();
    for address in 0..=limits::TRANSFER_BYTES / limits::SUBMITTED_BYTES {
        let headers = format!("X-Forwarded-For: 127.0.1.{address}\r\nContent-Length: {}", limits::SUBMITTED_BYTES);
        let mut stream = begin(&server, &format!("POST /api/v1/runs HTTP/1.1\r\n{headers}"));
        // The server hangs up on the one that it refuses.
        _ = stream.write_all(&all_but_a_byte);
        stream.set_nonblocking(true).unwrap();
        stalled.push(stream);
    }
    let is_told_busy = |stream: &TcpStream| {
        let mut start = [0; 12];
        stream.peek(&mut start).is_ok() && start == *b"HTTP/1.1 503"
    };
    wait_until(|| stalled.iter().any(is_told_busy));
    drop(stalled);
    wait_until(|| server.send(&run_at(0.0), &player(1, "Ada")).is_ok());
    assert_eq!(server.names(), ["Ada"]);
}
