//! Answers players who look for a server on their network.

use super::lobby::Lobby;
use crate::board::protocol::{Beacon, PROBE_BYTES, probe};
use std::net::IpAddr;
use std::time::Duration;
use tokio::net::UdpSocket;

/// So a flood of probes costs little.
const PAUSE: Duration = Duration::from_millis(10);

/// Runs for ever.
pub async fn answer_probes(socket: &UdpSocket, name: &str, lobby: &Lobby) {
    let mut received = [0; PROBE_BYTES];
    loop {
        if let Ok((bytes, sender)) = socket.recv_from(&mut received).await
            && received[..bytes] == probe()
            && is_nearby(sender.ip())
        {
            let beacon = Beacon { name: name.to_owned(), online: lobby.visitors().len() };
            _ = socket.send_to(&serde_json::to_vec(&beacon).expect("it is plain data"), sender).await;
        }
        tokio::time::sleep(PAUSE).await;
    }
}

fn is_nearby(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_loopback() || address.is_private() || address.is_link_local(),
        IpAddr::V6(address) => address.is_loopback(),
    }
}
