//! Everything drawn flat on the screen, with egui.

mod chat;
mod console;
mod crosshair;
mod debug_panel;
mod editor;
mod hud;
mod menu;
mod overlays;
mod paint;
mod phrases;
mod rule_names;
mod scoreboard;
pub(crate) mod screenshot;
mod split_list;
mod theme;
mod underwater;
mod viewer_bar;
mod widgets;

use crate::client::editor::map_editor::state::Editor;
use crate::client::maps::picture;
use crate::client::online::connection::Connection;
use crate::client::play::session::Session;
use crate::client::screen::Activity;
use bevy::prelude::*;
use bevy_egui::{EguiPreUpdateSet, EguiPrimaryContextPass};

pub(crate) fn plugin(app: &mut App) {
    let in_a_map = (
        underwater::draw,
        editor::labels::draw_ridden_flights,
        editor::draw.run_if(in_state(Activity::Editing).and_then(resource_exists::<Editor>)),
        hud::draw_run.run_if(in_state(Activity::Surfing)),
        debug_panel::draw.run_if(in_state(Activity::Surfing)),
        hud::draw_replay.run_if(in_state(Activity::Watching)),
        viewer_bar::draw.run_if(in_state(Activity::Watching)),
        hud::draw_spectated.run_if(in_state(Activity::Spectating)),
        chat::draw,
        scoreboard::draw.run_if(resource_exists::<Connection>),
    );
    app.add_plugins((hud::plugin, menu::plugin))
        .init_resource::<overlays::NoticesUnderPage>()
        .add_systems(
            PreUpdate,
            theme::install.after(EguiPreUpdateSet::InitContexts).before(EguiPreUpdateSet::ProcessInput),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (
                hud::prepare_letters,
                in_a_map.chain().run_if(resource_exists::<Session>),
                menu::sidebar::draw,
                overlays::draw_loading,
                overlays::draw_frame_times,
                console::draw,
                overlays::draw_notices,
            )
                .chain()
                .run_if(not(picture::is_being_taken)),
        );
}
