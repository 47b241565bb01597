//! Keyboard and mouse, read in the order in which they happened, before the frame's ticks.

use super::controls::Controls;
use super::viewer_keys::viewer_action;
use crate::client::platform::window::MouseEcho;
use crate::client::schedule::FrameSet;
use crate::client::screen::{Awaiting, Focus, Page, Screen};
use crate::client::shell::commands::Shell;
use crate::settings::{Action, Edit, Key, ViewerAction};
use bevy::ecs::system::SystemParam;
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowEvent};
use std::path::Path;

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .init_resource::<Devices>()
        .add_message::<WindowEvent>()
        .add_systems(RunFixedMainLoop, read_devices.in_set(FrameSet::Input))
        .add_systems(RunFixedMainLoop, release_controls.in_set(FrameSet::Plan).run_if(in_state(Focus::AnotherWindow)));
}

#[derive(Resource, Default)]
struct Devices {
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
    echo: Res<'w, MouseEcho>,
    screen: Screen<'w>,
    shell: Shell<'w>,
}

fn read_devices(mut events: MessageReader<WindowEvent>, mut reader: Reader) {
    reader.controls.begin_frame();
    let mut last_scroll = None;
    for event in events.read() {
        match event {
            WindowEvent::MouseMotion(motion) => reader.motion(motion.delta),
            WindowEvent::KeyboardInput(input) => match super::key_names::of_key(input.key_code) {
                Some(key) if input.repeat => reader.repeat(key),
                Some(key) => reader.key(key, input.state.is_pressed()),
                None => {}
            },
            WindowEvent::MouseButtonInput(input) => {
                super::key_names::of_button(input.button)
                    .into_iter()
                    .for_each(|key| reader.key(key, input.state.is_pressed()));
            }
            WindowEvent::MouseWheel(wheel) if !reader.is_echo(&mut last_scroll, wheel.y) => reader.scroll(wheel),
            WindowEvent::WindowCloseRequested(_) => reader.shell.order(Action::Quit),
            WindowEvent::WindowFocused(focus) => reader.focus(focus.focused),
            WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { path_buf, .. }) => {
                reader.shell.order(action_for_dropped(path_buf));
            }
            _ => {}
        }
    }
    if !reader.screen.is_playing() {
        reader.release_keys();
    }
}

impl Reader<'_> {
    fn is_echo<T: PartialEq>(&self, awaited: &mut Option<T>, report: T) -> bool {
        let is_echo = awaited.as_ref() == Some(&report);
        *awaited = (self.echo.0 && !is_echo).then_some(report);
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

    fn viewer_action(&self, key: Key) -> Option<ViewerAction> {
        viewer_action(key).filter(|_| self.screen.is_watching() && self.screen.is_playing())
    }

    /// A held key goes on seeking in the viewer. In the game, a control whose key was down as the menu closed is picked up.
    fn repeat(&mut self, key: Key) {
        if let Some(action) = self.viewer_action(key) {
            if matches!(action, ViewerAction::Seek { .. } | ViewerAction::StepTicks(_)) {
                self.shell.order(Action::Viewer(action));
            }
        } else if self.screen.is_playing()
            && self.shell.config.settings.bind(key).is_some_and(|bind| bind.starts_with('+'))
        {
            self.key(key, true);
        }
    }

    fn key(&mut self, key: Key, pressed: bool) {
        // With no window manager, nothing ever gives the window the focus.
        if pressed && key == Key::LEFT_CLICK && self.screen.is_away() {
            return self.focus(true);
        }
        let was_down = self.devices.down.contains(&key);
        if !pressed {
            if was_down {
                self.devices.down.retain(|&down| down != key);
                self.shell.key(key, false);
            }
        } else if key == Key::ESCAPE {
            self.screen.escape();
        } else if let Some(action) = self.viewer_action(key) {
            self.shell.order(Action::Viewer(action));
        } else if let Awaiting::KeyFor(commands) = self.screen.awaiting.get() {
            self.screen.awaiting.set(Awaiting::Nothing);
            self.shell.edit(Edit::Bind(key, commands.to_owned()));
        } else if !self.screen.is_playing() {
            self.key_in_menu(key);
        } else if self.screen.awaiting.get() == Awaiting::ZoneCorner && key == Key::LEFT_CLICK {
            self.shell.order(Action::MarkZoneCorner);
        } else if !was_down {
            self.devices.down.push(key);
            self.shell.key(key, true);
        }
    }

    /// The keys that open the console, the records and the review also close them.
    fn key_in_menu(&mut self, key: Key) {
        let page = self.screen.page().filter(|_| !self.screen.has_console());
        match (self.shell.config.settings.bind(key), page) {
            _ if self.screen.has_chat() => {}
            (Some("toggleconsole"), _) => self.screen.toggle_console(),
            (Some("sm_records"), Some(Page::Records)) | (Some("sm_review"), Some(Page::Review)) => self.screen.resume(),
            (Some("screenshot" | "jpeg"), Some(_)) => self.shell.order(Action::Screenshot),
            // The review opens by itself, so it must not swallow the key with which the player goes again.
            (Some(commands), Some(Page::Review)) if !commands.starts_with('+') && !key.is_for_pointing() => {
                self.devices.down.push(key);
                self.shell.key(key, true);
            }
            _ => {}
        }
    }

    fn focus(&mut self, focused: bool) {
        self.screen.focus.set(if focused { Focus::ThisWindow } else { Focus::AnotherWindow });
        if !focused {
            self.release_keys();
        }
    }

    fn release_keys(&mut self) {
        while let Some(key) = self.devices.down.pop() {
            self.shell.key(key, false);
        }
    }
}

fn release_controls(mut controls: ResMut<Controls>) {
    controls.release_all();
}

fn action_for_dropped(path: &Path) -> Action {
    let file = path.to_string_lossy().into_owned();
    if crate::runs::has_replay_ending(path) { Action::Watch(Some(file)) } else { Action::Map(file) }
}
