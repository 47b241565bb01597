//! The settings in force.

use crate::movement::Buttons;
use crate::settings::{Edit, Key, Layer, Preferences, Rules, Settings};
use bevy::prelude::*;
use std::time::Instant;

/// The settings, with the preferences and rules that follow from them. It dereferences to the preferences.
#[derive(Resource, Deref)]
pub struct Config {
    #[deref]
    preferences: Preferences,
    pub(crate) rules: Rules,
    pub(crate) settings: Settings,
    /// Edits that are to be kept between runs, and are not yet in the player's file.
    pub(crate) unsaved: Vec<Edit>,
    pub(crate) last_edit: Instant,
}

impl Config {
    pub(crate) fn new(settings: Settings) -> Self {
        let preferences = settings.preferences();
        let rules = settings.rules();
        Self { preferences, rules, settings, unsaved: Vec::new(), last_edit: Instant::now() }
    }

    /// Takes one layer from settings that were read on another thread. Gives a notice for each overridden value.
    pub(crate) fn adopt(&mut self, layer: Layer, from: &Settings) -> Vec<String> {
        let overridden = self.settings.adopt(layer, from);
        self.refresh();
        overridden
    }

    /// As the console would set it, but never saved.
    pub(crate) fn set_until_quitting(&mut self, edit: &Edit) {
        self.settings.apply(Layer::Console, edit);
        self.refresh();
    }

    pub(super) fn refresh(&mut self) {
        self.preferences = self.settings.preferences();
        self.rules = self.settings.rules();
    }

    /// The player's own key for running forward or for a strafe, or else its command.
    pub(crate) fn key_name(&self, button: Buttons) -> String {
        let command = match button {
            Buttons::LEFT => "+moveleft",
            Buttons::RIGHT => "+moveright",
            _ => "+forward",
        };
        self.key_for(command).map_or(command, Key::name).to_owned()
    }

    /// The first key that runs exactly `commands`.
    pub(crate) fn key_for(&self, commands: &str) -> Option<Key> {
        self.settings.keys_for(commands).next()
    }
}
