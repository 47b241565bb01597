//! Sends each new best. It goes into the outbox first, so neither quitting nor a server that is away can lose it.

use super::connection::Connection;
use super::standings::Standings;
use crate::board::Outbox;
use crate::board::protocol::Accepted;
use crate::client::platform::background::{Job, Saver};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::records::NewBest;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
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

/// How each run that has left the outbox fared, and why the rest still wait, if any do.
type Round = (Vec<Result<Accepted>>, Result<()>);

#[derive(Default)]
struct Sender {
    round: Job<Round>,
    retry_at: Option<Instant>,
}

fn send(
    (connection, folder): (Res<Connection>, Res<DataFolder>),
    (mut standings, mut notices): (ResMut<Standings>, ResMut<Notices>),
    mut sender: Local<Sender>,
) {
    if let Some(Ok((answers, rest))) = sender.round.take() {
        for answer in answers {
            standings.refresh();
            announce(answer, &mut notices);
        }
        let waiting = rest.err().map(|cause| cause.in_one_line());
        if let Some(cause) = waiting.as_ref().filter(|_| waiting != standings.waiting_because) {
            notices.show(format!("Your run waits to be sent: {cause}"));
        }
        sender.retry_at = waiting.is_some().then(|| Instant::now() + RETRY);
        standings.waiting_because = waiting;
    }
    if connection.is_changed() || sender.retry_at.take_if(|due| *due <= Instant::now()).is_some() {
        standings.has_unsent.store(true, Ordering::Release);
    }
    if !sender.round.is_running() && standings.has_unsent.swap(false, Ordering::Acquire) {
        let (outbox, player) = (Outbox::new(&connection.remote, &folder), connection.player.clone());
        sender.round = Job::start(move || {
            let mut answers = Vec::new();
            let rest = outbox.send(&player, |answer| answers.push(answer));
            Ok((answers, rest))
        });
    }
}

fn announce(answer: Result<Accepted>, notices: &mut Notices) {
    match answer {
        Ok(Accepted { board, best, .. }) => {
            let (course, time) = (board.course.in_words(), format_time(best.time));
            let text = format!("On the board: {time} is place {} of {} on {course}", best.rank, board.players);
            // A stage's place would get in the way of the run that goes on.
            if board.course.stage.is_none() { notices.show(text) } else { notices.print(LineKind::Plain, &text) }
        }
        Err(error) => notices.show(format!("Your run is not on the board: {}", error.in_one_line())),
    }
}
