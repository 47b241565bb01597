//! The row of the settings page that names the folder of Counter-Strike: Source.

use super::setting_rows::set_cvar;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::shell::commands::Shell;
use crate::client::ui::widgets::{note, row};
use crate::files::Error;
use bevy::prelude::In;
use bevy_egui::egui::{Button, TextEdit, Ui};
use std::path::{Path, PathBuf};

const EXPLANATION: &str = "Maps take their stock textures and models from the game, which is looked for in Steam. If \
    yours is elsewhere, name its cstrike folder. It is used from the next map on.";

#[derive(Default)]
pub(super) struct GameFolderRow {
    /// The text while it is being typed. The cvar is set once the field is left.
    typed: Option<String>,
    dialog: Task,
}

impl GameFolderRow {
    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell, tasks: &Tasks) {
        note(ui, EXPLANATION);
        let mut text = self.typed.take().unwrap_or_else(|| shell.config.fs_game_folders.clone());
        row(ui, "Folder", |ui| {
            if ui.add_enabled(!self.dialog.is_running(), Button::new("Browse")).clicked() {
                let dialog = rfd::FileDialog::new().set_title("The cstrike folder");
                self.dialog = tasks.start(move |_| Ok(dialog.pick_folder()), take_picked_folder);
            }
            let field = ui.add(TextEdit::singleline(&mut text).margin(6).desired_width(f32::INFINITY));
            if field.lost_focus() {
                // Windows copies a path within quotes.
                set_game_folders(shell, text.trim().trim_matches('"'));
            } else if field.has_focus() {
                self.typed = Some(text);
            }
        });
    }
}

fn take_picked_folder(In(folder): In<Option<PathBuf>>, mut shell: Shell) {
    if let Some(folder) = folder {
        set_game_folders(&mut shell, &folder.to_string_lossy());
    }
}

/// `folders` is a list split by semicolons. It is set even if some are missing, which the player is told.
fn set_game_folders(shell: &mut Shell, folders: &str) {
    for folder in folders.split(';').map(str::trim) {
        if !folder.is_empty() && !Path::new(folder).exists() {
            shell.notices.error(&Error::new("there is no such folder").in_file(folder));
        }
    }
    set_cvar(shell, "fs_game_folders", folders);
}
