//! Reading boards, players and replays. Each query walks an index, so none grows with the number of runs.

use super::Database;
use super::players::find_player;
use crate::board::protocol::{Board, Entry, PlayerPage, Standing};
use crate::map::Track;
use crate::runs::Course;
use sqlx::any::AnyRow;
use sqlx::{AnyExecutor, Result, Row};
use std::collections::HashMap;

/// How many places are shown on each side of a player's own.
const NEIGHBOURS: u32 = 3;
const BESTS_OF_A_PLAYER: i64 = 500;
const LATEST_RECORDS: i64 = 30;
const MICROSECONDS_PER_SECOND: u64 = 1_000_000;

/// Puts a statement together from text and the named parts that several share, at compile time.
macro_rules! sql {
    // The columns that `read_board` and `read_entry` need, from the tables `boards`, `best` and `players`.
    (@ board) => { "boards.id AS board_id, map, track, stage, cvars, edition, boards.players" };
    (@ entry) => { "players.name, best.player, best.seconds, best.microseconds_since_1970" };
    (@ bests) => { " FROM bests best JOIN players ON players.id = best.player " };
    // Of two equal times, the earlier is ahead.
    (@ place) => { "(best.band, best.seconds, best.microseconds_since_1970, best.run)" };
    (@ place_of_player) => {
        "(SELECT band, seconds, microseconds_since_1970, run FROM bests WHERE board = $1 AND player = $2)"
    };
    (@ best_first) => { " ORDER BY best.band, best.seconds, best.microseconds_since_1970, best.run " };
    (@ worst_first) => { " ORDER BY best.band DESC, best.seconds DESC, best.microseconds_since_1970 DESC, best.run DESC " };
    (@ rank) => {
        "CAST((SELECT COALESCE(SUM(bands.players), 0) FROM bands WHERE bands.board = best.board AND bands.band < best.band)
            + (SELECT COUNT(*) FROM bests other WHERE other.board = best.board AND other.band = best.band
                AND (other.seconds, other.microseconds_since_1970, other.run)
                    <= (best.seconds, best.microseconds_since_1970, best.run)) AS BIGINT) AS rank"
    };
    (@ $text:literal) => { $text };
    ($($part:tt)+) => { concat!($(sql!(@ $part)),+) };
}

fn read_board(row: &AnyRow) -> Result<Board> {
    let number = |column| row.try_get::<i64, _>(column);
    // A whole track is stored as stage 0.
    let stage = match number("stage")? as u32 {
        0 => None,
        stage => Some(stage),
    };
    Ok(Board {
        id: row.try_get("board_id")?,
        map: row.try_get("map")?,
        course: Course { track: Track(number("track")? as u32), stage },
        cvars: serde_json::from_str(row.try_get("cvars")?).map_err(|cause| sqlx::Error::Decode(cause.into()))?,
        edition: row.try_get("edition")?,
        players: number("players")? as u64,
    })
}

fn read_entry(row: &AnyRow, rank: u64) -> Result<Entry> {
    Ok(Entry {
        rank,
        player: row.try_get("name")?,
        player_id: row.try_get("player")?,
        time: row.try_get("seconds")?,
        run: row.try_get("run")?,
        date: row.try_get::<i64, _>("microseconds_since_1970")? as u64 / MICROSECONDS_PER_SECOND,
        kept_apart_because: None,
    })
}

fn read_standing(row: &AnyRow) -> Result<Standing> {
    let board = read_board(row)?;
    let rank: i64 = row.try_get("rank")?;
    let entry = read_entry(row, rank as u64)?;
    Ok(Standing { board, entry })
}

/// Gives each row the next of `ranks`.
fn read_entries(rows: &[AnyRow], ranks: impl Iterator<Item = u64>) -> Result<Vec<Entry>> {
    rows.iter().zip(ranks).map(|(row, rank)| read_entry(row, rank)).collect()
}

/// A player's best on a board, with its rank.
pub async fn standing_of(executor: impl AnyExecutor<'_>, board: &str, player: &str) -> Result<Option<Standing>> {
    let query = sqlx::query(sql!("SELECT best.run, " entry ", " board ", " rank bests
        "JOIN boards ON boards.id = best.board WHERE best.board = $1 AND best.player = $2"));
    let row = query.bind(board).bind(player).fetch_optional(executor).await?;
    row.as_ref().map(read_standing).transpose()
}

pub async fn places_below(
    executor: impl AnyExecutor<'_>,
    board: &str,
    above: &Entry,
    limit: u32,
) -> Result<Vec<Entry>> {
    let query = sqlx::query(sql!("SELECT best.run, " entry bests
        "WHERE best.board = $1 AND " place " > " place_of_player best_first "LIMIT $3"));
    let rows = query.bind(board).bind(&above.player_id).bind(i64::from(limit)).fetch_all(executor).await?;
    read_entries(&rows, above.rank + 1..)
}

impl Database {
    pub async fn board(&self, id: &str) -> Result<Option<Board>> {
        let query = sqlx::query(sql!("SELECT " board " FROM boards WHERE id = $1"));
        let row = query.bind(id).fetch_optional(&self.readers).await?;
        row.as_ref().map(read_board).transpose()
    }

    /// The boards of a map that anyone is on.
    pub async fn boards_of(&self, map: &str) -> Result<Vec<Board>> {
        let query = sqlx::query(sql!("SELECT " board " FROM boards WHERE map = $1 AND players > 0
            ORDER BY track, stage, cvars"));
        let rows = query.bind(map).fetch_all(&self.readers).await?;
        rows.iter().map(read_board).collect()
    }

    /// The number of bests on each map.
    pub async fn times_by_map(&self) -> Result<HashMap<String, i64>> {
        let query = sqlx::query_as("SELECT map, CAST(SUM(players) AS BIGINT) FROM boards GROUP BY map");
        let rows: Vec<(String, i64)> = query.fetch_all(&self.readers).await?;
        Ok(rows.into_iter().collect())
    }

    /// The top of a board, or the places below a player's.
    pub async fn places(&self, board: &str, after: Option<&str>, limit: u32) -> Result<Vec<Entry>> {
        let Some(player) = after else { return self.top(board, limit).await };
        match standing_of(&self.readers, board, player).await? {
            Some(standing) => places_below(&self.readers, board, &standing.entry, limit).await,
            None => Ok(Vec::new()),
        }
    }

    async fn top(&self, board: &str, limit: u32) -> Result<Vec<Entry>> {
        let query = sqlx::query(sql!("SELECT best.run, " entry bests "WHERE best.board = $1" best_first "LIMIT $2"));
        let rows = query.bind(board).bind(i64::from(limit)).fetch_all(&self.readers).await?;
        read_entries(&rows, 1..)
    }

    /// A player's place between its neighbours, best first. Empty if they are not on the board.
    pub async fn around(&self, board: &str, player: &str) -> Result<Vec<Entry>> {
        let Some(Standing { entry: own, .. }) = standing_of(&self.readers, board, player).await? else {
            return Ok(Vec::new());
        };
        let mut places = self.above(board, &own, NEIGHBOURS).await?;
        let below = places_below(&self.readers, board, &own, NEIGHBOURS).await?;
        places.push(own);
        places.extend(below);
        Ok(places)
    }

    /// The places just above an entry, best first.
    pub async fn above(&self, board: &str, below: &Entry, limit: u32) -> Result<Vec<Entry>> {
        let query = sqlx::query(sql!("SELECT best.run, " entry bests
            "WHERE best.board = $1 AND " place " < " place_of_player worst_first "LIMIT $3"));
        let rows = query.bind(board).bind(&below.player_id).bind(i64::from(limit)).fetch_all(&self.readers).await?;
        let mut places = read_entries(&rows, (1..below.rank).rev())?;
        places.reverse();
        Ok(places)
    }

    /// Any run that has not been removed. Its rank is 0, since it need not be its player's best.
    pub async fn run(&self, id: &str) -> Result<Option<Standing>> {
        let query = sqlx::query(sql!("SELECT best.id AS run, " entry ", " board ", CAST(0 AS BIGINT) AS rank
            FROM runs best JOIN players ON players.id = best.player JOIN boards ON boards.id = best.board
            WHERE best.id = $1 AND best.removed = 0"));
        query.bind(id).fetch_optional(&self.readers).await?.as_ref().map(read_standing).transpose()
    }

    pub async fn standing(&self, board: &str, player: &str) -> Result<Option<Standing>> {
        standing_of(&self.readers, board, player).await
    }

    pub async fn player(&self, id_or_name: &str) -> Result<Option<PlayerPage>> {
        let Some((player_id, player)) = find_player(&self.readers, id_or_name).await? else { return Ok(None) };
        let query = sqlx::query(sql!("SELECT best.run, " entry ", " board ", " rank bests
            "JOIN boards ON boards.id = best.board WHERE best.player = $1
            ORDER BY best.microseconds_since_1970 DESC LIMIT $2"));
        let rows = query.bind(&player_id).bind(BESTS_OF_A_PLAYER).fetch_all(&self.readers).await?;
        let bests = rows.iter().map(read_standing).collect::<Result<_>>()?;
        let (rank, points) = self.rank_and_points(&player_id).await?;
        Ok(Some(PlayerPage { player, player_id, rank, points, bests }))
    }

    /// The last runs that took a first place, newest first.
    pub async fn latest_records(&self) -> Result<Vec<Standing>> {
        let query = sqlx::query(sql!("SELECT records.run, " entry ", " board ", CAST(1 AS BIGINT) AS rank
            FROM records JOIN runs best ON best.id = records.run
            JOIN players ON players.id = best.player JOIN boards ON boards.id = best.board
            WHERE best.removed = 0 ORDER BY records.microseconds_since_1970 DESC LIMIT $1"));
        let rows = query.bind(LATEST_RECORDS).fetch_all(&self.readers).await?;
        rows.iter().map(read_standing).collect()
    }

    /// A run's map and its replay.
    pub async fn replay(&self, run: &str) -> Result<Option<(String, Vec<u8>)>> {
        let query = sqlx::query_as(
            "SELECT map, replay FROM runs JOIN boards ON boards.id = runs.board WHERE runs.id = $1 AND removed = 0",
        );
        query.bind(run).fetch_optional(&self.readers).await
    }
}
