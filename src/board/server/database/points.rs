//! Points, and the ranking by them.
//!
//! Each best holds its points, and each player their sum. Both change in the transaction that changes a board. Only the
//! first places get more than the rest, so a new time touches a dozen rows at most.

use super::Database;
use crate::board::protocol::{POINTS_FOR_PLACES, Ranked, folded_name, points_for};
use sqlx::{AnyConnection, Result};

/// The last of these is the first place that gets no more than any other.
const PLACES_TO_SCORE: usize = POINTS_FOR_PLACES.len() + 1;

/// Brings a board's points up to date after one player's best has come, changed or gone.
pub(super) async fn rescore(database: &mut AnyConnection, board: &str, player: &str) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT tier, player, points FROM bests JOIN boards ON boards.id = bests.board WHERE board = $1 AND tier > 0
        ORDER BY band, seconds, microseconds_since_1970, run LIMIT $2",
    );
    let top: Vec<(i64, String, i64)> = query.bind(board).bind(PLACES_TO_SCORE as i64).fetch_all(&mut *database).await?;
    for (place, (tier, placed_player, points)) in (1..).zip(&top) {
        let due = points_for(*tier as u32, place);
        if i64::from(due) != *points {
            set_points(database, board, placed_player, due).await?;
        }
    }
    let is_at_the_top = top.iter().any(|(_, placed_player, _)| placed_player == player);
    match top.first() {
        Some(&(tier, ..)) if !is_at_the_top => {
            set_points(database, board, player, points_for(tier as u32, PLACES_TO_SCORE)).await
        }
        _ => Ok(()),
    }
}

/// Does nothing for a player who is not on the board.
pub(super) async fn set_points(database: &mut AnyConnection, board: &str, player: &str, points: u32) -> Result<()> {
    let statements = [
        "UPDATE players SET points = points + COALESCE((SELECT $3 - points FROM bests WHERE board = $1 AND player = $2), 0)
        WHERE id = $2",
        "UPDATE bests SET points = $3 WHERE board = $1 AND player = $2",
    ];
    for statement in statements {
        sqlx::query(statement).bind(board).bind(player).bind(i64::from(points)).execute(&mut *database).await?;
    }
    Ok(())
}

async fn set_tier(database: &mut AnyConnection, board: &str, tier: u32) -> Result<()> {
    sqlx::query("UPDATE boards SET tier = $2 WHERE id = $1")
        .bind(board)
        .bind(i64::from(tier))
        .execute(&mut *database)
        .await?;
    let statements = [
        "UPDATE players SET points = points + $2 - (SELECT points FROM bests WHERE board = $1 AND player = players.id)
        WHERE id IN (SELECT player FROM bests WHERE board = $1)",
        "UPDATE bests SET points = $2 WHERE board = $1",
    ];
    let for_a_finish = i64::from(points_for(tier, PLACES_TO_SCORE));
    for statement in statements {
        sqlx::query(statement).bind(board).bind(for_a_finish).execute(&mut *database).await?;
    }
    rescore(database, board, "").await
}

impl Database {
    /// Makes `board` the only one of its map that gives points, and gives it its tier.
    pub async fn count_only(&self, map: &str, board: &str, tier: u32) -> Result<()> {
        let mut transaction = self.writers.begin().await?;
        let query = sqlx::query_as("SELECT id, tier FROM boards WHERE map = $1");
        let boards: Vec<(String, i64)> = query.bind(map).fetch_all(&mut *transaction).await?;
        for (id, stored_tier) in boards {
            let due_tier = if id == board { tier } else { 0 };
            if i64::from(due_tier) != stored_tier {
                set_tier(&mut transaction, &id, due_tier).await?;
            }
        }
        transaction.commit().await
    }

    /// The best first.
    pub async fn ranking(&self, skip: u32, limit: u32) -> Result<Vec<Ranked>> {
        let query = sqlx::query_as(
            "SELECT id, name, points FROM players WHERE points > 0 ORDER BY points DESC, id LIMIT $1 OFFSET $2",
        );
        let rows: Vec<(String, String, i64)> =
            query.bind(i64::from(limit)).bind(i64::from(skip)).fetch_all(&self.readers).await?;
        let mut ranking: Vec<Ranked> = Vec::new();
        for (position, (player_id, player, points)) in (u64::from(skip) + 1..).zip(rows) {
            let points = points as u64;
            let rank = match ranking.last() {
                Some(above) if above.points == points => above.rank,
                Some(_) => position,
                None => self.rank_with(points).await?,
            };
            ranking.push(Ranked { rank, player, player_id, points });
        }
        Ok(ranking)
    }

    async fn rank_with(&self, points: u64) -> Result<u64> {
        let query = sqlx::query_scalar("SELECT COUNT(*) FROM players WHERE points > $1");
        let ahead: i64 = query.bind(points as i64).fetch_one(&self.readers).await?;
        Ok(ahead as u64 + 1)
    }

    /// A player's rank, if they have points, and those.
    pub async fn rank_and_points(&self, player: &str) -> Result<(Option<u64>, u64)> {
        let query = sqlx::query_scalar("SELECT points FROM players WHERE id = $1 AND points > 0");
        let points: Option<i64> = query.bind(player).fetch_optional(&self.readers).await?;
        match points {
            Some(points) => Ok((Some(self.rank_with(points as u64).await?), points as u64)),
            None => Ok((None, 0)),
        }
    }

    /// A player's time on the board of a map that gives points.
    pub async fn counted_best(&self, player: &str, map: &str) -> Result<Option<f64>> {
        let query = sqlx::query_scalar(
            "SELECT seconds FROM boards JOIN bests ON bests.board = boards.id AND bests.player = $1 WHERE map = $2 AND tier > 0",
        );
        query.bind(player).bind(map).fetch_optional(&self.readers).await
    }

    /// The id, name and points of each player whose name holds `text`, the best first.
    pub async fn search_players(&self, text: &str, limit: u32) -> Result<Vec<(String, String, i64)>> {
        let literal = folded_name(text).replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let query = sqlx::query_as(
            "SELECT id, name, points FROM players WHERE folded_name LIKE $1 ESCAPE '!' ORDER BY points DESC, id LIMIT $2",
        );
        query.bind(format!("%{literal}%")).bind(i64::from(limit)).fetch_all(&self.readers).await
    }
}
