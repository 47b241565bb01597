//! The replay viewer's controls, along the bottom of the screen.

use super::paint::MARGIN;
use super::theme::{CORNER, DIM, GLASS, bold, plain};
use crate::client::screen::Screen;
use crate::client::viewer::{CameraMode, Viewer};
use crate::client::words::{clock_text, course_name};
use bevy::prelude::{Commands, Res, ResMut, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align, Align2, Layout, RichText, Sense, Ui};

const WIDTH: f32 = 860.0;

pub(super) fn draw(
    mut contexts: EguiContexts,
    viewer: Option<ResMut<Viewer>>,
    screen: Res<Screen>,
    mut commands: Commands,
) -> Result {
    let Some(mut viewer) = viewer.filter(|_| screen.menu.is_none()) else { return Ok(()) };
    let area = egui::Area::new("viewer".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]).fade_in(false);
    area.interactable(screen.pointing).show(contexts.ctx_mut()?, |ui| {
        egui::Frame::new().fill(GLASS).corner_radius(CORNER).inner_margin(12).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| timeline(ui, &mut viewer));
            ui.horizontal(|ui| {
                buttons(ui, &mut viewer);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if button(ui, "Leave", "Backspace") {
                        commands.remove_resource::<Viewer>();
                    }
                    let route = &viewer.route;
                    let title =
                        format!("{}  ·  {}  ·  {}", route.title, route.ghost.map, course_name(route.ghost.course));
                    ui.add(egui::Label::new(RichText::new(title).font(plain(14.0)).color(DIM)).truncate());
                });
            });
        });
    });
    Ok(())
}

/// It never takes the keyboard's focus, whose keys are the viewer's own.
fn button(ui: &mut Ui, text: &str, key: &str) -> bool {
    ui.add(egui::Button::new(text).shortcut_text(RichText::new(key).small()).sense(Sense::CLICK)).clicked()
}

fn timeline(ui: &mut Ui, viewer: &mut Viewer) {
    let (first, last) = viewer.route.ghost.span();
    let total = viewer.route.ghost.seconds.unwrap_or(last);
    ui.add_sized([96.0, 26.0], egui::Label::new(RichText::new(clock_text(viewer.seconds.min(total))).font(bold(20.0))));
    ui.spacing_mut().slider_width = WIDTH - 200.0;
    ui.add(egui::Slider::new(&mut viewer.seconds, first..=last).show_value(false).smart_aim(false)).surrender_focus();
    ui.weak(clock_text(total));
}

fn buttons(ui: &mut Ui, viewer: &mut Viewer) {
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
    let camera = match viewer.camera {
        CameraMode::FirstPerson => "First person",
        CameraMode::Chase => "Chase",
        CameraMode::Free => "Free camera",
    };
    if button(ui, camera, "C") {
        viewer.next_camera();
    }
}
