//! The panel's part for the map itself, while no item is selected.

use crate::client::editor::map_editor::state::Editor;
use crate::client::ui::widgets::{note, section_title};
use crate::workbench::editing::themes::THEMES;
use crate::workbench::editing::{Edit, quoted};
use bevy_egui::egui::{Align, Button, Layout, TextEdit, Ui, vec2};

const LABEL_WIDTH: f32 = 72.0;
const HIGHEST_TIER: u8 = 8;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    if editor.adds_to_another_map() {
        ui.label(section_title("New ramps"));
        return note(
            ui,
            "They are kept in a file of their own, and the map's is never written. Export gives them to Hammer.",
        );
    }
    ui.label(section_title("The map"));
    for name in ["description", "author"] {
        labelled(ui, name, |ui| text_field(ui, editor, None, name));
    }
    labelled(ui, "tier", |ui| tier_row(ui, editor));
    labelled(ui, "theme", |ui| {
        ui.horizontal_wrapped(|ui| {
            for theme in &THEMES {
                if ui.button(theme.name).clicked() {
                    editor.apply(&Edit::Field { item: None, name: "theme", text: Some(theme.text.to_owned()) });
                }
            }
        });
    });
}

fn tier_row(ui: &mut Ui, editor: &mut Editor) {
    let own_tier: Option<u8> = editor.document.shown().outline.value(None, "tier");
    ui.spacing_mut().item_spacing.x = 1.0;
    for tier in 1..=HIGHEST_TIER {
        let is_chosen = own_tier == Some(tier);
        if ui.add(Button::new(tier.to_string()).selected(is_chosen)).clicked() {
            editor.apply(&Edit::Field { item: None, name: "tier", text: (!is_chosen).then(|| tier.to_string()) });
        }
    }
}

pub(super) fn labelled(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.weak(label);
        });
        controls(ui);
    });
}

/// The field is changed once the typing is over.
pub(super) fn text_field(ui: &mut Ui, editor: &mut Editor, item: Option<usize>, name: &'static str) {
    let id = ui.id().with((item, name));
    let written: String = editor.document.shown().outline.value(item, name).unwrap_or_default();
    // Text that was left when the field went out of sight is stale, and may be of another map.
    let pass = ui.ctx().cumulative_pass_nr();
    let kept = ui.data_mut(|data| data.remove_temp::<(u64, String)>(id)).filter(|(typed_in, _)| typed_in + 1 == pass);
    let mut typed = kept.map_or_else(|| written.clone(), |(_, text)| text);
    let response = ui.add(TextEdit::singleline(&mut typed).id(id.with("field")).desired_width(f32::INFINITY));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, (pass, typed)));
    } else if typed != written {
        editor.apply(&Edit::Field { item, name, text: Some(quoted(&typed)) });
    }
}
