//! Drawing the others in the room, and looking through the eyes of one. The player's own run waits meanwhile.

use super::club::Club;
use super::room::{Room, RoomSet};
use crate::board::protocol::{Readout, ToServer};
use crate::client::maps::loading::Loading;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::meters::Meters;
use crate::client::play::session::Session;
use crate::client::play::tick::Clock;
use crate::client::render::figures::OtherSurfers;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::{Activity, Screen};
use crate::client::shell::commands::Order;
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::movement::Buttons;
use crate::settings::Action;
use bevy::prelude::*;
use std::time::{Duration, Instant};

const READOUT_INTERVAL: Duration = Duration::from_millis(200);
/// A pursuit is given up once no map has been downloading or loading for so long.
const PURSUITS_PATIENCE: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    let systems = (
        (catch_up, place_others, send_readout).chain().after(RoomSet).before(FrameSet::Camera),
        follow.in_set(FrameSet::Camera).run_if(in_state(Activity::Spectating)),
    );
    app.init_resource::<Spectated>()
        .init_resource::<Pursuit>()
        .init_resource::<OtherSurfers>()
        .add_systems(Update, systems.in_set(InAMap))
        .add_systems(OnExit(Activity::Spectating), stop);
}

#[derive(Resource, Default)]
pub struct Spectated(pub Option<WatchedPlayer>);

pub struct WatchedPlayer {
    /// Their number in the room.
    pub id: u32,
    pub name: String,
}

/// The name of a player on another map, who is to be spectated once that has opened, and when it last made headway.
#[derive(Resource, Default)]
pub(crate) struct Pursuit(Option<(String, Instant)>);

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
    club: Res<Club>,
    session: Res<Session>,
    mut spectated: ResMut<Spectated>,
    mut pursuit: ResMut<Pursuit>,
    mut screen: Screen,
    mut notices: ResMut<Notices>,
    mut orders: MessageWriter<Order>,
) {
    pursuit.0 = None;
    if let Some((name, map)) = name.as_ref().and_then(|name| whereabouts(&club, name))
        && !map.eq_ignore_ascii_case(&session.level().map().name)
        && !room.roster.names().any(|(_, other)| other == name)
    {
        pursuit.0 = Some((name, Instant::now()));
        orders.write(Order(Action::JoinMap(map)));
        return;
    }
    let found = match &name {
        Some(name) => player_named(&room, name),
        None => player_after(&room, spectated.id()),
    };
    let Some((id, name)) = found else { return notices.show("There is no such player here to spectate") };
    spectated.0 = Some(WatchedPlayer { id, name: name.to_owned() });
    room.send(ToServer::Watch(Some(id)));
    screen.activity.set(Activity::Spectating);
    screen.resume();
}

/// The name and map of the player with just this name.
fn whereabouts(club: &Club, name: &str) -> Option<(String, String)> {
    let visitor =
        club.online.iter().map(|online| &online.visitor).find(|visitor| visitor.player.eq_ignore_ascii_case(name))?;
    Some((visitor.player.clone(), visitor.map.clone()?))
}

fn catch_up(
    mut pursuit: ResMut<Pursuit>,
    room: Res<Room>,
    club: Res<Club>,
    loading: Res<Loading>,
    time: Res<Time<Real>>,
    mut orders: MessageWriter<Order>,
) {
    let Some((name, last_headway)) = &mut pursuit.0 else { return };
    if club.download_progress().is_some() || !loading.is_idle() {
        *last_headway = Instant::now();
    } else if room.roster.sightings(time.elapsed_secs_f64()).any(|seen| seen.name == name) {
        orders.write(Order(Action::Spectate(Some(name.clone()))));
        pursuit.0 = None;
    } else if last_headway.elapsed() > PURSUITS_PATIENCE {
        pursuit.0 = None;
    }
}

fn send_readout(
    room: Res<Room>,
    session: Res<Session>,
    meters: Res<Meters>,
    clock: Res<Clock>,
    time: Res<Time<Real>>,
    mut due: Local<Duration>,
) {
    let is_watched = room.seat.is_some_and(|own| room.roster.watchers_of(own).next().is_some());
    if !is_watched || time.elapsed() < *due {
        return;
    }
    *due = time.elapsed() + READOUT_INTERVAL;
    let simulation = session.simulation();
    room.send(ToServer::Readout(Readout {
        milliseconds: (simulation.run_seconds() * 1000.0).round() as u32,
        is_running: simulation.timer().is_running() && clock.is_running,
        is_practice: session.is_practice(),
        stage: simulation.timer().stage,
        sync: meters.sync().map(|share| (share * 100.0).round() as u8),
    }));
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

fn stop(mut spectated: ResMut<Spectated>, room: Res<Room>, session: Res<Session>, mut controls: ResMut<Controls>) {
    room.send(ToServer::Watch(None));
    spectated.0 = None;
    controls.snap(session.simulation().view());
    controls.forget_taps();
}
