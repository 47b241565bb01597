//! The room of the open map: showing the player to the others, the others to the player, and chat.

use super::connection::Connection;
use crate::board::protocol::{POSE_INTERVAL, Pose, ToPlayer, ToServer, checked_chat, printable};
use crate::board::{RoomEvent, RoomLink, Roster};
use crate::client::play::camera::Surfer;
use crate::client::play::session::{MapOpened, Session};
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::Activity;
use crate::client::shell::notices::{LineKind, Notices};
use crate::runs::Frame;
use bevy::prelude::*;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const LINES_KEPT: usize = 50;

pub(super) fn plugin(app: &mut App) {
    let before_camera = (enter, listen).chain().in_set(RoomSet).before(FrameSet::Camera);
    let systems = (before_camera, send_pose.after(FrameSet::Camera));
    app.init_resource::<Room>().add_observer(leave_the_old_maps_room).add_systems(Update, systems.in_set(InAMap));
}

/// The systems that bring the room up to date.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RoomSet;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Presence {
    #[default]
    Offline,
    Joining,
    Inside,
    /// With the cause.
    Outside(String),
}

pub struct ChatLine {
    /// The room's own lines have none.
    pub speaker: Option<String>,
    pub text: String,
    pub at: Instant,
}

#[derive(Resource, Default)]
pub struct Room {
    pub presence: Presence,
    pub roster: Roster,
    pub chat: VecDeque<ChatLine>,
    link: Option<RoomLink>,
}

impl Room {
    /// Text from the room only ever comes here, and is never handed to the console's parser.
    fn write(&mut self, speaker: Option<&str>, text: &str, notices: &mut Notices) {
        let speaker = speaker.map(printable);
        let text = printable(text);
        let line = match &speaker {
            Some(speaker) => format!("[chat] {speaker}: {text}"),
            None => format!("[room] {text}"),
        };
        notices.print(LineKind::Plain, &line);
        self.chat.push_back(ChatLine { speaker, text, at: Instant::now() });
        if self.chat.len() > LINES_KEPT {
            self.chat.pop_front();
        }
    }

    fn change_link(&mut self, link: Option<RoomLink>) {
        self.presence = if link.is_some() { Presence::Joining } else { Presence::Offline };
        self.roster = Roster::default();
        self.link = link;
    }

    fn leave(&mut self, cause: &str, notices: &mut Notices) {
        let was_outside = matches!(self.presence, Presence::Outside(_));
        self.presence = Presence::Outside(printable(cause));
        self.roster = Roster::default();
        if !was_outside {
            self.write(None, &format!("You are not in the room: {cause}"), notices);
        }
    }

    fn hear(&mut self, message: ToPlayer, now: f64, notices: &mut Notices) {
        match message {
            ToPlayer::Welcome { others, .. } => {
                self.presence = Presence::Inside;
                self.roster = Roster::default();
                for other in &others {
                    self.roster.add(other);
                }
                let names: Vec<&str> = self.roster.names().map(|(_, name)| name).collect();
                let company = if names.is_empty() { "alone".into() } else { format!("with {}", names.join(", ")) };
                self.write(None, &format!("You are online, {company}"), notices);
            }
            ToPlayer::Joined(member) => {
                self.roster.add(&member);
                self.write(None, &format!("{} joined", member.name), notices);
            }
            ToPlayer::Left(id) => {
                if let Some(name) = self.roster.remove(id) {
                    self.write(None, &format!("{name} left"), notices);
                }
            }
            ToPlayer::Poses(poses) => {
                for (id, pose) in poses {
                    self.roster.observe(id, pose, now);
                }
            }
            ToPlayer::Chat { name, text } => self.write(Some(&name), &text, notices),
            ToPlayer::Notice(text) if self.presence == Presence::Inside => self.write(None, &text, notices),
            ToPlayer::Notice(cause) | ToPlayer::Refused(cause) => self.leave(&cause, notices),
            ToPlayer::Challenge(_) => {}
        }
    }
}

pub(crate) fn say(In(text): In<String>, room: Res<Room>, mut notices: ResMut<Notices>) {
    let text = match checked_chat(&text) {
        Ok(text) => text,
        Err(fault) => return notices.show(fault.in_one_line()),
    };
    match &room.link {
        Some(link) if room.presence == Presence::Inside => link.send(ToServer::Chat(text.to_owned())),
        _ => notices.print(LineKind::Plain, &format!("You are in no room, so nobody hears: {text}")),
    }
}

fn leave_the_old_maps_room(_: On<MapOpened>, mut room: ResMut<Room>) {
    room.change_link(None);
}

fn enter(mut room: ResMut<Room>, connection: Option<Res<Connection>>, session: Res<Session>) {
    match connection {
        Some(connection) if connection.is_changed() || room.link.is_none() => {
            let map = &session.level().map().name;
            room.change_link(Some(RoomLink::join(&connection.remote, map, connection.player.clone())));
        }
        None if room.link.is_some() => room.change_link(None),
        _ => {}
    }
}

fn listen(mut room: ResMut<Room>, mut notices: ResMut<Notices>, time: Res<Time<Real>>) {
    /// So that a server which floods the line cannot hold a frame.
    const EVENTS_A_FRAME: usize = 64;
    for _ in 0..EVENTS_A_FRAME {
        match room.link.as_ref().and_then(RoomLink::next_event) {
            Some(RoomEvent::Received(message)) => room.hear(message, time.elapsed_secs_f64(), &mut notices),
            Some(RoomEvent::Disconnected(cause)) => room.leave(&cause, &mut notices),
            None => break,
        }
    }
}

fn send_pose(
    room: Res<Room>,
    session: Res<Session>,
    surfer: Res<Surfer>,
    activity: Res<State<Activity>>,
    time: Res<Time<Real>>,
    mut due: Local<Duration>,
) {
    let Some(link) = &room.link else { return };
    if time.elapsed() < *due {
        return;
    }
    *due = (*due + POSE_INTERVAL).max(time.elapsed());
    let Surfer { origin, eye_height, view, buttons, .. } = *surfer;
    let frame = match **activity {
        Activity::Surfing => Frame { origin, eye_height, view, buttons },
        // The camera is on someone else.
        _ => Frame::of(session.simulation().player()),
    };
    link.send(ToServer::Pose(Pose { milliseconds: time.elapsed().as_millis() as u64, frame }));
}
