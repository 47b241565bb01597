//! The chat: what the players say, and the server's news in words.

use super::connection::Connection;
use super::room::{Heard, Presence, Room, RoomNews};
use crate::board::protocol::{NewBest, Standing, ToPlayer, ToServer, Visitor, checked_chat, printable};
use crate::board::words::board_in_words;
use crate::client::play::session::Session;
use crate::client::shell::notices::{LineKind, Notices};
use crate::runs::format_time;
use bevy::prelude::*;
use std::collections::VecDeque;
use std::time::Instant;

const LINES_KEPT: usize = 50;
const NAMES_IN_A_GREETING: usize = 5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Chat>().add_observer(write_room_news).add_observer(write_what_was_heard);
}

#[derive(Resource, Default)]
pub struct Chat {
    pub lines: VecDeque<ChatLine>,
}

pub struct ChatLine {
    /// The server's own lines have none.
    pub speaker: Option<String>,
    pub text: String,
    /// Whether it tells of a record.
    pub stands_out: bool,
    pub at: Instant,
}

impl Chat {
    /// Text from the server only ever comes here, and is never handed to the console's parser.
    fn write(&mut self, speaker: Option<&str>, text: &str, stands_out: bool, notices: &mut Notices) {
        let speaker = speaker.map(printable);
        let text = printable(text);
        let line = match &speaker {
            Some(speaker) => format!("[chat] {speaker}: {text}"),
            None => format!("[server] {text}"),
        };
        notices.print(LineKind::Plain, &line);
        self.lines.push_back(ChatLine { speaker, text, stands_out, at: Instant::now() });
        if self.lines.len() > LINES_KEPT {
            self.lines.pop_front();
        }
    }
}

pub(crate) fn say(In(text): In<String>, room: Res<Room>, mut notices: ResMut<Notices>) {
    match checked_chat(&text) {
        Ok(text) if room.presence == Presence::Inside => room.send(ToServer::Chat(text.to_owned())),
        Ok(text) => notices.print(LineKind::Plain, &format!("You are on no server, so nobody hears: {text}")),
        Err(fault) => notices.show(fault.in_one_line()),
    }
}

fn write_room_news(news: On<RoomNews>, mut chat: ResMut<Chat>, mut notices: ResMut<Notices>) {
    chat.write(None, &news.0, false, &mut notices);
}

fn write_what_was_heard(
    heard: On<Heard>,
    connection: Option<Res<Connection>>,
    session: Res<Session>,
    mut chat: ResMut<Chat>,
    mut notices: ResMut<Notices>,
) {
    let Some(own_id) = connection.map(|connection| connection.player.identity.id()) else { return };
    // The room tells of those on the open map.
    let is_elsewhere = |visitor: &Visitor| {
        let is_on_this_map =
            visitor.map.as_ref().is_some_and(|map| map.eq_ignore_ascii_case(&session.level().map().name));
        visitor.player_id != own_id && !is_on_this_map
    };
    let text = match &heard.0 {
        ToPlayer::Chat { name, text } => return chat.write(Some(name), text, false, &mut notices),
        ToPlayer::Admitted(others) => Some(greeting(others, &own_id)),
        ToPlayer::Moved(visitor) if is_elsewhere(visitor) => {
            Some(format!("{} is {}", visitor.player, whereabouts(visitor)))
        }
        ToPlayer::Departed(visitor) if is_elsewhere(visitor) => Some(format!("{} has gone offline", visitor.player)),
        ToPlayer::NewBest(best) => best_in_words(best, &own_id),
        _ => None,
    };
    if let Some(text) = text {
        let is_a_record = matches!(&heard.0, ToPlayer::NewBest(best) if best.standing.entry.rank == 1);
        chat.write(None, &text, is_a_record, &mut notices);
    }
}

fn whereabouts(visitor: &Visitor) -> String {
    format!("on {}", visitor.map.as_deref().unwrap_or("a map of their own"))
}

fn greeting(visitors: &[Visitor], own_id: &str) -> String {
    // The server may not have noticed yet that the player's last connection is gone.
    let others: Vec<&Visitor> = visitors.iter().filter(|visitor| visitor.player_id != own_id).collect();
    let named = others.iter().take(NAMES_IN_A_GREETING).map(|other| format!("{} {}", other.player, whereabouts(other)));
    let names = named.collect::<Vec<_>>().join(", ");
    match others.len() {
        0 => "You are online, and the first here".to_owned(),
        count if count <= NAMES_IN_A_GREETING => format!("You are online, with {names}"),
        count => format!("You are online, with {names} and {} more", count - NAMES_IN_A_GREETING),
    }
}

/// A stage's time is told only to one who has lost its record by it.
fn best_in_words(NewBest { standing: Standing { board, entry }, beaten }: &NewBest, own_id: &str) -> Option<String> {
    let name = &entry.player;
    let place = board_in_words(board);
    let time = format_time(entry.time);
    let lead = beaten.as_ref().map(|beaten| format_time(beaten.time - entry.time)).unwrap_or_default();
    Some(match beaten {
        Some(beaten) if beaten.player_id == own_id => {
            format!("{name} has taken your record on {place}: {time}, faster by {lead}")
        }
        _ if board.course.stage.is_some() => return None,
        Some(beaten) => {
            format!("{name} has taken the record on {place} from {}: {time}, faster by {lead}", beaten.player)
        }
        None if entry.rank == 1 => format!("{name} has set the record on {place}: {time}"),
        None => format!("{name} finished {place} in {time}: place {} of {}", entry.rank, board.players),
    })
}
