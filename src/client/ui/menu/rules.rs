//! The part of the settings page that chooses the rules: a preset, a style, and under "advanced" every movement cvar.

use super::setting_rows::{cvar_row, set_cvar};
use crate::client::shell::commands::Shell;
use crate::client::ui::rule_names::{is_movement_rule, preset_choices, preset_explanation, preset_in_force};
use crate::client::ui::widgets::{card, choice, folded, note, section};
use crate::movement::Style;
use crate::settings::{Edit, all_cvars};
use bevy_egui::egui::Ui;

pub(super) fn preset_and_style(ui: &mut Ui, shell: &mut Shell) {
    section(ui, "Rules");
    card(ui, |ui| {
        let in_force = preset_in_force(&shell.config).map(str::to_owned);
        ui.horizontal_wrapped(|ui| {
            for (name, title) in preset_choices() {
                if choice(ui, title, in_force.as_deref() == Some(name)) {
                    choose_preset(shell, name);
                }
            }
        });
        if let Some(name) = &in_force {
            note(ui, preset_explanation(name));
        }
        ui.horizontal_wrapped(|ui| {
            for style in Style::ALL {
                if choice(ui, style.title(), shell.config.rules.style == style) {
                    set_cvar(shell, "sv_style", style.name());
                }
            }
        });
        let warning = if in_force.is_none() { " Some rules differ from the preset's: see Advanced." } else { "" };
        note(ui, format!("The preset and style are kept, and each has records of its own.{warning}"));
    });
}

/// The player's own values are reset, because they would hide the preset's.
fn choose_preset(shell: &mut Shell, name: &str) {
    for cvar in all_cvars().filter(|cvar| is_movement_rule(cvar)) {
        shell.edit(Edit::Reset(cvar.name));
    }
    set_cvar(shell, "cl_preset", name);
}

pub(super) fn advanced(ui: &mut Ui, shell: &mut Shell) {
    folded(ui, "Advanced", |ui| {
        note(ui, "Single rules last until you quit. Each set of values has records of its own.");
        card(ui, |ui| {
            for cvar in all_cvars().filter(|cvar| cvar.is_rule()) {
                cvar_row(ui, shell, cvar.name, cvar.name, None);
            }
        });
    });
}
