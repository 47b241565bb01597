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
use std::path::PathBuf;

const COLUMN_WIDTH: f32 = 96.0;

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
            self.course_tabs(ui, session);
            match self.standings.page.clone() {
                Some(Ok(page)) => self.board(ui, &page, &connection, session, records),
                Some(Err(error)) => note(ui, format!("No board: {}", error.in_one_line())),
                None => note(ui, "Asking the server…"),
            }
            if self.standings.is_downloading() {
                note(ui, "Fetching the run…");
            }
        });
    }

    fn course_tabs(&mut self, ui: &mut Ui, session: &Session) {
        let courses = Course::all_of(session.level());
        if courses.len() <= 1 {
            return;
        }
        let shown = self.standings.course.unwrap_or(Course { track: session.course().track, stage: None });
        ui.horizontal_wrapped(|ui| {
            for course in courses {
                if ui.selectable_label(course == shown, RichText::new(course.title()).size(14.0)).clicked() {
                    self.standings.course = Some(course);
                }
            }
        });
    }

    fn board(&mut self, ui: &mut Ui, page: &BoardPage, connection: &Connection, session: &Session, records: &Records) {
        let own_id = connection.player.identity.id();
        let own_entry = page.around.iter().find(|entry| entry.player_id == own_id);
        let best = LocalBest::of(page.board.course, session, records);
        let is_same_edition = page.edition == edition_of(session.attempt.key());
        row(ui, own_standing(own_entry, page.board.players), |ui| {
            let Some(best) = &best else { return };
            // A best that the board lacks was set before this server was chosen.
            let is_unsent = own_entry.is_none_or(|entry| best.seconds < entry.time);
            if is_same_edition && is_unsent && small(ui, &format!("Send your {}", clock_text(best.seconds))).clicked() {
                let path = best.replay.clone();
                queue_run(move || Replay::load(&path), connection, &self.folder, &self.saver);
            }
        });
        if !is_same_edition {
            note(
                ui,
                "The server has another version of this map or the game. A run counts there only if it holds on theirs.",
            );
        }
        // The top of the board, and then the entries around the player's own.
        let below_the_top = page.around.iter().filter(|entry| entry.rank > page.runs.len() as u64);
        let mut previous_rank = 0_u64;
        for entry in page.runs.iter().chain(below_the_top) {
            let skips_ranks = entry.rank > previous_rank.saturating_add(1);
            if skips_ranks {
                ui.separator();
            }
            previous_rank = entry.rank;
            let fastest = page.runs.first().map_or(entry.time, |first| first.time);
            if let Some(purpose) = entry_row(ui, entry, fastest, entry.player_id == own_id, best.is_some()) {
                self.commands.trigger(OpenBoardRun { entry: entry.clone(), purpose });
            }
        }
    }
}

/// The player's best on this machine.
struct LocalBest {
    seconds: f64,
    replay: PathBuf,
}

impl LocalBest {
    /// Nothing if it has no replay, because then it can be neither sent nor compared.
    fn of(course: Course, session: &Session, records: &Records) -> Option<Self> {
        let record = records.store.best(session.attempt.key(), course)?;
        Some(Self { seconds: record.outcome().seconds, replay: record.replay.clone()? })
    }
}

fn own_standing(own_entry: Option<&Entry>, players: u64) -> String {
    match own_entry {
        Some(entry) => format!("You are in place {} of {players}.", entry.rank),
        None if players == 0 => "Nobody has set a time here yet.".to_owned(),
        None => format!("You are not among the {players} on this board yet."),
    }
}

/// One line of the board. Gives what the player clicked.
fn entry_row(ui: &mut Ui, entry: &Entry, fastest: f64, is_own: bool, can_compare: bool) -> Option<RunUse> {
    let name_colour = if is_own { ACCENT } else { TEXT };
    let name = RichText::new(format!("{}.  {}", entry.rank, entry.player)).font(bold(16.0)).color(name_colour);
    let mut clicked = None;
    row(ui, "", |ui| {
        for (label, purpose) in [("Compare", RunUse::Compare), ("Race", RunUse::Race), ("Watch", RunUse::Watch)] {
            let is_enabled = can_compare || purpose != RunUse::Compare;
            let button = ui.add_enabled_ui(is_enabled, |ui| small(ui, label)).inner;
            if button.clicked() {
                clicked = Some(purpose);
            }
        }
        cell(ui, COLUMN_WIDTH, ago(entry.date), plain(15.0), DIM);
        let behind = if entry.rank > 1 { difference(entry.time - fastest, 3) } else { String::new() };
        cell(ui, COLUMN_WIDTH, behind, plain(15.0), DIM);
        cell(ui, COLUMN_WIDTH, clock_text(entry.time), bold(17.0), if entry.rank == 1 { GOLD } else { TEXT });
        // The name goes last, to be cut to the width that is left.
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(name).truncate()));
    });
    clicked
}
