//! The server's board for the open map, for the HUD and the Records page, and opening a run from it.

use super::connection::Connection;
use super::room::Heard;
use crate::board::RemoteError;
use crate::board::protocol::{BoardPage, BoardQuery, Entry, ToPlayer};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::records::Records;
use crate::client::play::session::{MapOpened, Session};
use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::{RacedGhost, RunSource};
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::review::CompareRuns;
use crate::client::replay::viewer::Viewer;
use crate::client::schedule::InAMap;
use crate::client::screen::{Menu, Page, Screen};
use crate::client::shell::config::Config;
use crate::files::Result;
use crate::runs::{Course, RecordKey};
use bevy::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TOP_PLACES: u32 = 10;
const REFRESH_INTERVAL: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    let systems = (fetch_board.run_if(resource_exists::<Connection>), race_the_record).chain();
    app.init_resource::<Standings>()
        .add_observer(|_: On<MapOpened>, mut standings: ResMut<Standings>| *standings = default())
        .add_observer(download_run)
        .add_observer(refresh_on_news)
        .add_systems(OnExit(Menu::Open(Page::Records)), |mut standings: ResMut<Standings>| standings.course = None)
        .add_systems(OnEnter(Menu::Open(Page::Records)), |mut standings: ResMut<Standings>| standings.refresh())
        .add_systems(Update, systems.in_set(InAMap));
}

/// What to do with a run from the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunUse {
    Watch,
    Race,
    Compare,
    /// Race it, and leave the screen as it is.
    Follow,
}

/// Fetches a run from the board, and then puts it to use.
#[derive(Event)]
pub struct OpenBoardRun {
    pub entry: Entry,
    pub purpose: RunUse,
}

#[derive(Resource, Default)]
pub struct Standings {
    /// The course that the player has picked. Without one, the one that they are on.
    pub course: Option<Course>,
    /// `None` until the server has answered.
    pub page: Option<Result<BoardPage>>,
    /// What `page` is for.
    asked_for: Option<WantedBoard>,
    asked_at: Option<Instant>,
    fetching: Task,
    downloading: Task,
    /// The id of the run that `cl_race_record` has chosen.
    followed_record: Option<String>,
}

struct WantedBoard {
    server: String,
    key: RecordKey,
    course: Course,
}

impl Standings {
    pub(super) fn refresh(&mut self) {
        self.asked_at = None;
    }

    /// The board of the track that the player is on, once it has come.
    pub fn of_the_track(&self) -> Option<&BoardPage> {
        self.page.as_ref()?.as_ref().ok().filter(|_| self.course.is_none())
    }

    pub fn is_downloading(&self) -> bool {
        self.downloading.is_running()
    }
}

fn fetch_board(
    mut standings: ResMut<Standings>,
    connection: Res<Connection>,
    session: Res<Session>,
    tasks: Res<Tasks>,
    menu: Res<State<Menu>>,
) {
    let key = session.attempt.key();
    let course = standings.course.unwrap_or(Course { stage: None, ..session.course() });
    let server = connection.remote.url();
    if !standings
        .asked_for
        .as_ref()
        .is_some_and(|asked| asked.server == server && asked.key == *key && asked.course == course)
    {
        standings.asked_for = Some(WantedBoard { server: server.to_owned(), key: key.clone(), course });
        standings.page = None;
        standings.refresh();
    }
    let is_shown = **menu == Menu::Open(Page::Records);
    let is_stale =
        |asked_at: Instant| is_shown && asked_at.elapsed() > REFRESH_INTERVAL && !standings.fetching.is_running();
    let is_due = standings.asked_at.is_none_or(is_stale);
    if !is_due {
        return;
    }
    let remote = connection.remote.clone();
    let map = session.level().map().name.clone();
    let around = Some(connection.player.identity.id());
    let query = BoardQuery { limit: Some(TOP_PLACES), around, ..BoardQuery::new(course, &key.cvars) };
    standings.fetching =
        tasks.start(move |_| Ok(remote.board(&map, &query).map_err(RemoteError::into_error)), take_board);
    standings.asked_at = Some(Instant::now());
}

fn refresh_on_news(heard: On<Heard>, mut standings: ResMut<Standings>) {
    let shown_board = standings.page.as_ref().and_then(|page| page.as_ref().ok()).map(|page| &page.board.id);
    match &heard.0 {
        ToPlayer::NewBest(best) if shown_board == Some(&best.standing.board.id) => standings.refresh(),
        // The server may have been away, or have lacked the map.
        ToPlayer::Welcome { .. } => standings.refresh(),
        _ => {}
    }
}

fn race_the_record(
    mut standings: ResMut<Standings>,
    config: Res<Config>,
    connection: Option<Res<Connection>>,
    mut raced: ResMut<RacedGhost>,
    mut bot: ResMut<Bot>,
    mut commands: Commands,
) {
    // The Records page shows another course for now.
    if standings.course.is_some() {
        return;
    }
    let is_wanted = config.cl_race_record && connection.is_some();
    let record = standings.of_the_track().filter(|_| is_wanted).and_then(|page| page.runs.first());
    if record.map(|record| &record.run) == standings.followed_record.as_ref() {
        return;
    }
    let record = record.cloned();
    standings.followed_record = record.as_ref().map(|record| record.run.clone());
    match record {
        Some(entry) => commands.trigger(OpenBoardRun { entry, purpose: RunUse::Follow }),
        None => {
            standings.downloading = Task::default();
            raced.race(None, &mut bot);
        }
    }
}

/// The page shows an error in the board's place.
fn take_board(In(page): In<Result<BoardPage>>, mut standings: ResMut<Standings>) {
    standings.page = Some(page);
}

fn download_run(
    request: On<OpenBoardRun>,
    mut standings: ResMut<Standings>,
    connection: Res<Connection>,
    folder: Res<DataFolder>,
    tasks: Res<Tasks>,
) {
    let remote = connection.remote.clone();
    let data = folder.0.clone();
    let entry = request.entry.clone();
    let purpose = request.purpose;
    let download = move |_: &_| {
        let file = remote.download(&entry.run, &data)?;
        Ok((GhostRun::open(&file, &entry.player)?, purpose))
    };
    standings.downloading = tasks.start(download, use_downloaded_run);
}

fn use_downloaded_run(
    In((run, purpose)): In<(Arc<GhostRun>, RunUse)>,
    mut raced: ResMut<RacedGhost>,
    mut bot: ResMut<Bot>,
    session: Res<Session>,
    records: Res<Records>,
    mut screen: Screen,
    mut commands: Commands,
) {
    match purpose {
        RunUse::Watch => {
            Viewer::new(run).open(&mut screen, &mut commands);
            screen.resume();
        }
        RunUse::Race => {
            raced.race(Some(RunSource::Loaded(run)), &mut bot);
            screen.resume();
        }
        RunUse::Follow => raced.race(Some(RunSource::Loaded(run)), &mut bot),
        RunUse::Compare => {
            if let Some(best) = RunSource::of_best(run.ghost.course, &session, &records) {
                commands.trigger(CompareRuns { mine: best, theirs: Some(RunSource::Loaded(run)) });
                screen.open(Page::Review);
            }
        }
    }
}
