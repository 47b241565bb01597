//! The page on which keys are bound.

use super::page_area::PageArea;
use crate::client::screen::{Awaiting, Screen};
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::{TEXT, bold};
use crate::client::ui::widgets::{card, note, row, scrolled, section};
use crate::settings::{Edit, Key};
use bevy::prelude::Result;
use bevy_egui::egui::{self, RichText, Ui};

const GROUPS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Moving",
        &[
            ("Forward", "+forward"),
            ("Back", "+back"),
            ("Strafe left", "+moveleft"),
            ("Strafe right", "+moveright"),
            ("Jump", "+jump"),
            ("Duck", "+duck"),
            ("Walk", "+speed"),
            ("Use", "+use"),
            ("Turn left", "+left"),
            ("Turn right", "+right"),
        ],
    ),
    (
        "Timer and practice",
        &[
            ("Restart", "sm_restart"),
            ("Back to the stage's start", "sm_back"),
            ("Ghost on or off", "sm_ghost"),
            ("Race the bot", "sm_bot"),
            ("Repeat the stage", "sm_repeat"),
            ("Save position", "sm_saveloc"),
            ("Load position", "sm_tele"),
            ("Previous position", "sm_teleprev"),
            ("Next position", "sm_telenext"),
            ("Rewind", "sm_rewind"),
            ("Slow motion", "toggle host_timescale 1 0.5 0.25"),
            ("Noclip", "noclip"),
        ],
    ),
    (
        "Menus",
        &[
            ("Console", "toggleconsole"),
            ("Maps", "sm_maps"),
            ("Chat", "messagemode"),
            ("Records", "sm_records"),
            ("Last run", "sm_review"),
            ("Screenshot", "screenshot"),
            ("Full screen", "toggle mat_fullscreen"),
        ],
    ),
    (
        "Mapping and tuning",
        &[
            ("Debug view", "toggle debug_view"),
            ("Third person", "toggle debug_thirdperson"),
            ("Frame times", "toggle cl_showfps"),
            ("Pause", "pause"),
            ("One tick", "tick"),
            ("Previous finding", "check_prev"),
            ("Next finding", "check_next"),
        ],
    ),
];

pub(super) fn draw(mut page: PageArea, mut shell: Shell) -> Result {
    page.show("Keys", |ui, screen| {
        note(ui, "Click Add and press a key, a mouse button or the wheel. Click a key to take it away.");
        scrolled(ui, |ui| {
            for (title, actions) in GROUPS {
                section(ui, title);
                card(ui, |ui| actions.iter().for_each(|&action| action_row(ui, &mut shell, screen, action)));
            }
            own_binds(ui, &mut shell);
        });
        if let Some((label, _)) = listed().find(|(_, commands)| screen.awaiting.get() == Awaiting::KeyFor(commands)) {
            egui::Modal::new("binding".into()).frame(egui::Frame::popup(ui.style()).inner_margin(28)).show(
                ui.ctx(),
                |ui| {
                    ui.label(RichText::new(format!("Press a key for: {label}")).font(bold(22.0)).color(TEXT));
                    note(ui, "Escape cancels.");
                },
            );
        }
    })
}

fn listed() -> impl Iterator<Item = (&'static str, &'static str)> {
    GROUPS.into_iter().flat_map(|(_, actions)| actions).copied()
}

fn action_row(ui: &mut Ui, shell: &mut Shell, screen: &mut Screen, (label, commands): (&str, &'static str)) {
    row(ui, label, |ui| {
        if ui.add(egui::Button::new("Add").frame_when_inactive(false)).clicked() {
            screen.awaiting.set(Awaiting::KeyFor(commands));
        }
        let keys: Vec<_> = shell.config.settings.keys_for(commands).collect();
        keys.into_iter().rev().for_each(|key| key_cap(ui, shell, key));
    });
}

/// Binds from the console or a config, which the list has no line for.
fn own_binds(ui: &mut Ui, shell: &mut Shell) {
    let binds = Key::all().filter_map(|key| Some((key, shell.config.settings.bind(key)?.to_owned())));
    let own: Vec<_> = binds.filter(|(_, commands)| listed().all(|(_, known)| known != commands)).collect();
    if !own.is_empty() {
        section(ui, "Your own binds");
        card(ui, |ui| {
            own.into_iter().for_each(|(key, commands)| drop(row(ui, commands, |ui| key_cap(ui, shell, key))))
        });
    }
}

fn key_cap(ui: &mut Ui, shell: &mut Shell, key: Key) {
    if ui.add(egui::Button::new(RichText::new(key.name()).font(bold(14.0))).min_size([34.0, 26.0].into())).clicked() {
        shell.edit(Edit::Bind(key, String::new()));
    }
}
