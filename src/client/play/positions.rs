//! The handlers of saved positions and of the player's own start. Each change also goes to the map's file.

use super::practice::Teleporter;
use super::session::Session;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::shell::notices::{LineKind, Notices};
use crate::client::words::track_name;
use crate::runs::{Attempt, Position};
use crate::store::KeptPractice;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// The file in which the open map's saved positions and own starts are kept.
#[derive(SystemParam)]
pub(crate) struct PracticeFile<'w> {
    saver: Res<'w, Saver>,
    folder: Res<'w, DataFolder>,
}

impl PracticeFile<'_> {
    fn update(&self, session: &Session, change: impl FnOnce(&mut KeptPractice) + Send + 'static) {
        let data = self.folder.0.clone();
        let map = session.level().map().name.clone();
        self.saver.save("your positions were not saved", move || KeptPractice::update(&data, &map, change));
    }

    /// Makes `position` the newest saved one, now and for later launches.
    pub fn save(&self, position: Position, session: &mut Session, notices: &mut Notices) {
        let state = position.state.clone();
        self.update(session, move |kept| kept.positions.push(state));
        let number = session.attempt.add_position(position);
        notices.flash(format!("Position {number} saved"));
    }

    /// Saves a position and loads it. Time then waits for the player's first key.
    pub fn practise(&self, position: Position, player: &mut Teleporter) {
        self.save(position, &mut player.session, &mut player.notices);
        player.try_teleport(|attempt| attempt.load_position(None));
        player.session.awaits_key = true;
        player.screen.resume();
    }
}

/// Gives a new attempt what earlier launches kept of its map.
pub(crate) fn restore_practice(attempt: &mut Attempt, kept: KeptPractice, notices: &mut Notices) {
    for (track, placement) in kept.starts() {
        if !attempt.restore_own_start(track, placement) {
            notices.show(format!("Your start position on {} is no longer in the start zone", track_name(track)));
        } else if track.is_main() {
            attempt.restart();
        }
    }
    if !kept.positions.is_empty() {
        notices.print(LineKind::Plain, &format!("Saved positions on this map: {}", kept.positions.len()));
    }
    for state in kept.positions {
        attempt.add_position(state.into());
    }
}

pub(crate) fn save_position(mut session: ResMut<Session>, mut notices: ResMut<Notices>, file: PracticeFile) {
    let position = Position::from(session.simulation().clone());
    file.save(position, &mut session, &mut notices);
}

pub(crate) fn load_position(In(number): In<Option<u32>>, mut player: Teleporter) {
    if player.may_end_run() {
        player.try_teleport(|attempt| attempt.load_position(number.map(|number| number as usize)));
    }
}

pub(crate) fn step_through_positions(In(steps): In<isize>, mut player: Teleporter) {
    if player.may_end_run() && player.try_teleport(|attempt| attempt.step_through_positions(steps)) {
        let (selected, count) = player.session.attempt.saved_positions();
        player.notices.flash(format!("Position {selected} of {count}"));
    }
}

pub(crate) fn delete_position(
    In(number): In<Option<u32>>,
    mut session: ResMut<Session>,
    mut notices: ResMut<Notices>,
    file: PracticeFile,
) {
    match session.attempt.delete_position(number.map(|number| number as usize)) {
        // Another copy of the game may have added to the file, so the number may not hold there.
        Ok(Position { state, .. }) => file.update(&session, move |kept| kept.forget(&state)),
        Err(error) => notices.show(error.to_string()),
    }
}

pub(crate) fn clear_positions(mut session: ResMut<Session>, mut notices: ResMut<Notices>, file: PracticeFile) {
    session.attempt.clear_positions();
    file.update(&session, |kept| kept.positions.clear());
    notices.flash("Positions forgotten");
}

pub(crate) fn set_own_start(mut session: ResMut<Session>, mut notices: ResMut<Notices>, file: PracticeFile) {
    let track = session.course().track;
    match session.attempt.set_own_start() {
        Ok(placement) => {
            file.update(&session, move |kept| kept.set_start(track, Some(placement)));
            notices.show("Restarts now begin here");
        }
        Err(error) => notices.show(error.to_string()),
    }
}

pub(crate) fn clear_own_start(mut session: ResMut<Session>, file: PracticeFile) {
    let track = session.course().track;
    session.attempt.clear_own_start();
    file.update(&session, move |kept| kept.set_start(track, None));
}
