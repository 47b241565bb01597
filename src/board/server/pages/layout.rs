//! What every page has round it, and the links and cells that several share.

use crate::board::protocol::{API, Board, Entry, Standing, escaped};
use crate::board::server::refusal::Refusal;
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
        let body = html! { p { "Sorry: " (reason) "." } p { a href="/" { "See all the maps" } } };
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
                header { a href="/" { "Wishdir" } }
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

pub fn player_link(entry: &Entry) -> Markup {
    html! { a href={ "/players/" (entry.player_id) } { bdi { (entry.player) } } }
}

/// The last two cells of a run's row: when it was set, and its replay.
pub fn run_cells(entry: &Entry) -> Markup {
    html! {
        td.wide.quiet { (ago(entry.date)) }
        td.end { a href={ (API) "/runs/" (entry.run) "/replay" } title={ "Download run " (entry.run) } { "Replay" } }
    }
}

/// The cells that say which board a run is on, and its time.
pub fn standing_cells(Standing { board, entry }: &Standing) -> Markup {
    html! {
        td.name {
            a href=(board_path(board)) { (board.map) }
            small {
                (board.course.title())
                @if !board.cvars.is_empty() { " · " (rules_in_words(&board.cvars, &BTreeMap::new())) }
            }
        }
        td.number.time { (format_time(entry.time)) }
    }
}

/// Lists those of a board's cvars that differ from `defaults`.
pub fn rules_in_words(cvars: &BTreeMap<String, String>, defaults: &BTreeMap<String, String>) -> String {
    let differing = cvars.iter().filter(|(name, value)| defaults.get(*name) != Some(value));
    let words: Vec<String> = differing.map(|(name, value)| format!("{name} {value}")).collect();
    if words.is_empty() { "Default rules".to_owned() } else { words.join(", ") }
}
