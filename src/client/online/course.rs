//! Keeps the open map on the server's course while the player has joined, and on their own while they have not.
//!
//! A map opens at once with the course that was last fetched, and is opened again only if the server's turns out to differ.

use super::connection::Connection;
use super::room::Heard;
use crate::board::RemoteError;
use crate::board::protocol::ToPlayer;
use crate::client::maps::loading::{Loading, ReloadMap};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::{LevelChanged, Session};
use crate::client::schedule::InAMap;
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::game::Level;
use crate::map::ServedCourse;
use bevy::prelude::*;
use std::time::{Duration, Instant};

const RETRY_AFTER: Duration = Duration::from_secs(15);

pub(super) fn plugin(app: &mut App) {
    let systems = (ask_the_server.run_if(resource_exists::<Connection>), reopen_if_needed).chain();
    app.init_resource::<CourseCheck>()
        .add_observer(|_: On<LevelChanged>, mut check: ResMut<CourseCheck>| *check = default())
        .add_observer(ask_again)
        .add_systems(Update, systems.run_if(in_state(Activity::Surfing)).in_set(InAMap));
}

/// How far the open level has been checked against the server's course.
#[derive(Resource, Default)]
struct CourseCheck {
    fetching: Task,
    retry_at: Option<Instant>,
    is_outdated: bool,
    server_lacks_the_map: bool,
    /// Set once a reload has been asked for, so that one which fails is not tried on every frame.
    has_been_reopened: bool,
}

/// A server that is back may have other zones, and one that seats the player has the map now.
fn ask_again(heard: On<Heard>, mut check: ResMut<CourseCheck>) {
    let may_have_changed = match heard.0 {
        ToPlayer::Admitted(_) => !check.fetching.is_running() && !check.is_outdated,
        ToPlayer::Welcome { .. } => check.server_lacks_the_map,
        _ => false,
    };
    if may_have_changed {
        *check = default();
    }
}

fn ask_the_server(
    connection: Res<Connection>,
    session: Res<Session>,
    folder: Res<DataFolder>,
    tasks: Res<Tasks>,
    mut check: ResMut<CourseCheck>,
) {
    let is_retry_due = check.retry_at.is_some_and(|due| due <= Instant::now());
    if connection.is_changed() || !check.fetching.has_started() || is_retry_due {
        let remote = connection.remote.clone();
        let map = session.level().map().name.clone();
        let data = folder.0.clone();
        let fetching = tasks.start(move |_| Ok(remote.fetch_course(&map, &data)), take_course);
        *check = CourseCheck { fetching, ..default() };
    }
}

fn take_course(
    In(answer): In<Result<Option<ServedCourse>, RemoteError>>,
    session: Res<Session>,
    mut check: ResMut<CourseCheck>,
    mut notices: ResMut<Notices>,
) {
    let level = session.level();
    check.server_lacks_the_map = matches!(answer, Ok(None));
    match answer {
        Ok(course) if is_outdated(level, course.as_ref()) => check.is_outdated = true,
        Ok(Some(course)) if course.course_id != level.course_id() => notices.explain(format!(
            "Your copy of {} differs from the server's, so a time counts there only if it holds on theirs",
            level.map().name
        )),
        Ok(_) => {}
        Err(RemoteError::ServerFault(cause)) => {
            notices.explain(format!("The server's course is not to be had: {cause}"))
        }
        // The room says that the server is away.
        Err(_) => check.retry_at = Some(Instant::now() + RETRY_AFTER),
    }
}

/// Whether the level would be another if its map were opened now. `course` is the server's, if it has the map.
fn is_outdated(level: &Level, course: Option<&ServedCourse>) -> bool {
    let map = level.map();
    match course {
        Some(course) if course.is_for(map) => {
            let played = map.served_course.as_deref().unwrap_or(level.course_id());
            played != course.course_id || !course.has_the_zones_of(map)
        }
        _ => map.served_course.is_some(),
    }
}

fn reopen_if_needed(
    session: Res<Session>,
    config: Res<Config>,
    loading: Res<Loading>,
    mut check: ResMut<CourseCheck>,
    mut commands: Commands,
) {
    let has_left_the_server = config.net_server.trim().is_empty() && session.level().map().served_course.is_some();
    if (check.is_outdated || has_left_the_server) && !check.has_been_reopened && loading.is_idle() {
        check.has_been_reopened = true;
        commands.trigger(ReloadMap::ServerCourseChanged);
    }
}
