//! Pointing at the picture: a click selects, a dot is dragged, and the wheel flies.

use super::labels::Lens;
use crate::client::editor::map_editor::state::Editor;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{DARK, GOLD, TEXT};
use crate::workbench::editing::{Dial, Edit, Property, Unit, number_text};
use bevy::math::Ray3d;
use bevy_egui::egui::{Align2, Color32, CursorIcon, PointerButton, Pos2, Sense, Stroke, Ui};

/// A handle's dot is this share of its distance away from what it moves, so that it looks the same from anywhere.
const ARM: f32 = 0.11;
const DOT_RADIUS: f32 = 6.0;
const GRIP_RADIUS: f32 = 13.0;
/// How far the camera flies for each point that the wheel scrolls.
const FLIGHT_A_POINT: f32 = 8.0;
/// The grid while Shift is held.
const FINEST_GRID: f32 = 1.0;
const AXIS_COLOURS: [Color32; 3] =
    [Color32::from_rgb(255, 96, 96), Color32::from_rgb(110, 230, 110), Color32::from_rgb(110, 160, 255)];

#[derive(Default)]
pub(crate) struct Viewport {
    drag: Option<Drag>,
}

struct Drag {
    item: usize,
    /// As it was when it was taken, and the ray that it was taken along.
    dial: Dial,
    ray: Ray3d,
    last_value: f32,
}

/// A handle as it is seen.
struct Grip {
    dial: Dial,
    root: Pos2,
    dot: Pos2,
}

impl Viewport {
    /// A click that ends the typing in a field selects nothing, or the field would be gone before it had taken its text.
    pub(super) fn show(&mut self, ui: &mut Ui, canvas: &Canvas, lens: &Lens, editor: &mut Editor, is_typing: bool) {
        let response = ui.allocate_rect(canvas.screen, Sense::CLICK | Sense::DRAG);
        let grips = grips(editor, lens);
        if response.hovered() {
            editor.camera += editor.view.forward() * FLIGHT_A_POINT * ui.input(|input| input.smooth_scroll_delta.y);
        }
        if response.drag_started_by(PointerButton::Primary) {
            self.drag =
                ui.input(|input| input.pointer.press_origin()).and_then(|pointer| take(&grips, pointer, lens, editor));
        }
        if let (Some(drag), Some(pointer)) = (&mut self.drag, response.interact_pointer_pos()) {
            let grid = if ui.input(|input| input.modifiers.shift) { FINEST_GRID } else { editor.grid };
            drag.follow(lens.ray_through(pointer), grid, editor);
        }
        if !response.dragged_by(PointerButton::Primary) {
            self.drag = None;
        }
        let pointed_at = response.hover_pos().and_then(|pointer| grip_at(&grips, pointer));
        let selects = response.clicked() && pointed_at.is_none() && !is_typing;
        if selects && let Some(pointer) = response.interact_pointer_pos() {
            select_along(lens.ray_through(pointer), editor);
        }

        let lit = self.drag.as_ref().map(|drag| drag.dial).or(pointed_at.map(|grip| grip.dial));
        if lit.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        for grip in &grips {
            grip.draw(canvas, lit.is_some_and(|lit| lit.property == grip.dial.property));
        }
    }
}

fn grips(editor: &Editor, lens: &Lens) -> Vec<Grip> {
    let Some(item) = editor.document.selected else { return Vec::new() };
    let grip_of = |dial: Dial| {
        let handle = dial.handle?;
        // The sides of a box have short arms, so that its place's are told from them.
        let share = if matches!(dial.property, Property::Part(..)) { ARM / 4.0 } else { ARM };
        let arm = handle.outward * handle.origin.distance(lens.position) * share;
        Some(Grip { dial, root: lens.on_screen(handle.origin)?, dot: lens.on_screen(handle.origin + arm)? })
    };
    editor.document.shown().dials(item).into_iter().filter_map(grip_of).collect()
}

fn grip_at(grips: &[Grip], pointer: Pos2) -> Option<&Grip> {
    let in_reach = grips.iter().filter(|grip| grip.dot.distance(pointer) <= GRIP_RADIUS);
    in_reach.min_by(|a, b| a.dot.distance(pointer).total_cmp(&b.dot.distance(pointer)))
}

fn take(grips: &[Grip], pointer: Pos2, lens: &Lens, editor: &Editor) -> Option<Drag> {
    let dial = grip_at(grips, pointer)?.dial;
    Some(Drag { item: editor.document.selected?, dial, ray: lens.ray_through(pointer), last_value: dial.value })
}

/// Each click at one place selects the next item behind the last.
fn select_along(ray: Ray3d, editor: &mut Editor) {
    let items = editor.document.shown().items_along(ray);
    let next = items.iter().position(|&item| Some(item) == editor.document.selected).map_or(0, |index| index + 1);
    editor.document.selected = items.get(next).or(items.first()).copied();
    editor.refusal = None;
}

impl Drag {
    fn follow(&mut self, ray: Ray3d, grid: f32, editor: &mut Editor) {
        let Some(value) = self.dial.dragged(self.ray, ray).map(|value| self.dial.unit.snapped(value, grid)) else {
            return;
        };
        // An undo in the middle of a drag may have taken the item away.
        if value != self.last_value && editor.document.selected == Some(self.item) {
            self.last_value = value;
            editor.propose(&Edit::Number { item: self.item, property: self.dial.property, value });
        }
    }
}

impl Grip {
    fn draw(&self, canvas: &Canvas, is_lit: bool) {
        let Dial { label, property, unit, value, .. } = self.dial;
        let own_colour = match property {
            Property::Place(axis) | Property::Part(_, axis) => AXIS_COLOURS[axis],
            Property::Field(_) => GOLD,
        };
        let colour = if is_lit { TEXT } else { own_colour };
        canvas.painter.line_segment([self.root, self.dot], Stroke::new(4.0, DARK));
        canvas.painter.line_segment([self.root, self.dot], Stroke::new(2.0, colour));
        canvas.painter.circle(self.dot, DOT_RADIUS, colour, Stroke::new(1.5, DARK));
        let sign = match unit {
            Unit::Degrees => "°",
            Unit::Seconds => " s",
            _ => "",
        };
        let text = match property {
            _ if is_lit => format!("{label} {}{sign}", number_text(value)),
            Property::Field(_) => label.to_owned(),
            _ => return,
        };
        // It lies on the far side of the dot, where the item's other handles are least likely to be.
        let away = (self.dot - self.root).normalized();
        let align = match (away.y.abs() > 0.8, away.x > 0.0) {
            (true, _) if away.y < 0.0 => Align2::CENTER_BOTTOM,
            (true, _) => Align2::CENTER_TOP,
            (false, true) => Align2::LEFT_CENTER,
            (false, false) => Align2::RIGHT_CENTER,
        };
        canvas.tag(self.dot + away * (DOT_RADIUS + 3.0), align, text, colour);
    }
}
