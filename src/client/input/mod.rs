//! Keyboard and mouse, read in the order in which they happened, before the frame's ticks.

mod controls;
mod names;

pub use controls::Controls;

use super::Stage;
use super::config::{Order, Shell};
use super::screen::Screen;
use crate::settings::{Action, Edit, Key, Page};
use bevy::ecs::system::SystemParam;
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowEvent};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .init_resource::<Devices>()
        .add_message::<WindowEvent>()
        .add_systems(RunFixedMainLoop, ((read_devices, hold_controls).chain()).in_set(Stage::Input));
}

#[derive(Resource, Default)]
pub struct Devices {
    /// Whether each motion and wheel notch may be reported twice, as X11 does while the pointer is grabbed.
    pub echoes: bool,
    /// The last motion, until its echo has come.
    awaited_echo: Option<Vec2>,
    /// The keys whose binds have been run and not yet released.
    down: Vec<Key>,
    scrolled: f32,
}

#[derive(SystemParam)]
struct Reader<'w> {
    devices: ResMut<'w, Devices>,
    controls: ResMut<'w, Controls>,
    screen: ResMut<'w, Screen>,
    shell: Shell<'w>,
}

fn read_devices(mut events: MessageReader<WindowEvent>, mut reader: Reader) {
    let mut last_scroll = None;
    for event in events.read() {
        match event {
            WindowEvent::MouseMotion(motion) => reader.motion(motion.delta),
            WindowEvent::KeyboardInput(input) => match names::of_key(input.key_code) {
                Some(key) if input.repeat => reader.repeat(key),
                Some(key) => reader.key(key, input.state.is_pressed()),
                None => {}
            },
            WindowEvent::MouseButtonInput(input) => {
                names::of_button(input.button).into_iter().for_each(|key| reader.key(key, input.state.is_pressed()));
            }
            WindowEvent::MouseWheel(wheel) if !reader.is_echo(&mut last_scroll, wheel.y) => reader.scroll(wheel),
            WindowEvent::WindowFocused(focus) => reader.focus(focus.focused),
            WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { path_buf, .. }) => {
                reader.shell.order(super::loading::action_for_dropped(path_buf));
            }
            _ => {}
        }
    }
    if !reader.screen.is_playing() {
        reader.let_go();
    }
}

impl Reader<'_> {
    fn is_echo<T: PartialEq>(&self, awaited: &mut Option<T>, report: T) -> bool {
        let is_echo = awaited.as_ref() == Some(&report);
        *awaited = (self.devices.echoes && !is_echo).then_some(report);
        is_echo
    }

    fn motion(&mut self, counts: Vec2) {
        let mut awaited = self.devices.awaited_echo;
        if !self.is_echo(&mut awaited, counts) && self.screen.is_playing() && counts.is_finite() {
            self.controls.move_mouse(counts, &self.shell.config);
        }
        self.devices.awaited_echo = awaited;
    }

    fn scroll(&mut self, wheel: &MouseWheel) {
        self.devices.scrolled += if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / PIXELS_A_NOTCH };
        let notches = self.devices.scrolled.trunc();
        self.devices.scrolled -= notches;
        let key = if notches > 0.0 { Key::WHEEL_UP } else { Key::WHEEL_DOWN };
        for _ in 0..notches.abs() as u8 {
            self.key(key, true);
            self.key(key, false);
        }
    }

    /// Picks up a control whose key was already down when the menu closed.
    fn repeat(&mut self, key: Key) {
        if self.screen.is_playing() && self.shell.config.settings.bind(key).is_some_and(|bind| bind.starts_with('+')) {
            self.key(key, true);
        }
    }

    fn key(&mut self, key: Key, pressed: bool) {
        // With no window manager, nothing ever gives the window the focus.
        if pressed && key == Key::LEFT_CLICK && std::mem::take(&mut self.screen.away) {
            return;
        }
        let was_down = self.devices.down.contains(&key);
        if !pressed {
            if was_down {
                self.devices.down.retain(|&down| down != key);
                self.shell.key(key, false);
            }
        } else if key == Key::ESCAPE {
            self.screen.escape();
        } else if let Some(commands) = self.screen.binding.take() {
            self.shell.edit(Edit::Bind(key, commands.to_owned()));
        } else if !self.screen.is_playing() {
            self.key_in_menu(key);
        } else if self.screen.marking && key == Key::LEFT_CLICK {
            self.shell.order(Action::MarkZoneCorner);
        } else if !was_down {
            self.devices.down.push(key);
            self.shell.key(key, true);
        }
    }

    /// The keys that open the console and the records also close them.
    fn key_in_menu(&mut self, key: Key) {
        match self.shell.config.settings.bind(key) {
            Some("toggleconsole") => self.screen.console ^= true,
            Some("sm_records") if self.screen.menu == Some(Page::Records) && !self.screen.console => {
                self.screen.menu = None
            }
            _ => {}
        }
    }

    fn focus(&mut self, focused: bool) {
        self.screen.away = !focused;
        if !focused {
            self.let_go();
        }
    }

    fn let_go(&mut self) {
        while let Some(key) = self.devices.down.pop() {
            self.shell.key(key, false);
        }
    }
}

fn hold_controls(mut orders: MessageReader<Order>, mut controls: ResMut<Controls>, screen: Res<Screen>) {
    for order in orders.read() {
        match **order {
            Action::Press(control, key) => controls.press(control, key),
            Action::Release(control, key) => controls.release(control, key),
            _ => {}
        }
    }
    if screen.away {
        controls.release_all();
    }
}
