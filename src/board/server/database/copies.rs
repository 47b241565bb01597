//! Finding the run that another is a copy of.
//!
//! `runs.phrases` holds all of a run's [`Fingerprint`], and the table `phrases` indexes a few of them. A run from
//! before there were fingerprints gets its own when it is carried over, and is in no index until then.

use crate::board::server::refusal::{Answer, Refusal};
use crate::runs::Fingerprint;
use sqlx::AnyConnection;

/// A statement in which `$2` is a JSON list of numbers, read as a table with the column `value`. With one parameter
/// for any number of phrases, it is compiled only once. The two databases have their own names for reading JSON.
macro_rules! with_list {
    ($database:expr, $before:literal, $after:literal) => {
        if $database.backend_name() == "SQLite" {
            concat!($before, " json_each($2) ", $after)
        } else {
            concat!($before, " json_array_elements_text(CAST($2 AS JSON)) ", $after)
        }
    };
}

/// Refuses a copy of another player's run, or of one of the player's own that the host has removed. Another
/// player's removed run bars nobody: it may itself have been the copy.
pub(super) async fn check_is_original(
    database: &mut AnyConnection,
    player: &str,
    fingerprint: &Fingerprint,
) -> Answer<()> {
    let phrases = fingerprint.phrases();
    if phrases.is_empty() {
        return Ok(());
    }
    let statement = with_list!(
        database,
        "SELECT name, runs.removed, runs.phrases FROM runs JOIN players ON players.id = runs.player
        WHERE runs.id IN (SELECT run FROM phrases WHERE phrase IN (SELECT CAST(value AS BIGINT) FROM",
        ")) AND (runs.player = $1 AND runs.removed = 1 OR runs.player <> $1 AND runs.removed = 0)"
    );
    let phrases_json = serde_json::json!(phrases).to_string();
    let query = sqlx::query_as(statement).bind(player).bind(phrases_json);
    let lookalikes: Vec<(String, i64, Vec<u8>)> = query.fetch_all(database).await?;
    for (name, removed, stored) in lookalikes {
        if fingerprint.copies(&read_phrases(&stored)) {
            return Err(if removed == 0 { Refusal::Stolen(name) } else { Refusal::Removed("this run") });
        }
    }
    Ok(())
}

/// What `runs.phrases` holds.
pub(super) fn stored_phrases(fingerprint: &Fingerprint) -> Vec<u8> {
    fingerprint.phrases().into_iter().flat_map(i64::to_le_bytes).collect()
}

/// The inverse of [`stored_phrases`].
fn read_phrases(stored: &[u8]) -> Vec<i64> {
    let (phrases, _) = stored.as_chunks();
    phrases.iter().copied().map(i64::from_le_bytes).collect()
}

/// Adds a run's phrases to the index, so that later copies of it are found.
pub(super) async fn index(database: &mut AnyConnection, run: &str, fingerprint: &Fingerprint) -> sqlx::Result<()> {
    let phrases: Vec<i64> = fingerprint.indexed_phrases().collect();
    if phrases.is_empty() {
        return Ok(());
    }
    // Without a WHERE, SQLite would take the ON for part of a join.
    let statement = with_list!(
        database,
        "INSERT INTO phrases (phrase, run) SELECT CAST(value AS BIGINT), $1 FROM",
        "WHERE TRUE ON CONFLICT DO NOTHING"
    );
    let phrases_json = serde_json::json!(phrases).to_string();
    sqlx::query(statement).bind(run).bind(phrases_json).execute(database).await?;
    Ok(())
}
