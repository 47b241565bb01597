//! The server's board for the open map, while the Records page shows it, and opening a run from it.

use super::connection::Connection;
use crate::board::protocol::{BoardPage, BoardQuery, Entry};
use crate::board::{Outbox, Setback};
use crate::client::platform::background::{Job, Saver};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::{RacedGhost, RunSource};
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::review::Review;
use crate::client::replay::viewer::Viewer;
use crate::client::schedule::InAMap;
use crate::client::screen::{Menu, Page, Screen};
use crate::client::shell::notices::Notices;
use crate::files::Result;
use crate::runs::{Course, RecordKey, Replay};
use bevy::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const TOP_PLACES: u32 = 10;
const REFRESH: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    let systems = (fetch.run_if(in_state(Menu::Open(Page::Records))), open_downloaded);
    app.init_resource::<Standings>()
        .add_systems(OnEnter(Menu::Open(Page::Records)), |mut standings: ResMut<Standings>| standings.refresh())
        .add_systems(Update, systems.run_if(resource_exists::<Connection>).in_set(InAMap));
}

/// What to do with a run from the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Watch,
    Race,
    Compare,
}

#[derive(Resource, Default)]
pub struct Standings {
    /// The course that the player has picked. Without one, the one that they are on.
    pub course: Option<Course>,
    /// `None` until the server has answered.
    pub page: Option<Result<BoardPage>>,
    /// Why runs are still in the outbox, if any are.
    pub waiting_because: Option<String>,
    pub(super) has_unsent: Arc<AtomicBool>,
    /// The server, map, rules and course that `page` is for.
    asked: Option<(String, String, RecordKey, Course)>,
    asked_at: Option<Instant>,
    fetching: Job<BoardPage>,
    downloading: Job<(Arc<GhostRun>, Use)>,
}

impl Standings {
    pub(super) fn refresh(&mut self) {
        self.asked_at = None;
    }

    pub fn open(&mut self, entry: &Entry, purpose: Use, connection: &Connection, folder: &crate::store::DataFolder) {
        let (remote, data, Entry { run, player, .. }) = (connection.remote.clone(), folder.clone(), entry.clone());
        self.downloading = Job::start(move || Ok((GhostRun::open(&remote.download(&run, &data)?, &player)?, purpose)));
    }

    pub fn is_downloading(&self) -> bool {
        self.downloading.is_running()
    }

    /// Puts a run in the outbox, on the saver's thread, and has it sent.
    pub(crate) fn queue(
        &self,
        replay: impl FnOnce() -> Result<Replay> + Send + 'static,
        connection: &Connection,
        folder: &DataFolder,
        saver: &Saver,
    ) {
        let (outbox, has_unsent) = (Outbox::new(&connection.remote, folder), self.has_unsent.clone());
        saver.save("your run for the server was", move || {
            outbox.add(&replay()?).map(|()| has_unsent.store(true, Ordering::Release))
        });
    }
}

fn fetch(mut standings: ResMut<Standings>, connection: Res<Connection>, session: Res<Session>) {
    let (map, key) = (session.level().map().name.clone(), session.attempt.key());
    if standings.asked.as_ref().is_some_and(|(_, asked_map, ..)| *asked_map != map) {
        standings.course = None;
    }
    let course = standings.course.unwrap_or(Course { track: session.course().track, stage: None });
    let wanted = Some((connection.remote.url().to_owned(), map.clone(), key.clone(), course));
    if standings.asked != wanted {
        (standings.asked, standings.asked_at, standings.page) = (wanted, None, None);
    }
    if let Some(answer) = standings.fetching.take().filter(|_| standings.asked_at.is_some()) {
        standings.page = Some(answer);
    }
    if standings.asked_at.is_none_or(|asked| asked.elapsed() > REFRESH && !standings.fetching.is_running()) {
        let (remote, around) = (connection.remote.clone(), Some(connection.player.identity.id()));
        let query = BoardQuery { limit: Some(TOP_PLACES), around, ..BoardQuery::new(course, &key.cvars) };
        standings.fetching = Job::start(move || remote.board(&map, &query).map_err(Setback::into_error));
        standings.asked_at = Some(Instant::now());
    }
}

fn open_downloaded(
    (mut standings, mut notices): (ResMut<Standings>, ResMut<Notices>),
    (mut raced, mut bot, mut review): (ResMut<RacedGhost>, ResMut<Bot>, ResMut<Review>),
    (session, records): (Res<Session>, Res<Records>),
    (mut screen, mut commands): (Screen, Commands),
) {
    match standings.downloading.take() {
        // The player has opened another map meanwhile.
        Some(Ok((run, _))) if !run.is_on(session.level()) => {}
        Some(Ok((run, Use::Watch))) => {
            Viewer::new(run).open(&mut screen, &mut commands);
            screen.resume();
        }
        Some(Ok((run, Use::Race))) => {
            raced.race(Some(RunSource::Loaded(run)), &mut bot);
            screen.resume();
        }
        Some(Ok((run, Use::Compare))) => {
            if let Some(best) = RunSource::of_best(run.ghost.course, &session, &records) {
                review.compare(best, Some(RunSource::Loaded(run)), session.level());
                screen.open(Page::Review);
            }
        }
        Some(Err(error)) => notices.error(&error),
        None => {}
    }
}
