//! A map's page: one of its boards, and links to the others.

use super::layout::{self, Page, board_path, player_link, rules_in_words, run_cells};
use crate::board::protocol::{Board, BoardPage, BoardQuery};
use crate::board::server::api::{Shared, board_query};
use crate::runs::{counted, format_time};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query};
use maud::{Markup, html};
use std::collections::BTreeMap;

pub async fn page(site: Shared, Path(map): Path<String>, query: Result<Query<BoardQuery>, QueryRejection>) -> Page {
    let query = board_query(query)?;
    let shown = site.board_page(&map, &query).await?;
    let map = site.maps.find(&map)?;
    let outline = site.maps.outline(map).await?;
    let default_cvars = &outline.key.cvars;
    let online = site.rooms.names_on(&map.name);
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
        (rule_links(&boards, &shown, default_cvars))
        @if shown.board.edition != shown.edition {
            p.quiet {
                "These times are from another version of the map, its zones or the physics. "
                "Each is simulated again, and moves to today's board if it still holds."
            }
        }
        (places(&shown))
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

fn places(BoardPage { board, runs, .. }: &BoardPage) -> Markup {
    let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
        return html! { p.quiet { "Nobody has set a time here yet." } };
    };
    html! {
        table {
            tr {
                th.number { "#" } th { "Player" } th.number { "Time" } th.number.wide { "Behind #" (first.rank) }
                th.wide { "Set" } th {}
            }
            @for entry in runs {
                tr.first[entry.rank == 1] {
                    td.number.rank { (entry.rank) }
                    td.name {
                        (player_link(entry))
                        @if let Some(reason) = &entry.kept_apart_because { small { "Does not count today: " (reason) } }
                    }
                    td.number.time { (format_time(entry.time)) }
                    td.number.wide.quiet { @if entry.rank > first.rank { "+" (format_time(entry.time - first.time)) } }
                    (run_cells(entry))
                }
            }
        }
        p.quiet {
            (counted(board.players, "player"))
            @if first.rank > 1 { " · " a href=(board_path(board)) { "Back to the top" } }
            @if last.rank < board.players {
                " · " a href={ (board_path(board)) "&after=" (last.player_id) } { "Next places" }
            }
        }
    }
}
