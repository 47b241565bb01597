//! Finding maps and players by a part of their name.

use super::layout::{self, Page, player_link};
use super::map_list;
use crate::board::protocol::printable;
use crate::board::server::api::{Parameters, Shared};
use crate::board::server::refusal::Refusal;
use crate::files::limits;
use axum::http::Uri;
use maud::html;
use serde::Deserialize;

const MOST_FOUND: usize = 50;

#[derive(Deserialize)]
struct Search {
    #[serde(default)]
    q: String,
}

pub async fn page(site: Shared, uri: Uri) -> Page {
    let Parameters(Search { q }) = Parameters::of(&uri)?;
    if q.chars().count() > limits::SEARCH_CHARACTERS {
        let reason = format!("a search may have at most {} characters", limits::SEARCH_CHARACTERS);
        return Err(Refusal::BadRequest(reason).into());
    }
    let text = printable(q.trim());
    let words = text.to_lowercase();
    let mut maps = map_list::busiest_first(site.map_summaries().await?);
    maps.retain(|map| words.split_whitespace().all(|word| map.name.to_lowercase().contains(word)));
    let players = site.database.search_players(&text, MOST_FOUND as u32 + 1).await?;
    let body = html! {
        h2 { "Maps" }
        @if maps.is_empty() { p.quiet { "No map has that in its name." } }
        (map_list::tiles(maps.iter().take(MOST_FOUND)))
        h2 { "Players" }
        @if players.is_empty() {
            p.quiet { "No player has that in their name." }
        } @else {
            table {
                tr { th { "Player" } th.number { "Points" } }
                @for (id, name, points) in players.iter().take(MOST_FOUND) {
                    tr { td.name { (player_link(id, name)) } td.number { (points) } }
                }
            }
        }
        @if maps.len().max(players.len()) > MOST_FOUND {
            p.quiet { "Only the first " (MOST_FOUND) " are shown. Type more to narrow it down." }
        }
    };
    Ok(layout::page(&format!("Search for “{text}”"), body))
}
