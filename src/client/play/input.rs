//! Keyboard and mouse, read in the order in which they happened, before the frame's ticks.

use super::controls::Controls;
use super::key_names;
use super::viewer_keys::viewer_action;
use crate::client::platform::window::MouseEcho;
use crate::client::schedule::FrameSet;
use crate::client::screen::{Awaiting, EditorInput, Focus, Page, Screen};
use crate::client::shell::commands::Shell;
use crate::settings::{Action, Control, Edit, Key, ViewerAction};
use bevy::ecs::system::SystemParam;
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowEvent};
use std::path::Path;

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

const LOADING_BINDS: [&str; 5] = ["sm_tele", "sm_loadloc", "sm_tp", "sm_telenext", "sm_teleprev"];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .init_resource::<Devices>()
        .add_message::<WindowEvent>()
        .add_systems(RunFixedMainLoop, read_devices.in_set(FrameSet::Input))
        .add_systems(RunFixedMainLoop, release_controls.in_set(FrameSet::Plan).run_if(in_state(Focus::AnotherWindow)));
}

#[derive(Resource, Default)]
struct Devices {
    motion_echo: EchoFilter<Vec2>,
    /// The keys whose binds have been run and not yet released.
    down: Vec<Key>,
    /// The part of a wheel's notch that has been scrolled and not yet acted on.
    scrolled: f32,
    /// A key of this frame opens the chat or the console. The keys after it are typing, and run no binds.
    is_prompt_opening: bool,
    /// Ctrl is held, so the editor takes the next key.
    is_in_a_shortcut: bool,
}

/// Tells the second of two equal reports from the mouse. See [`MouseEcho`].
#[derive(Default)]
struct EchoFilter<T> {
    /// The last report, until its echo has come.
    awaited: Option<T>,
}

impl<T: PartialEq> EchoFilter<T> {
    fn is_echo(&mut self, report: T, mouse_echoes: bool) -> bool {
        let is_echo = self.awaited.as_ref() == Some(&report);
        self.awaited = if mouse_echoes && !is_echo { Some(report) } else { None };
        is_echo
    }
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
    reader.devices.is_prompt_opening = false;
    let mut wheel_echo = EchoFilter::default();
    for event in events.read() {
        match event {
            WindowEvent::MouseMotion(motion) => reader.motion(motion.delta),
            WindowEvent::KeyboardInput(input) => match key_names::of_key(input.key_code) {
                Some(key) if input.repeat => reader.repeat(key),
                Some(key) => reader.key(key, input.state.is_pressed()),
                None => {}
            },
            WindowEvent::MouseButtonInput(input) => {
                if let Some(key) = key_names::of_button(input.button) {
                    reader.key(key, input.state.is_pressed());
                }
            }
            WindowEvent::MouseWheel(wheel) => reader.scroll(wheel, &mut wheel_echo),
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
    let loads_a_position =
        |key: &Key| reader.shell.config.settings.bind(*key).is_some_and(|bind| LOADING_BINDS.contains(&bind));
    reader.controls.holds_a_load_key = reader.devices.down.iter().any(loads_a_position);
}

impl Reader<'_> {
    fn motion(&mut self, counts: Vec2) {
        let is_echo = self.devices.motion_echo.is_echo(counts, self.echo.0);
        if !is_echo && self.screen.is_steering() && counts.is_finite() {
            self.controls.move_mouse(counts, &self.shell.config);
        }
    }

    /// Each whole notch is a press and a release of the wheel's key.
    fn scroll(&mut self, wheel: &MouseWheel, wheel_echo: &mut EchoFilter<f32>) {
        if wheel_echo.is_echo(wheel.y, self.echo.0) {
            return;
        }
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
        let viewer_has_the_keys = self.screen.is_watching() && self.screen.is_playing();
        if viewer_has_the_keys { viewer_action(key) } else { None }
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
        if key.begins_shortcuts() {
            self.devices.is_in_a_shortcut = pressed;
        }
        if pressed {
            self.press(key);
        } else {
            self.release(key);
        }
    }

    fn press(&mut self, key: Key) {
        if key == Key::LEFT_CLICK && self.screen.is_away() {
            // With no window manager, nothing else ever gives the window the focus.
            self.focus(true);
        } else if self.is_for_the_editor(key) {
            if key == Key::RIGHT_CLICK {
                self.screen.editor_input.set(EditorInput::Looking);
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
        } else if self.controls.holds(Control::Scores) && key == Key::RIGHT_CLICK {
            self.shell.order(Action::OpenOnline);
        } else if self.screen.awaiting.get() == Awaiting::ZoneCorner && key == Key::LEFT_CLICK {
            self.shell.order(Action::MarkZoneCorner);
        } else if !self.devices.down.contains(&key) && !self.devices.is_prompt_opening {
            self.run_bind(key);
        }
    }

    /// The editor leaves the game only Escape, the function keys, and the binds for moving and for the console.
    fn is_for_the_editor(&self, key: Key) -> bool {
        if !self.screen.is_editing() || !self.screen.is_playing() {
            return false;
        }
        let is_typed = self.screen.editor_input.get() == EditorInput::Typing || self.devices.is_in_a_shortcut;
        let is_of_the_mouse = key.is_for_pointing() || key == Key::RIGHT_CLICK;
        let bind = self.shell.config.settings.bind(key).unwrap_or_default();
        let is_the_games = key == Key::ESCAPE || bind.starts_with('+') || matches!(bind, "toggleconsole" | "sm_edit");
        !key.is_a_function_key() && (is_typed || is_of_the_mouse || !is_the_games)
    }

    fn stop_looking(&mut self) {
        if self.screen.editor_input.get() == EditorInput::Looking {
            self.screen.editor_input.set(EditorInput::Pointing);
        }
    }

    fn release(&mut self, key: Key) {
        if key == Key::RIGHT_CLICK {
            self.stop_looking();
        }
        if self.devices.down.contains(&key) {
            self.devices.down.retain(|&down| down != key);
            self.shell.key(key, false);
        }
    }

    fn run_bind(&mut self, key: Key) {
        self.devices.down.push(key);
        self.devices.is_prompt_opening |= self.shell.key(key, true);
    }

    /// The keys that open the console, the records and the review also close them.
    fn key_in_menu(&mut self, key: Key) {
        if self.screen.has_chat() {
            return;
        }
        let page_on_top = if self.screen.has_console() { None } else { self.screen.page() };
        match (self.shell.config.settings.bind(key), page_on_top) {
            (Some("toggleconsole"), _) => self.screen.toggle_console(),
            (Some("sm_records" | "+showscores"), Some(Page::Records)) | (Some("sm_review"), Some(Page::Review)) => {
                self.screen.resume()
            }
            (Some("screenshot" | "jpeg"), Some(_)) => self.shell.order(Action::Screenshot),
            // These pages open by themselves, so they must not swallow the key with which the player goes on.
            (Some(commands), Some(Page::Review | Page::Graduation))
                if !commands.starts_with('+') && !key.is_for_pointing() =>
            {
                self.run_bind(key);
            }
            // Other keys may be typed into its field for the sensitivity.
            (Some(commands), Some(Page::Welcome)) if commands == "sm_maps" || key.is_a_function_key() => {
                self.run_bind(key)
            }
            _ => {}
        }
    }

    fn focus(&mut self, focused: bool) {
        self.screen.focus.set(if focused { Focus::ThisWindow } else { Focus::AnotherWindow });
        if !focused {
            self.devices.is_in_a_shortcut = false;
            self.stop_looking();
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
