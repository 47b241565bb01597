//! The editor's row of buttons, and the lines at the foot of the screen that say how things stand.

use super::requests::{Desk, PARTS, Request};
use crate::client::editor::map_editor::state::{Editor, GRIDS};
use crate::client::editor::map_editor::tools::Tool;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{ACCENT, BAD, DARK, DIM, GOLD, GOOD, TEXT, bold, plain};
use crate::map::ZoneKind;
use crate::settings::Action;
use crate::workbench::editing::NewPart;
use bevy_egui::egui::{Align, Align2, Button, Color32, Layout, RichText, Ui, pos2};

const HELP: &str =
    "Hold the right button to look, and fly with your movement keys or the wheel. Click an item, and drag its dots.";

/// Buttons that gather what they were clicked for.
pub(super) struct Buttons<'a> {
    pub ui: &'a mut Ui,
    pub asked: &'a mut Vec<Request>,
}

impl Buttons<'_> {
    pub fn add(&mut self, text: &str, hint: &str, request: Request) {
        self.add_if(true, Button::new(text), hint, request);
    }

    fn add_if(&mut self, is_enabled: bool, button: Button, hint: &str, request: Request) {
        if self.ui.add_enabled(is_enabled, button).on_hover_text(hint).clicked() {
            self.asked.push(request);
        }
    }
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, desk: &Desk) -> Vec<Request> {
    let mut asked = Vec::new();
    ui.horizontal(|ui| {
        let mut buttons = Buttons { ui, asked: &mut asked };
        let key = desk.config.key_for("sm_edit").map_or("", |key| key.name());
        let ride = Button::new(RichText::new(format!("Ride {key}")).font(bold(14.0)).color(DARK)).fill(ACCENT);
        buttons.add_if(
            true,
            ride,
            "Drop onto the ramp before the selected item. The same key comes back",
            Request::Order(Action::Edit),
        );
        buttons.add_if(editor.document.can_undo(), Button::new("Undo"), "Ctrl+Z", Request::Undo);
        buttons.add_if(editor.document.can_redo(), Button::new("Redo"), "Ctrl+Y", Request::Redo);
        buttons.ui.separator();
        adding_buttons(&mut buttons, editor.adds_to_another_map());
        buttons.ui.separator();
        tool_buttons(&mut buttons, desk);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            Buttons { ui, asked: &mut asked }.add("Close", "Leave the editor", Request::Order(Action::CloseEditor));
            grid_menu(ui, &mut editor.grid);
        });
    });
    asked
}

fn adding_buttons(buttons: &mut Buttons, takes_only_ramps: bool) {
    buttons.ui.weak("Add");
    let count = if takes_only_ramps { 2 } else { PARTS.len() };
    for (key, (name, part)) in (1..).zip(&PARTS[..count]) {
        buttons.add(name, &format!("Key {key}"), Request::Add(*part));
    }
    let Buttons { ui, asked } = buttons;
    ui.menu_button("More", |ui| {
        let mut buttons = Buttons { ui, asked };
        buttons.add("Ramp where I look", "It follows no other", Request::Add(NewPart::LoneRamp));
        for kind in ZoneKind::DRAWN.into_iter().filter(|kind| !takes_only_ramps && !kind.has_value()) {
            buttons.add(&format!("Zone: {}", kind.name()), "It goes where you look", Request::Add(NewPart::Zone(kind)));
        }
    });
}

fn tool_buttons(buttons: &mut Buttons, desk: &Desk) {
    match desk.findings.list.as_ref().map_or(0, Vec::len) {
        0 => buttons.add("Check", "Look for faults, now and after every edit", Request::Check),
        count => buttons.add(&format!("Check: {count}"), "List what it found", Request::ShowFindings),
    }
    buttons.add("Solve", "Have the bot search for a run", Request::Run(Tool::Solve));
    buttons.add("Rate", "Estimate the tier, with simulated riders", Request::Run(Tool::Rate));
    let flights = Button::new("Flights").selected(desk.flights.is_on());
    buttons.add_if(
        true,
        flights,
        "Show simulated riders' flights in place of the estimate",
        Request::Order(Action::Flights),
    );
    buttons.add("Export", "Write a VMF for Hammer (Ctrl+E)", Request::Run(Tool::Export));
}

fn grid_menu(ui: &mut Ui, grid: &mut f32) {
    ui.menu_button(format!("Grid {grid}"), |ui| {
        for step in GRIDS {
            ui.selectable_value(grid, step, format!("{step} units"));
        }
    });
}

/// `left` is where the panel ends.
pub(super) fn draw_status(canvas: &Canvas, left: f32, editor: &Editor, desk: &Desk) {
    const GAP: f32 = 8.0;
    let mut corner = pos2(left, canvas.screen.bottom() - GAP);
    let width = canvas.screen.right() - left - 5.0 * GAP;
    for (text, colour) in status_lines(editor, desk) {
        corner.y = canvas.text_panel(corner, Align2::LEFT_BOTTOM, &text, plain(14.0), colour, width).top() - GAP / 2.0;
    }
}

/// From the bottom up.
fn status_lines(editor: &Editor, desk: &Desk) -> Vec<(String, Color32)> {
    let under_way = |name: &str, share: Option<f32>| Some((format!("{name}: {:.0}%", share? * 100.0), TEXT));
    let mut lines = Vec::new();
    let file = editor.path.file_name().unwrap_or_default().display();
    match (editor.is_saved, editor.document.can_undo()) {
        (true, false) => lines.push((HELP.to_owned(), DIM)),
        (true, true) => lines.push((format!("Saved in {file}"), DIM)),
        (false, _) => lines.push((format!("Not yet saved in {file}"), GOLD)),
    }
    if editor.forecast.is_too_large {
        lines.push(("This map is too large for arcs that follow a drag. Flights still shows them".to_owned(), DIM));
    }
    lines.extend(under_way("Checking", desk.findings.progress()));
    if desk.findings.list.as_ref().is_some_and(Vec::is_empty) {
        lines.push(("The check finds nothing".to_owned(), GOOD));
    }
    lines.extend(under_way("Riders are flying", desk.flights.progress()));
    lines.extend(editor.tool.as_ref().and_then(|(name, task)| under_way(name, task.progress())));
    lines.extend(editor.report.clone().map(|report| (report, TEXT)));
    lines.extend(editor.refusal.as_ref().map(|reason| (format!("Not done: {reason}"), BAD)));
    lines
}
