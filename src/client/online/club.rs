//! The server as a whole: who is on it, its ranking and its maps, and going to where another player is.

use super::connection::Connection;
use super::room::Heard;
use crate::board::RemoteError;
use crate::board::protocol::{OnlinePlayer, PlayerPage, Ranked, ToPlayer, printable};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::controls::Controls;
use crate::client::play::session::MapOpened;
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Order;
use crate::client::shell::notices::Notices;
use crate::runs::counted;
use crate::settings::{Action, Control};
use bevy::prelude::*;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const REFRESH_INTERVAL: Duration = Duration::from_secs(2);
const TOP_PLAYERS: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Club>()
        .add_observer(note_a_change)
        .add_observer(|_: On<MapOpened>, mut club: ResMut<Club>| club.obtaining_map = Task::default())
        .add_systems(Update, forget.run_if(resource_removed::<Connection>))
        .add_systems(Update, refresh.run_if(resource_exists::<Connection>));
}

/// Its lists are fetched on joining, and again while they are on screen.
#[derive(Resource, Default)]
pub struct Club {
    pub online: Vec<OnlinePlayer>,
    pub top: Vec<Ranked>,
    pub maps: Vec<String>,
    is_due: bool,
    asked_at: Option<Instant>,
    fetching: Task,
    asking_for_rank: Task,
    obtaining_map: Task,
}

struct Lists {
    online: Vec<OnlinePlayer>,
    /// These are only for the menu's page.
    top_and_maps: Option<(Vec<Ranked>, Vec<String>)>,
}

impl Club {
    /// How much has come of a map that is being fetched from the server, from 0 to 1.
    pub fn download_progress(&self) -> Option<f32> {
        self.obtaining_map.progress()
    }
}

fn forget(mut club: ResMut<Club>) {
    *club = Club::default();
}

fn note_a_change(heard: On<Heard>, mut club: ResMut<Club>) {
    club.is_due |= matches!(heard.0, ToPlayer::Welcome { .. } | ToPlayer::Admitted(_));
}

fn refresh(
    mut club: ResMut<Club>,
    connection: Res<Connection>,
    controls: Res<Controls>,
    screen: Screen,
    tasks: Res<Tasks>,
) {
    if connection.is_changed() {
        *club = Club::default();
    }
    let has_the_page = screen.page() == Some(Page::Online);
    let is_stale = club.asked_at.is_none_or(|asked_at| asked_at.elapsed() > REFRESH_INTERVAL);
    let is_wanted = (has_the_page || controls.holds(Control::Scores)) && is_stale;
    if club.fetching.is_running() || !(club.is_due || is_wanted) {
        return;
    }
    let remote = connection.remote.clone();
    let fetch = move || -> Result<Lists, RemoteError> {
        let online = remote.online_players()?;
        let mut top_and_maps = None;
        if has_the_page {
            let names = remote.maps()?.into_iter().map(|map| map.name).collect();
            top_and_maps = Some((remote.top_players(TOP_PLAYERS)?, names));
        }
        Ok(Lists { online, top_and_maps })
    };
    club.is_due = false;
    club.asked_at = Some(Instant::now());
    // The chat says when the server is away, and the old lists stay.
    club.fetching = tasks.start(move |_| Ok(fetch().ok()), take_lists);
}

fn take_lists(In(lists): In<Option<Lists>>, mut club: ResMut<Club>) {
    let Some(Lists { online, top_and_maps }) = lists else { return };
    club.online = online;
    if let Some((top, maps)) = top_and_maps {
        club.top = top;
        club.maps = maps;
    }
}

/// Opens one of the server's maps, which is fetched first if the player lacks it.
pub(crate) fn join_map(
    In(name): In<String>,
    mut club: ResMut<Club>,
    connection: Option<Res<Connection>>,
    folder: Res<DataFolder>,
    tasks: Res<Tasks>,
) {
    let Some(remote) = connection.map(|connection| connection.remote.clone()) else { return };
    let data = folder.0.clone();
    club.obtaining_map = tasks.start(move |job| remote.obtain_map(&name, &data, job), open_obtained_map);
}

fn open_obtained_map(In(map): In<PathBuf>, mut orders: MessageWriter<Order>) {
    orders.write(Order(Action::Map(map.to_string_lossy().into_owned())));
}

/// The answer to `!rank`. Without a name, the player's own.
pub(crate) fn tell_rank(
    In(name): In<Option<String>>,
    mut club: ResMut<Club>,
    connection: Option<Res<Connection>>,
    tasks: Res<Tasks>,
    mut notices: ResMut<Notices>,
) {
    let Some(connection) = connection else {
        return notices.show("Ranks are a server's. !stats shows your own points");
    };
    let remote = connection.remote.clone();
    let player = name.unwrap_or_else(|| connection.player.identity.id());
    club.asking_for_rank = tasks.start(move |_| remote.player(&player).map_err(RemoteError::into_error), show_rank);
}

fn show_rank(In(PlayerPage { player, rank, points, .. }): In<PlayerPage>, mut notices: ResMut<Notices>) {
    let player = printable(&player);
    notices.show(match rank {
        Some(rank) => format!("{player} has rank {rank}, with {}", counted(points, "point")),
        None => format!("{player} has no rank yet: a time on a map's main track gives one"),
    });
}
