//! What the player holds and where they look, gathered between ticks and handed out a command at a time.

use crate::movement::{Buttons, Command, View, wrapped};
use crate::settings::{Control, Key, Preferences};
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Controls {
    held: Vec<(Control, Option<Key>)>,
    /// Pressed since the last tick, so that a tap or wheel notch between two ticks reaches the next.
    tapped: Buttons,
    /// The view of the last tick.
    view: View,
    /// What the mouse has turned since, which no tick has had yet.
    turned: View,
    /// What the mouse has moved under `+strafe` since the last tick: to the right, and forward.
    strafed: Vec2,
    /// The ticks still to run this frame, which share that turn.
    pub(crate) ticks_left: u32,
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
        Control::TurnLeft | Control::TurnRight | Control::Strafe => Buttons::NONE,
    }
}

impl Controls {
    pub(crate) fn release_all(&mut self) {
        self.held.clear();
        self.forget_taps();
    }

    pub(crate) fn forget_taps(&mut self) {
        (self.tapped, self.strafed) = (Buttons::NONE, Vec2::ZERO);
    }

    pub(crate) fn tap(&mut self, buttons: Buttons) {
        self.tapped |= buttons;
    }

    pub(crate) fn move_mouse(&mut self, counts: Vec2, preferences: &Preferences) {
        let counts = counts * preferences.sensitivity;
        if self.holds(Control::Strafe) {
            self.strafed += counts * Vec2::new(preferences.m_side, -preferences.m_forward);
            return;
        }
        self.turned.yaw -= counts.x * preferences.m_yaw;
        let pitch = self.view.pitch + self.turned.pitch + counts.y * preferences.m_pitch;
        self.turned.pitch = pitch.clamp(-View::MAX_PITCH, View::MAX_PITCH) - self.view.pitch;
    }

    /// Sets the view at once, as a teleport does.
    pub(crate) fn snap(&mut self, view: View) {
        (self.view, self.turned) = (view, View::default());
    }

    /// The newest view, `seconds` after the last tick.
    pub fn view(&self, seconds: f32, preferences: &Preferences) -> View {
        let yaw = self.view.yaw + self.turned.yaw + self.key_turn(preferences) * seconds;
        View { pitch: self.view.pitch + self.turned.pitch, yaw: wrapped(yaw) }
    }

    pub(crate) fn buttons(&self) -> Buttons {
        let pressed = |control| match control {
            Control::TurnLeft if self.holds(Control::Strafe) => Buttons::LEFT,
            Control::TurnRight if self.holds(Control::Strafe) => Buttons::RIGHT,
            control => button(control),
        };
        self.held.iter().fold(self.tapped, |buttons, &(control, _)| buttons | pressed(control))
    }

    fn holds(&self, control: Control) -> bool {
        self.held.iter().any(|&(held, _)| held == control)
    }

    /// Degrees a second to the left, from `+left` and `+right`.
    fn key_turn(&self, preferences: &Preferences) -> f32 {
        let holds = |control| self.holds(control) && !self.holds(Control::Strafe);
        let scale = if holds(Control::Speed) { preferences.cl_anglespeedkey } else { 1.0 };
        (f32::from(holds(Control::TurnLeft)) - f32::from(holds(Control::TurnRight))) * preferences.cl_yawspeed * scale
    }

    pub(crate) fn take_command(&mut self, tick_interval: f32, preferences: &Preferences) -> Command {
        let ticks = self.ticks_left.max(1) as f32;
        let share = View { pitch: self.turned.pitch / ticks, yaw: self.turned.yaw / ticks };
        self.turned = View { pitch: self.turned.pitch - share.pitch, yaw: self.turned.yaw - share.yaw };
        self.view.pitch += share.pitch;
        self.view.yaw = wrapped(self.view.yaw + (share.yaw + self.key_turn(preferences) * tick_interval));
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let strafed = self.strafed / ticks;
        self.strafed -= strafed;
        let command = Command::new(self.view, self.buttons()).moved_by(strafed.y, strafed.x);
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

pub(crate) fn release(In((control, key)): In<(Control, Option<Key>)>, mut controls: ResMut<Controls>) {
    controls.held.retain(|&(held, by)| held != control || (key.is_some() && by.is_some() && by != key));
}
