//! Taking in a run that has been proved. Each statement is a round trip, so one that would change nothing is not sent.

use super::bests::{Best, set_best};
use super::copies;
use super::players::{self, NameClaim};
use super::reading::{places_below, standing_of};
use crate::board::protocol::{Accepted, Board, Entry, NewBest, Standing, short_id};
use crate::board::server::refusal::{Answer, Refusal};
use crate::runs::Fingerprint;
use sqlx::{AnyConnection, Row};
use std::time::UNIX_EPOCH;

/// A ranked run, with nothing in it but what the server's own simulation gave.
pub struct ProvedRun {
    pub board: Board,
    /// That by which its board gives points, or 0 if it gives none.
    pub tier: u32,
    pub seconds: f64,
    pub fingerprint: Fingerprint,
    pub replay: Vec<u8>,
}

pub struct Added {
    pub accepted: Accepted,
    /// What there is to tell, unless the run is no best or has been sent before.
    pub news: Option<NewBest>,
}

/// What the database already holds about a run that is being sent.
struct Existing {
    has_board: bool,
    /// Whether the player already has exactly this name, and is neither removed nor released.
    has_name: bool,
    best_seconds: Option<f64>,
    /// The id of this same run, if it has been sent before.
    run: Option<String>,
    is_removed: bool,
}

/// Sending a run again changes nothing, and gets the same answer.
///
/// Other players' runs share the transaction, so every refusal comes before the first write of the run.
pub(super) async fn add(database: &mut AnyConnection, player: &str, name: &str, run: &ProvedRun) -> Answer<Added> {
    let mut existing = find_existing(database, player, name, run).await?;
    if !existing.has_name {
        let claim = players::claim_name(database, player, name).await?;
        if matches!(claim, NameClaim::TakeOver(_)) {
            // The name's runs are now this player's.
            existing = find_existing(database, player, name, run).await?;
        }
    }
    if existing.is_removed {
        return Err(Refusal::Removed("this run"));
    }
    let is_new = existing.run.is_none();
    let id = match existing.run.take() {
        Some(id) => id,
        None => {
            copies::check_is_original(database, player, &run.fingerprint).await?;
            insert(database, player, run, &existing).await?
        }
    };
    let standing = standing_of(&mut *database, &run.board.id, player).await?;
    let standing = standing.ok_or(sqlx::Error::RowNotFound)?;
    let mut news = None;
    if is_new && standing.entry.run == id {
        let beaten = if standing.entry.rank == 1 { add_record(database, &standing, &existing).await? } else { None };
        news = Some(NewBest { standing: standing.clone(), beaten });
    }
    let Standing { board, entry: best } = standing;
    Ok(Added { accepted: Accepted { run: id, time: run.seconds, board, best }, news })
}

/// Gives the record that it has beaten, unless that was the same player's.
async fn add_record(
    database: &mut AnyConnection,
    record: &Standing,
    existing: &Existing,
) -> sqlx::Result<Option<Entry>> {
    let insert = sqlx::query(
        "INSERT INTO records (microseconds_since_1970, run)
        SELECT microseconds_since_1970, id FROM runs WHERE id = $1 ON CONFLICT DO NOTHING",
    );
    insert.bind(&record.entry.run).execute(&mut *database).await?;
    let second = places_below(database, &record.board.id, &record.entry, 1).await?.pop();
    Ok(second.filter(|second| existing.best_seconds.is_none_or(|own| own >= second.time)))
}

async fn find_existing(
    database: &mut AnyConnection,
    player: &str,
    name: &str,
    run: &ProvedRun,
) -> sqlx::Result<Existing> {
    // A run that has been carried over keeps the id that it had on its first board, so it is known by its time.
    let query = sqlx::query(
        "SELECT (SELECT COUNT(*) FROM boards WHERE id = $2) AS boards,
            (SELECT COUNT(*) FROM players WHERE id = $1 AND name = $4 AND removed = 0 AND released = 0) AS names,
            (SELECT seconds FROM bests WHERE player = $1 AND board = $2) AS best_seconds,
            (SELECT MIN(id) FROM runs WHERE player = $1 AND board = $2 AND seconds = $3) AS run,
            (SELECT COUNT(*) FROM runs WHERE player = $1 AND board = $2 AND seconds = $3 AND removed = 1) AS removed",
    );
    let row = query.bind(player).bind(&run.board.id).bind(run.seconds).bind(name).fetch_one(database).await?;
    let is_any = |column: &str| row.try_get::<i64, _>(column).map(|count| count > 0);
    Ok(Existing {
        has_board: is_any("boards")?,
        has_name: is_any("names")?,
        best_seconds: row.try_get("best_seconds")?,
        run: row.try_get("run")?,
        is_removed: is_any("removed")?,
    })
}

/// Stores a new run, and makes it its player's best if it is. Gives its id.
async fn insert(
    database: &mut AnyConnection,
    player: &str,
    run: &ProvedRun,
    existing: &Existing,
) -> sqlx::Result<String> {
    if !existing.has_board {
        create_board(database, run).await?;
    }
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
    if existing.best_seconds.is_none_or(|best| run.seconds < best) {
        let best = Best { run: id.clone(), seconds: run.seconds, microseconds_since_1970: now };
        set_best(database, board, player, existing.best_seconds, Some(best)).await?;
    }
    Ok(id)
}

/// Does nothing if the board is there.
pub(super) async fn create_board(
    database: &mut AnyConnection,
    ProvedRun { board, tier, .. }: &ProvedRun,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO boards (id, map, track, stage, cvars, edition, tier) VALUES ($1, $2, $3, $4, $5, $6, $7)
        ON CONFLICT DO NOTHING",
    )
    .bind(&board.id)
    .bind(&board.map)
    .bind(i64::from(board.course.track.0))
    .bind(i64::from(board.course.stage.unwrap_or(0)))
    .bind(serde_json::json!(board.cvars).to_string())
    .bind(&board.edition)
    .bind(i64::from(*tier))
    .execute(database)
    .await?;
    Ok(())
}
