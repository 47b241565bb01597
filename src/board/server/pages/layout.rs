//! What every page has round it, and the links and cells that several share.

use crate::board::protocol::{API, Board, Entry, Standing, escaped};
use crate::board::server::refusal::Refusal;
use crate::board::words::rules_in_words;
use crate::files::limits;
use crate::runs::{ago, format_time};
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use std::collections::BTreeMap;

pub type Page = Result<Html<String>, ErrorPage>;

pub struct ErrorPage(Refusal);

impl<Cause: Into<Refusal>> From<Cause> for ErrorPage {
    fn from(cause: Cause) -> Self {
        Self(cause.into())
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let Self(refusal) = self;
        let (status, _) = refusal.status_and_word();
        let title = status.canonical_reason().unwrap_or_default();
        let reason = refusal.log_and_explain();
        let body = html! { p { "Sorry: " (reason) "." } p { a href="/maps" { "See all the maps" } } };
        (status, page(title, body)).into_response()
    }
}

pub fn page(title: &str, body: Markup) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Wishdir" }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/style.css";
            }
            body {
                header {
                    a.brand href="/" { "Wishdir" }
                    a href="/maps" { "Maps" }
                    a href="/players" { "Ranking" }
                    form action="/search" role="search" {
                        input type="search" name="q" placeholder="Map or player" aria-label="Map or player"
                            maxlength=(limits::SEARCH_CHARACTERS);
                        button { "Search" }
                    }
                }
                main { h1 { bdi { (title) } } (body) }
                footer {
                    "This server simulated every run here again from its inputs. "
                    "That proves that the run is possible, not that hands made it."
                }
            }
        }
    };
    Html(page.into_string())
}

pub fn map_path(map: &str) -> String {
    format!("/maps/{}", escaped(map))
}

pub fn board_path(board: &Board) -> String {
    format!("{}?board={}", map_path(&board.map), board.id)
}

/// To the part of a board that has a player's place.
pub fn place_path(board: &Board, player_id: &str) -> String {
    format!("{}&around={player_id}#place", board_path(board))
}

pub fn player_link(id: &str, name: &str) -> Markup {
    html! { a href={ "/players/" (id) } { bdi { (name) } } }
}

/// A run's time, which leads to its page.
pub fn time_cell(entry: &Entry) -> Markup {
    html! { td.number.time { a href={ "/runs/" (entry.run) } { (format_time(entry.time)) } } }
}

pub fn replay_path(entry: &Entry) -> String {
    format!("{API}/runs/{}/replay", entry.run)
}

/// The last two cells of a run's row: when it was set, and its replay.
pub fn run_cells(entry: &Entry) -> Markup {
    html! {
        td.wide.quiet { (ago(entry.date)) }
        td.wide.end { a href=(replay_path(entry)) title={ "Download run " (entry.run) } { "Replay" } }
    }
}

/// The cells that say which board a run is on, and its time.
pub fn standing_cells(Standing { board, entry }: &Standing) -> Markup {
    html! {
        td.name {
            a href=(place_path(board, &entry.player_id)) { (board.map) }
            small {
                (board.course.title())
                @if !board.cvars.is_empty() { " · " (rules_in_words(&board.cvars, &BTreeMap::new())) }
            }
        }
        (time_cell(entry))
    }
}
