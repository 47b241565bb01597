//! Sends each new best. It goes into the outbox first, so neither quitting nor a server that is away can lose it.

use super::connection::Connection;
use super::standings::Standings;
use crate::board::protocol::Accepted;
use crate::board::{Delivery, Outbox};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::records::NewBest;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
use crate::runs::{Replay, format_time};
use bevy::prelude::*;
use std::time::{Duration, Instant};

const RETRY_AFTER: Duration = Duration::from_secs(15);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sending>()
        .add_systems(Update, (queue_bests, send_if_due).chain().run_if(resource_exists::<Connection>));
}

#[derive(Resource, Default)]
pub(crate) struct Sending {
    /// Why runs are still in the outbox, if any are.
    pub waiting_because: Option<String>,
    /// When to go through the outbox next.
    due_at: Option<Instant>,
    task: Task,
}

/// Puts a run in the outbox, on the saver's thread, and has it sent.
pub(crate) fn queue_run(
    replay: impl FnOnce() -> Result<Replay> + Send + 'static,
    connection: &Connection,
    folder: &DataFolder,
    saver: &Saver,
) {
    let outbox = Outbox::new(&connection.remote, folder);
    saver.save_then("your run for the server was not saved", move || outbox.add(&replay()?), send_soon);
}

fn send_soon(_: In<()>, mut sending: ResMut<Sending>) {
    sending.due_at = Some(Instant::now());
}

fn queue_bests(
    mut bests: MessageReader<NewBest>,
    connection: Res<Connection>,
    folder: Res<DataFolder>,
    saver: Res<Saver>,
) {
    for NewBest(run) in bests.read() {
        let replay = run.replay.clone();
        queue_run(move || Ok(replay), &connection, &folder, &saver);
    }
}

fn send_if_due(
    connection: Res<Connection>,
    folder: Res<DataFolder>,
    saver: Res<Saver>,
    tasks: Res<Tasks>,
    mut sending: ResMut<Sending>,
) {
    if connection.is_changed() {
        sending.due_at = Some(Instant::now());
    }
    if sending.task.is_running() || sending.due_at.is_none_or(|due| due > Instant::now()) {
        return;
    }
    let outbox = Outbox::new(&connection.remote, &folder);
    let player = connection.player.clone();
    // The saver may still be dismissing the runs that were refused last time.
    let saves = saver.saves_so_far();
    let send = move |_: &_| {
        saves.wait();
        Ok(outbox.send(&player))
    };
    sending.due_at = None;
    sending.task = tasks.start(send, report_delivery);
}

fn report_delivery(
    In(delivery): In<Delivery>,
    saver: Res<Saver>,
    mut sending: ResMut<Sending>,
    mut standings: ResMut<Standings>,
    mut notices: ResMut<Notices>,
) {
    for accepted in delivery.accepted {
        standings.refresh();
        announce(accepted, &mut notices);
    }
    for refused in delivery.refused {
        notices.explain(refused.explanation.clone());
        saver.save("the outbox was not saved", move || {
            refused.dismiss();
            Ok(())
        });
    }
    let waiting_because = delivery.retry_reason.map(|cause| cause.in_one_line());
    if let Some(cause) = &waiting_because {
        if waiting_because != sending.waiting_because {
            notices.show(format!("Your run waits to be sent: {cause}"));
        }
        sending.due_at.get_or_insert(Instant::now() + RETRY_AFTER);
    }
    sending.waiting_because = waiting_because;
}

fn announce(Accepted { board, best, .. }: Accepted, notices: &mut Notices) {
    let time = format_time(best.time);
    let course = board.course.in_words();
    let text = format!("On the board: {time} is place {} of {} on {course}", best.rank, board.players);
    // A stage's place would get in the way of the run that goes on.
    if board.course.stage.is_none() { notices.show(text) } else { notices.print(LineKind::Plain, &text) }
}
