//! The handlers that move the player outside a tick: restarts, stages, saved positions, noclip and rewinding.

use super::controls::Controls;
use super::session::{Relocated, Session};
use crate::client::screen::{Activity, StateSwitch};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
use crate::game::Placement;
use crate::movement::{Buttons, View};
use crate::runs::{Attempt, Practice};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// Moves the player by command, and takes the view and the camera along.
#[derive(SystemParam)]
pub(crate) struct Teleporter<'w, 's> {
    session: ResMut<'w, Session>,
    controls: ResMut<'w, Controls>,
    notices: ResMut<'w, Notices>,
    activity: StateSwitch<'w, Activity>,
    commands: Commands<'w, 's>,
}

impl Teleporter<'_, '_> {
    pub fn teleport(&mut self, change: impl FnOnce(&mut Attempt)) {
        change(&mut self.session.attempt);
        self.follow_player();
    }

    /// Tells the player why if the move is refused. Returns whether it was made.
    pub fn try_teleport(&mut self, change: impl FnOnce(&mut Attempt) -> Result<()>) -> bool {
        let result = change(&mut self.session.attempt);
        match &result {
            Ok(()) => self.follow_player(),
            Err(error) => self.notices.show(error.to_string()),
        }
        result.is_ok()
    }

    fn follow_player(&mut self) {
        self.session.before = *self.session.simulation().player();
        self.controls.snap(self.session.before.view);
        self.activity.set(Activity::Surfing);
        self.commands.trigger(Relocated);
    }
}

pub(crate) fn restart(mut player: Teleporter) {
    player.teleport(Attempt::restart);
}

/// This one is a button of the next tick's command, so that replays hold it.
pub(crate) fn back_to_stage_start(mut controls: ResMut<Controls>) {
    controls.tap(Buttons::STAGE_BACK);
}

pub(crate) fn go_to_track(In(track): In<u32>, mut player: Teleporter) {
    player.try_teleport(|attempt| attempt.go_to(track, 1));
}

pub(crate) fn go_to_stage(In(stage): In<u32>, mut player: Teleporter) {
    player.try_teleport(|attempt| attempt.go_to(attempt.simulation().timer().track, stage));
}

pub(crate) fn set_own_start(mut session: ResMut<Session>, mut notices: ResMut<Notices>) {
    match session.attempt.set_own_start() {
        Ok(()) => notices.show("Restarts now begin here"),
        Err(error) => notices.show(error.to_string()),
    }
}

pub(crate) fn clear_own_start(mut session: ResMut<Session>) {
    session.attempt.clear_own_start();
}

pub(crate) fn toggle_noclip(mut session: ResMut<Session>, mut notices: ResMut<Notices>) {
    notices.flash(if session.attempt.toggle_noclip() { "Noclip on" } else { "Noclip off" });
}

pub(crate) fn save_position(mut session: ResMut<Session>, mut notices: ResMut<Notices>) {
    notices.flash(format!("Position {} saved", session.attempt.save_position()));
}

pub(crate) fn load_position(In(number): In<Option<u32>>, mut player: Teleporter) {
    player.try_teleport(|attempt| attempt.load_position(number.map(|number| number as usize)));
}

pub(crate) fn step_through_positions(In(steps): In<isize>, mut player: Teleporter) {
    if player.try_teleport(|attempt| attempt.step_through_positions(steps)) {
        let (selected, count) = player.session.attempt.saved_positions();
        player.notices.flash(format!("Position {selected} of {count}"));
    }
}

pub(crate) fn rewind(In(seconds): In<f32>, mut player: Teleporter) {
    player.teleport(|attempt| attempt.rewind(seconds));
}

pub(crate) fn print_position(
    (session, controls, config): (Res<Session>, Res<Controls>, Res<Config>),
    mut notices: ResMut<Notices>,
) {
    let ([x, y, z], View { pitch, yaw }) = (session.simulation().origin(), controls.view(0.0, &config));
    notices.print(LineKind::Plain, &format!("setpos {x} {y} {z};setang {pitch} {yaw} 0"));
}

pub(crate) fn set_position(In(origin): In<Vec3>, mut player: Teleporter, config: Res<Config>) {
    let view = player.controls.view(0.0, &config);
    player.teleport(|attempt| attempt.set_position(Placement { origin, view }));
}

pub(crate) fn set_angles(In(view): In<View>, mut controls: ResMut<Controls>) {
    controls.snap(view);
}

pub(crate) fn toggle_pause(mut session: ResMut<Session>) {
    (session.paused, session.ticks_owed) = (!session.paused, 0);
    // Unlike the menu, a pause lets the player aim at leisure.
    if session.simulation().timer().is_running() {
        session.attempt.mark_practice(Practice::SlowedTime);
    }
}

pub(crate) fn run_single_ticks(In(ticks): In<u32>, mut session: ResMut<Session>) {
    (session.paused, session.ticks_owed) = (true, session.ticks_owed.saturating_add(ticks));
}
