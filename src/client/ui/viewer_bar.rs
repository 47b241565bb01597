//! The replay viewer's controls, along the bottom of the screen.

use super::paint::MARGIN;
use super::theme::{CORNER, DIM, PANEL, bold, plain};
use crate::client::replay::viewer::{Viewer, next_camera};
use crate::client::screen::{Activity, Screen, StateSwitch, ViewerCamera};
use crate::client::words::{clock_text, course_name};
use bevy::prelude::{ResMut, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align, Align2, Layout, RichText, Sense, Ui};

const WIDTH: f32 = 860.0;

pub(super) fn draw(
    mut contexts: EguiContexts,
    mut viewer: ResMut<Viewer>,
    mut screen: Screen,
    mut camera: StateSwitch<ViewerCamera>,
) -> Result {
    if screen.page().is_some() {
        return Ok(());
    }
    let area = egui::Area::new("viewer".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]).fade_in(false);
    area.interactable(camera.get() != ViewerCamera::Free).show(contexts.ctx_mut()?, |ui| {
        egui::Frame::new().fill(PANEL).corner_radius(CORNER).inner_margin(12).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| timeline(ui, &mut viewer));
            ui.horizontal(|ui| {
                buttons(ui, &mut viewer, &mut camera);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if button(ui, "Leave", "Backspace") {
                        screen.activity.set(Activity::Surfing);
                    }
                    let run = &viewer.run;
                    let title = format!("{}  ·  {}  ·  {}", run.title, run.ghost.map, course_name(run.ghost.course));
                    ui.add(egui::Label::new(RichText::new(title).font(plain(14.0)).color(DIM)).truncate());
                });
            });
        });
    });
    Ok(())
}

/// A button that never takes the keyboard's focus, because Space and the arrows belong to the viewer.
fn button(ui: &mut Ui, text: &str, key: &str) -> bool {
    ui.add(egui::Button::new(text).shortcut_text(RichText::new(key).small()).sense(Sense::CLICK)).clicked()
}

fn timeline(ui: &mut Ui, viewer: &mut Viewer) {
    let (first, last) = viewer.run.ghost.span();
    let total = viewer.run.ghost.seconds.unwrap_or(last);
    ui.add_sized([96.0, 26.0], egui::Label::new(RichText::new(clock_text(viewer.seconds.min(total))).font(bold(20.0))));
    ui.spacing_mut().slider_width = WIDTH - 200.0;
    ui.add(egui::Slider::new(&mut viewer.seconds, first..=last).show_value(false).smart_aim(false)).surrender_focus();
    ui.weak(clock_text(total));
}

fn buttons(ui: &mut Ui, viewer: &mut Viewer, camera: &mut StateSwitch<ViewerCamera>) {
    if button(ui, if viewer.paused { "Play" } else { "Pause" }, "Space") {
        viewer.toggle_pause();
    }
    if button(ui, "Slower", "Down") {
        viewer.change_speed(-1);
    }
    ui.add_sized([44.0, 26.0], egui::Label::new(format!("×{}", viewer.speed)));
    if button(ui, "Faster", "Up") {
        viewer.change_speed(1);
    }
    let name = match camera.get() {
        ViewerCamera::FirstPerson => "First person",
        ViewerCamera::Chase => "Chase",
        ViewerCamera::Free => "Free camera",
    };
    if button(ui, name, "C") {
        next_camera(camera);
    }
}
