//! The state of a running server, and the queries that its JSON interface and its pages share.

use super::callers::{Caller, Callers};
use super::database::Database;
use super::fetcher::Fetcher;
use super::judge::Judge;
use super::lobby::Lobby;
use super::maps::Maps;
use super::refusal::{Answer, Refusal};
use super::rooms::Rooms;
use super::shutdown::Shutdown;
use super::transfers::Transfers;
use crate::board::protocol::{
    Board, BoardPage, BoardQuery, Claim, Entry, MapSummary, NewBest, OnlinePlayer, PlayerPage, Ranked, RankingQuery,
    Signed, ToPlayer, checked_name, edition_of, printable,
};
use crate::files::limits;
use crate::game::Level;
use crate::map::Track;
use crate::runs::{Course, RecordKey};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;

/// How many places a page of a board has, unless the query sets a limit.
pub const DEFAULT_PLACES: u32 = 50;
/// The ranks and bests of those online take a few queries each, so they are looked up no more often than this.
const ONLINE_LIST_LASTS: Duration = Duration::from_secs(5);

pub struct Site {
    pub maps: Maps,
    pub database: Database,
    pub judge: Judge,
    pub lobby: Lobby,
    pub rooms: Rooms,
    pub online_list: Mutex<OnlineList>,
    pub fetcher: Option<Arc<Fetcher>>,
    pub callers: Callers,
    pub transfers: Transfers,
    pub shutdown: Shutdown,
    pub behind_proxy: bool,
}

/// What was last looked up of each player who is online, and when, by their id.
#[derive(Default)]
pub struct OnlineList(HashMap<String, (Instant, OnlinePlayer)>);

impl Site {
    /// The id and name of whoever signed a claim.
    pub fn authenticate<'a>(signed: &'a Signed, claim: Claim) -> Answer<(String, &'a str)> {
        let name = checked_name(&signed.name).map_err(|fault| Refusal::BadName(fault.to_string()))?;
        let player_id = signed.player_id(claim).ok_or(Refusal::Signature)?;
        Ok((player_id, name))
    }

    pub async fn map_summaries(&self) -> Answer<Vec<MapSummary>> {
        let times = self.database.times_by_map().await?;
        let mut online: HashMap<String, usize> = HashMap::new();
        for map in self.lobby.visitors().into_iter().filter_map(|visitor| visitor.map) {
            *online.entry(map).or_default() += 1;
        }
        let summary = |name: String| MapSummary {
            times: times.get(&name).map_or(0, |times| *times as u64),
            online: online.get(&name).copied().unwrap_or(0),
            name,
        };
        Ok(self.maps.names().into_iter().map(summary).collect())
    }

    /// The best first.
    pub async fn online_players(&self) -> Answer<Vec<OnlinePlayer>> {
        let OnlineList(known) = &mut *self.online_list.lock().await;
        known.retain(|_, (looked_up_at, _)| looked_up_at.elapsed() < ONLINE_LIST_LASTS);
        let mut players = Vec::new();
        for visitor in self.lobby.visitors() {
            if let Some((_, player)) = known.get(&visitor.player_id).filter(|(_, player)| player.visitor == visitor) {
                players.push(player.clone());
                continue;
            }
            let (rank, points) = self.database.rank_and_points(&visitor.player_id).await?;
            let best =
                self.database.counted_best(&visitor.player_id, visitor.map.as_deref().unwrap_or_default()).await?;
            let player = OnlinePlayer { visitor, best, rank, points };
            known.insert(player.visitor.player_id.clone(), (Instant::now(), player.clone()));
            players.push(player);
        }
        players.sort_by_key(|player| std::cmp::Reverse(player.points));
        Ok(players)
    }

    /// A player who has lost a record by it and is away hears of that when they are back.
    pub async fn announce_best(&self, best: NewBest) {
        // Nobody waits for the list here: one that is being made is fresh enough.
        if let Ok(mut list) = self.online_list.try_lock() {
            list.0.clear();
        }
        let is_away =
            |beaten: &&Entry| self.lobby.visitors().iter().all(|visitor| visitor.player_id != beaten.player_id);
        if let Some(beaten) = best.beaten.as_ref().filter(is_away)
            && let Err(cause) = self.database.note_lost_record(&beaten.player_id, &best.standing).await
        {
            Refusal::Database(cause).log_fault();
        }
        self.lobby.announce(&ToPlayer::NewBest(Box::new(best)));
    }

    pub async fn ranking(&self, query: &RankingQuery) -> Answer<Vec<Ranked>> {
        let limit = query.limit.unwrap_or(DEFAULT_PLACES).min(limits::BOARD_PLACES);
        Ok(self.database.ranking(query.skip.unwrap_or(0), limit).await?)
    }

    pub async fn board_page(&self, caller: &Caller, map: &str, query: &BoardQuery) -> Answer<BoardPage> {
        if self.maps.is_yet_to_be_generated(map) {
            caller.count_run()?;
        }
        let map = &self.maps.find(map)?;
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
