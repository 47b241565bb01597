//! A map's page: one of its boards, and links to the others.

use super::layout::{self, Page, board_path, player_link, rules_in_words, run_cells};
use crate::board::protocol::{Board, BoardPage, BoardQuery};
use crate::board::server::api::{Shared, board_query};
use crate::runs::{counted, format_time};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query};
use maud::{Markup, html};

pub async fn page(site: Shared, Path(map): Path<String>, query: Result<Query<BoardQuery>, QueryRejection>) -> Page {
    let query = board_query(query)?;
    let shown = site.board_page(&map, &query).await?;
    let map = site.maps.find(&map)?;
    let (usual, online) = (&site.maps.outline(map).await?.key.cvars, site.rooms.names_on(&map.name));
    let mut boards = site.database.boards_of(&map.name).await?;
    boards.extend(Some(shown.board.clone()).filter(|board| board.players == 0));
    boards.sort_by_key(|board| (board.edition != shown.edition, board.cvars != *usual, board.course));

    let board = &shown.board;
    let is_sibling = |other: &&Board| other.cvars == board.cvars && other.edition == board.edition;
    let rules = |board: &Board| {
        rules_in_words(&board.cvars, usual) + if board.edition == shown.edition { "" } else { " (older version)" }
    };
    // One link for each other set of rules, to this course if anyone has run it under them.
    let mut rule_sets: Vec<&Board> = Vec::new();
    for other in &boards {
        match rule_sets.iter_mut().find(|set| set.cvars == other.cvars && set.edition == other.edition) {
            Some(set) if other.course == board.course => *set = other,
            Some(_) => {}
            None => rule_sets.push(other),
        }
    }
    let link = |other: &Board, label: String| {
        html! { a href=(board_path(other)) aria-current=[(other.id == board.id).then_some("page")] { (label) } }
    };
    let body = html! {
        @if !online.is_empty() {
            p { b { "Online now: " } @for (index, name) in online.iter().enumerate() { @if index > 0 { ", " } bdi { (name) } } }
        }
        nav aria-label="Course" { @for other in boards.iter().filter(is_sibling) { (link(other, other.course.title())) } }
        nav aria-label="Rules" { @for other in rule_sets { (link(other, rules(other))) } }
        @if board.edition != shown.edition {
            p.quiet {
                "These times are from another version of the map, its zones or the physics. "
                "Each is simulated again, and moves to today's board if it still holds."
             }
        }
        (places(&shown))
    };
    Ok(layout::page(&map.name, body))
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
            @if last.rank < board.players { " · " a href={ (board_path(board)) "&after=" (last.player_id) } { "Next places" } }
        }
    }
}
