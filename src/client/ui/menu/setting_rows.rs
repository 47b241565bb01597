//! The rows of the settings page. A cvar's control takes its kind, range and help from the cvar table.

use crate::client::shell::commands::Shell;
use crate::client::ui::widgets::{row, switch};
use crate::settings::{Cvar, Edit, Kind, Layer, Value, find_cvar};
use bevy_egui::egui::{self, Ui};
use std::ops::RangeInclusive;

/// Sets a cvar as the player's own, if the value is one that it takes.
pub(super) fn set_cvar(shell: &mut Shell, name: &str, value: impl ToString) {
    let Ok(cvar) = find_cvar(name) else { return };
    if let Ok(value) = cvar.parse(&value.to_string()) {
        shell.edit(Edit::Cvar(cvar.name, value));
    }
}

/// A row for a flag, a number or a choice of words. A slider covers only its part of the range: any value can still be typed.
pub(super) fn cvar_row(ui: &mut Ui, shell: &mut Shell, name: &str, label: &str, slider: Option<RangeInclusive<f32>>) {
    let Ok(cvar) = find_cvar(name) else { return };
    let (value, layer) = shell.config.settings.get(cvar);
    let controls = |ui: &mut Ui| {
        let edited = match &value {
            Value::Number(number) => control(ui, cvar, *number, slider).map(Value::Number),
            Value::Text(word) => choice(ui, cvar, word),
        };
        if let Some(edited) = edited {
            set_cvar(shell, name, edited);
        }
        match layer {
            None | Some(Layer::Defaults) => {}
            Some(Layer::UserConfig | Layer::Console) => {
                let reset = ui.small_button("Reset");
                if reset.clicked() {
                    shell.edit(Edit::Reset(cvar.name));
                }
            }
            Some(layer) => {
                ui.weak(format!("set by {layer}"));
            }
        }
        if cvar.is_rule() {
            ui.add(egui::Label::new(egui::RichText::new(cvar.help).small().weak()).truncate());
        }
    };
    row(ui, label, controls).on_hover_text(format!("{}\n{}", cvar.name, cvar.help));
}

/// Gives the word that the player clicked.
fn choice(ui: &mut Ui, cvar: &Cvar, present: &str) -> Option<Value> {
    let Kind::Choice(words) = cvar.kind else { return None };
    let mut clicked = None;
    // A row is laid out from the right.
    for &word in words.iter().rev() {
        if ui.selectable_label(word == present, word).clicked() {
            clicked = Some(Value::Text(word.to_owned()));
        }
    }
    clicked
}

/// Gives the new value if the player changed it.
fn control(ui: &mut Ui, cvar: &Cvar, value: f32, slider: Option<RangeInclusive<f32>>) -> Option<f32> {
    /// Dragging by one point changes a value by this share of itself.
    const DRAG_SHARE: f32 = 0.005;
    let (range, decimals) = match cvar.kind {
        Kind::Flag => {
            let is_flipped = switch(ui, value != 0.0);
            return if is_flipped { Some(1.0 - value) } else { None };
        }
        Kind::Whole(low, high) => (low as f32..=high as f32, 0),
        Kind::Real(low, high) => (low..=high, 3),
        Kind::Text | Kind::Choice(_) => return None,
    };
    let mut edited = value;
    let field = egui::DragValue::new(&mut edited)
        .range(range)
        .speed(value.abs().max(0.1) * DRAG_SHARE)
        .max_decimals(decimals)
        .update_while_editing(false)
        .custom_formatter(|value, _| (value as f32).to_string());
    let mut is_changed = ui.add(field).changed();
    if let Some(range) = slider {
        let slider = egui::Slider::new(&mut edited, range).show_value(false).clamping(egui::SliderClamping::Edits);
        is_changed |= ui.add(slider).changed();
    }
    if is_changed && edited != value { Some(edited) } else { None }
}
