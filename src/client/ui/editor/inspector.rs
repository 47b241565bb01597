//! The panel's part for the selected item: its numbers, its look, and what can be done with it.

use super::item_list::title_of;
use super::map_panel::{labelled, text_field};
use super::requests::Request;
use super::toolbar::Buttons;
use crate::client::editor::map_editor::state::Editor;
use crate::client::ui::widgets::section_title;
use crate::collision::Vec3;
use crate::files::limits::COORDINATE;
use crate::map::native::Sides;
use crate::workbench::editing::{Dial, Edit, Placing, Property, Unit, Version, triple_text};
use bevy_egui::egui::{Button, DragValue, Ui};

const PLACINGS: [(&str, Placing, &str); 4] = [
    ("Flight", Placing::Flight, "It lies where riders come down from the ramp before"),
    ("Joined", Placing::Joined, "It carries the ramp before on, with no gap"),
    ("Offset", Placing::Offset, "It keeps its distance from the end of the ramp before"),
    ("Fixed", Placing::Fixed, "It stays where it is"),
];
/// What an item without a colour gets when it is given one.
const FIRST_COLOUR: [f32; 3] = [0.8, 0.4, 0.6];

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, item: usize) -> Vec<Request> {
    let version = editor.document.shown().clone();
    let kind = version.outline.kind(item);
    ui.label(section_title(&title_of(&version, item)));
    let mut asked = Vec::new();
    ui.horizontal(|ui| {
        let mut buttons = Buttons { ui, asked: &mut asked };
        buttons.add("Look", "Fly to it (Ctrl+F)", Request::LookAtSelection);
        buttons.add("Copy", "Ctrl+D", Request::Copy);
        buttons.add(
            "Mirror",
            "A ramp or a group swaps its left and right. Anything else goes to the other side (Ctrl+M)",
            Request::Mirror,
        );
        buttons.add("Delete", "Delete", Request::Delete);
    });
    if kind == "Ramp" {
        ramp_choices(ui, editor, &version, item);
    }
    for row in version.dials(item).chunk_by(|a, b| a.label == b.label) {
        labelled(ui, row[0].label, |ui| dial_row(ui, editor, &version, item, row));
    }
    if matches!(kind, "Ramp" | "Box" | "Brush" | "Group") {
        labelled(ui, "colour", |ui| look_row(ui, editor, &version, item));
    }
    for name in ["target", "text"].into_iter().filter(|name| version.outline.has(item, name)) {
        labelled(ui, name, |ui| text_field(ui, editor, Some(item), name));
    }
    if let Some(group) = version.outline.parent(item)
        && ui.button("Select its group").clicked()
    {
        editor.document.selected = Some(group);
    }
    asked
}

fn ramp_choices(ui: &mut Ui, editor: &mut Editor, version: &Version, item: usize) {
    ui.horizontal(|ui| {
        for (name, placing, hint) in PLACINGS {
            if ui.add(Button::new(name).selected(version.placing_of(item) == placing)).on_hover_text(hint).clicked() {
                editor.apply(&Edit::Place(item, placing));
            }
        }
    });
    let Some(ramp) = version.ramp_of(item) else { return };
    let own_sides = ramp.start.within(version.layout.item_axes[item]).sides;
    labelled(ui, "sides", |ui| {
        for sides in [Sides::Left, Sides::Both, Sides::Right] {
            let name = format!("{sides:?}");
            if ui.add(Button::new(&name).selected(sides == own_sides)).clicked() {
                editor.apply(&Edit::Field { item: Some(item), name: "sides", text: Some(name) });
            }
        }
    });
}

fn dial_row(ui: &mut Ui, editor: &mut Editor, version: &Version, item: usize, dials: &[Dial]) {
    for dial in dials {
        let mut value = dial.value;
        let least = if dial.unit == Unit::Count { 0.0 } else { -COORDINATE };
        let decimals = if matches!(dial.unit, Unit::Seconds | Unit::Degrees) { 2 } else { 1 };
        let field = DragValue::new(&mut value).range(least..=COORDINATE).clamp_existing_to_range(false);
        let field = field.speed(dial.unit.step(editor.grid) / 4.0).update_while_editing(false);
        let field = field.custom_formatter(move |number, _| shortened(number, decimals));
        let response = ui.push_id((item, dial.label, format!("{:?}", dial.property)), |ui| ui.add(field)).inner;
        if response.dragged() || dial.unit == Unit::Count {
            value = dial.unit.snapped(value, editor.grid);
        }
        // Leaving a field reads its rounded text back, which is no change.
        if response.changed() && shortened(value.into(), decimals) != shortened(dial.value.into(), decimals) {
            editor.propose(&Edit::Number { item, property: dial.property, value });
        }
    }
    // These have a value of the flight's or of the ramp before, unless they are given one.
    if let [Dial { property: Property::Field(name @ ("speed" | "yaw" | "pitch" | "bend")), .. }] = *dials
        && version.outline.has(item, name)
        && (name == "speed" || version.outline.has(item, "flight"))
        && ui.button("Auto").on_hover_text("Leave it to the flight").clicked()
    {
        editor.apply(&Edit::Field { item: Some(item), name, text: None });
    }
}

fn shortened(number: f64, decimals: i32) -> String {
    let scale = 10.0_f64.powi(decimals);
    ((number * scale).round() / scale + 0.0).to_string()
}

fn look_row(ui: &mut Ui, editor: &mut Editor, version: &Version, item: usize) {
    let outline = &version.outline;
    let name = if outline.has(item, "color") { "color" } else { "colour" };
    let set = |name, text: Option<String>| Edit::Field { item: Some(item), name, text };
    let colour_text = |colour: [f32; 3]| Some(triple_text((Vec3::from(colour) * 100.0).round() / 100.0));
    match outline.value::<[f32; 3]>(Some(item), name) {
        Some(colour) => {
            let mut bytes = colour.map(|share| (share * 255.0).round() as u8);
            if ui.color_edit_button_srgb(&mut bytes).changed() {
                editor.propose(&set(name, colour_text(bytes.map(|byte| f32::from(byte) / 255.0))));
            }
            if ui.button("Theme's").clicked() {
                editor.apply(&set(name, None));
            }
        }
        None if ui.button("Its own").clicked() => editor.apply(&set(name, colour_text(FIRST_COLOUR))),
        None => {}
    }
    let glows = outline.value(Some(item), "glow") == Some(true);
    if ui.add(Button::new("Glow").selected(glows)).clicked() {
        editor.apply(&set("glow", Some((!glows).to_string())));
    }
}
