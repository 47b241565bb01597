//! A map's page: one of its boards, and links to the others.

use super::layout::{self, Page, board_path, player_link, run_cells, time_cell};
use crate::board::protocol::{Board, BoardPage, BoardQuery, Entry};
use crate::board::server::api::{Parameters, Shared};
use crate::board::server::callers::Caller;
use crate::board::server::refusal::Answer;
use crate::board::server::site::{DEFAULT_PLACES, Site};
use crate::board::words::rules_in_words;
use crate::files::limits;
use crate::runs::{counted, format_time};
use axum::Extension;
use axum::extract::Path;
use axum::http::Uri;
use maud::{Markup, html};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The part of a board that is shown, and the ways on from it.
struct Excerpt {
    page: BoardPage,
    record: Option<Entry>,
    /// The player whose place was asked for.
    marked: Option<String>,
    limit: u32,
    /// The player below whom the page before begins, unless that is the top.
    before: Option<Entry>,
}

impl Excerpt {
    async fn of(site: &Site, caller: &Caller, map: &str, mut query: BoardQuery) -> Answer<Self> {
        let limit = query.limit.filter(|&limit| limit > 0).unwrap_or(DEFAULT_PLACES).min(limits::BOARD_PLACES);
        query.limit = Some(limit);
        let mut page = site.board_page(caller, map, &query).await?;
        let board = &page.board.id;
        let own_place = page.around.iter().find(|entry| Some(&entry.player_id) == query.around.as_ref());
        if own_place.is_some_and(|own| own.rank > u64::from(limit)) && query.after.is_none() {
            page.runs = site.database.places(board, Some(&page.around[0].player_id), limit).await?;
        }
        // The link was cut off, or its player has left the board.
        if page.runs.is_empty() {
            page.runs = site.database.places(board, None, limit).await?;
        }
        let mut record = page.runs.first().cloned();
        let mut before = None;
        if let Some(first) = page.runs.first().filter(|first| first.rank > 1) {
            record = site.database.places(board, None, 1).await?.pop();
            let above = site.database.above(board, first, limit + 1).await?;
            before = above.first().filter(|_| above.len() > limit as usize).cloned();
        }
        Ok(Self { page, record, marked: query.around, limit, before })
    }

    fn path(&self, after: Option<&Entry>) -> String {
        let after = after.map(|entry| format!("&after={}", entry.player_id)).unwrap_or_default();
        let limit = if self.limit == DEFAULT_PLACES { String::new() } else { format!("&limit={}", self.limit) };
        format!("{}{after}{limit}", board_path(&self.page.board))
    }
}

pub async fn page(site: Shared, caller: Extension<Arc<Caller>>, Path(map): Path<String>, uri: Uri) -> Page {
    let Parameters(query) = Parameters::of(&uri)?;
    let excerpt = Excerpt::of(&site, &caller, &map, query).await?;
    let shown = &excerpt.page;
    let map = &site.maps.find(&map)?;
    let outline = site.maps.outline(map).await?;
    let default_cvars = &outline.key.cvars;
    let online = site.lobby.names_on(&map.name);
    let mut boards = site.database.boards_of(&map.name).await?;
    // The database lists only boards that someone is on.
    if shown.board.players == 0 {
        boards.push(shown.board.clone());
    }
    // Today's edition comes first, and within an edition the default rules.
    boards.sort_by_key(|board| (board.edition != shown.edition, board.cvars != *default_cvars, board.course));

    let body = html! {
        (players_online(&online))
        (course_links(&boards, &shown.board))
        (rule_links(&boards, shown, default_cvars))
        @if shown.board.edition != shown.edition {
            p.quiet {
                "These times are from another version of the map, its zones or the physics. "
                "Each is simulated again, and moves to today's board if it still holds."
            }
        }
        (places(&excerpt))
    };
    Ok(layout::page(&map.name, body))
}

fn players_online(names: &[String]) -> Markup {
    html! {
        @if !names.is_empty() {
            p {
                b { "Online now: " }
                @for (index, name) in names.iter().enumerate() {
                    @if index > 0 { ", " }
                    bdi { (name) }
                }
            }
        }
    }
}

/// A link to each course that has a board under the shown board's rules.
fn course_links(boards: &[Board], shown: &Board) -> Markup {
    html! {
        nav aria-label="Course" {
            @for board in boards {
                @if have_same_rules(board, shown) { (board_link(board, shown, &board.course.title())) }
            }
        }
    }
}

/// A link for each set of rules. It leads to the shown course if anyone has run that under those rules.
fn rule_links(boards: &[Board], shown: &BoardPage, default_cvars: &BTreeMap<String, String>) -> Markup {
    let mut targets: Vec<&Board> = Vec::new();
    for board in boards {
        match targets.iter().position(|target| have_same_rules(target, board)) {
            Some(index) if board.course == shown.board.course => targets[index] = board,
            Some(_) => {}
            None => targets.push(board),
        }
    }
    let label = |board: &Board| {
        let rules = rules_in_words(&board.cvars, default_cvars);
        if board.edition == shown.edition { rules } else { format!("{rules} (older version)") }
    };
    html! {
        nav aria-label="Rules" {
            @for board in targets { (board_link(board, &shown.board, &label(board))) }
        }
    }
}

/// Whether two boards of a map differ in nothing but their course.
fn have_same_rules(first: &Board, second: &Board) -> bool {
    first.cvars == second.cvars && first.edition == second.edition
}

fn board_link(board: &Board, shown: &Board, label: &str) -> Markup {
    let current = if board.id == shown.id { Some("page") } else { None };
    html! { a href=(board_path(board)) aria-current=[current] { (label) } }
}

fn places(excerpt: &Excerpt) -> Markup {
    let BoardPage { board, runs, .. } = &excerpt.page;
    let (Some(record), Some(first), Some(last)) = (&excerpt.record, runs.first(), runs.last()) else {
        return html! { p.quiet { "Nobody has set a time here yet." } };
    };
    html! {
        table {
            tr {
                th.number { "#" } th { "Player" } th.number { "Time" } th.number { "Behind" }
                th.wide { "Set" } th.wide {}
            }
            @for entry in runs {
                @let is_marked = excerpt.marked.as_ref() == Some(&entry.player_id);
                tr.first[entry.rank == 1] id=[is_marked.then_some("place")] {
                    td.number.rank { (entry.rank) }
                    td.name {
                        (player_link(&entry.player_id, &entry.player))
                        @if let Some(reason) = &entry.kept_apart_because { small { "Does not count today: " (reason) } }
                    }
                    (time_cell(entry))
                    td.number.quiet { @if entry.rank > 1 { "+" (format_time(entry.time - record.time)) } }
                    (run_cells(entry))
                }
            }
        }
        p.quiet { (counted(board.players, "player")) }
        nav aria-label="Pages" {
            @if excerpt.before.is_some() { a href=(excerpt.path(None)) { "Top" } }
            @if first.rank > 1 { a href=(excerpt.path(excerpt.before.as_ref())) { "Previous" } }
            @if last.rank < board.players { a href=(excerpt.path(Some(last))) { "Next" } }
        }
    }
}
