//! What the host can change. A removed run stays in the table, hidden, so that it cannot be sent again.

use super::Database;
use super::bests::{boards_of_player, renew_best};
use super::players::{find_player, free_name};
use sqlx::Result;

impl Database {
    /// The player's next best takes its place. Returns whether there was such a run.
    pub async fn remove_run(&self, run: &str) -> Result<bool> {
        let mut transaction = self.writers.begin().await?;
        let query = sqlx::query_as("SELECT board, player FROM runs WHERE id = $1 AND removed = 0");
        let found: Option<(String, String)> = query.bind(run).fetch_optional(&mut *transaction).await?;
        let Some((board, player)) = found else { return Ok(false) };
        sqlx::query("UPDATE runs SET removed = 1 WHERE id = $1").bind(run).execute(&mut *transaction).await?;
        renew_best(&mut transaction, &board, &player).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Hides all of a player's runs, refuses their key from now on, and frees their name, which it returns.
    pub async fn remove_player(&self, id_or_name: &str) -> Result<Option<String>> {
        let mut transaction = self.writers.begin().await?;
        let Some((player, name)) = find_player(&mut *transaction, id_or_name).await? else { return Ok(None) };
        sqlx::query("UPDATE players SET removed = 1 WHERE id = $1").bind(&player).execute(&mut *transaction).await?;
        sqlx::query("UPDATE runs SET removed = 1 WHERE player = $1").bind(&player).execute(&mut *transaction).await?;
        for board in boards_of_player(&mut transaction, &player).await? {
            renew_best(&mut transaction, &board, &player).await?;
        }
        free_name(&mut transaction, &player).await?;
        transaction.commit().await?;
        Ok(Some(name))
    }

    /// Lets the next key that uses a player's name take it over, with its runs. Returns the name.
    pub async fn release_name(&self, id_or_name: &str) -> Result<Option<String>> {
        let mut transaction = self.writers.begin().await?;
        let Some((player, name)) = find_player(&mut *transaction, id_or_name).await? else { return Ok(None) };
        sqlx::query("UPDATE players SET released = 1 WHERE id = $1").bind(&player).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(Some(name))
    }
}
