//! The settings page. Each control takes its kind, range and help from the cvar table.

use super::page_area::PageArea;
use crate::client::shell::commands::Shell;
use crate::client::ui::widgets::{card, note, row, scrolled, section, switch};
use crate::settings::{Cvar, Edit, Kind, Layer, Value, all_cvars, find_cvar};
use bevy::prelude::Result;
use bevy_egui::egui::{self, Ui};
use std::ops::RangeInclusive;

/// A cvar, its label, and the part of its range that a slider covers. Any value can still be typed.
type Setting = (&'static str, &'static str, Option<RangeInclusive<f32>>);

const GROUPS: [(&str, &[Setting]); 4] = [
    (
        "Mouse and view",
        &[
            ("sensitivity", "Sensitivity, as in CS:S", Some(0.1..=10.0)),
            ("fov", "Field of view", Some(60.0..=130.0)),
            ("cl_yawspeed", "Turn bind speed", Some(30.0..=400.0)),
        ],
    ),
    (
        "Screen",
        &[
            ("mat_fullscreen", "Full screen", None),
            ("mat_vsync", "Vsync", None),
            ("fps_max", "Frame limit (0 for none)", Some(0.0..=1000.0)),
            ("hud_scale", "Size of the HUD and menus", None),
        ],
    ),
    ("Sound", &[("volume", "Volume", Some(0.0..=1.0)), ("snd_wind", "Wind and ramps", Some(0.0..=1.0))]),
    (
        "HUD",
        &[
            ("crosshair", "Crosshair", None),
            ("hud_speed", "Speed", None),
            ("hud_timer", "Clock", None),
            ("hud_stage", "Map and stage", None),
            ("hud_splits", "Splits", None),
            ("hud_keys", "Held keys", None),
            ("hud_strafe", "Strafe sync and gain", None),
            ("hud_landing", "Landing cost", None),
            ("hud_hints", "Hints", None),
            ("cl_showzones", "Zones", None),
            ("cl_ghost", "Ghost", None),
            ("cl_ghost_line", "The ghost's line", None),
        ],
    ),
];

pub(super) fn draw(mut page: PageArea, mut shell: Shell) -> Result {
    page.show("Settings", |ui, _| {
        scrolled(ui, |ui| {
            for (title, settings) in GROUPS {
                section(ui, title);
                card(ui, |ui| settings.iter().for_each(|setting| setting_row(ui, &mut shell, setting)));
            }
            section(ui, "Movement");
            note(ui, "These last until you quit. Each set of values has records of its own.");
            ui.horizontal(|ui| presets(ui, &mut shell));
            card(ui, |ui| {
                for cvar in all_cvars().filter(|cvar| cvar.is_rule()) {
                    setting_row(ui, &mut shell, &(cvar.name, cvar.name, None));
                }
            });
        });
    })
}

fn presets(ui: &mut Ui, shell: &mut Shell) {
    let presets = [
        ("Default", None),
        ("Competitive", Some("competitive")),
        ("100 tick", Some("100tick")),
        ("Stock CS:S", Some("stock")),
    ];
    for (label, preset) in presets {
        if ui.button(label).clicked() {
            all_cvars().filter(|cvar| cvar.is_rule()).for_each(|cvar| shell.edit(Edit::Reset(cvar.name)));
            preset.into_iter().for_each(|preset| shell.type_line(&format!("exec {preset}")));
        }
    }
}

fn setting_row(ui: &mut Ui, shell: &mut Shell, (name, label, slider): &Setting) {
    let Ok(cvar) = find_cvar(name) else { return };
    let (Value::Number(value), layer) = shell.config.settings.get(cvar) else { return };
    let controls = |ui: &mut Ui| {
        if let Some(Ok(value)) = control(ui, cvar, value, slider.clone()).map(|value| cvar.parse(&value.to_string())) {
            shell.edit(Edit::Cvar(cvar.name, value));
        }
        match layer {
            None | Some(Layer::Defaults) => {}
            Some(Layer::UserConfig | Layer::Console) if ui.small_button("Reset").clicked() => {
                shell.edit(Edit::Reset(cvar.name))
            }
            Some(Layer::UserConfig | Layer::Console) => {}
            Some(layer) => drop(ui.weak(format!("set by {layer}"))),
        }
        if cvar.is_rule() {
            ui.add(egui::Label::new(egui::RichText::new(cvar.help).small().weak()).truncate());
        }
    };
    row(ui, *label, controls).on_hover_text(format!("{}\n{}", cvar.name, cvar.help));
}

/// Gives the new value if the player changed it.
fn control(ui: &mut Ui, cvar: &Cvar, value: f32, slider: Option<RangeInclusive<f32>>) -> Option<f32> {
    let mut edited = value;
    let range = match cvar.kind {
        Kind::Flag => return switch(ui, value != 0.0).then_some(1.0 - value),
        Kind::Whole(low, high) => low as f32..=high as f32,
        Kind::Real(low, high) => low..=high,
        Kind::Text | Kind::Choice(_) => return None,
    };
    let field = egui::DragValue::new(&mut edited).range(range).speed(value.abs().max(0.1) * 0.005);
    let decimals = if matches!(cvar.kind, Kind::Whole(..)) { 0 } else { 3 };
    let field = field
        .max_decimals(decimals)
        .update_while_editing(false)
        .custom_formatter(|value, _| (value as f32).to_string());
    let mut changed = ui.add(field).changed();
    if let Some(range) = slider {
        let slider = egui::Slider::new(&mut edited, range).show_value(false).clamping(egui::SliderClamping::Edits);
        changed |= ui.add(slider).changed();
    }
    (changed && edited != value).then_some(edited)
}
