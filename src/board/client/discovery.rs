//! Looking for servers on the local network, when the player asks.

use crate::board::protocol::{Beacon, PROBE_BYTES, printable, probe};
use crate::files::{Error, Result};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

const LISTENING_TIME: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const MOST_FOUND: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct FoundServer {
    pub address: SocketAddr,
    pub beacon: Beacon,
}

/// Sends one probe to each address, which may be a broadcast's, and listens for a second.
pub fn look_for_servers(addresses: &[SocketAddr]) -> Result<Vec<FoundServer>> {
    probe_and_listen(addresses).map_err(|cause| Error::new(format!("cannot look for servers: {cause}")))
}

fn probe_and_listen(addresses: &[SocketAddr]) -> io::Result<Vec<FoundServer>> {
    let stays_on_this_machine = addresses.iter().all(|address| address.ip().is_loopback());
    let socket = UdpSocket::bind((if stays_on_this_machine { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED }, 0))?;
    socket.set_broadcast(true)?;
    socket.set_nonblocking(true)?;
    // A machine with no network cannot broadcast, and can still have a server of its own.
    let sent: Vec<io::Result<usize>> = addresses.iter().map(|address| socket.send_to(&probe(), address)).collect();
    if sent.iter().all(io::Result::is_err) {
        sent.into_iter().try_for_each(|result| result.map(drop))?;
    }
    let mut found: Vec<FoundServer> = Vec::new();
    let mut answer = [0; PROBE_BYTES];
    let start = Instant::now();
    while start.elapsed() < LISTENING_TIME && found.len() < MOST_FOUND {
        let Ok((bytes, address)) = socket.recv_from(&mut answer) else {
            std::thread::sleep(POLL_INTERVAL);
            continue;
        };
        if let Ok(Beacon { name, online }) = serde_json::from_slice(&answer[..bytes])
            && found.iter().all(|server| server.address != address)
        {
            found.push(FoundServer { address, beacon: Beacon { name: printable(&name), online } });
        }
    }
    Ok(found)
}
