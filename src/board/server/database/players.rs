//! Players, and whose each name is.
//!
//! Two names are the same if they have the same `folded_name` or the same `skeleton`. Only the first is unique in the
//! table: players who had names that look alike before skeletons were stored each keep theirs.

use super::Database;
use super::bests::{boards_of_player, renew_best};
use super::connection::Writers;
use crate::board::protocol::{folded_name, name_skeleton};
use crate::board::server::refusal::{Answer, Refusal};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AnyExecutor, Result, Row};

#[derive(Clone)]
pub(super) struct PlayerRow {
    pub id: String,
    name: String,
    /// This and the skeleton are `None` once the player has been removed.
    folded_name: Option<String>,
    skeleton: Option<String>,
    is_removed: bool,
    /// Whether the next key that uses the name takes this player over.
    pub is_released: bool,
}

/// How a player gets a name that they are allowed to have.
#[derive(PartialEq)]
pub(super) enum NameClaim {
    AlreadyTheirs,
    /// The name must be stored.
    Available,
    /// The host has released the name of the player with this id.
    TakeOver(String),
}

impl PlayerRow {
    /// The row of a player once they have this name.
    pub fn named(id: &str, name: &str) -> Self {
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            folded_name: Some(folded_name(name)),
            skeleton: Some(name_skeleton(name)),
            is_removed: false,
            is_released: false,
        }
    }

    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            folded_name: row.try_get("folded_name")?,
            skeleton: row.try_get("skeleton")?,
            is_removed: row.try_get::<i64, _>("removed")? != 0,
            is_released: row.try_get::<i64, _>("released")? != 0,
        })
    }

    fn has_same_name(&self, other: &Self) -> bool {
        self.folded_name == other.folded_name || self.skeleton == other.skeleton
    }

    /// Whether the names differ in nothing but case and spaces, and look alike too.
    fn has_same_spelling(&self, other: &Self) -> bool {
        self.folded_name == other.folded_name && self.skeleton == other.skeleton
    }
}

/// Decides whether a player may have a name. `rows` must include their own, and all that have the same name.
pub(super) fn judge_claim<'a>(wanted: &PlayerRow, rows: impl IntoIterator<Item = &'a PlayerRow>) -> Answer<NameClaim> {
    let mut own = Vec::new();
    let mut holders = Vec::new();
    for row in rows {
        if row.id == wanted.id {
            own.push(row);
        } else if row.has_same_name(wanted) {
            holders.push(row);
        }
    }
    if own.iter().any(|row| row.is_removed) {
        return Err(Refusal::Removed("this player"));
    }
    if let Some(row) = own.iter().find(|row| row.has_same_spelling(wanted)) {
        let is_unchanged = row.name == wanted.name && !row.is_released;
        return Ok(if is_unchanged { NameClaim::AlreadyTheirs } else { NameClaim::Available });
    }
    let holder = match holders[..] {
        [] => return Ok(NameClaim::Available),
        [only] => Some(only),
        _ => holders.iter().copied().find(|row| row.has_same_spelling(wanted)),
    };
    match holder {
        Some(holder) if holder.is_released => Ok(NameClaim::TakeOver(holder.id.clone())),
        _ => Err(Refusal::NameTaken(wanted.name.clone())),
    }
}

/// Gives a player a name, unless it is another's or the player has been removed.
pub(super) async fn claim_name(database: &mut AnyConnection, player: &str, name: &str) -> Answer<NameClaim> {
    let wanted = PlayerRow::named(player, name);
    if insert_newcomer(database, &wanted).await? {
        return Ok(NameClaim::Available);
    }
    let rows = rows_with_id_or_name(&mut *database, &wanted).await?;
    let claim = judge_claim(&wanted, &rows)?;
    match &claim {
        NameClaim::AlreadyTheirs => {}
        NameClaim::Available => store_name(database, &wanted).await?,
        NameClaim::TakeOver(old_player) => take_over(database, old_player, &wanted).await?,
    }
    Ok(claim)
}

/// A new key with a new name takes just this one statement. Returns whether both were new.
async fn insert_newcomer(database: &mut AnyConnection, player: &PlayerRow) -> Result<bool> {
    let insert = sqlx::query(
        "INSERT INTO players (id, name, folded_name, skeleton) SELECT $1, $2, $3, $4
        WHERE NOT EXISTS (SELECT 1 FROM players WHERE skeleton = $4) ON CONFLICT DO NOTHING",
    );
    let insert = insert.bind(&player.id).bind(&player.name).bind(&player.folded_name).bind(&player.skeleton);
    Ok(insert.execute(database).await?.rows_affected() == 1)
}

async fn store_name(database: &mut AnyConnection, player: &PlayerRow) -> Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO players (id, name, folded_name, skeleton) VALUES ($1, $2, $3, $4)
        ON CONFLICT (id) DO UPDATE SET name = $2, folded_name = $3, skeleton = $4, released = 0",
    );
    let upsert = upsert.bind(&player.id).bind(&player.name).bind(&player.folded_name).bind(&player.skeleton);
    upsert.execute(database).await?;
    Ok(())
}

/// Moves a name and all its runs to a new key, which keeps any runs that it has of its own.
async fn take_over(database: &mut AnyConnection, old_player: &str, new: &PlayerRow) -> Result<()> {
    free_name(database, old_player).await?;
    store_name(database, new).await?;
    let move_runs = sqlx::query("UPDATE runs SET player = $2 WHERE player = $1");
    move_runs.bind(old_player).bind(&new.id).execute(&mut *database).await?;
    for board in boards_of_player(database, old_player).await? {
        renew_best(database, &board, old_player).await?;
        renew_best(database, &board, &new.id).await?;
    }
    sqlx::query("DELETE FROM players WHERE id = $1").bind(old_player).execute(database).await?;
    Ok(())
}

pub(super) async fn free_name(database: &mut AnyConnection, player: &str) -> Result<()> {
    let update = sqlx::query("UPDATE players SET folded_name = NULL, skeleton = NULL WHERE id = $1");
    update.bind(player).execute(database).await?;
    Ok(())
}

/// The player's own row, and those of all who have the same name.
pub(super) async fn rows_with_id_or_name(executor: impl AnyExecutor<'_>, wanted: &PlayerRow) -> Result<Vec<PlayerRow>> {
    let query = sqlx::query("SELECT * FROM players WHERE id = $1 OR folded_name = $2 OR skeleton = $3");
    let rows = query.bind(&wanted.id).bind(&wanted.folded_name).bind(&wanted.skeleton).fetch_all(executor).await?;
    rows.iter().map(PlayerRow::read).collect()
}

pub(super) async fn all_rows(executor: impl AnyExecutor<'_>) -> Result<Vec<PlayerRow>> {
    sqlx::query("SELECT * FROM players").try_map(|row: AnyRow| PlayerRow::read(&row)).fetch_all(executor).await
}

/// The id and name of the player with this id or name. Of names that look alike, the one spelt so comes first.
pub(super) async fn find_player(executor: impl AnyExecutor<'_>, id_or_name: &str) -> Result<Option<(String, String)>> {
    let query = sqlx::query_as(
        "SELECT id, name FROM players WHERE folded_name IS NOT NULL AND (id = $1 OR folded_name = $1 OR skeleton = $2)
        ORDER BY folded_name = $1 DESC, id LIMIT 1",
    );
    query.bind(folded_name(id_or_name)).bind(name_skeleton(id_or_name)).fetch_optional(executor).await
}

/// SQL cannot work a skeleton out, so the migration that added the column left it empty.
pub(super) async fn add_missing_skeletons(writers: &Writers) -> Result<()> {
    let mut transaction = writers.begin().await?;
    let query = sqlx::query_as("SELECT id, name FROM players WHERE skeleton IS NULL AND folded_name IS NOT NULL");
    let players: Vec<(String, String)> = query.fetch_all(&mut *transaction).await?;
    for (id, name) in players {
        let update = sqlx::query("UPDATE players SET skeleton = $2 WHERE id = $1");
        update.bind(id).bind(name_skeleton(&name)).execute(&mut *transaction).await?;
    }
    transaction.commit().await
}

impl Database {
    /// Refuses a removed player or a taken name, and changes nothing.
    pub async fn check_name(&self, player: &str, name: &str) -> Answer<()> {
        self.look_up_claim(player, name).await.map(drop)
    }

    pub(super) async fn look_up_claim(&self, player: &str, name: &str) -> Answer<NameClaim> {
        let wanted = PlayerRow::named(player, name);
        let rows = rows_with_id_or_name(&self.readers, &wanted).await?;
        self.known_players.note_rows(&rows);
        judge_claim(&wanted, &rows)
    }

    pub async fn is_removed(&self, player: &str) -> Result<bool> {
        let query = sqlx::query("SELECT * FROM players WHERE id = $1 AND removed = 1");
        let Some(row) = query.bind(player).fetch_optional(&self.readers).await? else { return Ok(false) };
        self.known_players.note_rows(&[PlayerRow::read(&row)?]);
        Ok(true)
    }
}
