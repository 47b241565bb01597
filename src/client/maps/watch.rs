//! The handlers of `watch`. A replay of another map opens that map first.

use super::loading::OpenMap;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::Session;
use crate::client::replay::ghost::{RacedGhost, RunSource};
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::viewer::Viewer;
use crate::client::screen::Screen;
use crate::client::shell::notices::{LineKind, Notices};
use bevy::prelude::*;
use std::sync::Arc;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OpeningReplay>();
}

#[derive(Resource, Default)]
pub(crate) struct OpeningReplay(Task);

pub(crate) fn watch_file(
    In(file): In<String>,
    mut opening: ResMut<OpeningReplay>,
    tasks: Res<Tasks>,
    folder: Res<DataFolder>,
) {
    let source = RunSource::of_file(file.into(), &folder);
    opening.0 = tasks.start(move |_| source.load(), watch_once_read);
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
    In(run): In<Arc<GhostRun>>,
    session: Option<Res<Session>>,
    mut notices: ResMut<Notices>,
    mut screen: Screen,
    mut commands: Commands,
) {
    if session.is_some_and(|session| run.is_on(session.level())) {
        watch_here(run, &mut notices, &mut screen, &mut commands);
    } else {
        commands.trigger(OpenMap { map: run.ghost.map_source.clone(), replay: Some(run), ..default() });
    }
}

fn watch_here(run: Arc<GhostRun>, notices: &mut Notices, screen: &mut Screen, commands: &mut Commands) {
    screen.resume();
    notices.print(LineKind::Plain, &format!("Watching: {}", run.title));
    Viewer::new(run).open(screen, commands);
}
