//! Drawing the others in the room, and looking through the eyes of one. The player's own run waits meanwhile.

use super::room::{Room, RoomSet};
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::session::Session;
use crate::client::render::figures::OtherSurfers;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::{Activity, Screen};
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::movement::Buttons;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        place_others.after(RoomSet).before(FrameSet::Camera),
        follow.in_set(FrameSet::Camera).run_if(in_state(Activity::Spectating)),
    );
    app.init_resource::<Spectated>()
        .init_resource::<OtherSurfers>()
        .add_systems(Update, systems.in_set(InAMap))
        .add_systems(OnExit(Activity::Spectating), stop);
}

#[derive(Resource, Default)]
pub struct Spectated(pub Option<WatchedPlayer>);

pub struct WatchedPlayer {
    /// Their number in the room.
    id: u32,
    pub name: String,
}

impl Spectated {
    fn id(&self) -> Option<u32> {
        self.0.as_ref().map(|player| player.id)
    }
}

/// Of the players whose names hold `text`, the one with the shortest name.
fn player_named<'a>(room: &'a Room, text: &str) -> Option<(u32, &'a str)> {
    let text = text.to_lowercase();
    let matching = room.roster.names().filter(|(_, name)| name.to_lowercase().contains(&text));
    matching.min_by_key(|(_, name)| name.len())
}

/// The player with the next higher number, or else the first.
fn player_after(room: &Room, current: Option<u32>) -> Option<(u32, &str)> {
    let next = room.roster.names().find(|&(id, _)| current.is_none_or(|current| id > current));
    next.or_else(|| room.roster.names().next())
}

/// Watches the player of that name, or else the one whose name holds it. Without a name, the next one.
pub(crate) fn spectate(
    In(name): In<Option<String>>,
    room: Res<Room>,
    mut spectated: ResMut<Spectated>,
    mut screen: Screen,
    mut notices: ResMut<Notices>,
) {
    let found = match name {
        Some(name) => player_named(&room, &name),
        None => player_after(&room, spectated.id()),
    };
    let Some((id, name)) = found else { return notices.show("There is no such player here to spectate") };
    spectated.0 = Some(WatchedPlayer { id, name: name.to_owned() });
    screen.activity.set(Activity::Spectating);
    screen.resume();
}

fn place_others(
    mut others: ResMut<OtherSurfers>,
    room: Res<Room>,
    spectated: Res<Spectated>,
    config: Res<Config>,
    time: Res<Time<Real>>,
) {
    others.0.clear();
    if !config.cl_others {
        return;
    }
    for seen in room.roster.sightings(time.elapsed_secs_f64()) {
        let holds_the_camera = spectated.id() == Some(seen.id) && !config.debug_thirdperson;
        if !holds_the_camera {
            others.0.push((seen.name.to_owned(), Surfer::of_frame(seen.frame, seen.velocity)));
        }
    }
}

/// Spectating ends when the player jumps, or the one whom they watch is gone.
fn follow(
    mut surfer: ResMut<Surfer>,
    mut viewpoint: ResMut<Viewpoint>,
    mut screen: Screen,
    room: Res<Room>,
    spectated: Res<Spectated>,
    session: Res<Session>,
    config: Res<Config>,
    controls: Res<Controls>,
    time: Res<Time<Real>>,
) {
    let seen = room.roster.sightings(time.elapsed_secs_f64()).find(|seen| spectated.id() == Some(seen.id));
    if let Some(seen) = seen
        && !controls.buttons().has(Buttons::JUMP)
    {
        *surfer = Surfer::of_frame(seen.frame, seen.velocity);
        *viewpoint = Viewpoint::following(&surfer, session.simulation(), &config);
    } else {
        screen.activity.set(Activity::Surfing);
    }
}

fn stop(mut spectated: ResMut<Spectated>, session: Res<Session>, mut controls: ResMut<Controls>) {
    spectated.0 = None;
    controls.snap(session.simulation().view());
    controls.forget_taps();
}
