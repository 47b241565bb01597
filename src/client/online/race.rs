//! A race on one countdown. Whoever stands in the start at zero takes part, and nobody's run is broken off for it.

use super::room::{Heard, Room, RoomNews};
use crate::board::protocol::{COUNTDOWN, ToPlayer, ToServer};
use crate::client::play::session::{MapOpened, Session};
use crate::client::schedule::{AfterTick, InAMap};
use crate::client::shell::notices::Notices;
use crate::game::{Event, Phase};
use crate::runs::{Course, format_time};
use bevy::prelude::*;
use std::time::Instant;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Race>()
        .add_observer(|_: On<MapOpened>, mut race: ResMut<Race>| *race = Race::None)
        .add_observer(hear)
        .add_systems(Update, start_at_zero.in_set(InAMap))
        .add_systems(FixedUpdate, report_the_finish.in_set(AfterTick));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Race {
    #[default]
    None,
    CountingDownTo(Instant),
    /// The player takes part. A restart does not put them out.
    RunningSince(Instant),
}

pub(crate) fn call_a_race(room: Res<Room>, mut notices: ResMut<Notices>) {
    match room.seat {
        Some(_) => room.send(ToServer::StartRace),
        None => notices.show("A race needs a server that has this map"),
    }
}

fn hear(heard: On<Heard>, mut race: ResMut<Race>, mut commands: Commands) {
    match &heard.0 {
        ToPlayer::Welcome { .. } => *race = Race::None,
        ToPlayer::Race(caller) => {
            *race = Race::CountingDownTo(Instant::now() + COUNTDOWN);
            commands.trigger(RoomNews(format!("{} calls a race. To take part, be in the start at zero", caller.name)));
        }
        ToPlayer::RaceFinish { name, place, seconds } => {
            let result =
                if *place == 1 { "wins the race".to_owned() } else { format!("has place {place} in the race") };
            commands.trigger(RoomNews(format!("{name} {result}, after {}", format_time(*seconds))));
        }
        _ => {}
    }
}

fn start_at_zero(mut race: ResMut<Race>, session: Res<Session>) {
    if let Race::CountingDownTo(zero) = *race
        && zero <= Instant::now()
    {
        let is_in_the_start =
            session.simulation().timer().phase == Phase::Waiting && session.course() == Course::default();
        *race = if is_in_the_start { Race::RunningSince(zero) } else { Race::None };
    }
}

fn report_the_finish(mut race: ResMut<Race>, session: Res<Session>, room: Res<Room>) {
    let is_the_finish = |event: &Event| matches!(event, Event::Finish { split, complete: true } if split.track == 0);
    if matches!(*race, Race::RunningSince(_))
        && !session.is_practice()
        && session.simulation().events().iter().any(is_the_finish)
    {
        *race = Race::None;
        room.send(ToServer::FinishRace);
    }
}
