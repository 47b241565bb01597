//! Keys and mouse buttons, by the names that Source gives them.

use crate::files::{Error, Result, suggestion};
use std::fmt;

const NAMES: &str = "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 [ ] SEMICOLON ' ` , . / \\ - = \
    SPACE ENTER TAB BACKSPACE ESCAPE CAPSLOCK NUMLOCK SCROLLLOCK PAUSE INS DEL HOME END PGUP PGDN \
    SHIFT RSHIFT CTRL RCTRL ALT RALT LWIN RWIN APP UPARROW DOWNARROW LEFTARROW RIGHTARROW \
    KP_INS KP_END KP_DOWNARROW KP_PGDN KP_LEFTARROW KP_5 KP_RIGHTARROW KP_HOME KP_UPARROW KP_PGUP \
    KP_SLASH KP_MULTIPLY KP_MINUS KP_PLUS KP_ENTER KP_DEL MOUSE1 MOUSE2 MOUSE3 MOUSE4 MOUSE5 MWHEELUP MWHEELDOWN";

/// How Source's names for gamepad buttons begin. Saved configs are full of them.
const GAMEPAD_PREFIXES: [&str; 8] = ["JOY", "AUX", "POV_", "X AXIS", "Y AXIS", "Z AXIS", "R AXIS", "U AXIS"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(&'static str);

impl Key {
    pub const ESCAPE: Self = Self("ESCAPE");
    pub const BACKQUOTE: Self = Self("`");
    pub const LEFT_CLICK: Self = Self("MOUSE1");
    pub const RIGHT_CLICK: Self = Self("MOUSE2");
    pub const WHEEL_UP: Self = Self("MWHEELUP");
    pub const WHEEL_DOWN: Self = Self("MWHEELDOWN");

    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.split_whitespace().map(Self)
    }

    /// Finds a key by name, in any letter case.
    pub fn parse(name: &str) -> Result<Self> {
        let name = match name {
            ";" => "SEMICOLON",
            "~" => "`",
            name => name,
        };
        Self::all().find(|key| key.0.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("unknown key `{name}`")).hint(suggestion(name, Self::all().map(Self::name)))
        })
    }

    pub(super) fn names_a_gamepad_button(name: &str) -> bool {
        let name = name.to_ascii_uppercase();
        GAMEPAD_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    }

    /// Whether menus take it for clicking or scrolling.
    pub fn is_for_pointing(self) -> bool {
        matches!(self, Self::LEFT_CLICK | Self::WHEEL_UP | Self::WHEEL_DOWN)
    }

    /// Ctrl, or a Mac's Command.
    pub fn begins_shortcuts(self) -> bool {
        matches!(self.0, "CTRL" | "RCTRL" | "LWIN" | "RWIN")
    }

    pub fn is_a_function_key(self) -> bool {
        self.0.strip_prefix('F').is_some_and(|number| !number.is_empty())
    }

    pub fn name(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
