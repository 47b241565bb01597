//! The screen on which the player drags the HUD's parts to where they want them.

use super::layout::{Layout, Part};
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Shell;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{ACCENT, CORNER, PANEL, TEXT, bold};
use crate::client::ui::widgets::{area, card, note, primary};
use crate::settings::{Edit, Value};
use bevy::prelude::Result;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, CursorIcon, Order, Sense, Stroke, StrokeKind};

pub(crate) fn draw(mut contexts: EguiContexts, mut shell: Shell, mut screen: Screen) -> Result {
    let Some(canvas) = Canvas::new(&mut contexts, Order::Background) else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let before = Layout::parse(&shell.config.hud_layout);
    let mut layout = before;
    area(context, "hud parts").order(Order::Background).fixed_pos([0.0, 0.0]).show(context, |ui| {
        ui.set_min_size(canvas.screen.size());
        for part in Part::ALL {
            let place = layout.place_of(part, &canvas);
            let response = ui.interact(place, ui.id().with(part.name()), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
            if response.dragged() {
                layout.put(part, place.translate(response.drag_delta()), &canvas);
            }
            let edge = Stroke::new(if response.hovered() { 3.0 } else { 1.0 }, ACCENT);
            ui.painter().rect(place, CORNER, PANEL, edge, StrokeKind::Inside);
            ui.painter().text(place.center(), Align2::CENTER_CENTER, part.title(), bold(15.0), TEXT);
        }
    });
    area(context, "hud buttons").anchor(Align2::RIGHT_TOP, [-18.0, 18.0]).show(context, |ui| {
        ui.set_width(250.0);
        card(ui, |ui| {
            note(ui, "Drag the parts where you like.");
            ui.horizontal(|ui| {
                if primary(ui, "Done").clicked() {
                    screen.open(Page::Settings);
                }
                if ui.button("Put all back").clicked() {
                    layout = Layout::default();
                }
            });
        });
    });
    if layout != before {
        shell.edit(Edit::Cvar("hud_layout", Value::Text(layout.text())));
    }
    Ok(())
}
