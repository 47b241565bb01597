//! Finding the run that another is a copy of.
//!
//! `runs.phrases` holds all of a run's [`Fingerprint`], and the table `phrases` indexes a few of them. A run from
//! before there were fingerprints gets its own when it is carried over, and is in no index until then.

use crate::board::server::refusal::{Answer, Refusal};
use crate::runs::Fingerprint;
use sqlx::{AnyConnection, AssertSqlSafe};

/// Refuses a copy of another player's run, or of one of the player's own that the host has removed. Another
/// player's removed run bars nobody: it may itself have been the copy.
pub(super) async fn check_is_original(
    database: &mut AnyConnection,
    player: &str,
    fingerprint: &Fingerprint,
) -> Answer<()> {
    let phrases: Vec<String> = fingerprint.phrases().iter().map(i64::to_string).collect();
    if phrases.is_empty() {
        return Ok(());
    }
    // The list holds only numbers that the server worked out.
    let lookalikes = AssertSqlSafe(format!(
        "SELECT name, runs.removed, runs.phrases FROM runs JOIN players ON players.id = runs.player
        WHERE runs.id IN (SELECT run FROM phrases WHERE phrase IN ({}))
            AND (runs.player = $1 AND runs.removed = 1 OR runs.player <> $1 AND runs.removed = 0)",
        phrases.join(",")
    ));
    let lookalikes = sqlx::query_as(lookalikes).persistent(false).bind(player);
    let lookalikes: Vec<(String, i64, Vec<u8>)> = lookalikes.fetch_all(database).await?;
    for (name, removed, stored) in lookalikes {
        let theirs: Vec<i64> = stored.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect();
        if fingerprint.copies(&theirs) {
            return Err(if removed == 0 { Refusal::Stolen(name) } else { Refusal::Removed("this run") });
        }
    }
    Ok(())
}

/// What `runs.phrases` holds.
pub(super) fn stored_phrases(fingerprint: &Fingerprint) -> Vec<u8> {
    fingerprint.phrases().into_iter().flat_map(i64::to_le_bytes).collect()
}

pub(super) async fn index(database: &mut AnyConnection, run: &str, fingerprint: &Fingerprint) -> sqlx::Result<()> {
    let rows: Vec<String> = fingerprint.indexed_phrases().map(|phrase| format!("({phrase}, $1)")).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let insert =
        AssertSqlSafe(format!("INSERT INTO phrases (phrase, run) VALUES {} ON CONFLICT DO NOTHING", rows.join(",")));
    sqlx::query(insert).persistent(false).bind(run).execute(database).await.map(drop)
}
