//! The connection to a server's lobby, or to one room. A thread of its own does all the waiting, and connects again when the connection drops.
//!
//! The socket does not block and has no read timeout, because on Windows a read that times out can lose data.

use super::remote::CONNECT_TIMEOUT;
use super::{Player, Remote};
use crate::board::protocol::{API, Claim, ToPlayer, ToServer, escaped, printable};
use crate::files::limits;
use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use tungstenite::client::IntoClientRequest;
use tungstenite::http::Uri;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{HandshakeError, Message, WebSocket};

/// The longest that a message which has arrived waits to be read.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
const RETRY_AFTER: Duration = Duration::from_secs(3);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS);
/// With this much waiting to be sent, the connection counts as dropped.
const MAX_UNSENT_BYTES: usize = 256 << 10;
/// Messages that may wait in each direction.
const BACKLOG: usize = 256;
const MAX_MESSAGE_BYTES: usize = 1 << 20;

type Socket = WebSocket<MaybeTlsStream<TcpStream>>;
type LinkResult<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Debug, PartialEq)]
pub enum RoomEvent {
    Received(ToPlayer),
    /// The connection is down, for this reason. Another try follows.
    Disconnected(String),
}

/// Sending and polling never wait. Dropping it leaves the room.
pub struct RoomLink {
    outgoing: SyncSender<ToServer>,
    /// In a mutex only so that a game can share the link between its systems.
    incoming: Mutex<Receiver<RoomEvent>>,
}

impl RoomLink {
    /// To the whole server. [`ToServer::Play`] then chooses a room, and must be sent again after each `Admitted`.
    pub fn to_the_lobby(remote: &Remote, player: Player) -> Self {
        Self::open(remote, "/lobby", player)
    }

    pub fn join(remote: &Remote, map: &str, player: Player) -> Self {
        Self::open(remote, &format!("/rooms/{}", escaped(map)), player)
    }

    fn open(remote: &Remote, path: &str, player: Player) -> Self {
        let url = format!("{}{API}{path}", remote.url().replacen("http", "ws", 1));
        let (outgoing, to_send) = mpsc::sync_channel(BACKLOG);
        let (events, incoming) = mpsc::sync_channel(BACKLOG);
        let worker = LinkWorker { url, player, to_send, events };
        std::thread::spawn(move || worker.stay_connected());
        Self { outgoing, incoming: incoming.into() }
    }

    /// The message is dropped if the queue is full.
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

/// The thread's end of a link.
struct LinkWorker {
    url: String,
    player: Player,
    to_send: Receiver<ToServer>,
    events: SyncSender<RoomEvent>,
}

impl LinkWorker {
    /// Returns once the link has been dropped or the server has refused the player.
    fn stay_connected(self) {
        while let Err(cause) = self.connect().and_then(|socket| self.exchange_messages(socket)) {
            let event = RoomEvent::Disconnected(printable(&cause.to_string()));
            if self.events.send(event).is_err() {
                return;
            }
            // Until the next try, whatever the game sends is thrown away.
            let retry_at = Instant::now() + RETRY_AFTER;
            while let Some(time_left) = retry_at.checked_duration_since(Instant::now()) {
                if self.to_send.recv_timeout(time_left) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
        }
    }

    fn connect(&self) -> LinkResult<Socket> {
        let request = self.url.as_str().into_client_request()?;
        let stream = open_stream(request.uri())?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let config = WebSocketConfig::default()
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_write_buffer_size(MAX_UNSENT_BYTES);
        let deadline = Instant::now() + CONNECT_TIMEOUT;
        let mut handshake =
            tungstenite::client_tls_with_config(request, stream, Some(config), crate::web::socket_connector());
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

    /// Returns `Ok` once the link has been dropped or the server has refused the player.
    fn exchange_messages(&self, mut socket: Socket) -> LinkResult<()> {
        let mut is_let_in = false;
        let mut last_heard = Instant::now();
        loop {
            while let Some(message) = unless_it_would_block(socket.read())? {
                last_heard = Instant::now();
                // A later server may send kinds of message that this release does not know.
                let Ok(heard) = serde_json::from_slice::<ToPlayer>(&message.into_data()) else { continue };
                if let ToPlayer::Challenge(challenge) = &heard {
                    let signed = self.player.sign(Claim::Join(challenge));
                    send(&mut socket, &ToServer::Join(signed))?;
                    continue;
                }
                if matches!(heard, ToPlayer::Welcome { .. } | ToPlayer::Admitted(_)) {
                    is_let_in = true;
                }
                let is_refusal = matches!(heard, ToPlayer::Refused(_));
                let is_link_dropped = self.events.send(RoomEvent::Received(heard)).is_err();
                if is_link_dropped || is_refusal {
                    return Ok(());
                }
            }
            if last_heard.elapsed() > SILENCE_TIMEOUT {
                return Err("the server has gone silent".into());
            }
            match self.to_send.recv_timeout(POLL_INTERVAL) {
                Ok(message) if is_let_in => send(&mut socket, &message)?,
                Ok(_) | Err(RecvTimeoutError::Timeout) => {
                    unless_it_would_block(socket.flush())?;
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(socket.close(None)?),
            }
        }
    }
}

/// Tries each of the host's addresses in turn. If none answers, the error is that of the last.
fn open_stream(uri: &Uri) -> std::io::Result<TcpStream> {
    let default_port = if uri.scheme_str() == Some("wss") { 443 } else { 80 };
    let port = uri.port_u16().unwrap_or(default_port);
    let host = uri.host().unwrap_or_default();
    let mut last_error = std::io::Error::from(ErrorKind::NotFound);
    for address in format!("{host}:{port}").to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, CONNECT_TIMEOUT) {
            Ok(stream) => return Ok(stream),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

/// What the socket cannot take now stays in its buffer until the next flush.
fn send(socket: &mut Socket, message: &ToServer) -> LinkResult<()> {
    let text = serde_json::to_string(message)?;
    unless_it_would_block(socket.send(Message::text(text)))?;
    Ok(())
}

fn unless_it_would_block<T>(result: tungstenite::Result<T>) -> LinkResult<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(tungstenite::Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(tungstenite::Error::ConnectionClosed) => Err("the server has closed the connection".into()),
        Err(cause) => Err(cause.into()),
    }
}
