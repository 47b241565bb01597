//! The connection to a room. A thread of its own does all the waiting, and connects again when the line drops.
//!
//! The socket does not block and has no read timeout, because on Windows a read that times out can lose data.

use super::remote::CONNECT_PATIENCE;
use super::{Player, Remote};
use crate::board::protocol::{API, Claim, ToPlayer, ToServer, escaped, printable};
use crate::files::limits;
use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{HandshakeError, Message, WebSocket};

/// The longest that a message which has arrived waits to be read.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
const RETRY_AFTER: Duration = Duration::from_secs(3);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS);
/// With this much waiting to be sent, the line counts as dropped.
const MOST_UNSENT_BYTES: usize = 256 << 10;
/// Messages that may wait in each direction.
const BACKLOG: usize = 256;
const LARGEST_MESSAGE: usize = 1 << 20;

type Socket = WebSocket<MaybeTlsStream<TcpStream>>;
type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Debug, PartialEq)]
pub enum RoomEvent {
    Heard(ToPlayer),
    /// The line is down, for this cause. Another try follows.
    Dropped(String),
}

/// Neither of its calls ever waits. Dropping it leaves the room.
pub struct RoomLink {
    outgoing: SyncSender<ToServer>,
    /// In a mutex only so that a game can share the link between its systems.
    incoming: Mutex<Receiver<RoomEvent>>,
}

impl RoomLink {
    pub fn join(remote: &Remote, map: &str, player: Player) -> Self {
        let url = format!("{}{API}/rooms/{}", remote.url().replacen("http", "ws", 1), escaped(map));
        let (outgoing, to_send) = mpsc::sync_channel(BACKLOG);
        let (events, incoming) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || Line { url, player, to_send, events }.keep_up());
        Self { outgoing, incoming: incoming.into() }
    }

    /// What the line cannot take now is dropped.
    pub fn send(&self, message: ToServer) {
        _ = self.outgoing.try_send(message);
    }

    pub fn next_event(&self) -> Option<RoomEvent> {
        self.incoming.try_lock().ok()?.try_recv().ok()
    }

    /// For callers with no frame to draw.
    pub fn wait_for_event(&self, timeout: Duration) -> Option<RoomEvent> {
        self.incoming.lock().ok()?.recv_timeout(timeout).ok()
    }
}

struct Line {
    url: String,
    player: Player,
    to_send: Receiver<ToServer>,
    events: SyncSender<RoomEvent>,
}

impl Line {
    fn keep_up(self) {
        while let Err(cause) = self.connect().and_then(|socket| self.talk(socket)) {
            if self.events.send(RoomEvent::Dropped(printable(&cause.to_string()))).is_err() {
                return;
            }
            let again = Instant::now() + RETRY_AFTER;
            while let Some(left) = again.checked_duration_since(Instant::now()) {
                if self.to_send.recv_timeout(left) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
        }
    }

    fn connect(&self) -> Outcome<Socket> {
        let request = self.url.as_str().into_client_request()?;
        let usual_port = if self.url.starts_with("wss") { 443 } else { 80 };
        let port = request.uri().port_u16().unwrap_or(usual_port);
        let mut stream = Err(ErrorKind::NotFound.into());
        for address in format!("{}:{port}", request.uri().host().unwrap_or_default()).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_PATIENCE));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let config =
            WebSocketConfig::default().max_message_size(Some(LARGEST_MESSAGE)).max_write_buffer_size(MOST_UNSENT_BYTES);
        let deadline = Instant::now() + CONNECT_PATIENCE;
        let mut handshake =
            tungstenite::client_tls_with_config(request, stream, Some(config), crate::library::socket_connector());
        loop {
            match handshake {
                Ok((socket, _)) => return Ok(socket),
                Err(HandshakeError::Failure(cause)) => return Err(cause.into()),
                Err(HandshakeError::Interrupted(_)) if Instant::now() > deadline => {
                    return Err("the server does not answer".into());
                }
                Err(HandshakeError::Interrupted(unfinished)) => {
                    std::thread::sleep(POLL_INTERVAL);
                    handshake = unfinished.handshake();
                }
            }
        }
    }

    /// Returns once the link has been dropped or the server has refused the player.
    fn talk(&self, mut socket: Socket) -> Outcome<()> {
        let mut is_inside = false;
        let mut last_heard = Instant::now();
        loop {
            while let Some(message) = unless_it_would_block(socket.read())? {
                last_heard = Instant::now();
                // A later server may send kinds of message that this release does not know.
                let Ok(heard) = serde_json::from_slice::<ToPlayer>(&message.into_data()) else { continue };
                if let ToPlayer::Challenge(challenge) = &heard {
                    send(&mut socket, &ToServer::Join(self.player.sign(Claim::Join(challenge))))?;
                    continue;
                }
                is_inside |= matches!(heard, ToPlayer::Welcome { .. });
                let is_refusal = matches!(heard, ToPlayer::Refused(_));
                if self.events.send(RoomEvent::Heard(heard)).is_err() || is_refusal {
                    return Ok(());
                }
            }
            if last_heard.elapsed() > SILENCE_TIMEOUT {
                return Err("the server has gone silent".into());
            }
            match self.to_send.recv_timeout(POLL_INTERVAL) {
                Ok(message) if is_inside => send(&mut socket, &message)?,
                Ok(_) | Err(RecvTimeoutError::Timeout) => _ = unless_it_would_block(socket.flush())?,
                Err(RecvTimeoutError::Disconnected) => return Ok(socket.close(None)?),
            }
        }
    }
}

/// What the socket cannot take now stays in its buffer until the next flush.
fn send(socket: &mut Socket, message: &ToServer) -> Outcome<()> {
    let text = serde_json::to_string(message)?;
    unless_it_would_block(socket.send(Message::text(text)))?;
    Ok(())
}

fn unless_it_would_block<T>(result: tungstenite::Result<T>) -> Outcome<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(tungstenite::Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(cause) => Err(cause.into()),
    }
}
