//! The part of the Online page about a server that has been joined: who is on it, its ranking, and its maps.

use super::setting_rows::cvar_row;
use crate::board::protocol::{OnlinePlayer, printable};
use crate::client::online::club::Club;
use crate::client::online::connection::Connection;
use crate::client::online::room::Room;
use crate::client::shell::commands::Shell;
use crate::client::ui::phrases::percent;
use crate::client::ui::scoreboard::cells_of;
use crate::client::ui::theme::{ACCENT, DIM, GOLD, TEXT, bold, plain};
use crate::client::ui::widgets::{card, cell, note, row, section, small};
use crate::runs::counted;
use crate::settings::Action;
use bevy_egui::egui::{Label, RichText, TextEdit, Ui, vec2};

const MOST_PLAYERS_LISTED: usize = 200;
const MOST_MAPS_LISTED: usize = 18;

pub(super) fn draw(
    ui: &mut Ui,
    club: &Club,
    room: &Room,
    connection: &Connection,
    shell: &mut Shell,
    map_words: &mut String,
) {
    let own_id = connection.player.identity.id();
    let own = club.online.iter().find(|player| player.visitor.player_id == own_id);
    let open_map = own.and_then(|own| own.visitor.map.as_deref());
    if let Some(share) = club.download_progress() {
        ui.colored_label(GOLD, format!("Fetching the map from the server: {}", percent(share)));
    }
    section(ui, "Online now");
    card(ui, |ui| {
        for player in club.online.iter().take(MOST_PLAYERS_LISTED) {
            player_row(ui, player, player.visitor.player_id == own_id, open_map.unwrap_or_default(), shell);
        }
        ui.add_enabled_ui(room.roster.names().next().is_some(), |ui| {
            ui.horizontal(|ui| {
                for (label, action) in
                    [("Call a race on this map", Action::CallRace), ("Share my saved position", Action::SharePosition)]
                {
                    if small(ui, label).clicked() {
                        shell.order(action);
                    }
                }
            });
        });
    });
    section(ui, "Ranking");
    card(ui, |ui| ranking(ui, club, &own_id));
    section(ui, "The server's maps");
    card(ui, |ui| maps(ui, club, shell, map_words));
    card(ui, |ui| {
        cvar_row(ui, shell, "cl_others", "Show the others", None);
        cvar_row(ui, shell, "cl_race_record", "Race the server's record", None);
    });
}

fn name_cell(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui(vec2(width, 22.0), |ui| {
        ui.set_min_width(width);
        ui.add(Label::new(text).truncate());
    });
}

fn player_row(ui: &mut Ui, player: &OnlinePlayer, is_own: bool, open_map: &str, shell: &mut Shell) {
    let [rank, name, map, best] = cells_of(player);
    ui.horizontal(|ui| {
        cell(ui, 36.0, rank, plain(15.0), DIM);
        name_cell(ui, 220.0, RichText::new(name).font(bold(16.0)).color(if is_own { ACCENT } else { TEXT }));
        name_cell(ui, 220.0, RichText::new(map).color(DIM));
        cell(ui, 84.0, best, bold(16.0), TEXT);
        let Some(map) = player.visitor.map.as_ref().filter(|_| !is_own) else { return };
        if small(ui, "Spectate").clicked() {
            shell.order(Action::Spectate(Some(player.visitor.player.clone())));
        }
        if !map.eq_ignore_ascii_case(open_map) && small(ui, "Join their map").clicked() {
            shell.order(Action::JoinMap(map.clone()));
        }
    });
}

fn ranking(ui: &mut Ui, club: &Club, own_id: &str) {
    if club.top.is_empty() {
        note(ui, "Nobody has points yet. A time on a map's main track, under the default rules, gives some.");
    }
    for ranked in club.top.iter().take(MOST_PLAYERS_LISTED) {
        let colour = if ranked.player_id == own_id { ACCENT } else { TEXT };
        let name = RichText::new(format!("{}.  {}", ranked.rank, printable(&ranked.player))).color(colour);
        row(ui, name, |ui| cell(ui, 140.0, counted(ranked.points, "point"), bold(16.0), colour));
    }
}

fn maps(ui: &mut Ui, club: &Club, shell: &mut Shell, words: &mut String) {
    ui.add(TextEdit::singleline(words).hint_text(format!("Search {}", counted(club.maps.len(), "map"))).margin(6));
    let wanted = words.trim().to_lowercase();
    ui.horizontal_wrapped(|ui| {
        for name in club.maps.iter().filter(|name| name.to_lowercase().contains(&wanted)).take(MOST_MAPS_LISTED) {
            if small(ui, &printable(name)).clicked() {
                shell.order(Action::JoinMap(name.clone()));
            }
        }
    });
}
