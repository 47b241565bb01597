//! Source's name for each key and mouse button. Keys go by their place, so WASD is the same shape on every layout.

use crate::settings::Key;
use bevy::prelude::{KeyCode, MouseButton};

pub(crate) fn of_key(code: KeyCode) -> Option<Key> {
    let own_name = format!("{code:?}");
    let name = match code {
        KeyCode::BracketLeft => "[",
        KeyCode::BracketRight => "]",
        KeyCode::Quote => "'",
        KeyCode::Backquote => "`",
        KeyCode::Comma => ",",
        KeyCode::Period => ".",
        KeyCode::Slash => "/",
        KeyCode::Backslash => "\\",
        KeyCode::Minus => "-",
        KeyCode::Equal => "=",
        KeyCode::Insert => "INS",
        KeyCode::Delete => "DEL",
        KeyCode::PageUp => "PGUP",
        KeyCode::PageDown => "PGDN",
        KeyCode::ShiftLeft => "SHIFT",
        KeyCode::ShiftRight => "RSHIFT",
        KeyCode::ControlLeft => "CTRL",
        KeyCode::ControlRight => "RCTRL",
        KeyCode::AltLeft => "ALT",
        KeyCode::AltRight => "RALT",
        KeyCode::SuperLeft => "LWIN",
        KeyCode::SuperRight => "RWIN",
        KeyCode::ContextMenu => "APP",
        KeyCode::ArrowUp => "UPARROW",
        KeyCode::ArrowDown => "DOWNARROW",
        KeyCode::ArrowLeft => "LEFTARROW",
        KeyCode::ArrowRight => "RIGHTARROW",
        KeyCode::Numpad0 => "KP_INS",
        KeyCode::Numpad1 => "KP_END",
        KeyCode::Numpad2 => "KP_DOWNARROW",
        KeyCode::Numpad3 => "KP_PGDN",
        KeyCode::Numpad4 => "KP_LEFTARROW",
        KeyCode::Numpad5 => "KP_5",
        KeyCode::Numpad6 => "KP_RIGHTARROW",
        KeyCode::Numpad7 => "KP_HOME",
        KeyCode::Numpad8 => "KP_UPARROW",
        KeyCode::Numpad9 => "KP_PGUP",
        KeyCode::NumpadDivide => "KP_SLASH",
        KeyCode::NumpadMultiply => "KP_MULTIPLY",
        KeyCode::NumpadSubtract => "KP_MINUS",
        KeyCode::NumpadAdd => "KP_PLUS",
        KeyCode::NumpadEnter => "KP_ENTER",
        KeyCode::NumpadDecimal => "KP_DEL",
        // Letters, digits, function keys and the likes of `Space` are named alike in both.
        _ => own_name.trim_start_matches("Key").trim_start_matches("Digit"),
    };
    Key::parse(name).ok()
}

pub(crate) fn of_button(button: MouseButton) -> Option<Key> {
    let name = match button {
        MouseButton::Left => "MOUSE1",
        MouseButton::Right => "MOUSE2",
        MouseButton::Middle => "MOUSE3",
        MouseButton::Back => "MOUSE4",
        MouseButton::Forward => "MOUSE5",
        MouseButton::Other(_) => return None,
    };
    Key::parse(name).ok()
}
