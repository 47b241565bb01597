//! Each player's best on a board, and the counts that make ranks quick.

use super::points::{rescore, set_points};
use super::schema::band_of;
use sqlx::{AnyConnection, Result};

pub(super) struct Best {
    pub run: String,
    pub seconds: f64,
    pub microseconds_since_1970: i64,
}

/// Makes a player's best on a board the fastest of their runs there, after one has come or gone.
pub(super) async fn renew_best(database: &mut AnyConnection, board: &str, player: &str) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT id, seconds, microseconds_since_1970 FROM runs WHERE board = $1 AND player = $2 AND removed = 0
        ORDER BY seconds, microseconds_since_1970 LIMIT 1",
    );
    let row = query.bind(board).bind(player).fetch_optional(&mut *database).await?;
    let fastest = row.map(|(run, seconds, microseconds_since_1970)| Best { run, seconds, microseconds_since_1970 });
    let query = sqlx::query_scalar("SELECT seconds FROM bests WHERE board = $1 AND player = $2");
    let old_seconds = query.bind(board).bind(player).fetch_optional(&mut *database).await?;
    set_best(database, board, player, old_seconds, fastest).await
}

pub(super) async fn boards_of_player(database: &mut AnyConnection, player: &str) -> Result<Vec<String>> {
    sqlx::query_scalar("SELECT board FROM bests WHERE player = $1").bind(player).fetch_all(database).await
}

/// Replaces a player's best, and keeps the counts of the bands and the board, and the points, in step.
pub(super) async fn set_best(
    database: &mut AnyConnection,
    board: &str,
    player: &str,
    old_seconds: Option<f64>,
    new: Option<Best>,
) -> Result<()> {
    let old_band = old_seconds.map(band_of);
    let new_band = new.as_ref().map(|best| band_of(best.seconds));
    if new.is_none() {
        set_points(database, board, player, 0).await?;
    }
    let write = match new {
        Some(best) => sqlx::query(
            "INSERT INTO bests (run, seconds, microseconds_since_1970, band, board, player) VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (player, board) DO UPDATE SET run = $1, seconds = $2, microseconds_since_1970 = $3, band = $4",
        )
        .bind(best.run)
        .bind(best.seconds)
        .bind(best.microseconds_since_1970)
        .bind(band_of(best.seconds)),
        None => sqlx::query("DELETE FROM bests WHERE board = $1 AND player = $2"),
    };
    write.bind(board).bind(player).execute(&mut *database).await?;
    rescore(database, board, player).await?;

    match (old_band, new_band) {
        (None, Some(band)) => add_players(database, board, band, 1).await,
        (Some(band), None) => add_players(database, board, band, -1).await,
        (Some(from), Some(to)) if from != to => move_between_bands(database, board, from, to).await,
        _ => Ok(()),
    }
}

async fn add_players(database: &mut AnyConnection, board: &str, band: i64, change: i64) -> Result<()> {
    let in_band = sqlx::query(
        "INSERT INTO bands (board, band, players) VALUES ($1, $2, $3)
        ON CONFLICT (board, band) DO UPDATE SET players = bands.players + $3",
    );
    in_band.bind(board).bind(band).bind(change).execute(&mut *database).await?;
    let on_board = sqlx::query("UPDATE boards SET players = players + $2 WHERE id = $1");
    on_board.bind(board).bind(change).execute(database).await?;
    Ok(())
}

async fn move_between_bands(database: &mut AnyConnection, board: &str, from: i64, to: i64) -> Result<()> {
    let counts = sqlx::query(
        "INSERT INTO bands (board, band, players) VALUES ($1, $2, -1), ($1, $3, 1)
        ON CONFLICT (board, band) DO UPDATE SET players = bands.players + excluded.players",
    );
    counts.bind(board).bind(from).bind(to).execute(database).await?;
    Ok(())
}
