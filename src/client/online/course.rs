//! Keeps the open map on the server's course while the player has joined, and on their own while they have not.
//!
//! A map opens at once with the course that was last fetched, and is opened again only if the server's turns out to differ.

use super::connection::Connection;
use crate::board::Setback;
use crate::client::maps::loading::{Loading, Purpose};
use crate::client::platform::background::Job;
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::session::Session;
use crate::client::schedule::InAMap;
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::game::Level;
use crate::map::ServedCourse;
use bevy::prelude::*;
use std::time::{Duration, Instant};

const RETRY: Duration = Duration::from_secs(15);

pub(super) fn plugin(app: &mut App) {
    let systems = (follow_the_server.run_if(resource_exists::<Connection>), leave_the_server);
    app.add_systems(Update, systems.run_if(in_state(Activity::Surfing)).in_set(InAMap));
}

#[derive(Default)]
struct Fetch {
    /// The loading of a map that the server was last asked about.
    load_number: Option<u32>,
    job: Job<Result<Option<ServedCourse>, Setback>>,
    retry_at: Option<Instant>,
}

fn follow_the_server(
    connection: Res<Connection>,
    session: Res<Session>,
    config: Res<Config>,
    folder: Res<DataFolder>,
    mut loading: ResMut<Loading>,
    mut notices: ResMut<Notices>,
    mut fetch: Local<Fetch>,
) {
    let is_due = fetch.retry_at.is_some_and(|due| due <= Instant::now());
    if connection.is_changed() || fetch.load_number != Some(session.load_number) || is_due {
        let remote = connection.remote.clone();
        let map = session.level().map().name.clone();
        let data = folder.0.clone();
        let job = Job::start(move || Ok(remote.fetch_course(&map, &data)));
        *fetch = Fetch { load_number: Some(session.load_number), job, retry_at: None };
    }
    if !loading.is_idle() {
        return;
    }
    let level = session.level();
    match fetch.job.take() {
        Some(Ok(Ok(course))) if needs_reopening(level, course.as_ref()) => {
            loading.begin(session.source.clone(), Purpose::ChangeCourse, &config);
        }
        Some(Ok(Ok(Some(course)))) if course.course_id != level.course_id() => notices.explain(format!(
            "Your copy of {} differs from the server's, so a time counts there only if it holds on theirs",
            level.map().name
        )),
        Some(Ok(Err(Setback::Fault(cause)))) => {
            notices.explain(format!("The server's course is not to be had: {cause}"))
        }
        // The room says that the server is away.
        Some(Ok(Err(_))) => fetch.retry_at = Some(Instant::now() + RETRY),
        Some(Err(error)) => notices.error(&error),
        Some(Ok(Ok(_))) | None => {}
    }
}

/// Whether the map would be another if it were opened now. `course` is the server's, if it has the map.
fn needs_reopening(level: &Level, course: Option<&ServedCourse>) -> bool {
    let map = level.map();
    match course {
        Some(course) if course.is_for(map) => {
            let played = map.served_course.as_deref().unwrap_or(level.course_id());
            played != course.course_id || !course.has_the_zones_of(map)
        }
        _ => map.served_course.is_some(),
    }
}

fn leave_the_server(
    session: Res<Session>,
    config: Res<Config>,
    mut loading: ResMut<Loading>,
    mut tried_for: Local<Option<u32>>,
) {
    let is_left_over = config.net_server.trim().is_empty() && session.level().map().served_course.is_some();
    if is_left_over && loading.is_idle() && *tried_for != Some(session.load_number) {
        *tried_for = Some(session.load_number);
        loading.begin(session.source.clone(), Purpose::ChangeCourse, &config);
    }
}
