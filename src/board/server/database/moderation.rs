//! What the host can take off a board. A removed run stays in the table, hidden, so that it cannot be sent again.

use super::Database;
use super::writing::{lock_existing, renew_best};
use sqlx::Result;

impl Database {
    /// The player's next best takes its place. Returns whether there was such a run.
    pub async fn remove_run(&self, run: &str) -> Result<bool> {
        let query = sqlx::query_as("SELECT board, player FROM runs WHERE id = $1 AND removed = 0");
        let found: Option<(String, String)> = query.bind(run).fetch_optional(&self.readers).await?;
        let Some((board, player)) = found else { return Ok(false) };
        self.hide(&board, &player, Some(run)).await.map(|()| true)
    }

    /// Hides all of a player's runs, refuses their key from now on, and frees their name, which it returns.
    pub async fn remove_player(&self, id_or_name: &str) -> Result<Option<String>> {
        let Some((player, name)) = self.find_player(id_or_name).await? else { return Ok(None) };
        sqlx::query("UPDATE players SET removed = 1 WHERE id = $1").bind(&player).execute(&self.writers).await?;
        let boards = sqlx::query_scalar::<_, String>("SELECT board FROM bests WHERE player = $1");
        for board in boards.bind(&player).fetch_all(&self.readers).await? {
            self.hide(&board, &player, None).await?;
        }
        // The name goes last, so that a removal which was cut short can be run again.
        sqlx::query("UPDATE players SET folded_name = NULL WHERE id = $1").bind(&player).execute(&self.writers).await?;
        Ok(Some(name))
    }

    /// Hides one of a player's runs on a board, or all of them.
    async fn hide(&self, board: &str, player: &str, run: Option<&str>) -> Result<()> {
        let mut transaction = self.writers.begin().await?;
        lock_existing(&mut transaction, board).await?;
        let hide = sqlx::query("UPDATE runs SET removed = 1 WHERE board = $1 AND player = $2 AND $3 IN (id, '')");
        hide.bind(board).bind(player).bind(run.unwrap_or_default()).execute(&mut *transaction).await?;
        renew_best(&mut transaction, board, player).await?;
        transaction.commit().await
    }
}
