//! The first page: what this is and how to join, who is online, and the best of the boards.

use super::layout::{self, Page, map_path, player_link, run_cells, standing_cells};
use super::{map_list, ranking};
use crate::board::protocol::{OnlinePlayer, RankingQuery, Standing};
use crate::board::server::api::Shared;
use crate::runs::counted;
use axum::http::{HeaderMap, header};
use maud::{Markup, html};

const TOP_PLAYERS: u32 = 10;
const BUSIEST_MAPS: usize = 20;

pub async fn page(site: Shared, headers: HeaderMap) -> Page {
    let online = site.online_players().await?;
    let top = site.ranking(&RankingQuery { skip: None, limit: Some(TOP_PLAYERS) }).await?;
    let records = site.database.latest_records().await?;
    let maps = map_list::busiest_first(site.map_summaries().await?);
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    // A proxy hides the address that players know.
    let address = host.filter(|_| !site.behind_proxy);
    let body = html! {
        (introduction(address))
        h2 { "Online now" }
        (online_table(&online))
        h2 { "Ranking" }
        (ranking::table(&top))
        p.more { a href="/players" { "The whole ranking" } }
        h2 { "Maps" }
        (map_list::tiles(maps.iter().take(BUSIEST_MAPS)))
        p.more { a href="/maps" { "All " (counted(maps.len(), "map")) } }
        h2 { "Latest records" }
        (records_table(&records))
    };
    Ok(layout::page("A surf server", body))
}

fn introduction(address: Option<&str>) -> Markup {
    html! {
        p {
            "Wishdir is a free surf game: you ride steep ramps with the mouse and the strafe keys, against the clock. "
            "It moves as Counter-Strike: Source does and plays its community's maps, with no Steam. A school teaches you how."
        }
        h2 { "How to join" }
        ol {
            li { "Get Wishdir for Linux, Windows or macOS from whoever sent you here, or build it from its source." }
            li { "Start it, open its menu with Esc, and choose Online." }
            li {
                "Enter "
                @if let Some(address) = address { code { (address) } } @else { "this page's address" }
                " and a name. There is no account, and the game fetches the maps that you lack."
            }
        }
    }
}

fn online_table(players: &[OnlinePlayer]) -> Markup {
    html! {
        @if players.is_empty() {
            p.quiet { "Nobody is online." }
        } @else {
            table {
                tr { th { "Player" } th { "Map" } th.number { "Rank" } }
                @for OnlinePlayer { visitor, rank, .. } in players {
                    tr {
                        td.name { (player_link(&visitor.player_id, &visitor.player)) }
                        td.name {
                            @if let Some(map) = &visitor.map { a href=(map_path(map)) { (map) } }
                            @else { span.quiet { "one of their own" } }
                        }
                        td.number { @if let Some(rank) = rank { (rank) } }
                    }
                }
            }
        }
    }
}

fn records_table(records: &[Standing]) -> Markup {
    html! {
        @if records.is_empty() {
            p.quiet { "Nobody has set a time yet." }
        } @else {
            table {
                tr { th { "Player" } th { "Map" } th.number { "Time" } th.wide { "Set" } th.wide {} }
                @for record in records {
                    tr {
                        td.name { (player_link(&record.entry.player_id, &record.entry.player)) }
                        (standing_cells(record))
                        (run_cells(&record.entry))
                    }
                }
            }
        }
    }
}
