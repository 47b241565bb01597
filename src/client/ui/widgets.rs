//! The small pieces that menus are made of.

use super::theme::{ACCENT, CARD, CORNER, DARK, DIM, TEXT, bold, plain};
use bevy_egui::egui::{self, Align, Align2, Color32, FontId, Layout, Response, RichText, Ui, vec2};

/// An area that shows in its very first frame. egui hides one while it measures it, so that frame is laid out again.
pub fn area(context: &egui::Context, name: &'static str) -> egui::Area {
    if context.memory(|memory| memory.area_rect(name)).is_none() {
        context.request_discard(name);
    }
    egui::Area::new(name.into()).fade_in(false)
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(10.0);
    ui.label(section_title(title));
}

pub fn section_title(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).font(bold(13.0)).color(ACCENT).extra_letter_spacing(1.5)
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).font(plain(14.0)).color(DIM)).wrap());
}

/// The one button on a page that most players want.
pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Button::new(RichText::new(text).font(bold(16.0)).color(DARK)).fill(ACCENT))
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = egui::Frame::new().fill(CARD).corner_radius(CORNER).inner_margin(egui::Margin::symmetric(14, 10));
    let filled = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    };
    frame.show(ui, filled).inner
}

/// A label on the left, and controls laid out from the right. Gives the label's response.
pub fn row(ui: &mut Ui, label: impl Into<egui::WidgetText>, controls: impl FnOnce(&mut Ui)) -> Response {
    let line = |ui: &mut Ui| {
        let label = ui.label(label);
        ui.with_layout(Layout::right_to_left(Align::Center), controls);
        label
    };
    ui.horizontal(line).inner
}

/// An on-off switch. Gives whether it was flipped.
pub fn switch(ui: &mut Ui, is_on: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(42.0, 22.0), egui::Sense::click());
    let fill = if is_on { ACCENT } else { ui.style().interact(&response).bg_fill };
    ui.painter().rect_filled(rect, 11, fill);
    let share_on = ui.ctx().animate_bool(response.id, is_on);
    let knob_x = egui::lerp(rect.left() + 11.0..=rect.right() - 11.0, share_on);
    ui.painter().circle_filled(egui::pos2(knob_x, rect.center().y), 8.0, if is_on { DARK } else { DIM });
    response.clicked()
}

/// A button for a row of a list.
pub fn small(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Button::new(RichText::new(text).size(14.0)))
}

/// One of a row of choices. Gives whether it was clicked.
pub fn choice(ui: &mut Ui, text: &str, is_chosen: bool) -> bool {
    let button = if is_chosen { primary(ui, text) } else { ui.button(text) };
    button.clicked()
}

/// Text in a column of a fixed width, set against its right edge.
pub fn cell(ui: &mut Ui, width: f32, text: impl ToString, font: FontId, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, 22.0), egui::Sense::hover());
    ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, text, font, colour);
}

/// A section that is closed until it is clicked.
pub fn folded(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    egui::CollapsingHeader::new(section_title(title)).show_unindented(ui, contents);
}

pub fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

/// A box in the middle of the screen, which blocks everything behind it.
pub fn dialog<R>(ui: &Ui, id: &'static str, title: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = egui::Frame::popup(ui.style()).inner_margin(28);
    let response = egui::Modal::new(id.into()).frame(frame).show(ui.ctx(), |ui| {
        ui.label(RichText::new(title).font(bold(22.0)).color(TEXT));
        contents(ui)
    });
    response.inner
}

/// Gives whether a key was pressed, and hides the press from the widgets that follow.
pub fn take_key(ui: &Ui, key: egui::Key) -> bool {
    ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key))
}

/// Keeps the key that opened a text field from being typed into it. The frame's input is dropped up to and including
/// the first text that `is_its_text` accepts.
pub fn discard_opening_key(context: &egui::Context, is_its_text: impl Fn(&str) -> bool) {
    context.input_mut(|input| {
        let is_the_key = |event: &egui::Event| matches!(event, egui::Event::Text(text) if is_its_text(text));
        if let Some(index) = input.events.iter().position(is_the_key) {
            input.events.drain(..=index);
        }
    });
}
