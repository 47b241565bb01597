//! The cvars for view, input, HUD and sound. None of them changes how a run goes.

use super::cvar::Kind::{Real, Text};
use super::cvar::{Cvar, Field, Slot};

macro_rules! preference_cvars {
    ($($name:ident: $type:ty, $kind:expr, $default:literal, $help:literal;)*) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Preferences {
            $(#[doc = $help] pub $name: $type,)*
        }

        pub(super) static PREFERENCE_CVARS: &[Cvar] = &[$(Cvar {
            name: stringify!($name),
            kind: $kind,
            default: $default,
            help: $help,
            slot: Slot::Preference { set: |preferences, value| preferences.$name = Field::from_value(value) },
        }),*];
    };
}

preference_cvars! {
    fov: f32, Real(10.0, 170.0), "90", "Field of view in degrees, measured as CS:S does: horizontal at 4:3";
    sensitivity: f32, Real(0.0001, 1000.0), "3", "Mouse sensitivity, as in CS:S";
    fs_game_folders: String, Text, "", "Game folders and VPKs to search for materials and models, split by semicolons";
}
