//! Carries the boards over when a course or the physics have changed, in the background and one run at a time.

use super::judge::prove;
use super::refusal::{Answer, Refusal};
use super::site::Site;
use crate::board::protocol::edition_of;
use std::time::Duration;

const RETRY_AFTER: Duration = Duration::from_secs(30);

/// Ends once every stored run has been tried on the course that this server has.
pub async fn carry_boards_over(site: &Site) {
    while let Err(cause) = carry_all_maps(site).await {
        tracing::error!("the boards cannot be carried over yet: {cause}");
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

async fn carry_all_maps(site: &Site) -> sqlx::Result<()> {
    for name in site.database.maps_with_boards().await? {
        match carry_map(site, &name).await {
            // A map that is no longer served keeps its boards as they are.
            Ok(()) | Err(Refusal::NotFound(_)) => {}
            Err(Refusal::Database(cause)) => return Err(cause),
            Err(refusal) => refusal.log_fault(),
        }
    }
    Ok(())
}

async fn carry_map(site: &Site, name: &str) -> Answer<()> {
    let map = site.maps.find(name)?;
    let outline = site.maps.outline(map).await?;
    let edition = edition_of(&outline.key);
    let runs = site.database.runs_to_carry_over(name, &edition).await?;
    if runs.is_empty() {
        return Ok(());
    }
    let level = site.maps.level(map).await?;
    let mut carried = 0;
    for run in &runs {
        let replay = site.database.stored_replay(run).await?;
        let map_name = map.name.clone();
        let level = level.clone();
        match tokio::task::spawn_blocking(move || prove(&map_name, &level, &replay)).await? {
            Ok(proved) => {
                site.database.carry_over(run, proved).await?;
                carried += 1;
            }
            Err(Refusal::Invalid(reason) | Refusal::Unranked(reason)) => {
                site.database.keep_apart(run, &edition, &reason).await?;
            }
            Err(refusal) => return Err(refusal),
        }
    }
    tracing::info!("{name}: {carried} of {} runs from another version still hold", runs.len());
    Ok(())
}
