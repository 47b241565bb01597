//! The server's board for the open map, while the Records page shows it, and opening a run from it.

use super::connection::Connection;
use crate::board::RemoteError;
use crate::board::protocol::{BoardPage, BoardQuery, Entry};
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
use crate::files::Result;
use crate::runs::{Course, RecordKey};
use bevy::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TOP_PLACES: u32 = 10;
const REFRESH_INTERVAL: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    let while_shown = fetch_board.run_if(in_state(Menu::Open(Page::Records))).run_if(resource_exists::<Connection>);
    app.init_resource::<Standings>()
        .add_observer(|_: On<MapOpened>, mut standings: ResMut<Standings>| *standings = default())
        .add_observer(download_run)
        .add_systems(OnEnter(Menu::Open(Page::Records)), |mut standings: ResMut<Standings>| standings.refresh())
        .add_systems(Update, while_shown.in_set(InAMap));
}

/// What to do with a run from the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunUse {
    Watch,
    Race,
    Compare,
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
}

#[derive(PartialEq)]
struct WantedBoard {
    server: String,
    key: RecordKey,
    course: Course,
}

impl Standings {
    pub(super) fn refresh(&mut self) {
        self.asked_at = None;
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
) {
    let key = session.attempt.key();
    let course = standings.course.unwrap_or(Course { stage: None, ..session.course() });
    let wanted = Some(WantedBoard { server: connection.remote.url().to_owned(), key: key.clone(), course });
    if standings.asked_for != wanted {
        standings.asked_for = wanted;
        standings.page = None;
        standings.refresh();
    }
    let is_stale = |asked_at: Instant| asked_at.elapsed() > REFRESH_INTERVAL && !standings.fetching.is_running();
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
        RunUse::Compare => {
            if let Some(best) = RunSource::of_best(run.ghost.course, &session, &records) {
                commands.trigger(CompareRuns { mine: best, theirs: Some(RunSource::Loaded(run)) });
                screen.open(Page::Review);
            }
        }
    }
}
