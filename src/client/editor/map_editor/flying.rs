//! The editor's camera. It flies by the player's own movement keys.

use super::state::Editor;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::controls::Controls;
use crate::client::play::session::Session;
use crate::client::schedule::FrameSet;
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::movement::Buttons;
use bevy::prelude::*;

/// In units a second, and how many times as fast with the walk key held.
const SPEED: f32 = 2000.0;
const HURRY: f32 = 4.0;
const LONGEST_FRAME: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    let is_editing = in_state(Activity::Editing).and_then(resource_exists::<Editor>);
    app.add_systems(OnEnter(Activity::Editing), take_the_view)
        .add_systems(Update, fly.in_set(FrameSet::Camera).run_if(is_editing))
        .add_systems(OnExit(Activity::Editing), give_the_view_back);
}

fn take_the_view(editor: Res<Editor>, mut controls: ResMut<Controls>) {
    controls.snap(editor.view);
}

fn fly(
    mut editor: ResMut<Editor>,
    mut controls: ResMut<Controls>,
    mut viewpoint: ResMut<Viewpoint>,
    mut surfer: ResMut<Surfer>,
    config: Res<Config>,
    time: Res<Time<Real>>,
) {
    let has_been_turned = editor.view != viewpoint.view;
    if has_been_turned {
        controls.snap(editor.view);
    }
    let elapsed = time.delta_secs().min(LONGEST_FRAME);
    let command = controls.take_command(elapsed, 0.0, &config);
    let (_, right) = command.view.flat_axes();
    let rise = Vec3::Z * f32::from(command.buttons.has(Buttons::JUMP));
    let level = (command.view.forward() * command.forward_move + right * command.side_move).normalize_or_zero();
    let speed = if command.buttons.has(Buttons::WALK) { SPEED * HURRY } else { SPEED };
    editor.camera += (level + rise) * speed * elapsed;
    editor.view = command.view;
    *viewpoint = Viewpoint { position: editor.camera, view: editor.view, is_outside: false };
    surfer.is_moving = false;
}

fn give_the_view_back(session: Res<Session>, mut controls: ResMut<Controls>) {
    controls.snap(session.simulation().view());
    controls.forget_taps();
}
