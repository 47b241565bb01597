//! Carries the boards over when a course or the physics have changed, in the background and one run at a time.

use super::database::ProvedRun;
use super::judge::prove;
use super::refusal::{Answer, Refusal};
use super::site::Site;
use crate::board::protocol::edition_of;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc;

const LISTING_INTERVAL: Duration = Duration::from_secs(2);
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// Runs for ever: first for every map that has boards, and then for each whose file comes or changes.
pub async fn follow_the_maps(site: &Arc<Site>) {
    let (changes, mut changed_maps) = mpsc::unbounded_channel();
    let watch_folders = async {
        loop {
            tokio::time::sleep(LISTING_INTERVAL).await;
            let site = site.clone();
            let changed = tokio::task::spawn_blocking(move || site.maps.list_again()).await.unwrap_or_default();
            if !changed.is_empty() {
                _ = changes.send(changed);
            }
        }
    };
    let carry = async {
        carry_until_done(site, None).await;
        while let Some(names) = changed_maps.recv().await {
            carry_until_done(site, Some(&names)).await;
        }
    };
    tokio::join!(watch_folders, carry);
}

/// Ends once every stored run of these maps, or else of all, has been tried on the course that this server has.
async fn carry_until_done(site: &Site, only: Option<&[String]>) {
    while let Err(cause) = carry_maps(site, only).await {
        tracing::error!("the boards cannot be carried over yet: {cause}");
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

async fn carry_maps(site: &Site, only: Option<&[String]>) -> sqlx::Result<()> {
    let mut names = site.database.maps_with_boards().await?;
    names.retain(|name| only.is_none_or(|only| only.iter().any(|wanted| wanted.eq_ignore_ascii_case(name))));
    for name in names {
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
    let map = &site.maps.find(name)?;
    let outline = site.maps.outline(map).await?;
    site.database.count_only(name, &outline.counted.id, outline.counted.tier).await?;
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
                site.database.carry_over(run, ProvedRun { tier: outline.tier_of(&proved.board), ..proved }).await?;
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
