//! The handlers that move the player outside a tick: restarts, stages, noclip and rewinding.

use super::controls::Controls;
use super::fair_play::{judge_stopped_time, make_practice};
use super::guard::RestartGuard;
use super::session::{Relocated, Session};
use crate::client::schedule::BetweenTicks;
use crate::client::screen::{Activity, Page, Screen};
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
use crate::game::{Event, Placement};
use crate::map::Track;
use crate::movement::{Buttons, View};
use crate::runs::{Attempt, Practice};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, repeat_stage.in_set(BetweenTicks).run_if(is_repeating));
}

fn is_repeating(session: Option<Res<Session>>) -> bool {
    session.is_some_and(|session| session.repeats)
}

/// Moves the player by command, and takes the view and the camera along.
#[derive(SystemParam)]
pub(crate) struct Teleporter<'w, 's> {
    pub session: ResMut<'w, Session>,
    controls: ResMut<'w, Controls>,
    pub notices: ResMut<'w, Notices>,
    pub screen: Screen<'w>,
    guard: ResMut<'w, RestartGuard>,
    config: Res<'w, Config>,
    commands: Commands<'w, 's>,
}

impl Teleporter<'_, '_> {
    /// Whether an order that ends the run is to be followed. On a long run, a key must be pressed a second time.
    pub fn may_end_run(&mut self) -> bool {
        let is_allowed = !self.screen.is_playing() || self.guard.allows(&self.session, &self.config);
        if !is_allowed {
            self.notices.flash("Press it again to give up this run");
        }
        is_allowed
    }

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
        self.session.awaits_key = false;
        self.screen.activity.set(Activity::Surfing);
        if matches!(self.screen.page(), Some(Page::Review | Page::Graduation | Page::Welcome)) {
            self.screen.resume();
        }
        self.commands.trigger(Relocated);
    }
}

pub(crate) fn restart(mut player: Teleporter) {
    if player.may_end_run() {
        player.teleport(Attempt::restart);
    }
}

pub(crate) fn undo_restart(mut player: Teleporter) {
    if player.may_end_run() && player.try_teleport(Attempt::undo_restart) {
        player.session.awaits_key = true;
    }
}

/// Going back is a button of the next tick's command, and no teleport by order, so that replays record it.
pub(crate) fn back_to_stage_start(mut controls: ResMut<Controls>) {
    controls.tap(Buttons::STAGE_BACK);
}

pub(crate) fn go_to_track(In(track): In<Track>, mut player: Teleporter) {
    if player.may_end_run() {
        player.try_teleport(|attempt| attempt.go_to(track, 1));
    }
}

pub(crate) fn go_to_stage(In(stage): In<u32>, mut player: Teleporter) {
    if player.may_end_run() {
        player.try_teleport(|attempt| attempt.go_to(attempt.simulation().timer().track, stage));
    }
}

pub(crate) fn go_to_end(mut player: Teleporter) {
    if player.may_end_run() {
        player.try_teleport(Attempt::go_to_end);
    }
}

pub(crate) fn set_repeat(In(repeats): In<Option<bool>>, mut session: ResMut<Session>, mut notices: ResMut<Notices>) {
    let repeats = repeats.unwrap_or(!session.repeats);
    if session.repeats != repeats {
        session.repeats = repeats;
        notices.flash(if repeats { "Repeat on: each finish goes back to the stage's start" } else { "Repeat off" });
    }
}

fn repeat_stage(mut player: Teleporter) {
    let finished = player.session.simulation().events().iter().find_map(|event| match *event {
        Event::StageFinished(split) => Some((split.track, split.number)),
        Event::Finish { split, complete: true } => Some((split.track, 1)),
        _ => None,
    });
    if let Some((track, stage)) = finished {
        player.try_teleport(|attempt| attempt.go_to(Track(track), stage));
    }
}

pub(crate) fn toggle_noclip(mut player: Teleporter) {
    if player.may_end_run() {
        let is_on = player.session.attempt.toggle_noclip();
        player.notices.flash(if is_on { "Noclip on" } else { "Noclip off" });
    }
}

pub(crate) fn rewind(In(seconds): In<f32>, mut player: Teleporter) {
    if player.may_end_run() {
        player.teleport(|attempt| attempt.rewind(seconds));
    }
}

pub(crate) fn print_position(
    session: Res<Session>,
    controls: Res<Controls>,
    config: Res<Config>,
    mut notices: ResMut<Notices>,
) {
    let [x, y, z] = session.simulation().origin();
    let View { pitch, yaw } = controls.view(0.0, &config);
    notices.print(LineKind::Plain, &format!("setpos {x} {y} {z};setang {pitch} {yaw} 0"));
}

pub(crate) fn set_position(In(origin): In<Vec3>, mut player: Teleporter) {
    let view = player.controls.view(0.0, &player.config);
    player.teleport(|attempt| attempt.set_position(Placement { origin, view }));
}

pub(crate) fn set_angles(
    In(view): In<View>,
    mut controls: ResMut<Controls>,
    mut session: ResMut<Session>,
    mut notices: ResMut<Notices>,
) {
    controls.snap(view);
    make_practice(&mut session, &mut notices, Practice::SetView);
}

pub(crate) fn toggle_pause(mut session: ResMut<Session>, mut notices: ResMut<Notices>) {
    session.paused = !session.paused;
    session.ticks_owed = 0;
    if session.paused {
        judge_stopped_time(&mut session, &mut notices);
    }
}

pub(crate) fn run_single_ticks(In(ticks): In<u32>, mut session: ResMut<Session>) {
    session.paused = true;
    session.ticks_owed = session.ticks_owed.saturating_add(ticks);
}
