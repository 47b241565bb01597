//! The records that players have lost while they were away, kept until they are back to hear of it.

use super::Database;
use crate::board::protocol::{NewBest, Standing};
use sqlx::Result;

/// More would only flood the chat.
const MOST_TOLD: i64 = 8;

impl Database {
    /// `record` is the run that has taken it.
    pub async fn note_lost_record(&self, player: &str, record: &Standing) -> Result<()> {
        let upsert = sqlx::query(
            "INSERT INTO lost_records (player, board, run) VALUES ($1, $2, $3) ON CONFLICT (player, board) DO UPDATE SET run = $3",
        );
        let mut transaction = self.writers.begin().await?;
        upsert.bind(player).bind(&record.board.id).bind(&record.entry.run).execute(&mut *transaction).await?;
        transaction.commit().await
    }

    /// Gives those that are still lost, whole tracks before stages, and forgets them all.
    pub async fn take_lost_records(&self, player: &str) -> Result<Vec<NewBest>> {
        let query = sqlx::query_scalar(
            "SELECT run FROM lost_records JOIN boards ON boards.id = board WHERE player = $1 ORDER BY stage, map LIMIT $2",
        );
        let runs: Vec<String> = query.bind(player).bind(MOST_TOLD).fetch_all(&self.readers).await?;
        if runs.is_empty() {
            return Ok(Vec::new());
        }
        let mut losses = Vec::new();
        for run in runs {
            let Some(mut standing) = self.run(&run).await? else { continue };
            standing.entry.rank = 1;
            let own_best = self.standing(&standing.board.id, player).await?.map(|own| own.entry);
            if let Some(beaten) = own_best.filter(|own| own.time > standing.entry.time) {
                losses.push(NewBest { standing, beaten: Some(beaten) });
            }
        }
        let mut transaction = self.writers.begin().await?;
        sqlx::query("DELETE FROM lost_records WHERE player = $1").bind(player).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(losses)
    }
}
