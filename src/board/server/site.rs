//! The state of a running server, and the queries that its JSON interface and its pages share.

use super::callers::Callers;
use super::database::Database;
use super::judge::Judge;
use super::maps::Maps;
use super::refusal::{Answer, Refusal};
use super::rooms::Rooms;
use super::shutdown::Shutdown;
use super::transfers::Transfers;
use crate::board::protocol::{
    Board, BoardPage, BoardQuery, Claim, MapSummary, PlayerPage, Signed, checked_name, edition_of, printable,
};
use crate::files::limits;
use crate::game::Level;
use crate::map::Track;
use crate::runs::{Course, RecordKey};
use std::sync::Arc;

/// How many places a page of a board has, unless the query sets a limit.
const DEFAULT_PLACES: u32 = 50;

pub struct Site {
    pub maps: Maps,
    pub database: Database,
    pub judge: Judge,
    pub rooms: Rooms,
    pub callers: Callers,
    pub transfers: Transfers,
    pub shutdown: Shutdown,
    pub behind_proxy: bool,
}

impl Site {
    /// The id and name of whoever signed a claim.
    pub fn authenticate<'a>(signed: &'a Signed, claim: Claim) -> Answer<(String, &'a str)> {
        let name = checked_name(&signed.name).map_err(|fault| Refusal::BadName(fault.to_string()))?;
        let player_id = signed.player_id(claim).ok_or(Refusal::Signature)?;
        Ok((player_id, name))
    }

    pub async fn map_summaries(&self) -> Answer<Vec<MapSummary>> {
        let times = self.database.times_by_map().await?;
        let summary = |name: &str| MapSummary {
            name: name.to_owned(),
            times: times.get(name).map_or(0, |times| *times as u64),
            online: self.rooms.names_on(name).len(),
        };
        Ok(self.maps.names().map(summary).collect())
    }

    pub async fn board_page(&self, map: &str, query: &BoardQuery) -> Answer<BoardPage> {
        let map = self.maps.find(map)?;
        let outline = self.maps.outline(map).await?;
        let course = Course { track: query.track.unwrap_or(Track::MAIN), stage: query.stage };
        if !outline.courses.contains(&course) {
            return Err(Refusal::NotFound(format!("such course of {}: {}", map.name, course.in_words())));
        }
        let key = match query.rules.as_deref() {
            None | Some("") => outline.key.clone(),
            Some(rules) => {
                let level = self.maps.level(map).await?;
                key_of_rules(&level, rules)?
            }
        };
        let empty_board = Board::empty(&map.name, &key, course);
        // PostgreSQL refuses a NUL in text, and no id has one, so `printable` takes them out.
        let id = match &query.board {
            Some(id) => printable(id),
            None => empty_board.id.clone(),
        };
        let after = query.after.as_deref().map(printable);
        let around = query.around.as_deref().map(printable);

        let board = match self.database.board(&id).await? {
            Some(board) if board.map.eq_ignore_ascii_case(&map.name) => board,
            // A board is stored only once someone has set a time on it.
            None if id == empty_board.id => empty_board,
            _ => return Err(Refusal::NotFound(format!("board {id:?} of {}", map.name))),
        };
        let limit = query.limit.unwrap_or(DEFAULT_PLACES).min(limits::BOARD_PLACES);
        let edition = edition_of(&outline.key);
        let mut runs = self.database.places(&id, after.as_deref(), limit).await?;
        if board.edition != edition {
            self.database.add_reasons(&mut runs, &edition).await?;
        }
        let around = match around {
            Some(player) => self.database.around(&id, &player).await?,
            None => Vec::new(),
        };
        Ok(BoardPage { board, edition, runs, around })
    }

    pub async fn player_page(&self, id_or_name: &str) -> Answer<PlayerPage> {
        let page = self.database.player(&printable(id_or_name)).await?;
        page.ok_or_else(|| Refusal::NotFound(format!("player {id_or_name:?}")))
    }
}

/// `pairs` are `NAME=VALUE`, split by commas.
fn key_of_rules(level: &Arc<Level>, pairs: &str) -> Answer<RecordKey> {
    let mut cvars = Vec::new();
    for pair in pairs.split(',') {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        cvars.push((name.trim(), value.trim()));
    }
    RecordKey::with_cvars(level, &cvars).map_err(|fault| Refusal::BadRequest(fault.in_one_line()))
}
