//! Moving a run to the board of today's edition, or noting why it stays behind. Each run takes one transaction, so a
//! kill at any moment leaves it on one board or the other.

use super::bests::renew_best;
use super::runs::{ProvedRun, create_board};
use super::{Database, copies};
use crate::board::protocol::Entry;
use sqlx::Result;

impl Database {
    pub async fn maps_with_boards(&self) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT map FROM boards GROUP BY map ORDER BY SUM(players) DESC, map");
        query.fetch_all(&self.readers).await
    }

    /// The ids of a map's runs that are on another edition and have not been tried on this one, the fastest first.
    /// Removed runs are among them, so that they stay barred.
    pub async fn runs_to_carry_over(&self, map: &str, edition: &str) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT runs.id FROM boards JOIN runs ON runs.board = boards.id
            LEFT JOIN kept_apart ON kept_apart.run = runs.id AND kept_apart.edition = $2
            WHERE boards.map = $1 AND boards.edition <> $2 AND kept_apart.run IS NULL ORDER BY runs.seconds",
        );
        query.bind(map).bind(edition).fetch_all(&self.readers).await
    }

    /// The replay of a run, even of one that has been removed.
    pub async fn stored_replay(&self, run: &str) -> Result<Vec<u8>> {
        sqlx::query_scalar("SELECT replay FROM runs WHERE id = $1").bind(run).fetch_one(&self.readers).await
    }

    /// Moves a run to the board on which it has been proved again. It keeps its id, its player and its date.
    pub async fn carry_over(&self, id: &str, run: ProvedRun) -> Result<()> {
        let mut transaction = self.writers.begin().await?;
        // Another server on this database may have moved it meanwhile, and then this changes nothing.
        let query = sqlx::query_as("SELECT board, player FROM runs WHERE id = $1");
        let (old_board, player): (String, String) = query.bind(id).fetch_one(&mut *transaction).await?;
        create_board(&mut transaction, &run).await?;
        sqlx::query("UPDATE runs SET board = $2, phrases = $3, replay = $4 WHERE id = $1")
            .bind(id)
            .bind(&run.board.id)
            .bind(copies::stored_phrases(&run.fingerprint))
            .bind(run.replay)
            .execute(&mut *transaction)
            .await?;
        copies::index(&mut transaction, id, &run.fingerprint).await?;
        sqlx::query("DELETE FROM kept_apart WHERE run = $1").bind(id).execute(&mut *transaction).await?;
        renew_best(&mut transaction, &old_board, &player).await?;
        renew_best(&mut transaction, &run.board.id, &player).await?;
        transaction.commit().await
    }

    pub async fn keep_apart(&self, run: &str, edition: &str, reason: &str) -> Result<()> {
        let upsert = sqlx::query(
            "INSERT INTO kept_apart (run, edition, reason) VALUES ($1, $2, $3)
            ON CONFLICT (run) DO UPDATE SET edition = $2, reason = $3",
        );
        let mut transaction = self.writers.begin().await?;
        upsert.bind(run).bind(edition).bind(reason).execute(&mut *transaction).await?;
        transaction.commit().await
    }

    /// Gives each entry of an older board the reason why it is not on `edition`, if it has been tried there.
    pub async fn add_reasons(&self, entries: &mut [Entry], edition: &str) -> Result<()> {
        for entry in entries {
            let query = sqlx::query_scalar("SELECT reason FROM kept_apart WHERE run = $1 AND edition = $2");
            entry.kept_apart_because = query.bind(&entry.run).bind(edition).fetch_optional(&self.readers).await?;
        }
        Ok(())
    }
}
