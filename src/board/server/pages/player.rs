//! A player's page: their bests, newest first.

use super::layout::{self, Page, run_cells, standing_cells};
use crate::board::protocol::PlayerPage;
use crate::board::server::api::Shared;
use crate::runs::counted;
use axum::extract::Path;
use maud::html;

pub async fn page(site: Shared, Path(player): Path<String>) -> Page {
    let PlayerPage { player, player_id, rank, points, bests } = site.player_page(&player).await?;
    let records = bests.iter().filter(|best| best.entry.rank == 1).count();
    let body = html! {
        p.quiet { @if let Some(rank) = rank { b { "Rank " (rank) } " · " } (counted(points, "point")) " · " (counted(bests.len(), "time")) " · " (counted(records, "record")) }
        @if !bests.is_empty() {
            table {
                tr { th { "Map" } th.number { "Time" } th.number { "Place" } th.wide { "Set" } th.wide {} }
                @for best in &bests {
                    tr.first[best.entry.rank == 1] {
                        (standing_cells(best))
                        td.number.rank { (best.entry.rank) span.quiet { "/" (best.board.players) } }
                        (run_cells(&best.entry))
                    }
                }
            }
        }
        p.quiet.key { "Public key " (player_id) }
    };
    Ok(layout::page(&player, body))
}
