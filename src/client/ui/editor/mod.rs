//! The map editor's screen: a toolbar, a panel for the selected item, and handles and labels in the picture.

mod inspector;
mod item_list;
pub(super) mod labels;
mod map_panel;
mod requests;
mod toolbar;
mod viewport;

use super::paint::Canvas;
use super::theme::{CARD, CORNER, PANEL};
use super::widgets::area;
use crate::client::editor::map_editor::state::Editor;
use crate::client::play::camera::Viewpoint;
use crate::client::screen::{EditorInput, Screen};
use bevy::prelude::{Local, Res, ResMut, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Order, Ui, vec2};
use labels::Lens;
use requests::Desk;
use viewport::Viewport;

/// What the notices leave free at the top of the screen.
pub(super) const TOOLBAR_HEIGHT: f32 = 40.0;
const PANEL_WIDTH: f32 = 268.0;
const GAP: f32 = 8.0;

pub(super) fn draw(
    mut contexts: EguiContexts,
    mut editor: ResMut<Editor>,
    mut desk: Desk,
    mut screen: Screen,
    viewpoint: Res<Viewpoint>,
    mut viewport: Local<Viewport>,
) -> Result {
    if screen.page().is_some() || screen.has_console() {
        return Ok(());
    }
    let Some(canvas) = Canvas::new(&mut contexts, Order::Background) else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let lens = Lens::new(&viewpoint, desk.config.fov, canvas.screen);
    if screen.editor_input.get() == EditorInput::Looking {
        context.memory_mut(|memory| memory.stop_text_input());
    }
    let is_typing = context.text_edit_focused();
    let mut asked = if is_typing { Vec::new() } else { requests::of_keys(context) };

    labels::draw_forecast(&canvas, &lens, &editor, &desk.flights);
    area(context, "viewport").order(Order::Background).fixed_pos([0.0, 0.0]).show(context, |ui| {
        viewport.show(ui, &canvas, &lens, &mut editor, is_typing);
    });
    area(context, "toolbar").fixed_pos([0.0, 0.0]).show(context, |ui| {
        framed(ui, 0, |ui| {
            ui.set_width(canvas.screen.width() - 2.0 * GAP);
            asked.extend(toolbar::show(ui, &mut editor, &desk));
        });
    });
    area(context, "inspector").fixed_pos([GAP, TOOLBAR_HEIGHT + GAP]).constrain(false).show(context, |ui| {
        framed(ui, CORNER, |ui| {
            ui.set_width(PANEL_WIDTH);
            ui.set_max_height(canvas.screen.height() - TOOLBAR_HEIGHT - 4.0 * GAP);
            egui::ScrollArea::vertical().show(ui, |ui| {
                match editor.document.selected {
                    Some(item) => asked.extend(inspector::show(ui, &mut editor, item)),
                    None => map_panel::show(ui, &mut editor),
                }
                asked.extend(item_list::show(ui, &mut editor));
            });
        });
    });
    toolbar::draw_status(&canvas, PANEL_WIDTH + 4.0 * GAP, &editor, &desk);

    if !context.input(|input| input.pointer.primary_down()) {
        editor.settle();
    }
    for request in asked {
        desk.carry_out(request, &mut editor, &mut screen);
    }
    if screen.editor_input.get() != EditorInput::Looking {
        screen.editor_input.set(if context.text_edit_focused() { EditorInput::Typing } else { EditorInput::Pointing });
    }
    Ok(())
}

/// The editor's widgets are smaller than a menu's, to leave the picture free.
fn framed(ui: &mut Ui, corner: u8, contents: impl FnOnce(&mut Ui)) {
    const TEXT_SIZE: f32 = 14.0;
    egui::Frame::new().fill(PANEL).corner_radius(corner).inner_margin(GAP).show(ui, |ui| {
        let style = ui.style_mut();
        style.spacing.item_spacing = vec2(4.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size = vec2(60.0, 23.0);
        style.visuals.extreme_bg_color = CARD;
        for font in style.text_styles.values_mut() {
            font.size = font.size.min(TEXT_SIZE);
        }
        contents(ui);
    });
}
