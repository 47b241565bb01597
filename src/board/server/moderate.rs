//! What a host does to the boards from the command line. All of it works while servers are running on the database.

use super::database::{self, Database, IfMissing};
use super::host::runtime;
use super::refusal::Refusal;
use crate::files::{Error, Result};
use std::path::Path;

pub enum Moderation {
    RemoveRun(String),
    RemovePlayer(String),
    ReleaseName(String),
}

/// Returns what was done, in words.
pub fn moderate(address: &str, action: &Moderation) -> Result<String> {
    runtime()?.block_on(async {
        let database = Database::open(address, IfMissing::Fail).await?;
        let done = apply(&database, action).await;
        let closed = database.close().await;
        let done = done?;
        closed?;
        Ok(done)
    })
}

pub fn back_up(address: &str, file: &Path) -> Result<()> {
    runtime()?.block_on(database::back_up(address, file))
}

async fn apply(database: &Database, action: &Moderation) -> Result<String> {
    let failed = |cause: sqlx::Error| Error::new(format!("the database failed: {cause}"));
    let not_found = |kind: &str, sought: &str| Error::new(Refusal::NotFound(format!("{kind} {sought:?}")).to_string());
    match action {
        Moderation::RemoveRun(run) => {
            let was_there = database.remove_run(run).await.map_err(failed)?;
            if was_there { Ok(format!("removed the run {run:?}")) } else { Err(not_found("run", run)) }
        }
        Moderation::RemovePlayer(player) => {
            let name = database.remove_player(player).await.map_err(failed)?;
            let name = name.ok_or_else(|| not_found("player", player))?;
            Ok(format!("removed the player {name:?}"))
        }
        Moderation::ReleaseName(player) => {
            let name = database.release_name(player).await.map_err(failed)?;
            let name = name.ok_or_else(|| not_found("player", player))?;
            Ok(format!("released the name {name:?}: the next key that uses it takes it over, with its times"))
        }
    }
}
