//! The connection to a room. A thread of its own does all the waiting, and connects again when the line drops.

use super::remote::CONNECT_PATIENCE;
use super::{Player, Remote};
use crate::board::protocol::{API, Claim, ToPlayer, ToServer, escaped, printable};
use crate::files::limits;
use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TryRecvError};
use std::time::{Duration, Instant};
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

/// The longest that something to send waits while the thread listens.
const LISTEN: Duration = Duration::from_millis(8);
const RETRY: Duration = Duration::from_secs(3);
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
        let ((outgoing, to_send), (events, incoming)) = (mpsc::sync_channel(BACKLOG), mpsc::sync_channel(BACKLOG));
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
    pub fn wait_for_event(&self, patience: Duration) -> Option<RoomEvent> {
        self.incoming.lock().ok()?.recv_timeout(patience).ok()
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
            let again = Instant::now() + RETRY;
            while let Some(left) = again.checked_duration_since(Instant::now()) {
                if self.to_send.recv_timeout(left) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
        }
    }

    fn connect(&self) -> Outcome<Socket> {
        const PORTS: [u16; 2] = [80, 443];
        let request = self.url.as_str().into_client_request()?;
        let port = request.uri().port_u16().unwrap_or(PORTS[usize::from(self.url.starts_with("wss"))]);
        let mut stream = Err(ErrorKind::NotFound.into());
        for address in format!("{}:{port}", request.uri().host().unwrap_or_default()).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_PATIENCE));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(CONNECT_PATIENCE))?;
        stream.set_write_timeout(Some(CONNECT_PATIENCE))?;
        let config = WebSocketConfig::default().max_message_size(Some(LARGEST_MESSAGE));
        let connector = crate::library::socket_connector();
        let (socket, _) = tungstenite::client_tls_with_config(request, stream.try_clone()?, Some(config), connector)
            .map_err(|cause| cause.to_string())?;
        stream.set_read_timeout(Some(LISTEN))?;
        Ok(socket)
    }

    /// Returns once the link has been dropped or the server has refused the player.
    fn talk(&self, mut socket: Socket) -> Outcome<()> {
        let say = |socket: &mut Socket, message: &ToServer| -> Outcome<()> {
            Ok(socket.send(Message::text(serde_json::to_string(message)?))?)
        };
        let (mut is_inside, mut last_heard) = (false, Instant::now());
        loop {
            match self.to_send.try_recv() {
                Ok(message) if is_inside => {
                    say(&mut socket, &message)?;
                    continue;
                }
                Ok(_) => continue,
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return Ok(socket.close(None)?),
            }
            let message = match socket.read() {
                Err(tungstenite::Error::Io(cause))
                    if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
                        && last_heard.elapsed().as_secs() < limits::ROOM_SILENCE_SECONDS =>
                {
                    continue;
                }
                message => message?,
            };
            last_heard = Instant::now();
            // A later server may send kinds of message that this release does not know.
            match serde_json::from_slice(&message.into_data()) {
                Ok(ToPlayer::Challenge(challenge)) => {
                    say(&mut socket, &ToServer::Join(self.player.sign(Claim::Join(&challenge))))?;
                }
                Ok(heard) => {
                    let is_refusal = matches!(heard, ToPlayer::Refused(_));
                    is_inside = true;
                    if self.events.send(RoomEvent::Heard(heard)).is_err() || is_refusal {
                        return Ok(());
                    }
                }
                Err(_) => {}
            }
        }
    }
}
