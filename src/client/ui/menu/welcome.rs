//! The first launch's one question, and what a surfer is offered after it.

use super::page_area::PageArea;
use super::setting_rows::cvar_row;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::screen::Page;
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::bold;
use crate::client::ui::widgets::{card, note, primary, section};
use crate::map::LADDER;
use crate::settings::Action;
use crate::source::installed_config;
use bevy::prelude::{In, Res, ResMut, Resource, Result};
use bevy_egui::egui::{RichText, Ui};
use std::path::PathBuf;

#[derive(Resource, Default)]
pub(super) struct Welcome {
    is_a_surfer: bool,
    /// That of a CS:S which Steam has installed.
    found_config: Option<PathBuf>,
    search: Task,
    dialog: Task,
}

pub(super) fn draw(mut page: PageArea, mut shell: Shell, mut welcome: ResMut<Welcome>, tasks: Res<Tasks>) -> Result {
    page.show("Welcome", |ui, screen| {
        if welcome.is_a_surfer {
            offer_config(ui, &mut welcome, &mut shell, &tasks);
            section(ui, "A map");
            card(ui, |ui| {
                note(ui, "The ladder has twelve courses with medals. The list also has the community's maps.");
                ui.horizontal(|ui| {
                    if primary(ui, "Start the ladder").clicked() {
                        shell.order(Action::Map(LADDER[0].to_owned()));
                    }
                    if ui.button("Choose a map").clicked() {
                        screen.open(Page::Maps);
                    }
                });
            });
            return;
        }
        card(ui, |ui| {
            ui.label(RichText::new("Have you surfed before?").font(bold(24.0)));
            ui.horizontal(|ui| {
                // The school is open behind this page.
                if primary(ui, "No, teach me").clicked() {
                    screen.resume();
                }
                if ui.button("Yes, in Counter-Strike").clicked() {
                    welcome.is_a_surfer = true;
                    welcome.search = tasks.start(|_| Ok(installed_config()), take_found_config);
                }
            });
        });
    })
}

fn offer_config(ui: &mut Ui, welcome: &mut Welcome, shell: &mut Shell, tasks: &Tasks) {
    section(ui, "Your keys and mouse");
    card(ui, |ui| {
        note(
            ui,
            "Wishdir takes your binds, sensitivity and crosshair from config.cfg or autoexec.cfg. The file is only read.",
        );
        ui.horizontal(|ui| {
            if let Some(path) = &welcome.found_config
                && primary(ui, "Use my CS:S config").on_hover_text(path.display().to_string()).clicked()
            {
                shell.import(path);
            }
            if ui.button("Choose a config…").clicked() && !welcome.dialog.is_running() {
                let dialog = rfd::FileDialog::new().set_title("Your config").add_filter("Configs", &["cfg"]);
                welcome.dialog = tasks.start(move |_| Ok(dialog.pick_file()), import_picked_file);
            }
        });
        cvar_row(ui, shell, "sensitivity", "Sensitivity, as in CS:S", Some(0.1..=10.0));
    });
}

fn take_found_config(In(path): In<Option<PathBuf>>, mut welcome: ResMut<Welcome>) {
    welcome.found_config = path;
}

fn import_picked_file(In(path): In<Option<PathBuf>>, mut shell: Shell) {
    if let Some(path) = path {
        shell.import(&path);
    }
}
