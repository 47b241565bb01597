//! Joins the lobbies of the servers that share a PostgreSQL database, through its `NOTIFY`.

use super::lobby::{Lobby, PEER_TIMEOUT};
use crate::board::protocol::{ToPlayer, Visitor};
use serde::{Deserialize, Serialize};
use sqlx::postgres::{PgListener, PgPool, PgPoolOptions};
use std::collections::HashMap;
use std::convert::Infallible;
use std::time::Duration;
use tokio::sync::broadcast::error::RecvError;

const RETRY_AFTER: Duration = Duration::from_secs(5);
/// The list of visitors is sent no more often than this, however many come and go.
const LISTING_PAUSE: Duration = Duration::from_millis(500);
/// A notification holds under 8,000 bytes.
const VISITORS_A_PART: usize = 12;

#[derive(Serialize, Deserialize)]
struct Bulletin {
    server: u64,
    content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    /// A message for the players, as they are to get it.
    Announcement(String),
    /// A part of the list of the server's visitors.
    Visitors(Vec<Visitor>),
    EndOfVisitors,
}

struct Peers<'a> {
    lobby: &'a Lobby,
    pool: PgPool,
    channel: String,
    own_id: u64,
}

/// Runs for ever. While the database is away, each server's lobby goes on by itself.
pub async fn share_the_lobby(lobby: &Lobby, url: &str) {
    let own_id = fastrand::u64(..);
    loop {
        let Err(cause) = connect_and_share(lobby, url, own_id).await;
        tracing::warn!("the other servers are out of reach: {cause}");
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

async fn connect_and_share(lobby: &Lobby, url: &str, own_id: u64) -> sqlx::Result<Infallible> {
    // One connection listens, and the other sends.
    let pool = PgPoolOptions::new().max_connections(2).connect(url).await?;
    // Named after a table, so that boards in other schemas have their own.
    let channel = sqlx::query_scalar("SELECT 'wishdir_' || 'boards'::regclass::oid").fetch_one(&pool).await?;
    let peers = Peers { lobby, pool, channel, own_id };
    let mut listener = PgListener::connect_with(&peers.pool).await?;
    listener.listen(&peers.channel).await?;
    tokio::select! {
        failure = peers.hear(listener) => failure,
        failure = peers.send_announcements() => failure,
        failure = peers.send_visitors() => failure,
    }
}

impl Peers<'_> {
    async fn hear(&self, mut listener: PgListener) -> sqlx::Result<Infallible> {
        let mut unfinished_lists: HashMap<u64, Vec<Visitor>> = HashMap::new();
        loop {
            // Nothing means a lost connection, which may have cut a list short.
            let notification = listener.try_recv().await?.ok_or(sqlx::Error::PoolClosed)?;
            // A server of a later release may send what this one does not know.
            let Ok(Bulletin { server, content }) = serde_json::from_str(notification.payload()) else { continue };
            match content {
                _ if server == self.own_id => {}
                Content::Announcement(text) => {
                    if let Ok(message) = serde_json::from_str::<ToPlayer>(&text) {
                        self.lobby.announce_for_peer(&message);
                    }
                }
                Content::Visitors(part) => unfinished_lists.entry(server).or_default().extend(part),
                Content::EndOfVisitors => {
                    self.lobby.set_visitors_of_peer(server, unfinished_lists.remove(&server).unwrap_or_default());
                }
            }
        }
    }

    async fn send_announcements(&self) -> sqlx::Result<Infallible> {
        let mut announcements = self.lobby.listen();
        loop {
            match announcements.recv().await {
                Ok(heard) if heard.is_a_peers => {}
                Ok(own) => self.send(vec![Content::Announcement(own.text.to_string())]).await?,
                Err(RecvError::Lagged(lost)) => tracing::warn!("{lost} messages did not reach the other servers"),
                Err(RecvError::Closed) => unreachable!("the lobby keeps its sender"),
            }
        }
    }

    async fn send_visitors(&self) -> sqlx::Result<Infallible> {
        loop {
            let visitors = self.lobby.own_visitors();
            let parts = visitors.chunks(VISITORS_A_PART).map(|part| Content::Visitors(part.to_vec()));
            self.send(parts.chain([Content::EndOfVisitors]).collect()).await?;
            tokio::time::sleep(LISTING_PAUSE).await;
            _ = tokio::time::timeout(PEER_TIMEOUT / 3, self.lobby.changed.notified()).await;
        }
    }

    /// They arrive together and in order, or not at all.
    async fn send(&self, contents: Vec<Content>) -> sqlx::Result<()> {
        let as_json =
            |content| serde_json::to_string(&Bulletin { server: self.own_id, content }).expect("it is plain data");
        let bulletins: Vec<String> = contents.into_iter().map(as_json).collect();
        let query = sqlx::query("SELECT pg_notify($1, bulletin) FROM unnest($2::text[]) AS bulletin");
        query.bind(&self.channel).bind(bulletins).execute(&self.pool).await.map(drop)
    }
}
