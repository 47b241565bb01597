//! The page from which the map editor is opened.

use super::page_area::PageArea;
use crate::client::editor::map_editor::state::Editor;
use crate::client::play::session::Session;
use crate::client::shell::commands::Shell;
use crate::client::ui::widgets::{card, note, primary, section};
use crate::map::{Format, Map};
use crate::settings::Action;
use bevy::prelude::{Local, Res, Result};
use bevy_egui::egui::{Key, TextEdit, Ui};

const LONGEST_NAME: usize = 60;

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    session: Option<Res<Session>>,
    editor: Option<Res<Editor>>,
    mut name: Local<String>,
) -> Result {
    page.show("Editor", |ui, _| {
        note(ui, "Shape ramps by dragging them, and see where riders fly. Every edit is saved at once.");
        section(ui, "New map");
        card(ui, |ui| {
            note(ui, "It starts from a platform, one ramp and an end, and is kept among your maps.");
            ui.horizontal(|ui| {
                let field =
                    ui.add(TextEdit::singleline(&mut *name).hint_text("Its name").char_limit(LONGEST_NAME).margin(6));
                let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if primary(ui, "New map").clicked() || is_entered {
                    let name = std::mem::take(&mut *name).trim().to_owned();
                    shell.order(Action::NewMap((!name.is_empty()).then_some(name)));
                }
            });
        });
        if let Some(session) = &session {
            let map = session.level().map();
            section(ui, &map.name);
            if let Some(action) = card(ui, |ui| open_maps_offer(ui, map, editor.is_some())) {
                shell.order(action);
            }
        }
    })
}

fn open_maps_offer(ui: &mut Ui, map: &Map, is_being_edited: bool) -> Option<Action> {
    let (explanation, button, action) = match map.format {
        _ if is_being_edited => ("It is open in the editor.", "Go on editing", Action::Edit),
        _ if map.is_built_in => ("It is part of the game, so you edit a copy.", "Edit a copy", Action::EditCopy),
        Format::Ron => ("Only what you change is rewritten, so the file keeps its comments.", "Edit it", Action::Edit),
        _ => (
            "Try new ramps among its solids, and export them for Hammer. Its own file is never written.",
            "Add ramps",
            Action::Edit,
        ),
    };
    note(ui, explanation);
    ui.button(button).clicked().then_some(action)
}
