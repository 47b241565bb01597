//! Keeps the replay of each run that ends, finished or not, and lists the last few for the Records page.

use super::session::{MapClosing, Session};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::screen::{Menu, Page};
use crate::client::shell::notices::Notices;
use crate::files::Error;
use crate::runs::Replay;
use crate::store::RecentRun;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let in_a_map = resource_exists::<Session>;
    let after_the_ticks = keep_ended_run.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    let on_exit = close_map_on_exit.after(bevy::window::ExitSystems).run_if(on_message::<AppExit>);
    app.init_resource::<RecentRuns>()
        .add_observer(keep_abandoned_run)
        .add_systems(RunFixedMainLoop, after_the_ticks.run_if(in_a_map))
        .add_systems(Last, on_exit.run_if(in_a_map))
        .add_systems(OnEnter(Menu::Open(Page::Records)), list_afresh.run_if(in_a_map));
}

/// A run that counted has ended, at its finish or before, and the player is still on its map.
#[derive(Event)]
pub(crate) struct RunEnded(pub Replay);

/// The open map's last runs, as they were when the Records page was opened.
#[derive(Resource, Default)]
pub(crate) struct RecentRuns {
    pub runs: Vec<RecentRun>,
    listing: Task,
}

fn keep(replay: Replay, saver: &Saver, folder: &DataFolder) {
    let data = folder.0.clone();
    saver.save("the replay of your last run was not saved", move || RecentRun::keep(&data, &replay));
}

fn keep_ended_run(mut session: ResMut<Session>, saver: Res<Saver>, folder: Res<DataFolder>, mut commands: Commands) {
    if let Some(replay) = session.attempt.take_ended_run() {
        keep(replay.clone(), &saver, &folder);
        commands.trigger(RunEnded(replay));
    }
}

fn close_map_on_exit(mut commands: Commands) {
    commands.trigger(MapClosing);
}

fn keep_abandoned_run(_: On<MapClosing>, mut session: ResMut<Session>, saver: Res<Saver>, folder: Res<DataFolder>) {
    session.attempt.abandon_run();
    if let Some(replay) = session.attempt.take_ended_run() {
        keep(replay, &saver, &folder);
    }
}

fn list_afresh(
    mut recent: ResMut<RecentRuns>,
    session: Res<Session>,
    tasks: Res<Tasks>,
    saver: Res<Saver>,
    folder: Res<DataFolder>,
) {
    let data = folder.0.clone();
    let map = session.level().map().name.clone();
    let saves = saver.saves_so_far();
    let list = move |_: &_| {
        saves.wait();
        Ok(RecentRun::list(&data, &map))
    };
    recent.runs.clear();
    recent.listing = tasks.start(list, take_listing);
}

fn take_listing(
    In((runs, faults)): In<(Vec<RecentRun>, Vec<Error>)>,
    mut recent: ResMut<RecentRuns>,
    mut notices: ResMut<Notices>,
) {
    for fault in &faults {
        notices.error(fault);
    }
    recent.runs = runs;
}
