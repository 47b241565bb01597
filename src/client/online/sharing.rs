//! Passing a saved position to the others on the map. It is only an offer, so nobody's own positions are pushed out.

use super::room::{Heard, Room, RoomNews};
use crate::board::protocol::{ToPlayer, ToServer};
use crate::client::play::positions::PracticeFile;
use crate::client::play::practice::Teleporter;
use crate::client::play::session::{MapOpened, Session};
use crate::client::shell::notices::Notices;
use crate::files::limits;
use crate::game::SavedState;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Offer>()
        .add_observer(|_: On<MapOpened>, mut offer: ResMut<Offer>| offer.0 = None)
        .add_observer(hear);
}

/// The last position that another player has shared on this map.
#[derive(Resource, Default)]
pub(crate) struct Offer(Option<SavedState>);

/// The position that was last saved or loaded.
pub(crate) fn share(session: Res<Session>, room: Res<Room>, mut notices: ResMut<Notices>) {
    let (selected, _) = session.attempt.saved_positions();
    let Some(position) = selected.checked_sub(1).and_then(|index| session.attempt.position_states().nth(index)) else {
        return notices.show("Save a position first");
    };
    if room.roster.names().next().is_none() {
        return notices.show("Nobody else is on this map");
    }
    // The triggers that the player was in can make it too long, and the receiver works those out again.
    let whole = ToServer::Share(Box::new(position.clone()));
    let shortened = ToServer::Share(Box::new(SavedState { touches: None, identity: None, ..position.clone() }));
    let fits = serde_json::to_vec(&whole).is_ok_and(|json| json.len() <= limits::ROOM_MESSAGE_BYTES);
    room.send(if fits { whole } else { shortened });
    notices.flash(format!("Position {selected} shared"));
}

fn hear(heard: On<Heard>, room: Res<Room>, mut offer: ResMut<Offer>, mut commands: Commands) {
    if let ToPlayer::Shared(sender, position) = &heard.0
        && room.seat.is_some_and(|own| own != sender.id)
        && position.is_in_range()
    {
        offer.0 = Some(SavedState::clone(position));
        commands.trigger(RoomNews(format!("{} shares a position: say !take to go there", sender.name)));
    }
}

pub(crate) fn take(offer: Res<Offer>, mut player: Teleporter, file: PracticeFile) {
    match offer.0.clone() {
        Some(position) if player.may_end_run() => file.practise(position.into(), &mut player),
        Some(_) => {}
        None => player.notices.show("Nobody has shared a position on this map"),
    }
}
