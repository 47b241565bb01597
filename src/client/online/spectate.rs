//! Drawing the others in the room, and looking through the eyes of one. The player's own run waits meanwhile.

use super::room::{Room, RoomSet};
use crate::board::Sighting;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::session::Session;
use crate::client::render::figures::OtherSurfers;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::{Activity, Screen};
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::movement::Buttons;
use crate::runs::Frame;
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

/// The number and name of the one being watched.
#[derive(Resource, Default)]
pub struct Spectated(pub Option<(u32, String)>);

fn as_surfer(Sighting { frame, velocity, .. }: Sighting) -> Surfer {
    let Frame { origin, eye_height, view, buttons } = frame;
    Surfer { origin, eye_height, view, velocity, buttons, is_moving: true }
}

/// Watches the player of that name, or else the one whose name holds it. Without a name, the next one.
pub(crate) fn spectate(
    In(name): In<Option<String>>,
    (room, mut spectated): (Res<Room>, ResMut<Spectated>),
    (mut screen, mut notices): (Screen, ResMut<Notices>),
) {
    let others = || room.roster.names();
    let found = match name.as_deref().map(str::to_lowercase) {
        Some(name) => {
            others().filter(|(_, other)| other.to_lowercase().contains(&name)).min_by_key(|(_, other)| other.len())
        }
        None => others().find(|(id, _)| spectated.0.as_ref().is_none_or(|(now, _)| id > now)).or(others().next()),
    };
    let Some((id, name)) = found else { return notices.show("There is no such player here to spectate") };
    spectated.0 = Some((id, name.to_owned()));
    screen.activity.set(Activity::Spectating);
    screen.resume();
}

fn place_others(
    mut others: ResMut<OtherSurfers>,
    (room, spectated): (Res<Room>, Res<Spectated>),
    (config, time): (Res<Config>, Res<Time<Real>>),
) {
    let hidden = spectated.0.as_ref().map(|(id, _)| *id).filter(|_| !config.debug_thirdperson);
    let seen =
        room.roster.sightings(time.elapsed_secs_f64()).filter(|seen| config.cl_others && Some(seen.id) != hidden);
    others.0.clear();
    others.0.extend(seen.map(|seen| (seen.name.to_owned(), as_surfer(seen))));
}

fn follow(
    (mut surfer, mut viewpoint, mut screen): (ResMut<Surfer>, ResMut<Viewpoint>, Screen),
    (room, spectated, session): (Res<Room>, Res<Spectated>, Res<Session>),
    (config, controls, time): (Res<Config>, Res<Controls>, Res<Time<Real>>),
) {
    let is_spectated = |seen: &Sighting| spectated.0.as_ref().is_some_and(|(id, _)| *id == seen.id);
    let seen = room.roster.sightings(time.elapsed_secs_f64()).find(is_spectated);
    let Some(seen) = seen.filter(|_| !controls.buttons().has(Buttons::JUMP)) else {
        return screen.activity.set(Activity::Surfing);
    };
    *surfer = as_surfer(seen);
    *viewpoint = if config.debug_thirdperson {
        Viewpoint::behind(&surfer, session.simulation())
    } else {
        Viewpoint::of(&surfer)
    };
}

fn stop(mut spectated: ResMut<Spectated>, session: Res<Session>, mut controls: ResMut<Controls>) {
    spectated.0 = None;
    controls.snap(session.simulation().view());
    controls.forget_taps();
}
