//! Choosing a server and a name, and who else is on the map.

use super::page_area::PageArea;
use crate::client::online::connection::Connection;
use crate::client::online::room::{Presence, Room};
use crate::client::online::sending::Sending;
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::{BAD, DIM, GOOD};
use crate::client::ui::widgets::{card, note, primary, row, scrolled, section, small, switch};
use crate::files::limits;
use crate::settings::{Action, Edit, Value};
use bevy::prelude::{Local, Res, Result};
use bevy_egui::egui::{Key, TextEdit, Ui};

const FIELD_WIDTH: f32 = 380.0;

/// The server and the name as they are being typed, and the cvars that they began from.
#[derive(Default)]
pub(super) struct Form {
    typed: [String; 2],
    began_from: [String; 2],
}

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    room: Res<Room>,
    sending: Res<Sending>,
    connection: Option<Res<Connection>>,
    mut form: Local<Form>,
) -> Result {
    let saved = [shell.config.net_server.clone(), shell.config.name.clone()];
    if form.began_from != saved {
        *form = Form { typed: saved.clone(), began_from: saved };
    }
    page.show("Online", |ui, _| {
        note(
            ui,
            "Share boards with friends, and see each other surf. One of you hosts, with the command wishdir serve.",
        );
        scrolled(ui, |ui| {
            card(ui, |ui| form.show(ui, &mut shell));
            let Some(connection) = connection else { return };
            let (colour, text) = match &room.presence {
                Presence::Inside => (GOOD, format!("Online as {}.", connection.player.name)),
                Presence::Outside(cause) => (BAD, format!("Not in the room: {cause}")),
                Presence::Joining | Presence::Offline => (DIM, "Joining…".to_owned()),
            };
            ui.colored_label(colour, text);
            if let Some(cause) = &sending.waiting_because {
                note(ui, format!("Runs wait to be sent: {cause}"));
            }
            if room.presence == Presence::Inside {
                others(ui, &room, &mut shell);
            }
        });
    })
}

impl Form {
    fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ([server, name], mut is_entered) = (&mut self.typed, false);
        let fields = [
            ("Server", TextEdit::singleline(server).hint_text("https://surf.example.org, or 192.168.1.5:27080")),
            ("Your name", TextEdit::singleline(name).char_limit(limits::NAME_CHARACTERS)),
        ];
        for (label, field) in fields {
            row(ui, label, |ui| {
                let field = ui.add(field.desired_width(FIELD_WIDTH).margin(6));
                is_entered |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            });
        }
        let mut set = |cvar, text: &str| shell.edit(Edit::Cvar(cvar, Value::Text(text.trim().to_owned())));
        ui.horizontal(|ui| {
            let is_online = !self.began_from[0].is_empty();
            if ((!is_online || self.typed != self.began_from) && primary(ui, "Join").clicked()) || is_entered {
                set("name", &self.typed[1]);
                set("net_server", &self.typed[0]);
            }
            if is_online && ui.button("Leave").clicked() {
                set("net_server", "");
            }
        });
    }
}

fn others(ui: &mut Ui, room: &Room, shell: &mut Shell) {
    section(ui, "On this map");
    card(ui, |ui| {
        for (_, name) in room.roster.names() {
            row(ui, name, |ui| {
                if small(ui, "Spectate").clicked() {
                    shell.order(Action::Spectate(Some(name.to_owned())));
                }
            });
        }
        if room.roster.names().next().is_none() {
            note(ui, "Nobody else is here.");
        }
    });
    card(ui, |ui| {
        row(ui, "Show the others", |ui| {
            if switch(ui, shell.config.cl_others) {
                shell.edit(Edit::Cvar("cl_others", Value::Number(f32::from(!shell.config.cl_others))));
            }
        })
    });
    let key = shell.config.key_for("messagemode").map(|key| format!("{} opens the chat. ", key.name()));
    note(ui, format!("{}The server's times are under Records.", key.unwrap_or_default()));
}
