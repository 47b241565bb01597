//! The handlers of `watch`. A replay of another map opens that map first.

use super::loading::{Loading, Purpose};
use crate::client::platform::background::Job;
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::session::Session;
use crate::client::replay::ghost::{RacedGhost, RunSource};
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::viewer::Viewer;
use crate::client::screen::Screen;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use bevy::prelude::*;
use std::sync::Arc;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OpeningReplay>().add_systems(PreUpdate, watch_once_read);
}

#[derive(Resource, Default)]
pub(crate) struct OpeningReplay(Job<Arc<GhostRun>>);

pub(crate) fn watch_file(In(file): In<String>, mut opening: ResMut<OpeningReplay>, folder: Res<DataFolder>) {
    let source = RunSource::of_file(file.into(), &folder);
    opening.0 = Job::start(move || source.load());
}

pub(crate) fn watch_ghost(
    raced: Res<RacedGhost>,
    mut notices: ResMut<Notices>,
    mut screen: Screen,
    mut commands: Commands,
) {
    match raced.run.clone() {
        Some(run) => watch_here(run, &mut notices, &mut screen, &mut commands),
        None => notices.show("There is no run to watch yet: finish the map first"),
    }
}

fn watch_once_read(
    (mut opening, mut loading, mut notices): (ResMut<OpeningReplay>, ResMut<Loading>, ResMut<Notices>),
    (session, config): (Option<Res<Session>>, Res<Config>),
    mut screen: Screen,
    mut commands: Commands,
) {
    match opening.0.take() {
        Some(Ok(run)) if session.is_some_and(|session| run.is_on(session.level())) => {
            watch_here(run, &mut notices, &mut screen, &mut commands);
        }
        Some(Ok(run)) => loading.begin(run.ghost.map_source.clone(), Purpose::Watch(run), &config),
        Some(Err(error)) => notices.error(&error),
        None => {}
    }
}

fn watch_here(run: Arc<GhostRun>, notices: &mut Notices, screen: &mut Screen, commands: &mut Commands) {
    screen.resume();
    notices.print(LineKind::Plain, &format!("Watching: {}", run.title));
    Viewer::new(run).open(screen, commands);
}
