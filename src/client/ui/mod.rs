//! Everything drawn flat on the screen, with egui.

mod console;
mod debug_panel;
mod hud;
mod menu;
mod overlays;
mod paint;
mod theme;
mod underwater;
mod viewer_bar;
mod widgets;

use super::session::Session;
use super::viewer::Viewer;
use bevy::prelude::*;
use bevy_egui::{EguiPreUpdateSet, EguiPrimaryContextPass};

pub(super) fn plugin(app: &mut App) {
    let in_a_map = (
        underwater::draw,
        hud::draw,
        hud::draw_run.run_if(not(resource_exists::<Viewer>)),
        debug_panel::draw.run_if(not(resource_exists::<Viewer>)),
        viewer_bar::draw,
    );
    app.add_plugins((hud::plugin, menu::plugin))
        .add_systems(
            PreUpdate,
            theme::install.after(EguiPreUpdateSet::InitContexts).before(EguiPreUpdateSet::ProcessInput),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (
                in_a_map.chain().run_if(resource_exists::<Session>),
                menu::draw,
                overlays::draw_loading,
                overlays::draw_frame_times,
                console::draw,
                overlays::draw_notices,
            )
                .chain(),
        );
}
