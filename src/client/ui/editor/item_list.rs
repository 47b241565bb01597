//! The panel's list of the map's items, in the order of its file.

use super::requests::Request;
use crate::client::editor::map_editor::state::Editor;
use crate::client::ui::widgets::section_title;
use crate::map::ZoneKind;
use crate::workbench::editing::Version;
use bevy_egui::egui::{Button, CollapsingHeader, ScrollArea, Ui};

const MOST_HEIGHT: f32 = 190.0;
const INDENT: f32 = 14.0;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) -> Option<Request> {
    let version = editor.document.shown().clone();
    let mut asked = None;
    let rows = |ui: &mut Ui, items: std::ops::Range<usize>| {
        for item in items {
            let depth =
                std::iter::successors(version.outline.parent(item), |&group| version.outline.parent(group)).count();
            let button = Button::selectable(editor.document.selected == Some(item), title_of(&version, item));
            let row = ui.horizontal(|ui| {
                ui.add_space(depth as f32 * INDENT);
                ui.add(button.truncate())
            });
            if row.inner.clicked() {
                editor.document.selected = Some(item);
            }
            if row.inner.double_clicked() {
                asked = Some(Request::LookAtSelection);
            }
        }
    };
    ui.add_space(4.0);
    CollapsingHeader::new(section_title("All items")).show_unindented(ui, |ui| {
        let list =
            ScrollArea::vertical().max_height(MOST_HEIGHT).min_scrolled_height(MOST_HEIGHT).auto_shrink([false, true]);
        list.show_rows(ui, ui.spacing().interact_size.y, version.outline.item_count(), rows);
    });
    asked
}

pub(super) fn title_of(version: &Version, item: usize) -> String {
    let kind = version.outline.kind(item);
    if let Some(name) = version.outline.value::<String>(Some(item), "name") {
        return format!("{kind} {name}");
    }
    if let Some(zone) = version.outline.value::<ZoneKind>(Some(item), "kind") {
        return format!("{kind}: {}", zone.name());
    }
    match version.layout.ramps.iter().position(|ramp| ramp.item == item) {
        Some(index) => format!("{kind} {}", index + 1),
        None => kind.to_owned(),
    }
}
