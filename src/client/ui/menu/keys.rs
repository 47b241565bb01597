//! The page on which keys are bound.

use super::page_area::PageArea;
use crate::client::screen::{Awaiting, Screen};
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::bold;
use crate::client::ui::widgets::{card, dialog, note, row, scrolled, section};
use crate::settings::{Edit, Key};
use bevy::prelude::Result;
use bevy_egui::egui::{self, RichText, Ui};

/// Each group's title, and the label and commands of each of its rows.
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
            ("In school: show me", "sm_showme"),
            ("In school: half speed", "sm_slower"),
        ],
    ),
    (
        "Menus",
        &[
            ("Console", "toggleconsole"),
            ("Maps", "sm_maps"),
            ("The next map", "sm_next"),
            ("Chat", "messagemode"),
            ("Who is online, or the records", "+showscores"),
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
            ("Edit the map, or ride it", "sm_edit"),
            ("Previous finding", "check_prev"),
            ("Next finding", "check_next"),
        ],
    ),
];

pub(super) fn draw(mut page: PageArea, mut shell: Shell) -> Result {
    page.show("Keys", |ui, screen| {
        note(ui, "Click Add and press a key, a mouse button or the wheel. Click a key to take it away.");
        scrolled(ui, |ui| {
            for (title, rows) in GROUPS {
                section(ui, title);
                card(ui, |ui| {
                    for &(label, commands) in rows {
                        bind_row(ui, &mut shell, screen, label, commands);
                    }
                });
            }
            own_binds(ui, &mut shell);
        });
        if let Awaiting::KeyFor(commands) = screen.awaiting.get()
            && let Some(label) = label_of(commands)
        {
            dialog(ui, "binding", &format!("Press a key for: {label}"), |ui| note(ui, "Escape cancels."));
        }
    })
}

/// Nothing if the page has no row for these commands.
fn label_of(commands: &str) -> Option<&'static str> {
    for (_, rows) in GROUPS {
        for &(label, listed_commands) in rows {
            if listed_commands == commands {
                return Some(label);
            }
        }
    }
    None
}

fn bind_row(ui: &mut Ui, shell: &mut Shell, screen: &mut Screen, label: &str, commands: &'static str) {
    row(ui, label, |ui| {
        if ui.add(egui::Button::new("Add").frame_when_inactive(false)).clicked() {
            screen.awaiting.set(Awaiting::KeyFor(commands));
        }
        let keys: Vec<Key> = shell.config.settings.keys_for(commands).collect();
        // A row is laid out from the right.
        for key in keys.into_iter().rev() {
            key_cap(ui, shell, key);
        }
    });
}

/// Binds from the console or a config, which the list has no line for.
fn own_binds(ui: &mut Ui, shell: &mut Shell) {
    let mut binds = Vec::new();
    for key in Key::all() {
        if let Some(commands) = shell.config.settings.bind(key)
            && label_of(commands).is_none()
        {
            binds.push((key, commands.to_owned()));
        }
    }
    if binds.is_empty() {
        return;
    }
    section(ui, "Your own binds");
    card(ui, |ui| {
        for (key, commands) in binds {
            row(ui, commands, |ui| key_cap(ui, shell, key));
        }
    });
}

/// A button with the key's name, which unbinds it.
fn key_cap(ui: &mut Ui, shell: &mut Shell, key: Key) {
    let cap = egui::Button::new(RichText::new(key.name()).font(bold(14.0))).min_size(egui::vec2(34.0, 26.0));
    if ui.add(cap).clicked() {
        shell.edit(Edit::Bind(key, String::new()));
    }
}
