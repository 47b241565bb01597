//! Runs console commands, whether typed, bound to a key or chosen in a menu.

use super::config::Config;
use super::notices::{LineKind, Notices};
use crate::files::{Error, limits};
use crate::settings::{Action, Edit, Effects, Key, Layer, Waiting};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::path::Path;
use std::time::Instant;

/// An action that a key, the console or a menu asked for. `orders.rs` gives it to its handler.
#[derive(Message)]
pub struct Order(pub Action);

/// The commands that are to run once their `wait` is over, in the order in which they began.
#[derive(Resource, Default)]
pub(crate) struct Waits(Vec<Waiting>);

impl Waits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The one way to run commands and change settings.
#[derive(SystemParam)]
pub struct Shell<'w> {
    pub(crate) config: ResMut<'w, Config>,
    pub(crate) notices: ResMut<'w, Notices>,
    orders: MessageWriter<'w, Order>,
    waits: ResMut<'w, Waits>,
}

impl Shell<'_> {
    /// Runs a line as if typed. Its changes to preferences, binds and aliases are kept between runs, as in Source.
    pub fn type_line(&mut self, line: &str) {
        let effects = self.config.settings.run_line(line);
        self.keep_and_carry_out(effects);
    }

    /// Takes over a player's config from CS:S.
    pub fn import(&mut self, config: &Path) {
        let mut effects = self.config.settings.import(config);
        // It is read for its settings. A `quit` or a `map` in it was meant for the other game.
        effects.actions.clear();
        effects.waiting = None;
        if effects.errors.is_empty() {
            self.notices.show(format!("Imported {}", config.display()));
        }
        self.keep_and_carry_out(effects);
    }

    fn keep_and_carry_out(&mut self, effects: Effects) {
        for edit in &effects.edits {
            if edit.is_kept() {
                self.keep(edit);
            }
        }
        self.carry_out(effects);
    }

    /// Runs the bind of a key that has been pressed or released. Gives whether it opens the chat or the console.
    pub(crate) fn key(&mut self, key: Key, pressed: bool) -> bool {
        let effects = self.config.bypass_change_detection().settings.run_key(key, pressed);
        for edit in &effects.edits {
            if let Edit::Cvar(name, value) = edit {
                self.notices.flash(format!("{name} {value}"));
                // A style is a lasting choice. Any other cvar that a key sets holds only until the game ends.
                if *name == "sv_style" {
                    self.keep(edit);
                }
            }
        }
        let opens_a_prompt =
            effects.actions.iter().any(|action| matches!(action, Action::OpenChat | Action::ToggleConsole));
        self.carry_out(effects);
        opens_a_prompt
    }

    /// Counts a tick off each `wait`, and runs what follows those that are over.
    pub(crate) fn count_down_waits(&mut self) {
        for mut waiting in std::mem::take(&mut self.waits.0) {
            waiting.ticks -= 1;
            if waiting.ticks > 0 {
                self.waits.0.push(waiting);
                continue;
            }
            let mut effects = self.config.bypass_change_detection().settings.resume(waiting);
            // A loop would name the same skipped commands on every tick.
            effects.skipped.clear();
            effects.missing_aim_settings.clear();
            self.carry_out(effects);
        }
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

    /// Applies an edit, and has it saved in the player's file.
    fn keep(&mut self, edit: &Edit) {
        if let Some(notice) = self.config.settings.keep(edit)
            && !self.notices.is_showing(&notice)
        {
            self.notices.show(notice);
        }
        self.config.unsaved.push(edit.clone());
        self.config.last_edit = Instant::now();
    }

    fn carry_out(&mut self, effects: Effects) {
        if effects.edits.iter().any(|edit| matches!(edit, Edit::Cvar(..) | Edit::Reset(_))) {
            self.config.refresh();
        }
        for line in &effects.output {
            self.notices.print(LineKind::Plain, line);
        }
        if let Some(notice) = effects.skipped_notice(&self.config.settings) {
            self.notices.print(LineKind::Plain, &notice);
        }
        if let Some(notice) = effects.aim_notice() {
            self.notices.explain(notice);
        }
        for error in &effects.errors {
            self.notices.error(error);
        }
        if let Some(waiting) = effects.waiting {
            self.begin_wait(waiting);
        }
        self.orders.write_batch(effects.actions.into_iter().map(Order));
    }

    fn begin_wait(&mut self, waiting: Waiting) {
        if self.waits.0.len() < limits::WAITING_SCRIPTS {
            self.waits.0.push(waiting);
        } else {
            let message = format!("more than {} commands are in a `wait` at once", limits::WAITING_SCRIPTS);
            self.notices.error(&Error::new(message));
        }
    }
}
