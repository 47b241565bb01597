//! What the player holds and where they look, gathered between ticks and handed out a command at a time.

use crate::movement::{Buttons, Command, View, wrapped};
use crate::settings::{Control, Key, Preferences};
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Controls {
    /// Each with the key that holds it. One that was typed in the console has none.
    held: Vec<(Control, Option<Key>)>,
    /// Pressed since the last tick, so that a tap or wheel notch between two ticks reaches the next.
    tapped: Buttons,
    /// Whether a key that loads a position is down. The player then stands frozen there.
    pub(crate) holds_a_load_key: bool,
    /// The view of the last tick.
    view: View,
    /// What the mouse has done since, which no tick has had yet.
    pending: Motion,
    /// The part of that which came during this frame.
    this_frame: Motion,
}

/// What moving the mouse does.
#[derive(Clone, Copy, Default)]
struct Motion {
    /// Degrees of pitch and of yaw.
    turn: Vec2,
    /// Under `+strafe`: to the right, and forward.
    strafe: Vec2,
}

fn button(control: Control) -> Buttons {
    match control {
        Control::Forward => Buttons::FORWARD,
        Control::Back => Buttons::BACK,
        Control::MoveLeft => Buttons::LEFT,
        Control::MoveRight => Buttons::RIGHT,
        Control::Jump => Buttons::JUMP,
        Control::Duck => Buttons::DUCK,
        Control::Speed => Buttons::WALK,
        Control::Use => Buttons::USE,
        Control::TurnLeft | Control::TurnRight | Control::Strafe | Control::Scores => Buttons::NONE,
    }
}

impl Controls {
    pub(crate) fn release_all(&mut self) {
        self.held.clear();
        self.forget_taps();
    }

    pub(crate) fn forget_taps(&mut self) {
        self.tapped = Buttons::NONE;
        self.pending.strafe = Vec2::ZERO;
        self.this_frame.strafe = Vec2::ZERO;
    }

    pub fn tap(&mut self, buttons: Buttons) {
        self.tapped |= buttons;
    }

    /// Called before a frame's mouse motion is read.
    pub(crate) fn begin_frame(&mut self) {
        self.this_frame = Motion::default();
    }

    pub(crate) fn move_mouse(&mut self, counts: Vec2, preferences: &Preferences) {
        let counts = counts * preferences.sensitivity;
        if self.holds(Control::Strafe) {
            let strafe = counts * Vec2::new(preferences.m_side, -preferences.m_forward);
            self.pending.strafe += strafe;
            self.this_frame.strafe += strafe;
            return;
        }
        let pitch = self.view.pitch + self.pending.turn.x;
        let new_pitch = (pitch + counts.y * preferences.m_pitch).clamp(-View::MAX_PITCH, View::MAX_PITCH);
        let turn = Vec2::new(new_pitch - pitch, -counts.x * preferences.m_yaw);
        self.pending.turn += turn;
        self.this_frame.turn += turn;
    }

    /// Sets the view at once, as a teleport does.
    pub fn snap(&mut self, view: View) {
        self.view = view;
        self.pending.turn = Vec2::ZERO;
        self.this_frame.turn = Vec2::ZERO;
    }

    /// The newest view, `seconds` after the last tick.
    pub fn view(&self, seconds: f32, preferences: &Preferences) -> View {
        let yaw = self.view.yaw + self.pending.turn.y + self.key_turn(preferences) * seconds;
        View { pitch: self.view.pitch + self.pending.turn.x, yaw: wrapped(yaw) }
    }

    pub(crate) fn buttons(&self) -> Buttons {
        let is_strafing = self.holds(Control::Strafe);
        let mut buttons = self.tapped;
        for &(control, _) in &self.held {
            buttons |= match control {
                Control::TurnLeft if is_strafing => Buttons::LEFT,
                Control::TurnRight if is_strafing => Buttons::RIGHT,
                control => button(control),
            };
        }
        buttons
    }

    pub(crate) fn holds(&self, control: Control) -> bool {
        self.held.iter().any(|&(held, _)| held == control)
    }

    /// Degrees a second to the left, from `+left` and `+right`.
    fn key_turn(&self, preferences: &Preferences) -> f32 {
        // Under `+strafe` these keys move the player, and do not turn them.
        let holds = |control| self.holds(control) && !self.holds(Control::Strafe);
        let scale = if holds(Control::Speed) { preferences.cl_anglespeedkey } else { 1.0 };
        let direction = f32::from(holds(Control::TurnLeft)) - f32::from(holds(Control::TurnRight));
        direction * preferences.cl_yawspeed * scale
    }

    /// The command of a tick that ended with `frame_left` of this frame, from 0 to 1, still to come.
    ///
    /// The system gives no time for a motion, so the mouse is taken to have moved steadily through the frame. The tick
    /// gets what came before its end, and the rest waits for the next.
    pub(crate) fn take_command(&mut self, tick_interval: f32, frame_left: f32, preferences: &Preferences) -> Command {
        let later = Motion { turn: self.this_frame.turn * frame_left, strafe: self.this_frame.strafe * frame_left };
        let turn = self.pending.turn - later.turn;
        let strafe = self.pending.strafe - later.strafe;
        self.pending = later;
        self.view.pitch += turn.x;
        self.view.yaw = wrapped(self.view.yaw + (turn.y + self.key_turn(preferences) * tick_interval));
        let command = Command::new(self.view, self.buttons()).moved_by(strafe.y, strafe.x);
        self.tapped = Buttons::NONE;
        command
    }
}

pub(crate) fn press(In((control, key)): In<(Control, Option<Key>)>, mut controls: ResMut<Controls>) {
    controls.tap(button(control));
    if !controls.held.contains(&(control, key)) {
        controls.held.push((control, key));
    }
}

/// A key lets go of its own hold, and of one that was typed. A typed release lets go of every hold on the control.
pub(crate) fn release(In((control, key)): In<(Control, Option<Key>)>, mut controls: ResMut<Controls>) {
    controls.held.retain(|&(held, holding_key)| {
        let is_held_by_another_key = key.is_some() && holding_key.is_some() && holding_key != key;
        held != control || is_held_by_another_key
    });
}
