//! Runs console commands, whether typed, bound to a key or chosen in a menu.

use super::config::Config;
use super::notices::{LineKind, Notices};
use crate::settings::{Action, Edit, Effects, Key, Layer};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::time::Instant;

/// An action that a key, the console or a menu asked for. `orders.rs` gives it to its handler.
#[derive(Message)]
pub struct Order(pub Action);

/// The one way to run commands and change settings.
#[derive(SystemParam)]
pub struct Shell<'w> {
    pub(crate) config: ResMut<'w, Config>,
    pub(crate) notices: ResMut<'w, Notices>,
    orders: MessageWriter<'w, Order>,
}

impl Shell<'_> {
    /// Runs a line as if typed. Its changes to preferences, binds and aliases are kept between runs, as in Source.
    pub fn type_line(&mut self, line: &str) {
        let effects = self.config.settings.run_line(line);
        effects.edits.iter().filter(|edit| edit.is_kept()).for_each(|edit| self.keep(edit));
        self.carry_out(effects);
    }

    pub(crate) fn key(&mut self, key: Key, pressed: bool) {
        let effects = self.config.bypass_change_detection().settings.run_key(key, pressed);
        for edit in &effects.edits {
            if let Edit::Cvar(name, value) = edit {
                self.notices.flash(format!("{name} {value}"));
            }
        }
        self.carry_out(effects);
    }

    pub(crate) fn order(&mut self, action: Action) {
        self.orders.write(Order(action));
    }

    /// Makes a change from a menu.
    pub(crate) fn edit(&mut self, edit: Edit) {
        if edit.is_kept() {
            self.keep(&edit);
        } else {
            self.config.settings.apply(Layer::Console, &edit);
        }
        self.config.refresh();
    }

    fn keep(&mut self, edit: &Edit) {
        let notice = self.config.settings.keep(edit);
        if let Some(notice) = notice.filter(|notice| self.notices.toasts.iter().all(|toast| toast.text != *notice)) {
            self.notices.show(notice);
        }
        self.config.unsaved.push(edit.clone());
        self.config.last_edit = Instant::now();
    }

    fn carry_out(&mut self, effects: Effects) {
        if effects.edits.iter().any(|edit| matches!(edit, Edit::Cvar(..) | Edit::Reset(_))) {
            self.config.refresh();
        }
        for line in effects.output.iter().chain(&effects.skipped_notice(&self.config.settings)) {
            self.notices.print(LineKind::Plain, line);
        }
        effects.errors.iter().for_each(|error| self.notices.error(error));
        self.orders.write_batch(effects.actions.into_iter().map(Order));
    }
}
