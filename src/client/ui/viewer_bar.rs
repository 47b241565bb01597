//! The replay viewer's controls, along the bottom of the screen.

use super::paint::{Canvas, MARGIN};
use super::theme::{ACCENT, CORNER, DIM, GOLD, PANEL, RAISED, TEXT, bold};
use super::widgets::area;
use crate::client::replay::viewer::Viewer;
use crate::client::screen::{Screen, ViewerCamera};
use crate::client::shell::commands::Shell;
use crate::client::words::clock_text;
use crate::settings::{Action, ViewerAction};
use bevy::prelude::{Res, ResMut, Result, State};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align, Align2, Layout, Rect, RichText, Sense, Ui, vec2};

const WIDTH: f32 = 990.0;
const HEIGHT: f32 = 84.0;
/// What the HUD leaves free for the bar.
pub(super) const VIEWER_BAR_CLEARANCE: f32 = HEIGHT + 8.0;

pub(super) fn draw(
    mut contexts: EguiContexts,
    mut viewer: ResMut<Viewer>,
    mut shell: Shell,
    screen: Screen,
    camera: Res<State<ViewerCamera>>,
) -> Result {
    if screen.page().is_some() {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let bar = area(context, "viewer").anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]);
    let frame = egui::Frame::new().fill(PANEL).corner_radius(CORNER).inner_margin(egui::Margin::symmetric(12, 8));
    // The free camera takes the mouse.
    bar.interactable(*camera != ViewerCamera::Free).show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(5.0, 4.0);
            ui.spacing_mut().button_padding.x = 8.0;
            timeline(ui, &mut viewer);
            ui.horizontal(|ui| buttons(ui, &viewer, **camera, &mut shell));
        });
    });
    if shell.config.cl_drawhud
        && let Some(canvas) = Canvas::new(&mut contexts, egui::Order::Background)
    {
        canvas.outlined(egui::pos2(MARGIN, MARGIN - 4.0), Align2::LEFT_TOP, title(&viewer), bold(20.0), TEXT);
    }
    Ok(())
}

fn title(viewer: &Viewer) -> String {
    let run = &viewer.playback.run;
    let time = run.ghost.seconds.map_or("unfinished".into(), clock_text);
    format!("{}  ·  {time}  ·  {}  ·  {}", run.title, run.ghost.map, run.ghost.course.title())
}

/// A bar to click or drag, with a numbered mark at each stage and a small one at each checkpoint.
fn timeline(ui: &mut Ui, viewer: &mut Viewer) {
    let (area, response) = ui.allocate_exact_size(vec2(WIDTH, 34.0), Sense::CLICK | Sense::DRAG);
    let (start, end) = viewer.playback.run.ghost.span();
    let length = (end - start).max(f64::EPSILON);
    let bar = Rect::from_center_size(area.center() + vec2(0.0, 7.0), vec2(WIDTH - 16.0, 6.0));
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = egui::remap_clamp(pointer.x, bar.x_range(), 0.0..=1.0);
        viewer.seconds = start + length * f64::from(share);
    }
    let painter = ui.painter();
    let point_at = |seconds: f64| bar.lerp_inside([((seconds - start) / length) as f32, 0.5]);
    let playhead = point_at(viewer.seconds);
    painter.rect_filled(bar, 3, RAISED);
    painter.rect_filled(bar.with_max_x(playhead.x), 3, ACCENT);
    for split in &viewer.playback.splits.checkpoints {
        painter.rect_filled(Rect::from_center_size(point_at(split.seconds), vec2(2.0, 10.0)), 0, DIM);
    }
    for split in &viewer.playback.splits.stages {
        let mark = point_at(split.seconds);
        painter.rect_filled(Rect::from_center_size(mark, vec2(2.0, 14.0)), 0, GOLD);
        painter.text(mark - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, split.number, bold(12.0), GOLD);
    }
    painter.circle_filled(playhead, 7.0, TEXT);
}

fn buttons(ui: &mut Ui, viewer: &Viewer, camera: ViewerCamera, shell: &mut Shell) {
    let save_key = shell.config.key_for("sm_saveloc").map_or("", |key| key.name());
    let camera_name = match camera {
        ViewerCamera::FirstPerson => "Eyes",
        ViewerCamera::Chase => "Chase",
        ViewerCamera::Free => "Free",
    };
    button(ui, shell, if viewer.paused { "Play" } else { "Pause" }, "Space", ViewerAction::TogglePause);
    button(ui, shell, "−1 tick", ",", ViewerAction::StepTicks(-1));
    button(ui, shell, "+1 tick", ".", ViewerAction::StepTicks(1));
    button(ui, shell, "Slower", "Down", ViewerAction::ChangeSpeed(-1));
    button(ui, shell, "Faster", "Up", ViewerAction::ChangeSpeed(1));
    button(ui, shell, camera_name, "C", ViewerAction::NextCamera);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        button(ui, shell, "Leave", "Backspace", ViewerAction::Leave);
        button(ui, shell, "Practise here", "Enter", ViewerAction::Practise);
        button(ui, shell, "Save position", save_key, ViewerAction::SavePosition);
    });
}

/// It never takes the keyboard's focus, because Space and the arrows belong to the viewer.
fn button(ui: &mut Ui, shell: &mut Shell, text: &str, key: &str, action: ViewerAction) {
    let button = egui::Button::new(RichText::new(text).size(14.0))
        .shortcut_text(RichText::new(key).size(12.0))
        .sense(Sense::CLICK);
    if ui.add(button).clicked() {
        shell.order(Action::Viewer(action));
    }
}
