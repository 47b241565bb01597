//! Makes a run practice, and says so, if time was stopped during it or its input was timed by a script.

use super::session::Session;
use super::tick::{Clock, plan_ticks};
use crate::client::schedule::FrameSet;
use crate::client::shell::notices::Notices;
use crate::client::words::practice_reason;
use crate::game::Phase;
use crate::runs::Practice;
use bevy::prelude::*;

const NOTICE_START: &str = "This run is now practice";

pub(super) fn plugin(app: &mut App) {
    let systems = (notice_stopped_time, withdraw_notice).chain().after(plan_ticks);
    app.add_systems(RunFixedMainLoop, systems.in_set(FrameSet::Plan).run_if(resource_exists::<Session>));
}

/// Marks the run as practice. The player is told, unless the run was practice already.
pub(super) fn make_practice(session: &mut Session, notices: &mut Notices, reason: Practice) {
    if !session.is_practice() {
        notices.explain(format!("{NOTICE_START}: {}. Restart to set a record", practice_reason(reason)));
    }
    session.attempt.mark_practice(reason);
}

/// As on a server, a run may be paused only at rest on the ground.
pub(super) fn judge_stopped_time(session: &mut Session, notices: &mut Notices) {
    let player = session.simulation().player();
    let timer = session.simulation().timer();
    let is_at_rest = player.on_ground() && player.velocity == Vec3::ZERO;
    // Before the clock starts only `pause` gives an edge: unlike a menu, it lets the player aim a run-up at leisure.
    let is_in_run_up = timer.phase == Phase::Waiting && player.velocity.truncate() != Vec2::ZERO;
    let gives_an_edge = (timer.is_running() && !is_at_rest) || (session.paused && is_in_run_up);
    if gives_an_edge && !session.is_practice() {
        make_practice(session, notices, Practice::StoppedTime);
    }
}

/// Whatever has stopped time, be it a menu, another window, a loading screen or the viewer, shows in the clock.
fn notice_stopped_time(clock: Res<Clock>, mut session: ResMut<Session>, mut notices: ResMut<Notices>) {
    if !clock.is_running {
        judge_stopped_time(&mut session, &mut notices);
    }
}

/// The notice must not outlast its run.
fn withdraw_notice(session: Res<Session>, mut notices: ResMut<Notices>) {
    if !session.is_practice() {
        notices.toasts.retain(|toast| !toast.text.starts_with(NOTICE_START));
    }
}

pub(crate) fn note_timed_input(mut session: ResMut<Session>, mut notices: ResMut<Notices>) {
    make_practice(&mut session, &mut notices, Practice::TimedInput);
}
