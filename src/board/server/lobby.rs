//! Everyone who is connected, on any map, and what they all hear: chat, comings and goings, and new bests.

use super::rooms::as_text;
use crate::board::protocol::{ToPlayer, Visitor};
use axum::extract::ws::Utf8Bytes;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::{Notify, broadcast};

/// A player who is this many messages behind is dropped, and holds nobody up.
const BACKLOG: usize = 1024;
/// Another server that has been silent for so long has stopped.
pub const PEER_TIMEOUT: Duration = Duration::from_secs(15);

/// A message for everyone.
#[derive(Clone)]
pub struct Announcement {
    pub text: Utf8Bytes,
    /// A connection to a single room hears only chat.
    pub is_chat: bool,
    /// Whether it came from another server on the same database.
    pub is_a_peers: bool,
}

pub struct Lobby {
    visitors: Mutex<Visitors>,
    announcements: broadcast::Sender<Announcement>,
    /// Signalled when this server's own visitors change.
    pub changed: Notify,
}

#[derive(Default)]
struct Visitors {
    /// By the number of their pass.
    own: BTreeMap<u64, Visitor>,
    passes_given: u64,
    /// By the other server's id, with when it last listed them.
    of_peers: HashMap<u64, (Instant, Vec<Visitor>)>,
}

/// A place in the lobby, which is given up when this is dropped.
pub struct Pass<'a> {
    lobby: &'a Lobby,
    number: u64,
    pub visitor: Visitor,
    has_been_announced: bool,
}

impl Lobby {
    pub fn new() -> Self {
        Self { visitors: Mutex::default(), announcements: broadcast::Sender::new(BACKLOG), changed: Notify::new() }
    }

    fn lock(&self) -> MutexGuard<'_, Visitors> {
        self.visitors.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn own_visitors(&self) -> Vec<Visitor> {
        self.lock().own.values().cloned().collect()
    }

    /// With those of the other servers.
    pub fn visitors(&self) -> Vec<Visitor> {
        let mut visitors = self.lock();
        visitors.of_peers.retain(|_, (listed_at, _)| listed_at.elapsed() < PEER_TIMEOUT);
        let of_peers = visitors.of_peers.values().flat_map(|(_, visitors)| visitors);
        visitors.own.values().chain(of_peers).cloned().collect()
    }

    pub fn names_on(&self, map: &str) -> Vec<String> {
        self.visitors()
            .into_iter()
            .filter(|visitor| visitor.map.as_deref() == Some(map))
            .map(|visitor| visitor.player)
            .collect()
    }

    pub fn set_visitors_of_peer(&self, peer: u64, visitors: Vec<Visitor>) {
        self.lock().of_peers.insert(peer, (Instant::now(), visitors));
    }

    pub fn listen(&self) -> broadcast::Receiver<Announcement> {
        self.announcements.subscribe()
    }

    pub fn announce(&self, message: &ToPlayer) {
        self.pass_on(message, false);
    }

    pub fn announce_for_peer(&self, message: &ToPlayer) {
        self.pass_on(message, true);
    }

    fn pass_on(&self, message: &ToPlayer, is_a_peers: bool) {
        let is_chat = matches!(message, ToPlayer::Chat { .. });
        _ = self.announcements.send(Announcement { text: as_text(message), is_chat, is_a_peers });
    }

    /// The others hear of it once the player has said where they are.
    pub fn enter(&self, player_id: &str, name: &str) -> Pass<'_> {
        let visitor = Visitor { player: name.to_owned(), player_id: player_id.to_owned(), map: None };
        let mut visitors = self.lock();
        visitors.passes_given += 1;
        let number = visitors.passes_given;
        visitors.own.insert(number, visitor.clone());
        self.changed.notify_one();
        Pass { lobby: self, number, visitor, has_been_announced: false }
    }
}

impl Pass<'_> {
    pub fn move_to(&mut self, map: Option<&str>) {
        if self.has_been_announced && self.visitor.map.as_deref() == map {
            return;
        }
        self.has_been_announced = true;
        self.visitor.map = map.map(str::to_owned);
        self.lobby.lock().own.insert(self.number, self.visitor.clone());
        self.lobby.changed.notify_one();
        self.lobby.announce(&ToPlayer::Moved(self.visitor.clone()));
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.lobby.lock().own.remove(&self.number);
        self.lobby.changed.notify_one();
        if self.has_been_announced {
            self.lobby.announce(&ToPlayer::Departed(self.visitor.clone()));
        }
    }
}
