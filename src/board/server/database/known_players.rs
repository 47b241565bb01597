//! A copy in memory of the table of players, by which a room lets players in while the database is away.

use super::Database;
use super::players::{self, NameClaim, PlayerRow, judge_claim};
use crate::board::server::refusal::{Answer, Refusal};
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long a player who is joining waits for the database.
const TIMEOUT: Duration = Duration::from_secs(3);
/// The copy follows this server's own changes at once, and those of `moderate` and of other servers this often.
const RELOAD_INTERVAL: Duration = Duration::from_secs(300);

/// What a player's name was checked against when they were let into a room.
#[derive(Clone, Copy, PartialEq)]
pub enum Admission {
    FromDatabase,
    FromMemory,
}

#[derive(Default)]
pub(super) struct KnownPlayers(Mutex<Rows>);

/// Both are by the player's id.
#[derive(Default)]
struct Rows {
    stored: HashMap<String, PlayerRow>,
    /// Names that were given out while the database was away. Their players keep their stored names too.
    unconfirmed: HashMap<String, PlayerRow>,
}

impl KnownPlayers {
    fn lock(&self) -> MutexGuard<'_, Rows> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note_rows(&self, rows: &[PlayerRow]) {
        let mut known = self.lock();
        for row in rows {
            known.unconfirmed.remove(&row.id);
            known.stored.insert(row.id.clone(), row.clone());
        }
    }

    pub fn note_name(&self, player: &str, name: &str) {
        self.note_rows(&[PlayerRow::named(player, name)]);
    }

    fn claim_name(&self, player: &str, name: &str) -> Answer<()> {
        let wanted = PlayerRow::named(player, name);
        let mut known = self.lock();
        // Only the database knows whether a released name has been taken over since.
        if known.stored.get(player).is_some_and(|own| own.is_released) {
            return Err(Refusal::DatabaseAway);
        }
        let claim = judge_claim(&wanted, known.stored.values().chain(known.unconfirmed.values()))?;
        match claim {
            NameClaim::AlreadyTheirs => {}
            NameClaim::Available => _ = known.unconfirmed.insert(player.to_owned(), wanted),
            NameClaim::TakeOver(_) => return Err(Refusal::DatabaseAway),
        }
        Ok(())
    }
}

impl Database {
    /// Lets a player into a room under a name, unless it is another's or the player has been removed.
    pub async fn admit(&self, player: &str, name: &str) -> Answer<Admission> {
        match tokio::time::timeout(TIMEOUT, self.claim_in_database(player, name)).await {
            Ok(Ok(())) => return Ok(Admission::FromDatabase),
            Ok(Err(refusal)) if refusal.is_temporary() => refusal.log_fault(),
            Ok(Err(refusal)) => return Err(refusal),
            Err(_) => tracing::warn!("the database does not answer, so {name:?} is checked from memory"),
        }
        self.known_players.claim_name(player, name)?;
        Ok(Admission::FromMemory)
    }

    async fn claim_in_database(&self, player: &str, name: &str) -> Answer<()> {
        if self.look_up_claim(player, name).await? == NameClaim::AlreadyTheirs {
            return Ok(());
        }
        self.add_name(player, name).await
    }

    pub(super) async fn load_known_players(&self) -> sqlx::Result<()> {
        let rows = players::all_rows(&self.readers).await?;
        let stored = rows.into_iter().map(|row| (row.id.clone(), row)).collect();
        *self.known_players.lock() = Rows { stored, unconfirmed: HashMap::new() };
        Ok(())
    }

    /// Runs until the future is dropped.
    pub async fn keep_known_players_fresh(&self) {
        loop {
            tokio::time::sleep(RELOAD_INTERVAL).await;
            if let Err(cause) = self.load_known_players().await {
                Refusal::Database(cause).log_fault();
            }
        }
    }
}
