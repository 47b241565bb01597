//! The ranking over all maps.

use super::layout::{self, Page, player_link};
use crate::board::protocol::{POINTS_FOR_PLACES, Ranked, RankingQuery, points_for};
use crate::board::server::api::{Parameters, Shared};
use crate::board::server::site::DEFAULT_PLACES;
use axum::http::Uri;
use maud::{Markup, html};

pub async fn page(site: Shared, uri: Uri) -> Page {
    let Parameters(RankingQuery { skip, .. }) = Parameters::of(&uri)?;
    let skip = skip.unwrap_or(0);
    // One more tells whether there is another page.
    let mut players = site.ranking(&RankingQuery { skip: Some(skip), limit: Some(DEFAULT_PLACES + 1) }).await?;
    let has_more = players.len() > DEFAULT_PLACES as usize;
    players.truncate(DEFAULT_PLACES as usize);
    let scored_places = POINTS_FOR_PLACES.len();
    let body = html! {
        p.quiet {
            "A time on a map's main track, under the default rules, gives " (points_for(1, scored_places + 1))
            " points for each of the map's tiers. The first " (scored_places) " places get more, up to "
            (points_for(1, 1)) " a tier for the record."
        }
        @if players.is_empty() && skip > 0 { p.quiet { "The ranking is not that long." } } @else { (table(&players)) }
        nav aria-label="Pages" {
            @if skip > 0 { a href={ "/players?skip=" (skip.saturating_sub(DEFAULT_PLACES)) } { "Previous" } }
            @if has_more { a href={ "/players?skip=" (skip + DEFAULT_PLACES) } { "Next" } }
        }
    };
    Ok(layout::page("Ranking", body))
}

pub fn table(players: &[Ranked]) -> Markup {
    html! {
        @if players.is_empty() {
            p.quiet { "Nobody has points yet." }
        } @else {
            table {
                tr { th.number { "#" } th { "Player" } th.number { "Points" } }
                @for ranked in players {
                    tr.first[ranked.rank == 1] {
                        td.number.rank { (ranked.rank) }
                        td.name { (player_link(&ranked.player_id, &ranked.player)) }
                        td.number.time { (ranked.points) }
                    }
                }
            }
        }
    }
}
