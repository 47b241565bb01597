//! Hosting a server, or choosing one and a name.

use super::club;
use super::page_area::PageArea;
use crate::client::online::club::Club;
use crate::client::online::connection::Connection;
use crate::client::online::hosting::{Hosting, Neighbours, OwnServer};
use crate::client::online::room::{Presence, Room};
use crate::client::online::sending::Sending;
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::{BAD, DIM, GOOD, bold};
use crate::client::ui::widgets::{card, note, primary, row, scrolled, section, switch};
use crate::files::limits;
use crate::runs::counted;
use crate::settings::{Action, Edit, Reach, Value};
use bevy::prelude::{Local, Res, Result};
use bevy_egui::egui::{Key, RichText, TextEdit, Ui};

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
    /// A part of the name of one of the server's maps.
    map_words: String,
}

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    room: Res<Room>,
    sending: Res<Sending>,
    connection: Option<Res<Connection>>,
    hosting: Res<Hosting>,
    neighbours: Res<Neighbours>,
    lists: Res<Club>,
    mut form: Local<Form>,
) -> Result {
    let saved = Login { server: shell.config.net_server.clone(), name: shell.config.name.clone() };
    if form.saved != saved {
        *form = Form { typed: saved.clone(), saved, map_words: String::new() };
    }
    page.show("Online", |ui, _| {
        scrolled(ui, |ui| {
            if let Some(server) = &hosting.server {
                card(ui, |ui| own_server(ui, server, &mut shell));
            }
            match &connection {
                Some(connection) if room.presence == Presence::Inside => {
                    status(ui, connection, &room, &sending);
                    club::draw(ui, &lists, &room, connection, &mut shell, &mut form.map_words);
                    section(ui, "This server");
                }
                Some(connection) => status(ui, connection, &room, &sending),
                None => note(
                    ui,
                    "Share boards with friends, and see each other surf. One of you hosts, and the others join.",
                ),
            }
            card(ui, |ui| form.show(ui, &hosting, &mut shell));
            if connection.is_none() {
                found_servers(ui, &neighbours, &form, &mut shell);
            }
        });
    })
}

fn own_server(ui: &mut Ui, server: &OwnServer, shell: &mut Shell) {
    let title = RichText::new(format!("You host at {}", server.address)).font(bold(20.0));
    row(ui, title, |ui| {
        if ui.button("Stop hosting").clicked() {
            shell.order(Action::StopHosting);
        }
        if ui.button("Copy the address").clicked() {
            ui.ctx().copy_text(server.address.to_string());
        }
        match server.reach {
            Reach::ThisMachine if primary(ui, "Let my network in").clicked() => {
                shell.order(Action::Host(Reach::Network))
            }
            Reach::Network if ui.button("Only this machine").clicked() => shell.order(Action::Host(Reach::ThisMachine)),
            _ => {}
        }
    });
    note(
        ui,
        match server.reach {
            Reach::ThisMachine => {
                "Only this machine can reach it. Whoever you let in can join, and download your installed maps."
            }
            Reach::Network => {
                "Anyone on your network can find it, join, and download your installed maps. \
            So can the internet, if your router passes this port on."
            }
        },
    );
    let label =
        format!("Players may add maps from the library's hosts, up to {} GiB in all", limits::HOSTED_LIBRARY_MIB >> 10);
    row(ui, label, |ui| {
        let is_allowed = shell.config.net_host_library;
        if switch(ui, is_allowed) {
            shell.edit(Edit::Cvar("net_host_library", Value::Number(f32::from(!is_allowed))));
            shell.order(Action::Host(server.reach));
        }
    });
}

fn found_servers(ui: &mut Ui, neighbours: &Neighbours, form: &Form, shell: &mut Shell) {
    section(ui, "On your network");
    card(ui, |ui| {
        for server in neighbours.found.iter().flatten() {
            let label = format!(
                "{}'s server at {}, with {}",
                server.beacon.name,
                server.address,
                counted(server.beacon.online, "player")
            );
            row(ui, label, |ui| {
                if primary(ui, "Join this one").clicked() {
                    set_text(shell, "name", &form.typed.name);
                    set_text(shell, "net_server", &server.address.to_string());
                }
            });
        }
        ui.horizontal(|ui| {
            if ui.button("Look for servers").clicked() {
                shell.order(Action::LookForServers);
            }
            if neighbours.looking.is_running() {
                ui.weak("Looking…");
            } else if neighbours.found.as_ref().is_some_and(Vec::is_empty) {
                ui.weak("None answered. The host must let the network in, and so must their firewall.");
            }
        });
    });
}

impl Form {
    fn show(&mut self, ui: &mut Ui, hosting: &Hosting, shell: &mut Shell) {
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
                // The address of the player's own server is not to be saved.
                if self.typed.server != self.saved.server {
                    set_text(shell, "net_server", &self.typed.server);
                }
            }
            if is_online && ui.button("Leave").clicked() {
                set_text(shell, "net_server", "");
            }
            if hosting.server.is_none() && !hosting.is_changing() && ui.button("Host a server").clicked() {
                set_text(shell, "name", &self.typed.name);
                shell.order(Action::Host(Reach::ThisMachine));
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
        Presence::Outside(cause) => (BAD, format!("Offline: {cause}")),
        Presence::Joining | Presence::Offline => (DIM, "Joining…".to_owned()),
    };
    ui.colored_label(colour, text);
    if let Some(cause) = &sending.waiting_because {
        note(ui, format!("Runs wait to be sent: {cause}"));
    }
}
