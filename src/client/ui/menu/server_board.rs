//! The part of the Records page that shows the server's board.

use crate::board::protocol::{BoardPage, Entry, edition_of};
use crate::client::online::connection::Connection;
use crate::client::online::sending::queue_run;
use crate::client::online::standings::{OpenBoardRun, RunUse, Standings};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::ui::theme::{ACCENT, DIM, GOLD, TEXT, bold, plain};
use crate::client::ui::widgets::{card, cell, note, row, section, small};
use crate::client::words::{ago, clock_text, difference};
use crate::runs::{Course, Replay};
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, Res, ResMut};
use bevy_egui::egui::{Align, Label, Layout, RichText, Ui};

const COLUMN: f32 = 96.0;

#[derive(SystemParam)]
pub(super) struct ServerBoard<'w, 's> {
    commands: Commands<'w, 's>,
    connection: Option<Res<'w, Connection>>,
    standings: ResMut<'w, Standings>,
    folder: Res<'w, DataFolder>,
    saver: Res<'w, Saver>,
}

impl ServerBoard<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, records: &Records) {
        let Some(connection) = self.connection.as_deref().cloned() else { return };
        section(ui, "On the server");
        card(ui, |ui| {
            self.courses(ui, session);
            match self.standings.page.clone() {
                Some(Ok(page)) => self.places(ui, &page, &connection, session, records),
                Some(Err(error)) => note(ui, format!("No board: {}", error.in_one_line())),
                None => note(ui, "Asking the server…"),
            }
            if self.standings.is_downloading() {
                note(ui, "Fetching the run…");
            }
        });
    }

    fn courses(&mut self, ui: &mut Ui, session: &Session) {
        let courses = Course::all_of(session.level());
        let shown = self.standings.course.unwrap_or(Course { track: session.course().track, stage: None });
        if courses.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for course in courses {
                    if ui.selectable_label(course == shown, RichText::new(course.title()).size(14.0)).clicked() {
                        self.standings.course = Some(course);
                    }
                }
            });
        }
    }

    fn places(&mut self, ui: &mut Ui, page: &BoardPage, connection: &Connection, session: &Session, records: &Records) {
        let id = connection.player.identity.id();
        let own = page.around.iter().find(|entry| entry.player_id == id);
        let best = records.store.best(session.attempt.key(), page.board.course);
        let best = best.and_then(|best| Some((best.outcome().seconds, best.replay.clone()?)));
        let summary = match (own, page.board.players) {
            (Some(own), players) => format!("You are in place {} of {players}.", own.rank),
            (None, 0) => "Nobody has set a time here yet.".to_owned(),
            (None, players) => format!("You are not among the {players} on this board yet."),
        };
        let is_same_map = page.edition == edition_of(session.attempt.key());
        row(ui, summary, |ui| {
            // One that was set before this server was chosen.
            let unsent = best.clone().filter(|(seconds, _)| is_same_map && own.is_none_or(|own| *seconds < own.time));
            if let Some((seconds, path)) = unsent
                && small(ui, &format!("Send your {}", clock_text(seconds))).clicked()
            {
                queue_run(move || Replay::load(&path), connection, &self.folder, &self.saver);
            }
        });
        if !is_same_map {
            note(
                ui,
                "The server has another version of this map or the game. A run counts there only if it holds on theirs.",
            );
        }
        let mut last_rank = 0;
        let below_the_top = page.around.iter().filter(|entry| entry.rank > page.runs.len() as u64);
        for entry in page.runs.iter().chain(below_the_top) {
            if std::mem::replace(&mut last_rank, entry.rank).saturating_add(1) < entry.rank {
                ui.separator();
            }
            let record = page.runs.first().map_or(entry.time, |first| first.time);
            if let Some(purpose) = place(ui, entry, record, entry.player_id == id, best.is_some()) {
                self.commands.trigger(OpenBoardRun { entry: entry.clone(), purpose });
            }
        }
    }
}

/// One line of the board. Gives what the player clicked.
fn place(ui: &mut Ui, entry: &Entry, record: f64, is_own: bool, has_best: bool) -> Option<RunUse> {
    let name = RichText::new(format!("{}.  {}", entry.rank, entry.player));
    let name = Label::new(name.font(bold(16.0)).color(if is_own { ACCENT } else { TEXT })).truncate();
    let mut clicked = None;
    row(ui, "", |ui| {
        for (label, purpose) in [("Compare", RunUse::Compare), ("Race", RunUse::Race), ("Watch", RunUse::Watch)] {
            if ui.add_enabled_ui(has_best || purpose != RunUse::Compare, |ui| small(ui, label)).inner.clicked() {
                clicked = Some(purpose);
            }
        }
        cell(ui, COLUMN, ago(entry.date), plain(15.0), DIM);
        let behind = if entry.rank > 1 { difference(entry.time - record, 3) } else { String::new() };
        cell(ui, COLUMN, behind, plain(15.0), DIM);
        cell(ui, COLUMN, clock_text(entry.time), bold(17.0), if entry.rank == 1 { GOLD } else { TEXT });
        // It goes last, to be cut to the room that is left.
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
    });
    clicked
}
