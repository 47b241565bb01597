//! The one link to the server, and the room of the open map: showing the player to the others, and the others to the player.

use super::connection::Connection;
use crate::board::protocol::{POSE_INTERVAL, Pose, ToPlayer, ToServer, printable};
use crate::board::{RoomEvent, RoomLink, Roster};
use crate::client::play::camera::Surfer;
use crate::client::play::session::{MapOpened, Session};
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::Activity;
use crate::runs::Frame;
use bevy::prelude::*;
use std::time::Duration;

pub(super) fn plugin(app: &mut App) {
    let before_camera = (connect, listen).chain().in_set(RoomSet).before(FrameSet::Camera);
    let systems = (before_camera, send_pose.after(FrameSet::Camera));
    app.init_resource::<Room>().add_observer(change_rooms).add_systems(Update, systems.in_set(InAMap));
}

/// The systems that bring the room up to date.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RoomSet;

/// Something that the server has said, other than poses. None of its text is trusted.
#[derive(Event)]
pub(super) struct Heard(pub ToPlayer);

/// Something for the chat about the link or the room.
#[derive(Event)]
pub(super) struct RoomNews(pub String);

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Presence {
    #[default]
    Offline,
    Joining,
    Inside,
    /// With the cause.
    Outside(String),
}

#[derive(Resource, Default)]
pub struct Room {
    pub presence: Presence,
    pub roster: Roster,
    /// The player's own number, while they are in the room of the open map.
    pub seat: Option<u32>,
    link: Option<RoomLink>,
}

impl Room {
    /// Nothing is sent while the player is not on a server.
    pub(super) fn send(&self, message: ToServer) {
        if let Some(link) = self.link.as_ref().filter(|_| self.presence == Presence::Inside) {
            link.send(message);
        }
    }

    fn leave_the_seat(&mut self) {
        self.seat = None;
        self.roster = Roster::default();
    }

    fn change_link(&mut self, link: Option<RoomLink>) {
        self.presence = if link.is_some() { Presence::Joining } else { Presence::Offline };
        self.leave_the_seat();
        self.link = link;
    }

    fn ask_for_a_seat(&mut self, session: &Session) {
        self.leave_the_seat();
        self.send(ToServer::Play(session.level().map().name.clone()));
    }

    fn lose_the_link(&mut self, cause: &str) -> Option<String> {
        let was_outside = matches!(self.presence, Presence::Outside(_));
        self.presence = Presence::Outside(printable(cause));
        self.leave_the_seat();
        (!was_outside).then(|| format!("You are offline: {cause}"))
    }

    /// What the last map's room said before the server knew that the player had left it.
    fn is_from_another_room(&self, message: &ToPlayer, session: &Session) -> bool {
        match message {
            ToPlayer::Welcome { map, .. } => map.to_lowercase() != session.level().map().name.to_lowercase(),
            ToPlayer::Joined(_) | ToPlayer::Shared(..) | ToPlayer::Race(_) | ToPlayer::RaceFinish { .. } => {
                self.seat.is_none()
            }
            _ => false,
        }
    }

    /// Gives what the chat is to say of it.
    fn hear(&mut self, message: &ToPlayer, session: &Session, now: f64) -> Option<String> {
        match message {
            ToPlayer::Admitted(_) => {
                self.presence = Presence::Inside;
                self.ask_for_a_seat(session);
            }
            ToPlayer::Welcome { you, others, .. } => {
                self.leave_the_seat();
                self.seat = Some(*you);
                others.iter().for_each(|other| self.roster.add(other));
            }
            ToPlayer::Joined(member) => {
                self.roster.add(member);
                return Some(format!("{} joined", member.name));
            }
            ToPlayer::Left(id) => return self.roster.remove(*id).map(|name| format!("{name} left")),
            ToPlayer::Poses(poses) => poses.iter().for_each(|&(id, pose)| self.roster.observe(id, pose, now)),
            ToPlayer::Watching { watcher, watched } => self.roster.set_watching(*watcher, *watched),
            ToPlayer::Readout(id, readout) => self.roster.note_readout(*id, *readout, now),
            ToPlayer::Notice(text) if self.presence == Presence::Inside => return Some(text.clone()),
            ToPlayer::Notice(cause) | ToPlayer::Refused(cause) => return self.lose_the_link(cause),
            _ => {}
        }
        None
    }
}

fn change_rooms(_: On<MapOpened>, mut room: ResMut<Room>, session: Res<Session>) {
    room.ask_for_a_seat(&session);
}

fn connect(mut room: ResMut<Room>, connection: Option<Res<Connection>>) {
    match connection {
        Some(connection) if connection.is_changed() || room.link.is_none() => {
            room.change_link(Some(RoomLink::to_the_lobby(&connection.remote, connection.player.clone())));
        }
        None if room.link.is_some() => room.change_link(None),
        _ => {}
    }
}

fn listen(mut room: ResMut<Room>, session: Res<Session>, time: Res<Time<Real>>, mut commands: Commands) {
    /// So that a server which floods the line cannot hold a frame.
    const EVENTS_A_FRAME: usize = 64;
    for _ in 0..EVENTS_A_FRAME {
        let news = match room.link.as_ref().and_then(RoomLink::next_event) {
            Some(RoomEvent::Received(message)) if room.is_from_another_room(&message, &session) => None,
            Some(RoomEvent::Received(message)) => {
                let news = room.hear(&message, &session, time.elapsed_secs_f64());
                if !matches!(message, ToPlayer::Poses(_)) {
                    commands.trigger(Heard(message));
                }
                news
            }
            Some(RoomEvent::Disconnected(cause)) => room.lose_the_link(&cause),
            None => break,
        };
        if let Some(news) = news {
            commands.trigger(RoomNews(news));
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
    if room.seat.is_none() || time.elapsed() < *due {
        return;
    }
    *due = (*due + POSE_INTERVAL).max(time.elapsed());
    let Surfer { origin, eye_height, view, buttons, .. } = *surfer;
    let frame = match **activity {
        Activity::Surfing => Frame { origin, eye_height, view, buttons },
        // The camera is on someone else.
        _ => Frame::of(session.simulation().player()),
    };
    room.send(ToServer::Pose(Pose { milliseconds: time.elapsed().as_millis() as u64, frame }));
}
