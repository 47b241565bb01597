//! A run's page: its splits and its speed beside the record's, and how to watch it.

use super::layout::{self, Page, place_path, player_link, replay_path};
use super::speed_chart;
use crate::board::protocol::{Entry, Standing, printable};
use crate::board::server::api::Shared;
use crate::board::server::callers::Caller;
use crate::board::server::refusal::{Answer, Refusal};
use crate::board::server::site::Site;
use crate::board::words::board_in_words;
use crate::files::Result;
use crate::game::Split;
use crate::runs::{Outcome, Replay, ago, compare, format_time};
use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};
use std::sync::Arc;

pub async fn page(site: Shared, caller: Extension<Arc<Caller>>, Path(id): Path<String>) -> Page {
    // Comparing two replays costs about as much as judging one.
    caller.count_run()?;
    let run = site.database.run(&printable(&id)).await?;
    let Standing { board, entry } = run.ok_or_else(|| Refusal::NotFound(format!("run {id:?}")))?;
    let best = site.database.standing(&board.id, &entry.player_id).await?.map(|best| best.entry);
    let record = site.database.places(&board.id, None, 1).await?.pop().filter(|record| record.run != entry.run);
    let analysis = analysis(&site, &entry, record.as_ref()).await?;
    let body = html! {
        p {
            (player_link(&entry.player_id, &entry.player)) " on "
            a href=(place_path(&board, &entry.player_id)) { (board_in_words(&board)) } ", " (ago(entry.date)) ". "
            @match best.filter(|best| best.run == entry.run) {
                Some(best) if best.rank == 1 => b { "It is the record." },
                Some(best) => { "It has place " (best.rank) " of " (board.players) "." }
                None => "It is not their best.",
            }
        }
        @if let Some(record) = &record {
            p {
                "The record is " a href={ "/runs/" (record.run) } { (format_time(record.time)) } " by "
                (player_link(&record.player_id, &record.player)) "."
            }
        }
        (analysis)
        h2 { "Watch it" }
        p {
            a href=(replay_path(&entry)) { "Download the replay" } " and give it to " code { "wishdir watch" }
            ", or drop it on the game's window. The game's Records page also has the board's best runs, to watch or race."
        }
    };
    Ok(layout::page(&format!("{} by {}", format_time(entry.time), entry.player), body))
}

async fn analysis(site: &Site, entry: &Entry, record: Option<&Entry>) -> Answer<Markup> {
    let own = site.database.stored_replay(&entry.run).await?;
    let records = match record {
        Some(record) => Some(site.database.stored_replay(&record.run).await?),
        None => None,
    };
    let drawn = site
        .judge
        .work_on(own.len() + records.as_ref().map_or(0, Vec::len), move || draw(&own, records.as_deref()))
        .await?;
    // A run of an old release may lack what this takes, and its page is still of use.
    Ok(drawn.unwrap_or_else(|error| html! { p.quiet { "This run cannot be drawn: " (error.in_one_line()) "." } }))
}

fn draw(own: &[u8], records: Option<&[u8]>) -> Result<Markup> {
    let own = Replay::from_bytes(own)?;
    let record = records.map(Replay::from_bytes).transpose()?;
    let comparison = compare(&own.ghost(), &record.as_ref().unwrap_or(&own).ghost(), None)?;
    let records_outcome = record.as_ref().and_then(|record| record.header.outcome.as_ref());
    Ok(html! {
        h2 { "Speed along the course" }
        (speed_chart::draw(&comparison.curve, record.is_some()))
        @if let Some(outcome) = &own.header.outcome { h2 { "Splits" } (splits(outcome, records_outcome)) }
    })
}

/// Each split's name, time and speed, in the order of the run.
fn named_splits(outcome: &Outcome) -> Vec<(String, f64, f32)> {
    let named = |kind: &str, split: &Split| (format!("{kind} {}", split.number), split.seconds, split.speed);
    let stages = outcome.stages.iter().map(|split| named("Stage", split));
    let checkpoints = outcome.checkpoints.iter().map(|split| named("Checkpoint", split));
    let mut splits: Vec<_> = stages.chain(checkpoints).filter(|(_, seconds, _)| *seconds > 0.0).collect();
    splits.sort_by(|a, b| a.1.total_cmp(&b.1));
    splits.push(("Finish".to_owned(), outcome.seconds, outcome.speed));
    splits
}

fn splits(own: &Outcome, record: Option<&Outcome>) -> Markup {
    let records_splits = record.map(named_splits).unwrap_or_default();
    let gap_at = |name: &str, seconds: f64| {
        let (_, records_seconds, _) = records_splits.iter().find(|(records_name, ..)| records_name == name)?;
        let gap = seconds - records_seconds;
        Some(format!("{}{}", if gap < 0.0 { '−' } else { '+' }, format_time(gap.abs())))
    };
    html! {
        table {
            tr { th {} th.number { "Time" } @if record.is_some() { th.number { "To the record" } } th.number { "u/s" } }
            @for (name, seconds, speed) in named_splits(own) {
                tr {
                    td { (name) }
                    td.number.time { (format_time(seconds)) }
                    @if record.is_some() { td.number.quiet { (gap_at(&name, seconds).unwrap_or_default()) } }
                    td.number { (format!("{speed:.0}")) }
                }
            }
        }
    }
}
