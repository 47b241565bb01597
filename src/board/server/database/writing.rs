//! Taking in a run that has been proved, in one transaction that is on the disk before the player is answered.

use super::reading::{is_removed, standing_of};
use super::schema::band_of;
use super::{Database, copies};
use crate::board::protocol::{Accepted, Board, Standing, folded_name, short_id};
use crate::board::server::refusal::{Answer, Refusal};
use crate::runs::Fingerprint;
use sqlx::AnyConnection;
use std::time::UNIX_EPOCH;

/// A ranked run, with nothing in it but what the server's own simulation gave.
pub struct ProvedRun {
    pub board: Board,
    pub seconds: f64,
    pub fingerprint: Fingerprint,
    pub replay: Vec<u8>,
}

/// A run as the table of bests holds it: its id, its time, and when it was sent.
type Best = (String, f64, i64);

impl Database {
    /// Gives a player a name, unless it is another's or the player has been removed.
    pub async fn greet(&self, player: &str, name: &str) -> Answer<()> {
        claim_name(&mut *self.writers.acquire().await?, player, name).await
    }

    /// Sending a run again changes nothing, and gets the same answer.
    pub async fn add(&self, player: &str, name: &str, run: ProvedRun) -> Answer<Accepted> {
        let board = &run.board;
        let mut transaction = self.writers.begin().await?;
        lock(&mut transaction, board).await?;
        claim_name(&mut transaction, player, name).await?;
        // Under the board's lock, so that of two copies that come at once only one is taken.
        copies::check_is_original(&mut transaction, player, &run.fingerprint).await?;

        // A run that has been carried over keeps the id that it had on its first board, so it is known by its time.
        let known = sqlx::query_as("SELECT id, removed FROM runs WHERE player = $1 AND board = $2 AND seconds = $3");
        let known = known.bind(player).bind(&board.id).bind(run.seconds);
        let id = match known.fetch_optional(&mut *transaction).await? {
            Some((id, 0_i64)) => id,
            Some(_) => return Err(Refusal::Removed("this run")),
            None => insert(&mut transaction, player, &run).await?,
        };
        let standing = standing_of(&mut *transaction, &board.id, player).await?;
        let Standing { board, entry: best } = standing.ok_or(sqlx::Error::RowNotFound)?;
        if best.rank == 1 && best.run == id {
            let record = sqlx::query(
                "INSERT INTO records (microseconds_since_1970, run)
                SELECT microseconds_since_1970, id FROM runs WHERE id = $1 ON CONFLICT DO NOTHING",
            );
            record.bind(&id).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(Accepted { run: id, time: run.seconds, board, best })
    }
}

pub(super) async fn lock_existing(database: &mut AnyConnection, board: &str) -> sqlx::Result<()> {
    sqlx::query("UPDATE boards SET players = players WHERE id = $1").bind(board).execute(database).await.map(drop)
}

/// Makes the board if it is new.
pub(super) async fn lock(database: &mut AnyConnection, board: &Board) -> sqlx::Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO boards (id, map, track, stage, cvars, edition) VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (id) DO UPDATE SET players = boards.players",
    );
    let (track, stage) = (i64::from(board.course.track), i64::from(board.course.stage.unwrap_or(0)));
    let cvars = serde_json::json!(board.cvars).to_string();
    let upsert = upsert.bind(&board.id).bind(&board.map).bind(track).bind(stage).bind(cvars).bind(&board.edition);
    upsert.execute(database).await.map(drop)
}

async fn claim_name(database: &mut AnyConnection, player: &str, name: &str) -> Answer<()> {
    const RENAME: &str = "UPDATE players SET name = $2, folded_name = $3 WHERE id = $1 AND removed = 0";
    const ENROL: &str = "INSERT INTO players (id, name, folded_name) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    // The last is for a new player whom another connection has enrolled between the first two.
    for statement in [RENAME, ENROL, RENAME] {
        match sqlx::query(statement).bind(player).bind(name).bind(folded_name(name)).execute(&mut *database).await {
            Ok(done) if done.rows_affected() == 0 => {}
            Ok(_) => return Ok(()),
            Err(sqlx::Error::Database(cause)) if cause.is_unique_violation() => {
                return Err(Refusal::NameTaken(name.to_owned()));
            }
            Err(cause) => return Err(cause.into()),
        }
    }
    let is_removed = is_removed(database, player).await?;
    Err(if is_removed { Refusal::Removed("this player") } else { Refusal::NameTaken(name.to_owned()) })
}

/// Stores a new run, and makes it its player's best if it is. Gives its id.
async fn insert(database: &mut AnyConnection, player: &str, run: &ProvedRun) -> sqlx::Result<String> {
    let board = &run.board.id;
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as i64;
    let id = short_id(&(board, player, run.seconds, now));
    sqlx::query(
        "INSERT INTO runs (id, board, player, seconds, microseconds_since_1970, phrases, replay)
        VALUES ($1, $2, $3, $4, $5, $6, $7)",
    )
    .bind(&id)
    .bind(board)
    .bind(player)
    .bind(run.seconds)
    .bind(now)
    .bind(copies::stored_phrases(&run.fingerprint))
    .bind(&run.replay)
    .execute(&mut *database)
    .await?;
    copies::index(database, &id, &run.fingerprint).await?;
    let old = best_seconds(database, board, player).await?;
    if old.is_none_or(|old| run.seconds < old) {
        set_best(database, board, player, old, Some((id.clone(), run.seconds, now))).await?;
    }
    Ok(id)
}

/// Makes a player's best on a board the fastest of their runs there, after one has come or gone.
pub(super) async fn renew_best(database: &mut AnyConnection, board: &str, player: &str) -> sqlx::Result<()> {
    let fastest = sqlx::query_as(
        "SELECT id, seconds, microseconds_since_1970 FROM runs WHERE board = $1 AND player = $2 AND removed = 0
        ORDER BY seconds, microseconds_since_1970 LIMIT 1",
    );
    let fastest: Option<Best> = fastest.bind(board).bind(player).fetch_optional(&mut *database).await?;
    let old = best_seconds(database, board, player).await?;
    set_best(database, board, player, old, fastest).await
}

async fn best_seconds(database: &mut AnyConnection, board: &str, player: &str) -> sqlx::Result<Option<f64>> {
    let query = sqlx::query_scalar("SELECT seconds FROM bests WHERE board = $1 AND player = $2");
    query.bind(board).bind(player).fetch_optional(database).await
}

/// Replaces a player's best, whose time was `old`, and keeps the counts of the bands and the board in step.
async fn set_best(
    database: &mut AnyConnection,
    board: &str,
    player: &str,
    old: Option<f64>,
    new: Option<Best>,
) -> sqlx::Result<()> {
    let (old_band, new_band) = (old.map(band_of), new.as_ref().map(|(_, seconds, _)| band_of(*seconds)));
    let write = match new {
        Some((run, seconds, sent)) => sqlx::query(
            "INSERT INTO bests (run, seconds, microseconds_since_1970, band, board, player) VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (player, board) DO UPDATE SET run = $1, seconds = $2, microseconds_since_1970 = $3, band = $4",
        )
        .bind(run)
        .bind(seconds)
        .bind(sent)
        .bind(band_of(seconds)),
        None => sqlx::query("DELETE FROM bests WHERE board = $1 AND player = $2"),
    };
    write.bind(board).bind(player).execute(&mut *database).await?;

    for (band, change) in [(old_band, -1_i64), (new_band, 1)].into_iter().filter(|_| old_band != new_band) {
        let Some(band) = band else { continue };
        let count = sqlx::query(
            "INSERT INTO bands (board, band, players) VALUES ($1, $2, $3)
            ON CONFLICT (board, band) DO UPDATE SET players = bands.players + $3",
        );
        count.bind(board).bind(band).bind(change).execute(&mut *database).await?;
    }
    let joined = i64::from(new_band.is_some()) - i64::from(old_band.is_some());
    if joined != 0 {
        let count = sqlx::query("UPDATE boards SET players = players + $2 WHERE id = $1");
        count.bind(board).bind(joined).execute(database).await?;
    }
    Ok(())
}
