//! Sends each new best. It goes into the outbox first, so neither quitting nor a server that is away can lose it.

use super::connection::Connection;
use super::standings::Standings;
use crate::board::protocol::Accepted;
use crate::board::{Delivery, Outbox};
use crate::client::platform::background::{Job, Saver};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::records::NewBest;
use crate::client::shell::notices::{LineKind, Notices};
use crate::runs::format_time;
use bevy::prelude::*;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

const RETRY: Duration = Duration::from_secs(15);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (queue_bests, send).chain().run_if(resource_exists::<Connection>));
}

fn queue_bests(
    mut bests: MessageReader<NewBest>,
    (connection, standings, folder, saver): (Res<Connection>, Res<Standings>, Res<DataFolder>, Res<Saver>),
) {
    for NewBest(run) in bests.read() {
        let replay = run.replay.clone();
        standings.queue(move || Ok(replay), &connection, &folder, &saver);
    }
}

#[derive(Default)]
struct Sender {
    round: Job<Delivery>,
    retry_at: Option<Instant>,
}

fn send(
    connection: Res<Connection>,
    folder: Res<DataFolder>,
    saver: Res<Saver>,
    mut standings: ResMut<Standings>,
    mut notices: ResMut<Notices>,
    mut sender: Local<Sender>,
) {
    if let Some(Ok(delivery)) = sender.round.take() {
        for accepted in delivery.accepted {
            standings.refresh();
            announce(accepted, &mut notices);
        }
        for refused in delivery.refused {
            notices.explain(refused.explanation.clone());
            saver.save("the outbox was", move || {
                refused.dismiss();
                Ok(())
            });
        }
        let waiting = delivery.hold_up.map(|cause| cause.in_one_line());
        if let Some(cause) = &waiting
            && waiting != standings.waiting_because
        {
            notices.show(format!("Your run waits to be sent: {cause}"));
        }
        sender.retry_at = waiting.is_some().then(|| Instant::now() + RETRY);
        standings.waiting_because = waiting;
    }
    if connection.is_changed() || sender.retry_at.take_if(|due| *due <= Instant::now()).is_some() {
        standings.has_unsent.store(true, Ordering::Release);
    }
    if !sender.round.is_running() && standings.has_unsent.swap(false, Ordering::Acquire) {
        let outbox = Outbox::new(&connection.remote, &folder);
        let player = connection.player.clone();
        let dismissed = saver.saves_so_far();
        sender.round = Job::start(move || {
            dismissed.wait();
            Ok(outbox.send(&player))
        });
    }
}

fn announce(Accepted { board, best, .. }: Accepted, notices: &mut Notices) {
    let (course, time) = (board.course.in_words(), format_time(best.time));
    let text = format!("On the board: {time} is place {} of {} on {course}", best.rank, board.players);
    // A stage's place would get in the way of the run that goes on.
    if board.course.stage.is_none() { notices.show(text) } else { notices.print(LineKind::Plain, &text) }
}
