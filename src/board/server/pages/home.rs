//! The first page: the latest records, and every map.

use super::layout::{self, Page, map_path, player_link, run_cells, standing_cells};
use crate::board::server::api::Shared;
use crate::runs::counted;
use maud::html;
use std::cmp::Reverse;

pub async fn page(site: Shared) -> Page {
    let records = site.database.latest_records().await?;
    let mut maps = site.map_summaries().await?;
    maps.sort_by_key(|map| Reverse((map.online, map.times)));
    let body = html! {
        p.quiet { "To join in, open Online in the game's menu and enter this page's address." }
        h2 { "Maps" }
        ul.maps {
            @for map in &maps {
                li { a href=(map_path(&map.name)) {
                    (map.name)
                    small {
                        (counted(map.times, "time"))
                        @if map.online > 0 { " · " b { (map.online) " online" } }
                    }
                } }
            }
        }
        h2 { "Latest records" }
        @if records.is_empty() {
            p.quiet { "Nobody has set a time yet." }
        } @else {
            table {
                tr { th { "Player" } th { "Map" } th.number { "Time" } th.wide { "Set" } th {} }
                @for record in &records {
                    tr { td.name { (player_link(&record.entry)) } (standing_cells(record)) (run_cells(&record.entry)) }
                }
            }
        }
    };
    Ok(layout::page("Surf boards", body))
}
