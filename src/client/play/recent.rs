//! Keeps the replay of each run that ends, finished or not, and lists the last few for the Records page.

use super::session::Session;
use crate::client::platform::background::{Job, Saver};
use crate::client::platform::data_folder::DataFolder;
use crate::client::screen::{Menu, Page};
use crate::client::shell::notices::Notices;
use crate::files::Error;
use crate::runs::Replay;
use crate::store::RecentRun;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let on_exit = (abandon_run, keep_ended_run).chain().after(bevy::window::ExitSystems).run_if(on_message::<AppExit>);
    let in_a_map = resource_exists::<Session>;
    app.init_resource::<RecentRuns>()
        .add_message::<RunEnded>()
        .add_systems(
            RunFixedMainLoop,
            keep_ended_run.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).run_if(in_a_map),
        )
        .add_systems(Last, on_exit.run_if(in_a_map))
        .add_systems(OnEnter(Menu::Open(Page::Records)), list_afresh.run_if(in_a_map))
        .add_systems(Update, take_listing);
}

/// A run that counted has ended, at its finish or before.
#[derive(Message)]
pub(crate) struct RunEnded(pub Replay);

/// The open map's last runs, as they were when the Records page was opened.
#[derive(Resource, Default)]
pub(crate) struct RecentRuns {
    pub runs: Vec<RecentRun>,
    listing: Job<(Vec<RecentRun>, Vec<Error>)>,
}

fn abandon_run(mut session: ResMut<Session>) {
    session.attempt.abandon_run();
}

fn keep_ended_run(
    mut session: ResMut<Session>,
    saver: Res<Saver>,
    folder: Res<DataFolder>,
    mut ended: MessageWriter<RunEnded>,
) {
    if let Some(replay) = session.attempt.take_ended_run() {
        let (data, kept) = (folder.0.clone(), replay.clone());
        saver.save("the replay of your last run was", move || RecentRun::keep(&data, &kept));
        ended.write(RunEnded(replay));
    }
}

fn list_afresh(mut recent: ResMut<RecentRuns>, session: Res<Session>, saver: Res<Saver>, folder: Res<DataFolder>) {
    let (data, map, saves) = (folder.0.clone(), session.level().map().name.clone(), saver.saves_so_far());
    let listing = Job::start(move || {
        saves.wait();
        Ok(RecentRun::list(&data, &map))
    });
    *recent = RecentRuns { runs: Vec::new(), listing };
}

fn take_listing(mut recent: ResMut<RecentRuns>, mut notices: ResMut<Notices>) {
    if let Some(Ok((runs, faults))) = recent.listing.take() {
        faults.iter().for_each(|fault| notices.error(fault));
        recent.runs = runs;
    }
}
