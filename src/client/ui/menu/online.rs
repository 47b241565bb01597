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

#[derive(Clone, Default, PartialEq)]
struct Login {
    server: String,
    name: String,
}

#[derive(Default)]
pub(super) struct Form {
    typed: Login,
    /// What the cvars hold. When they change, so does the text in the fields.
    saved: Login,
}

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    room: Res<Room>,
    sending: Res<Sending>,
    connection: Option<Res<Connection>>,
    mut form: Local<Form>,
) -> Result {
    let saved = Login { server: shell.config.net_server.clone(), name: shell.config.name.clone() };
    if form.saved != saved {
        *form = Form { typed: saved.clone(), saved };
    }
    page.show("Online", |ui, _| {
        note(
            ui,
            "Share boards with friends, and see each other surf. One of you hosts, with the command wishdir serve.",
        );
        scrolled(ui, |ui| {
            card(ui, |ui| form.show(ui, &mut shell));
            let Some(connection) = connection else { return };
            status(ui, &connection, &room, &sending);
            if room.presence == Presence::Inside {
                other_players(ui, &room, &mut shell);
            }
        });
    })
}

impl Form {
    fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let hint = "https://surf.example.org, or 192.168.1.5:27080";
        let server_field = TextEdit::singleline(&mut self.typed.server).hint_text(hint);
        let name_field = TextEdit::singleline(&mut self.typed.name).char_limit(limits::NAME_CHARACTERS);
        let is_server_entered = field_row(ui, "Server", server_field);
        let is_name_entered = field_row(ui, "Your name", name_field);
        ui.horizontal(|ui| {
            let is_online = !self.saved.server.is_empty();
            let offers_join = !is_online || self.typed != self.saved;
            let is_join_clicked = offers_join && primary(ui, "Join").clicked();
            if is_join_clicked || is_server_entered || is_name_entered {
                set_text(shell, "name", &self.typed.name);
                set_text(shell, "net_server", &self.typed.server);
            }
            if is_online && ui.button("Leave").clicked() {
                set_text(shell, "net_server", "");
            }
        });
    }
}

/// Gives whether Enter was pressed in the field.
fn field_row(ui: &mut Ui, label: &str, field: TextEdit) -> bool {
    let mut is_entered = false;
    row(ui, label, |ui| {
        let response = ui.add(field.desired_width(FIELD_WIDTH).margin(6));
        is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    });
    is_entered
}

fn set_text(shell: &mut Shell, cvar: &'static str, text: &str) {
    shell.edit(Edit::Cvar(cvar, Value::Text(text.trim().to_owned())));
}

fn status(ui: &mut Ui, connection: &Connection, room: &Room, sending: &Sending) {
    let (colour, text) = match &room.presence {
        Presence::Inside => (GOOD, format!("Online as {}.", connection.player.name)),
        Presence::Outside(cause) => (BAD, format!("Not in the room: {cause}")),
        Presence::Joining | Presence::Offline => (DIM, "Joining…".to_owned()),
    };
    ui.colored_label(colour, text);
    if let Some(cause) = &sending.waiting_because {
        note(ui, format!("Runs wait to be sent: {cause}"));
    }
}

fn other_players(ui: &mut Ui, room: &Room, shell: &mut Shell) {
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
            let are_shown = shell.config.cl_others;
            if switch(ui, are_shown) {
                shell.edit(Edit::Cvar("cl_others", Value::Number(f32::from(!are_shown))));
            }
        })
    });
    let chat_help = shell.config.key_for("messagemode").map(|key| format!("{} opens the chat. ", key.name()));
    note(ui, format!("{}The server's times are under Records.", chat_help.unwrap_or_default()));
}
