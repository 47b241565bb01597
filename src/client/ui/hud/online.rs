//! The parts of the HUD about the server: its record, a race's countdown, and spectating.

use crate::board::protocol::{BoardPage, printable};
use crate::client::online::connection::Connection;
use crate::client::online::race::Race;
use crate::client::online::room::Room;
use crate::client::online::standings::Standings;
use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::phrases::SEPARATOR;
use crate::client::ui::theme::{DIM, GOLD, GOOD, TEXT, bold, plain};
use crate::client::words::clock_text;
use bevy::ecs::system::SystemParam;
use bevy::prelude::Res;
use bevy_egui::egui::{Align2, vec2};
use std::time::{Duration, Instant};

const GO_SHOWN_FOR: Duration = Duration::from_secs(1);
const MOST_WATCHERS_NAMED: usize = 8;
const WATCHERS_WIDTH: f32 = 240.0;

#[derive(SystemParam)]
pub(crate) struct Online<'w> {
    connection: Option<Res<'w, Connection>>,
    standings: Res<'w, Standings>,
    race: Res<'w, Race>,
    pub room: Res<'w, Room>,
}

impl Online<'_> {
    /// The server's record and the player's place.
    pub(super) fn standing(&self) -> Option<String> {
        let own_name = &self.connection.as_ref()?.player.name;
        let BoardPage { board, runs, around, .. } = self.standings.of_the_track()?;
        let Some(record) = runs.first() else { return Some("No record on this server yet".to_owned()) };
        let own_place = around.iter().find(|entry| entry.player == *own_name);
        let own_place = own_place.map(|entry| format!("{SEPARATOR}You: {} of {}", entry.rank, board.players));
        Some(format!(
            "Record {} by {}{}",
            clock_text(record.time),
            printable(&record.player),
            own_place.unwrap_or_default()
        ))
    }

    pub(super) fn countdown(&self, canvas: &Canvas) {
        let (text, colour) = match *self.race {
            Race::CountingDownTo(zero) => {
                (format!("Race in {}", zero.saturating_duration_since(Instant::now()).as_secs() + 1), GOLD)
            }
            Race::RunningSince(zero) if zero.elapsed() < GO_SHOWN_FOR => ("Go".to_owned(), GOOD),
            _ => return,
        };
        canvas.outlined(canvas.screen.center_top() + vec2(0.0, 150.0), Align2::CENTER_CENTER, text, bold(46.0), colour);
    }

    /// Lists who spectates a member of the room.
    pub(super) fn watchers(&self, canvas: &Canvas, watched: Option<u32>) {
        let Some(watched) = watched else { return };
        let own_name = Some("You").filter(|_| self.room.seat != Some(watched));
        let names: Vec<&str> = own_name.into_iter().chain(self.room.roster.watchers_of(watched)).collect();
        if names.is_empty() {
            return;
        }
        let mut lines = vec![(format!("{} watching", names.len()), plain(14.0), DIM)];
        lines.extend(names.into_iter().take(MOST_WATCHERS_NAMED).map(|name| (name.to_owned(), bold(14.0), TEXT)));
        canvas.lines_panel(
            canvas.screen.right_center() - vec2(MARGIN, 120.0),
            Align2::RIGHT_TOP,
            lines,
            WATCHERS_WIDTH,
        );
    }
}
