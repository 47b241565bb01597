//! Plans each frame of the window from the game as it stands.

use super::eye::Eye;
use super::frame_plan::FramePlan;
use super::gpu::{DrawFrame, DrawHud, camera};
use super::shown_map::{ShownMap, Subject};
use crate::client::play::camera::Viewpoint;
use crate::client::replay::on_screen::OnScreen;
use crate::client::shell::config::Config;
use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy_egui::{EguiPostUpdateSet, EguiStartupSet};

pub(crate) fn plugin(app: &mut App) {
    // Otherwise a glyph that egui has just drawn into its texture reaches the GPU a frame after the text that needs it.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(PreStartup, spawn_camera.before(EguiStartupSet::InitContexts))
        .add_systems(PostUpdate, plan_frame.after(CameraUpdateSystems).run_if(resource_exists::<ShownMap>));
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.add_systems(DrawFrame, bevy_egui::render::egui_pass.in_set(DrawHud));
    }
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn(camera());
}

fn plan_frame(
    mut map: ResMut<ShownMap>,
    mut plan: ResMut<FramePlan>,
    camera: Single<&Camera>,
    viewpoint: Res<Viewpoint>,
    on_screen: OnScreen,
    config: Res<Config>,
    time: Res<Time>,
) {
    let Some(size) = camera.physical_target_size().filter(|size| size.min_element() > 0) else { return };
    let eye = Eye::new(viewpoint.position, viewpoint.view, config.fov, size);
    let subject = Subject {
        simulation: on_screen.simulation(),
        preferences: &config,
        tick_share: on_screen.tick_share(),
        seconds: time.elapsed_secs_wrapped(),
    };
    map.plan(&mut plan, &eye, subject);
}
